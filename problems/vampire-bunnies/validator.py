"""Checks an input of Radioactive Mutant Vampire Bunnies against its statement."""

from strict_input import Input

STEPS = {"L": (0, -1), "R": (0, 1), "U": (-1, 0), "D": (1, 0)}

with Input() as data:
    rows, cols = data.integers(2, 3, 20)
    lair = "".join(data.grid(rows, cols, ".BP"))
    data.require(lair.count("P") == 1, f"expected exactly one P in the lair, found {lair.count('P')}")
    moves = data.line("[LRUD]{1,20}", "1 to 20 moves from L, R, U and D")

    bunnies = [divmod(index, cols) for index, cell in enumerate(lair) if cell == "B"]
    row, col = divmod(lair.index("P"), cols)
    for turn, move in enumerate(moves, start=1):
        row, col = row + STEPS[move][0], col + STEPS[move][1]
        escaped = not (0 <= row < rows and 0 <= col < cols)
        # A bunny's offspring reach one step further each turn.
        if escaped or any(abs(row - r) + abs(col - c) <= turn for r, c in bunnies):
            break
    else:
        data.fail("the moves run out before the game ends")
