"""Prints a random input of Radioactive Mutant Vampire Bunnies.

Usage: generator.py SEED SIZE

SIZE is the longer side of the lair, from 3 to 20.
"""

import random
import sys

STEPS = {"L": (0, -1), "R": (0, 1), "U": (-1, 0), "D": (1, 0)}

rng = random.Random(int(sys.argv[1]))
size = max(3, min(int(sys.argv[2]), 20))
rows, cols = rng.sample([size, rng.randint(3, size)], 2)
cells = [(row, col) for row in range(rows) for col in range(cols)]
player, *bunnies = rng.sample(cells, 1 + rng.choice([0, 1, 1, 2, 2, size]))


def leaves_the_lair(moves: str) -> bool:
    row, col = player
    for move in moves:
        row, col = row + STEPS[move][0], col + STEPS[move][1]
        if not (0 <= row < rows and 0 <= col < cols):
            return True
    return False


def up_to_the_end(moves: str) -> str:
    row, col = player
    for turn, move in enumerate(moves, start=1):
        row, col = row + STEPS[move][0], col + STEPS[move][1]
        escaped = not (0 <= row < rows and 0 <= col < cols)
        # A bunny's offspring reach one step further each turn.
        if escaped or any(abs(row - r) + abs(col - c) <= turn for r, c in bunnies):
            return moves[:turn]
    return moves


# A route that leaves the lair ends the game whatever the bunnies do.
route = ""
while not leaves_the_lair(route):
    route = "".join(rng.choices("LRUD" + 2 * rng.choice("LRUD"), k=rng.randint(1, min(2 * size, 20))))
# By chance a bunny would hardly ever reach the player on the very last move.
if rng.random() < 0.5:
    route = up_to_the_end(route)

lair = {player: "P", **dict.fromkeys(bunnies, "B")}
print(rows, cols)
for row in range(rows):
    print("".join(lair.get((row, col), ".") for col in range(cols)))
print(route)
