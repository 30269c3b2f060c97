for slip in range(1, int(input()) + 1):
    password = input()
    print(f"Slip {slip}: {len(password) - len(set(password))}")
