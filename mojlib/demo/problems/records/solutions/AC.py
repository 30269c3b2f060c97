input()
scores = list(map(int, input().split()))
print(*(day + 1 for day, score in enumerate(scores) if score > max(scores[:day], default=-1)))
