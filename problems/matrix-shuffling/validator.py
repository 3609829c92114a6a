"""Checks an input of Matrix Shuffling against its statement."""

from strict_input import Input

WORD = "[!-~]{1,20}"
WORD_DESCRIPTION = "a word of 1 to 20 visible ASCII characters"

with Input() as data:
    rows, cols = data.integers(2, 1, 20)
    for _ in range(rows):
        data.words(cols, WORD, WORD_DESCRIPTION)

    commands = 0
    while True:
        data.require(not data.at_end(), "the input ends without END")
        name, *arguments = data.words((1, 10), WORD, WORD_DESCRIPTION)
        if name == "END" and not arguments:
            break
        commands += 1
        data.require(commands <= 100, "expected END after at most 100 commands")
        data.require(name.upper() != "END", "END must be in capitals and alone on its line")
        if name.lower() == "swap":
            data.require(name == "swap", "swap must be in lower case")
            for argument in arguments:
                data.parse_integer(argument, -(10**9), 10**9)
