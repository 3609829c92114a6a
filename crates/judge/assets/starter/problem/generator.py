"""Prints a random input. Usage: generator.py SEED SIZE"""

import random
import sys

rng = random.Random(int(sys.argv[1]))
count = max(1, min(int(sys.argv[2]), 1000))
largest = 10 if count < 10 else 10**9

print(count)
print(*(rng.randint(-largest, largest) for _ in range(count)))
