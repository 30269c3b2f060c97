input()
ratings = list(map(int, sorted(input().split())))
print(sum(ratings[1::2]) - sum(ratings[::2]))
