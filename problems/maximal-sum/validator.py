"""Checks an input of Maximal Sum against its statement."""

from strict_input import Input

with Input() as data:
    rows, cols = data.integers(2, 3, 100)
    data.matrix(rows, cols, -(10**6), 10**6)
