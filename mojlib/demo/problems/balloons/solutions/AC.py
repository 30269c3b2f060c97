colours, bag = map(int, input().split())
print(sum(-(-int(solvers) // bag) for solvers in input().split()))
