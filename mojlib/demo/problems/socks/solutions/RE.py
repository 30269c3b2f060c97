input()
socks = input().split()
print(next(sock for sock in socks if socks.count(sock) == 1))
