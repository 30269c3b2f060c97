# says: SyntaxError
print 2 * input()
