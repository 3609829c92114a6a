"""Prints a random input of Miner.

Usage: generator.py SEED SIZE

SIZE is the side of the field, from 2 to 100. There are up to ten times as many moves.
"""

import random
import sys

STEPS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}

rng = random.Random(int(sys.argv[1]))
size = max(2, min(int(sys.argv[2]), 100))
moves = rng.choices(list(STEPS), k=rng.randint(1, 10 * size))
start = (rng.randrange(size), rng.randrange(size))

row, col = start
route = []
for move in moves:
    row = max(0, min(row + STEPS[move][0], size - 1))
    col = max(0, min(col + STEPS[move][1], size - 1))
    route.append((row, col))

# Coal that lies only on the route lets the miner collect all of it, which on a large field chance never would.
others = [(row, col) for row in range(size) for col in range(size) if (row, col) != start]
on_route = sorted(set(route) - {start})
places = on_route if on_route and rng.random() < 0.4 else others
field = dict.fromkeys(rng.sample(others, rng.choice([0, 1, size])), "e")
field.update(dict.fromkeys(rng.sample(places, rng.randint(1, (len(places) + 1) // 2)), "c"))
field[start] = "s"

# By chance the game would hardly ever end on the very last move, or have no move at all.
coal = {cell for cell, content in field.items() if content == "c"}
endings = [turn for turn, cell in enumerate(route, start=1) if field.get(cell) == "e" or coal <= set(route[:turn])]
if endings and rng.random() < 0.4:
    moves = moves[: endings[0]]
elif rng.random() < 0.05:
    moves = []

print(size)
print(*moves)
for row in range(size):
    print(*(field.get((row, col), "*") for col in range(size)))
