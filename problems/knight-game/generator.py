"""Prints a random input of Knight Game.

Usage: generator.py SEED SIZE

SIZE is the side of the board, from 1 to 29.
"""

import random
import sys

rng = random.Random(int(sys.argv[1]))
size = max(1, min(int(sys.argv[2]), 29))

# Crowded boards with a few gaps are where removing the busiest knight goes wrong, so most boards are like that.
density = rng.uniform(0.75, 0.92) if rng.random() < 0.85 else rng.random()

print(size)
for _ in range(size):
    print("".join("K" if rng.random() < density else "0" for _ in range(size)))
