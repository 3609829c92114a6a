"""Checks an input of Miner against its statement."""

from strict_input import Input

with Input() as data:
    size = data.integer(2, 100)
    data.words((0, 1000), "up|down|left|right", "up, down, left or right")
    field = "".join(data.grid(size, size, "*ecs", spaced=True))
    data.require(field.count("s") == 1, f"expected exactly one s in the field, found {field.count('s')}")
    data.require("c" in field, "expected at least one c in the field")
