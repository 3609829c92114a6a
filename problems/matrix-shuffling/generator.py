"""Prints a random input of Matrix Shuffling.

Usage: generator.py SEED SIZE

SIZE is the longer side of the matrix, from 1 to 20. There are up to five times as many commands.
"""

import random
import sys

rng = random.Random(int(sys.argv[1]))
size = max(1, min(int(sys.argv[2]), 20))
rows, cols = rng.sample([size, rng.randint(1, size)], 2)
alphabet = rng.choice(["0123456789", "abcdefgh", "abcXYZ019-!"])

print(rows, cols)
for _ in range(rows):
    print(*("".join(rng.choices(alphabet, k=rng.randint(1, 4))) for _ in range(cols)))

limits = [rows, cols, rows, cols]
for _ in range(rng.randint(1, 5 * size)):
    name = "swap"
    coordinates = [rng.randrange(limit) for limit in limits]
    flaw = rng.choices(["none", "outside", "count", "name"], weights=[5, 3, 1, 1])[0]
    if flaw == "outside":
        index = rng.randrange(4)
        coordinates[index] = rng.choice([-1, limits[index]])
    elif flaw == "count":
        coordinates = (coordinates + [0])[: rng.choice([0, 2, 3, 5])]
    elif flaw == "name":
        name = rng.choice(["move", "swaps", "swa"])
    print(name, *coordinates)
print("END")
