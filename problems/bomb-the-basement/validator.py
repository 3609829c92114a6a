"""Checks an input of Bomb the Basement against its statement."""

from strict_input import Input

with Input() as data:
    rows, cols = data.integers(2, 1, 12)
    data.fields((0, rows - 1), (0, cols - 1), (0, 4))
