print(int(str(2 * int(input()) * 10**5000).rstrip("0")))
