"""Prints a random input of Snake Moves.

Usage: generator.py SEED SIZE

SIZE is the longer side of the grid, from 1 to 12.
"""

import random
import sys

rng = random.Random(int(sys.argv[1]))
size = max(1, min(int(sys.argv[2]), 12))
alphabet = rng.choice(["abcdefghijklmnopqrstuvwxyz", "abcABC0123456789%\\!?#"])

print(*rng.sample([size, rng.randint(1, size)], 2))
print("".join(rng.choices(alphabet, k=rng.randint(1, min(3 * size, 20)))))
