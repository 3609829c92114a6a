"""Checks an input of Bombs against its statement."""

from strict_input import Input

with Input() as data:
    size = data.integer(0, 1000)
    data.matrix(size, size, 1, 10_000)
    for bomb in data.words((0, 10_000 if size else 0), "[^,]+,[^,]+", "a bomb written as row,column"):
        for coordinate in bomb.split(","):
            data.parse_integer(coordinate, 0, size - 1)
