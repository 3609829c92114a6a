"""Checks an input of Signal Cascade against its statement."""

from strict_input import Input

with Input() as data:
    height, width = data.integers(2, 1, 10)
    data.grid(height, width, "0123456789")
    data.fields((0, height - 1), (0, width - 1))
