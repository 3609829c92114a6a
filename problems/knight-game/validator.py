"""Checks an input of Knight Game against its statement."""

from strict_input import Input

with Input() as data:
    size = data.integer(1, 29)
    data.grid(size, size, "K0")
