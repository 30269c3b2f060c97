# says: exit code 1
print(2 * int(input()))
raise ValueError
