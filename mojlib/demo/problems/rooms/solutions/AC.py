input()
before = best = 0
for beds in map(int, input().split()):
    before, best = best, max(best, before + beds)
print(best)
