input()
best = -1
for day, score in enumerate(map(int, input().split()), 1):
    if score > best:
        best = score
        print(day)
