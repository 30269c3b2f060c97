from itertools import accumulate

days = int(input())
scores = [int(word) for word in input().split()]
print(max(max(accumulate(scores[first:])) for first in range(days)))
