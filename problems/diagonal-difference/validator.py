"""Checks an input of Diagonal Difference against its statement."""

from strict_input import Input

with Input() as data:
    size = data.integer(1, 100)
    data.matrix(size, size, -(10**6), 10**6)
