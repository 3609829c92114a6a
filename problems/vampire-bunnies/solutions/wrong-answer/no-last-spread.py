# Stops as soon as the player escapes or walks into a bunny, so the bunnies miss their last spread.
STEPS = {"L": (0, -1), "R": (0, 1), "U": (-1, 0), "D": (1, 0)}

rows, cols = map(int, input().split())
lair = {(row, col): cell for row in range(rows) for col, cell in enumerate(input())}
bunnies = {place for place, cell in lair.items() if cell == "B"}
player = next(place for place, cell in lair.items() if cell == "P")

outcome = "dead"
for move in input():
    target = (player[0] + STEPS[move][0], player[1] + STEPS[move][1])
    if target not in lair:
        outcome = "won"
        break
    player = target
    if player in bunnies:
        break
    bunnies |= {(row + down, col + right) for row, col in bunnies for down, right in STEPS.values()} & lair.keys()
    if player in bunnies:
        break

for row in range(rows):
    print("".join("B" if (row, col) in bunnies else "." for col in range(cols)))
print(f"{outcome}: {player[0]} {player[1]}")
