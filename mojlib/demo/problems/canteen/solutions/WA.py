free_at = 0
leaving = []
for _ in range(int(input())):
    arrival, duration = map(int, input().split())
    free_at = free_at + duration if leaving else arrival + duration
    leaving.append(free_at)

print(*leaving)
