input()
beds = list(map(int, input().split()))
print(max(sum(beds[::2]), sum(beds[1::2])))
