"""Prints a random input of Maximal Sum.

Usage: generator.py SEED SIZE

SIZE is the longer side of the matrix, from 3 to 100.
"""

import random
import sys

rng = random.Random(int(sys.argv[1]))
size = max(3, min(int(sys.argv[2]), 100))
rows, cols = rng.sample([size, rng.randint(3, size)], 2)

# Narrow ranges make ties, and negative ones make the best sum negative.
low, high = rng.choice([(0, 1), (-1, 1), (-9, -1), (-9, 9), (-(10**6), -1), (-(10**6), 10**6)])

print(rows, cols)
for _ in range(rows):
    print(*(rng.randint(low, high) for _ in range(cols)))
