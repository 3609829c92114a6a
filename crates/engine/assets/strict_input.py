"""Strict reading of a test's input, for validators.

The judge puts this file beside any Python validator that imports it. A whole validator looks like this:

    from strict_input import Input

    with Input() as data:
        rows, cols = data.integers(2, 1, 100)
        maze = data.grid(rows, cols, ".#S")
        data.require("".join(maze).count("S") == 1, "expected exactly one S")
        row, col = data.fields((0, rows - 1), (0, cols - 1))

Every reading method takes whole lines, and every bound is inclusive. The input must be UTF-8 with LF line endings and
a final newline. Tokens are separated by exactly one space, with none at either end of a line. Integers are in
canonical form: no plus sign, no leading zeros and no "-0". Leaving the `with` block checks that nothing is left unread.

At the first fault the program prints one line to standard error, such as "line 3: expected 5 integers, found 4", and
exits with status 1.
"""

from __future__ import annotations

import re
import sys
from typing import NoReturn

__all__ = ["Input"]

_INTEGER = re.compile(r"0|-?[1-9][0-9]*")
_OTHER_BLANK = re.compile(r"[^\S ]")
_LONGEST_QUOTE = 40


class Input:
    """A test's input, read one line at a time."""

    def __init__(self, content: bytes | None = None) -> None:
        """Take all of standard input, or `content` if it is given."""
        if content is None:
            content = sys.stdin.buffer.read()
        self._lines = content.split(b"\n")
        # The last piece is whatever follows the last newline, so it is empty in a well-formed input.
        self._unterminated = self._lines.pop()
        self._line_number = 0

    def __enter__(self) -> Input:  # noqa: PYI034 (typing.Self needs Python 3.11)
        return self

    def __exit__(self, error_type: object, error: object, traceback: object) -> None:
        if error_type is None:
            self.end()

    def line(self, pattern: str = ".*", description: str | None = None) -> str:
        """Read a line that matches the regular expression in full. A `description` stands for it in the message."""
        text = self._next_line(description or "a line")
        if not re.fullmatch(pattern, text):
            self.fail(f"expected {description or 'a line matching ' + pattern}, found {_quote(text)}")
        return text

    def words(self, count: int | tuple[int, int], pattern: str = ".+", description: str | None = None) -> list[str]:
        """Read a line of `count` words, or of (fewest, most) words, each matching the regular expression in full."""
        words = self._tokens(count, "word")
        matches = re.compile(pattern).fullmatch
        for word in words:
            if not matches(word):
                self.fail(f"expected {description or 'a word matching ' + pattern}, found {_quote(word)}")
        return words

    def integer(self, low: int, high: int) -> int:
        """Read a line that holds one integer from `low` to `high`."""
        return self.integers(1, low, high)[0]

    def integers(self, count: int | tuple[int, int], low: int, high: int) -> list[int]:
        """Read a line of `count` integers, or of (fewest, most) integers, each from `low` to `high`."""
        tokens = self._tokens(count, "integer")
        # Checking the line in bulk is several times faster. The slow way is left to name the faulty token.
        if tokens and max(map(len, tokens)) <= _longest_integer(low, high) and all(map(_INTEGER.fullmatch, tokens)):
            values = list(map(int, tokens))
            if low <= min(values) and max(values) <= high:
                return values
        return [self.parse_integer(token, low, high) for token in tokens]

    def fields(self, *bounds: tuple[int, int]) -> list[int]:
        """Read a line with one integer for each (low, high) pair."""
        tokens = self._tokens(len(bounds), "integer")
        return [self.parse_integer(token, low, high) for token, (low, high) in zip(tokens, bounds)]

    def matrix(self, rows: int, cols: int, low: int, high: int) -> list[list[int]]:
        """Read `rows` lines of `cols` integers, each from `low` to `high`."""
        return [self.integers(cols, low, high) for _ in range(rows)]

    def grid(self, rows: int, cols: int, alphabet: str, *, spaced: bool = False) -> list[str]:
        """Read `rows` lines of `cols` characters from `alphabet`, and return each row as a string.

        With `spaced`, the input has a space between characters, which the returned rows leave out.
        """
        allowed = set(alphabet)
        expected = _amount(cols, "character")
        grid = []
        for _ in range(rows):
            cells = self._tokens(cols, "character") if spaced else self._next_line(expected)
            if not allowed.issuperset(cells):
                stranger = next(cell for cell in cells if cell not in allowed)
                self.fail(f"expected one of the characters {_quote(alphabet)}, found {_quote(stranger)}")
            self.require(len(cells) == cols, f"expected {expected}, found {len(cells)}")
            grid.append("".join(cells))
        return grid

    def parse_integer(self, token: str, low: int, high: int) -> int:
        """Convert a piece of the line just read, such as one half of "3,4", to an integer from `low` to `high`."""
        if not _INTEGER.fullmatch(token):
            self.fail(f"expected an integer with no plus sign or leading zeros, found {_quote(token)}")
        # The length comes first because Python refuses to convert thousands of digits.
        if len(token) > _longest_integer(low, high) or not low <= int(token) <= high:
            self.fail(f"expected an integer from {low} to {high}, found {_quote(token)}")
        return int(token)

    def at_end(self) -> bool:
        """Tell whether the whole input has been read."""
        return self._line_number >= len(self._lines) and not self._unterminated

    def end(self) -> None:
        """Require that the whole input has been read. A `with` block does this by itself."""
        if not self.at_end():
            self.fail(f"expected the end of the input, found {_quote(self._next_line('a line'))}")

    def require(self, condition: bool, message: str) -> None:
        """Reject the input with `message` unless `condition` holds."""
        if not condition:
            self.fail(message)

    def fail(self, message: str) -> NoReturn:
        """Reject the input with `message`, naming the line read last."""
        print(f"line {max(self._line_number, 1)}: {message}", file=sys.stderr)
        sys.exit(1)

    def _next_line(self, expected: str) -> str:
        self._line_number += 1
        if self._line_number > len(self._lines):
            self.require(not self._unterminated, "expected a newline at the end of the last line")
            self.fail(f"expected {expected}, found the end of the input")
        try:
            text = self._lines[self._line_number - 1].decode("utf-8")
        except UnicodeDecodeError:
            self.fail("expected UTF-8 text")
        self.require("\r" not in text, "expected LF line endings, found a carriage return")
        self.require(not text.startswith("\ufeff"), "expected text, found a byte order mark")
        return text

    def _tokens(self, count: int | tuple[int, int], noun: str) -> list[str]:
        fewest, most = (count, count) if isinstance(count, int) else count
        expected = _amount(most, noun) if fewest == most else f"{fewest} to {most} {noun}s"
        text = self._next_line(expected)
        blank = _OTHER_BLANK.search(text)
        if blank:
            self.fail(f"expected spaces between {noun}s, found {_quote(blank.group())}")
        self.require(not text.startswith(" "), "unexpected space at the start of the line")
        self.require(not text.endswith(" "), "unexpected space at the end of the line")
        self.require("  " not in text, f"expected exactly one space between {noun}s")
        tokens = text.split()
        self.require(fewest <= len(tokens) <= most, f"expected {expected}, found {len(tokens)}")
        return tokens


def _amount(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count} {noun}s"


def _longest_integer(low: int, high: int) -> int:
    return max(len(str(low)), len(str(high)))


def _quote(text: str) -> str:
    """Show a piece of input briefly, with anything invisible spelled out."""
    if not text:
        return "nothing"
    return ascii(text[:_LONGEST_QUOTE]) + ("..." if len(text) > _LONGEST_QUOTE else "")
