"""Prints a random input of 2x2 Squares in Matrix.

Usage: generator.py SEED SIZE

SIZE is the longer side of the matrix, from 1 to 100.
"""

import random
import sys

rng = random.Random(int(sys.argv[1]))
size = max(1, min(int(sys.argv[2]), 100))
rows, cols = rng.sample([size, rng.randint(1, size)], 2)

# One character dominates, so that squares are common and overlap. Its rival is often the same letter in another case.
# With the digits of the size, the first line looks like a row.
alphabet = rng.choice(["aaaA", "BBBBBBb", "xxxxy", "####0.", "z", str(cols)])

print(rows, cols)
for _ in range(rows):
    print(*rng.choices(alphabet, k=cols))
