"""Checks an input of Snake Moves against its statement."""

from strict_input import Input

with Input() as data:
    data.integers(2, 1, 12)
    data.line("[!-~]{1,20}", "a word of 1 to 20 visible ASCII characters")
