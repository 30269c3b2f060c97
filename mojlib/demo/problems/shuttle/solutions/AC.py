stops, rides = map(int, input().split())
print(rides * (rides + 1) // 2 % stops)
