input()
ratings = sorted(map(int, input().split()))
print(sum(ratings[1::2]) - sum(ratings[::2]))
