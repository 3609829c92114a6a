"""Prints a random input of Bomb the Basement.

Usage: generator.py SEED SIZE

SIZE is the longer side of the grid, from 1 to 12.
"""

import random
import sys

rng = random.Random(int(sys.argv[1]))
size = max(1, min(int(sys.argv[2]), 12))
rows, cols = rng.sample([size, rng.randint((size + 1) // 2, size)], 2)

print(rows, cols)
# A disc differs from a diamond only from radius 3, so large radii are favoured.
print(rng.randrange(rows), rng.randrange(cols), rng.choice([0, 1, 2, 3, 3, 3, 4, 4]))
