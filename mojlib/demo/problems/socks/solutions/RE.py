input()
socks = input().split()
print([sock for sock in socks if socks.count(sock) == 1][0])
