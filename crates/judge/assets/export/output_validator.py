#!/usr/bin/env python3
"""An ICPC output validator that decides as judge does: `run INPUT ANSWER FEEDBACK/ [GROUP]`.

settings.json says how each group's output is compared, or which checkers and interactor decide on it.
"""

from __future__ import annotations

import json
import math
import os
import re
import sys
from typing import Any, NamedTuple

ACCEPTED, REJECTED = 42, 43
TESTLIB_ACCEPTED = 0
TESTLIB_REJECTED = (1, 2, 4, 8)
TESTLIB_POINTS = 7
# Checkers often print six digits, so two scores that differ by at most this share are the same.
PRINTING_ERROR = 1e-5
# Trying every pairing of unordered lines takes too long for more than this many.
MOST_PAIRED = 1000
HERE = os.path.dirname(os.path.abspath(__file__))
BYTE_ORDER_MARK = b"\xef\xbb\xbf"
DECIMAL = re.compile(rb"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?")
WORDS_AND_GAPS = re.compile(rb"\S+|\s+")


class Score(NamedTuple):
    value: float
    # "fraction", "percent" or "points"; or "unused", where a checker's score does not count.
    unit: str


class Call(NamedTuple):
    """The paths that this validator was given, and the file that it keeps the output in."""

    input: str
    answer: str
    feedback: str
    output: str


FULL_MARKS = Score(1.0, "fraction")
NO_MARKS = Score(0.0, "fraction")


def read(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read()


def write(path: str, content: bytes) -> None:
    with open(path, "wb") as file:
        file.write(content)


def fold_case(text: bytes, case: str) -> bytes:
    if case == "Ignored":
        return text.decode(errors="surrogateescape").lower().encode(errors="surrogateescape")
    if case == "IgnoredInAscii":
        return text.lower()
    return text


def compared_parts(text: bytes, rules: dict[str, Any]) -> list[bytes]:
    """The lines or words that are compared, without what the comparison ignores."""
    layout = rules["layout"]
    text = fold_case(text, rules["case"])
    if layout == "exact":
        return [text]
    if layout in ("tokens", "unordered-tokens"):
        return text.split()
    if layout == "trimmed-lines":
        text = text.lstrip()
    lines = text.split(b"\n")
    while lines and not lines[-1].strip():
        lines.pop()
    if layout == "exact-lines":
        return [line[:-1] if line.endswith(b"\r") else line for line in lines]
    if layout == "line-tokens":
        return [b" ".join(line.split()) for line in lines]
    if layout == "trimmed-lines":
        return [line.strip() for line in lines]
    return [line.rstrip() for line in lines]


def are_close_numbers(expected: bytes, actual: bytes, tolerance: dict[str, float]) -> bool:
    if not (DECIMAL.fullmatch(expected) and DECIMAL.fullmatch(actual)):
        return False
    wanted, given = float(expected), float(actual)
    allowed = max(tolerance["absolute"], tolerance["relative"] * abs(wanted))
    # A number that is exactly at the bound must not fail because of how it is stored in binary.
    rounding = min(max(abs(wanted) * 2 * sys.float_info.epsilon, allowed * 1e-12), allowed * 1e-3)
    return math.isfinite(wanted) and abs(wanted - given) <= allowed + rounding


def parts_match(expected: bytes, actual: bytes, tolerance: dict[str, float] | None) -> bool:
    if expected == actual:
        return True
    if tolerance is None:
        return False
    expected_pieces, actual_pieces = WORDS_AND_GAPS.findall(expected), WORDS_AND_GAPS.findall(actual)
    if len(expected_pieces) != len(actual_pieces):
        return False
    for wanted, given in zip(expected_pieces, actual_pieces):
        if wanted != given and not are_close_numbers(wanted, given, tolerance):
            return False
    return True


def numbers_by_value(part: bytes) -> list[tuple[float, bytes]]:
    """A sort key under which numbers that are close come together, and other words come last."""
    return [(float(word), b"") if DECIMAL.fullmatch(word) else (math.inf, word) for word in part.split()]


def can_pair_off(expected: list[bytes], actual: list[bytes], tolerance: dict[str, float]) -> bool:
    """Whether each expected part can have an actual part of its own that matches it."""
    matching = []
    for wanted in expected:
        matching.append([index for index, given in enumerate(actual) if parts_match(wanted, given, tolerance)])
    taken_by: dict[int, int] = {}

    def find_partner(expected_index: int, tried: set[int]) -> bool:
        """Takes a matching part that is free, or one whose partner can move to another."""
        for actual_index in matching[expected_index]:
            if actual_index in tried:
                continue
            tried.add(actual_index)
            if actual_index not in taken_by or find_partner(taken_by[actual_index], tried):
                taken_by[actual_index] = expected_index
                return True
        return False

    sys.setrecursionlimit(len(expected) + 100)
    return all(find_partner(index, set()) for index in range(len(expected)))


def output_is_right(answer: bytes, output: bytes, rules: dict[str, Any]) -> bool:
    if rules["skip_bom"] and output.startswith(BYTE_ORDER_MARK):
        output = output[len(BYTE_ORDER_MARK) :]
    expected, actual = compared_parts(answer, rules), compared_parts(output, rules)
    if len(expected) != len(actual):
        return False
    tolerance = rules["tolerance"]
    is_unordered = rules["layout"].startswith("unordered")
    if is_unordered:
        expected.sort(key=numbers_by_value if tolerance else None)
        actual.sort(key=numbers_by_value if tolerance else None)
    if all(parts_match(wanted, given, tolerance) for wanted, given in zip(expected, actual)):
        return True
    # Sorting does not always pair off lines of several numbers that are only close.
    if is_unordered and tolerance and len(expected) <= MOST_PAIRED:
        return can_pair_off(expected, actual, tolerance)
    return False


def icpc_score(checker: dict[str, str], code: int, feedback: str) -> Score | None:
    """None if the exit code is not one of the convention's."""
    if code not in (ACCEPTED, REJECTED):
        return None
    score = FULL_MARKS
    for name, unit in (("score.txt", checker["part_scores"]), ("score_multiplier.txt", "fraction")):
        path = os.path.join(feedback, name)
        if os.path.exists(path):
            score = Score(float(read(path).split()[0]), unit)
            # The system that runs us would take it for our own score.
            os.remove(path)
    return score if code == ACCEPTED else NO_MARKS


def testlib_score(checker: dict[str, str], code: int, message: str) -> Score | None:
    """None if the checker crashed, or its exit code is not one of the convention's."""
    if "Traceback (most recent call last)" in message:
        return None
    if message.startswith("partially correct ("):
        return Score(float(re.split("[()]", message)[1]), "percent")
    if code == TESTLIB_POINTS:
        score = Score(float(message.replace("points", "", 1).split()[0]), checker["part_scores"])
        return NO_MARKS if score == Score(0.0, "points") else score
    if code == TESTLIB_ACCEPTED:
        return FULL_MARKS
    if code in TESTLIB_REJECTED:
        return NO_MARKS
    return None


def ask(checker: dict[str, str], args: list[str], call: Call, stdin: int | None) -> Score:
    """Runs a checker on `stdin`. An interactor has none: it talks to the program over our own streams."""
    # Imported late, since a plain comparison is started thousands of times.
    import subprocess

    is_icpc = checker["convention"] == "icpc"
    paths = [call.input, call.answer, call.feedback] if is_icpc else [call.input, call.output, call.answer]
    command = [os.path.join(HERE, checker["folder"], "run"), *paths, *args]
    stdout = None if stdin is None else subprocess.DEVNULL
    ran = subprocess.run(command, stdin=stdin, stdout=stdout, stderr=subprocess.PIPE, check=False)
    with open(os.path.join(call.feedback, "judgemessage.txt"), "ab") as file:
        file.write(ran.stderr)
    code, message = ran.returncode, ran.stderr.decode(errors="replace").strip()
    score = icpc_score(checker, code, call.feedback) if is_icpc else testlib_score(checker, code, message)
    if score is None:
        sys.exit(f"the {checker['folder']} failed with exit code {code}: {message}")
    return FULL_MARKS if score.unit == "unused" else score


def ask_checkers(checkers: list[dict[str, str]], args: list[str], call: Call, score: Score) -> Score:
    """Asks one after another, for as long as the score so far is full marks."""
    for checker in checkers:
        if score not in (FULL_MARKS, Score(100.0, "percent")):
            break
        score = ask(checker, args, call, os.open(call.output, os.O_RDONLY))
    return score


def score_output(settings: dict[str, Any], group: dict[str, Any], call: Call) -> Score:
    interactor, checkers = settings["interactor"], settings["checkers"]
    if not interactor and not checkers:
        is_right = output_is_right(read(call.answer), sys.stdin.buffer.read(), group["comparison"])
        return FULL_MARKS if is_right else NO_MARKS
    if interactor:
        write(call.output, b"")
        score = ask(interactor, group["args"], call, None)
        # A testlib interactor writes a file for the checkers to decide on.
        if interactor["convention"] == "testlib":
            score = ask_checkers(checkers, group["args"], call, score)
    else:
        write(call.output, sys.stdin.buffer.read())
        score = ask_checkers(checkers, group["args"], call, FULL_MARKS)
    os.remove(call.output)
    return score


def points_earned(score: Score, settings: dict[str, Any], group: dict[str, Any]) -> float | None:
    """None if the output is rejected."""
    if score.unit == "percent":
        share = score.value / 100
    elif score.unit == "fraction":
        share = score.value
    elif group["full_score"]:
        share = score.value / group["full_score"]
        if abs(share - 1) <= PRINTING_ERROR:
            share = 1.0
    else:
        return score.value
    if not 0 <= share <= 1:
        sys.exit(f"{share} is no share of a test's points")
    allows_part_scores = settings["scores"] and not group["all_or_nothing"]
    if share == 0 or (share < 1 and not allows_part_scores):
        return None
    return float(share * group["points"])


def main() -> int:
    test_input, answer, feedback = sys.argv[1:4]
    call = Call(test_input, answer, feedback, os.path.join(feedback, "output.tmp"))
    settings = json.loads(read(os.path.join(HERE, "settings.json")))
    # A system that reads no testdata.yaml names no group, and gets the last one's rules.
    last_group = list(settings["groups"].values())[-1]
    group = settings["groups"].get(sys.argv[-1], last_group)
    points = points_earned(score_output(settings, group, call), settings, group)
    if points is None:
        return REJECTED
    if settings["scores"]:
        write(os.path.join(feedback, "score.txt"), f"{points if group['points'] else 0}\n".encode())
    return ACCEPTED


if __name__ == "__main__":
    sys.exit(main())
