# says: 63
print(3 * int(input()))
