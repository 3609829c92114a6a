"""Checks an input of Lights Out against its statement."""

from strict_input import Input

with Input() as data:
    for _ in range(data.integer(1, 10)):
        size, faults = data.fields((2, 200), (0, 200))
        data.require(faults <= size, f"expected at most {size} faulty buttons, found {faults}")
        data.grid(size, size, "01")
        faulty = set()
        for _ in range(faults):
            row, col = data.integers(2, 1, size)
            data.require((row, col) not in faulty, f"button {row} {col} is listed twice")
            faulty.add((row, col))
