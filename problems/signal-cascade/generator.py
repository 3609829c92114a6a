"""Prints a random input of Signal Cascade.

Usage: generator.py SEED SIZE

SIZE is the longer side of the grid, from 1 to 10.
"""

import random
import sys

rng = random.Random(int(sys.argv[1]))
size = max(1, min(int(sys.argv[2]), 10))
height, width = rng.sample([size, rng.randint(1, size)], 2)

# High charges make long cascades, and the signal usually lands on a 9 so that one starts.
digits = rng.choice(["0123456789", "0567899999", "8999"])
grid = [rng.choices(digits, k=width) for _ in range(height)]
row, col = rng.randrange(height), rng.randrange(width)
if rng.random() < 0.8:
    grid[row][col] = "9"

print(height, width)
for cells in grid:
    print("".join(cells))
print(row, col)
