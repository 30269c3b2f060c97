free_at = 0
leaving = []
for _ in range(int(input())):
    arrival, duration = map(int, input().split())
    free_at = max(free_at, arrival) + duration
    leaving.append(free_at)

print(*leaving, sep="\t")
