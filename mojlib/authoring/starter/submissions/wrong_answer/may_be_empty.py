input()
best = ending_here = 0
for score in map(int, input().split()):
    ending_here = max(ending_here + score, 0)
    best = max(best, ending_here)
print(best)
