"""Prints a random input of Lights Out.

Usage: generator.py SEED SIZE [PUZZLES]

SIZE is the side of every grid, from 2 to 200. PUZZLES is their number, up to 10; it is random if left out.
"""

import random
import sys

rng = random.Random(int(sys.argv[1]))
size = max(2, min(int(sys.argv[2]), 200))
puzzles = max(1, min(int(sys.argv[3]), 10)) if len(sys.argv) > 3 else rng.randint(1, min(size, 10))
buttons = [(row, col) for row in range(size) for col in range(size)]

print(puzzles)
for _ in range(puzzles):
    # Undoing presses of working buttons always succeeds. The other puzzles get a faulty press or a stray light,
    # which usually makes them impossible.
    kind = rng.choices(["solvable", "faulty press", "stray light"], weights=[4, 4, 2])[0]
    faulty = rng.sample(buttons, rng.randint(0 if kind == "solvable" else 1, size))
    pressed = {button for button in buttons if rng.random() < 0.5} - set(faulty)
    if kind == "faulty press":
        pressed.add(faulty[0])
    stray = rng.choice(buttons) if kind == "stray light" else None

    lights = [[0] * size for _ in range(size)]
    for row, col in buttons:
        around = {(row, col), (row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)}
        lights[row][col] = (len(around & pressed) + ((row, col) == stray)) % 2

    print(size, len(faulty))
    for cells in lights:
        print("".join(map(str, cells)))
    for row, col in faulty:
        print(row + 1, col + 1)
