"""Rejects any input that the statement does not allow. The judge provides strict_input."""

from strict_input import Input

with Input() as data:
    count = data.integer(1, 1000)
    data.integers(count, -(10**9), 10**9)
