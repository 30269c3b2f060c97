low, high = 1, 100
while (reply := input(f"{(middle := (low + high) // 2)}\n")) != "=":
    low, high = (low, middle - 1) if reply == "<" else (middle + 1, high)
