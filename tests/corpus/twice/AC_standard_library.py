import bisect, collections, copy, dataclasses, datetime, decimal, fractions, heapq, itertools, random, typing

random.seed()
datetime.datetime.now(datetime.UTC).astimezone()
print(decimal.Decimal(input()) * 2)
