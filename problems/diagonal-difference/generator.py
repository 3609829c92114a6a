"""Prints a random input of Diagonal Difference.

Usage: generator.py SEED SIZE

SIZE is the side of the matrix, from 1 to 100.
"""

import random
import sys

rng = random.Random(int(sys.argv[1]))
size = max(1, min(int(sys.argv[2]), 100))
largest = rng.choice([9, 100, 10**6])

print(size)
for _ in range(size):
    print(*(rng.randint(-largest, largest) for _ in range(size)))
