colours, bag = map(int, input().split())
solvers = [int(input()) for _ in range(colours)]
print(sum(-(-count // bag) for count in solvers))
