"""Prints a random input of Bombs.

Usage: generator.py SEED SIZE [BOMBS [LOWEST]]

SIZE is the side of the matrix, from 0 to 1,000. BOMBS is the number of bombs, up to 10,000; it is random if left out.
With LOWEST, the cells range from that value to 10,000, which makes the sum large.
"""

import random
import sys

rng = random.Random(int(sys.argv[1]))
size = max(0, min(int(sys.argv[2]), 1000))
bombs = int(sys.argv[3]) if len(sys.argv) > 3 else rng.randint(1, size * size + 1)
bombs = min(bombs, 10_000) if size else 0

if len(sys.argv) > 4:
    values = range(max(1, min(int(sys.argv[4]), 10_000)), 10_001)
else:
    # Small values often leave a cell at exactly 0. Only the full range takes a large matrix's sum past 32 bits.
    values = range(1, 1 + (rng.choice([3, 9, 10_000]) if size <= 100 else 10_000))

print(size)
for _ in range(size):
    print(" ".join(map(str, rng.choices(values, k=size))))
print(*(f"{rng.randrange(size)},{rng.randrange(size)}" for _ in range(bombs)))
