"""Prints one test. The same arguments must always give the same test, so the seed is one of them."""

import random
import sys

days, lowest, highest, seed = map(int, sys.argv[1:])
random.seed(seed)
print(days)
print(*(random.randint(lowest, highest) for _ in range(days)))
