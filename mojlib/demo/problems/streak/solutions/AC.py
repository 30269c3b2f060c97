input()
print(max(map(len, "".join(input().split()).split("0"))))
