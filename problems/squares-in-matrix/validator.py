"""Checks an input of 2x2 Squares in Matrix against its statement."""

from strict_input import Input

with Input() as data:
    rows, cols = data.integers(2, 1, 100)
    for _ in range(rows):
        data.words(cols, "[!-~]", "one visible ASCII character")
