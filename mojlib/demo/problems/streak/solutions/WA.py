input()
print(sum(count != "0" for count in input().split()))
