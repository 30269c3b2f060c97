input()
scores = [int(word) for word in input().split()]
best, ending_here = scores[0], 0
for score in scores:
    ending_here = max(ending_here, 0) + score
    best = max(best, ending_here)
print(best)
