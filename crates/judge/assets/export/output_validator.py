#!/usr/bin/env python3
"""An ICPC output validator that rules as judge does: `run INPUT ANSWER FEEDBACK/ [GROUP]`.

settings.json says how each group's output is compared, or which checkers and interactor rule on it.
"""

from __future__ import annotations

import json
import math
import os
import re
import sys
from typing import Any

ACCEPTED, REJECTED = 42, 43
HERE = os.path.dirname(os.path.abspath(__file__))
DECIMAL = re.compile(rb"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?")
WORDS_AND_GAPS = re.compile(rb"\S+|\s+")


def read(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read()


def write(path: str, content: bytes) -> None:
    with open(path, "wb") as file:
        file.write(content)


def units(text: bytes, rules: dict[str, Any]) -> list[bytes]:
    """The lines or words that are compared, without what the layout ignores."""
    layout = rules["layout"]
    if rules["case"] == "Ignored":
        text = text.decode(errors="surrogateescape").lower().encode(errors="surrogateescape")
    elif rules["case"] == "IgnoredInAscii":
        text = text.lower()
    if layout == "exact":
        return [text]
    if layout in ("tokens", "unordered-tokens"):
        return text.split()
    lines = (text.lstrip() if layout == "trimmed-lines" else text).split(b"\n")
    while lines and not lines[-1].strip():
        lines.pop()
    if layout == "exact-lines":
        return [line[:-1] if line.endswith(b"\r") else line for line in lines]
    if layout == "line-tokens":
        return [b" ".join(line.split()) for line in lines]
    return [line.strip() if layout == "trimmed-lines" else line.rstrip() for line in lines]


def is_close(expected: bytes, actual: bytes, tolerance: dict[str, float]) -> bool:
    if not (DECIMAL.fullmatch(expected) and DECIMAL.fullmatch(actual)):
        return False
    wanted, given = float(expected), float(actual)
    allowed = max(tolerance["absolute"], tolerance["relative"] * abs(wanted))
    rounding = min(max(abs(wanted) * 2 * sys.float_info.epsilon, allowed * 1e-12), allowed * 1e-3)
    return math.isfinite(wanted) and abs(wanted - given) <= allowed + rounding


def matches(expected: bytes, actual: bytes, tolerance: dict[str, float] | None) -> bool:
    if expected == actual or tolerance is None:
        return expected == actual
    left, right = WORDS_AND_GAPS.findall(expected), WORDS_AND_GAPS.findall(actual)
    return len(left) == len(right) and all(a == b or is_close(a, b, tolerance) for a, b in zip(left, right))


def by_value(unit: bytes) -> list[tuple[float, bytes]]:
    return [(float(word), b"") if DECIMAL.fullmatch(word) else (math.inf, word) for word in unit.split()]


def can_pair(expected: list[bytes], actual: list[bytes], tolerance: dict[str, float]) -> bool:
    """Whether some pairing fits, found by augmenting paths."""
    fits = [[j for j, given in enumerate(actual) if matches(wanted, given, tolerance)] for wanted in expected]
    partner: dict[int, int] = {}

    def place(i: int, seen: set[int]) -> bool:
        for j in fits[i]:
            if j not in seen:
                seen.add(j)
                if j not in partner or place(partner[j], seen):
                    partner[j] = i
                    return True
        return False

    sys.setrecursionlimit(len(expected) + 100)
    return all(place(i, set()) for i in range(len(expected)))


def compare(answer: bytes, output: bytes, rules: dict[str, Any]) -> bool:
    if rules["skip_bom"] and output.startswith(b"\xef\xbb\xbf"):
        output = output[3:]
    expected, actual, tolerance = units(answer, rules), units(output, rules), rules["tolerance"]
    is_unordered = rules["layout"].startswith("unordered")
    if len(expected) != len(actual):
        return False
    if is_unordered:
        expected.sort(key=by_value if tolerance else None)
        actual.sort(key=by_value if tolerance else None)
    if all(matches(wanted, given, tolerance) for wanted, given in zip(expected, actual)):
        return True
    return bool(is_unordered and tolerance and len(expected) <= 1000 and can_pair(expected, actual, tolerance))


def consult(referee: dict[str, str], args: list[str], output: str, is_interactor: bool) -> tuple[float, str]:
    score, unit = ask(referee, args, output, is_interactor)
    return (1.0, "fraction") if unit == "unused" else (score, unit)


def ask(referee: dict[str, str], args: list[str], output: str, is_interactor: bool) -> tuple[float, str]:
    """Runs a checker or an interactor, and returns its score with what that counts."""
    # Imported late, since a plain comparison is started thousands of times.
    import subprocess

    test_input, answer, feedback = sys.argv[1:4]
    is_icpc = referee["convention"] == "icpc"
    files = [test_input, answer, feedback] if is_icpc else [test_input, output, answer]
    command = [os.path.join(HERE, referee["folder"], "run"), *files, *args]
    stdin, stdout = (None, None) if is_interactor else (os.open(output, os.O_RDONLY), subprocess.DEVNULL)
    ran = subprocess.run(command, stdin=stdin, stdout=stdout, stderr=subprocess.PIPE, check=False)
    code, said = ran.returncode, ran.stderr.decode(errors="replace").strip()
    with open(os.path.join(feedback, "judgemessage.txt"), "ab") as file:
        file.write(ran.stderr)
    if is_icpc and code in (ACCEPTED, REJECTED):
        score = (1.0, "fraction")
        for name, unit in (("score.txt", referee["part_scores"]), ("score_multiplier.txt", "fraction")):
            path = os.path.join(feedback, name)
            if os.path.exists(path):
                score = (float(read(path).split()[0]), unit)
                os.remove(path)
        return score if code == ACCEPTED else (0.0, "fraction")
    if not is_icpc and "Traceback (most recent call last)" not in said:
        if said.startswith("partially correct ("):
            return float(re.split("[()]", said)[1]), "percent"
        if code == 7:
            return float(said.replace("points", "", 1).split()[0]), referee["part_scores"]
        if code in (0, 1, 2, 4, 8):
            return float(code == 0), "fraction"
    sys.exit(f"the {referee['folder']} failed with exit code {code}: {said}")


def rule(settings: dict[str, Any], group: dict[str, Any]) -> tuple[float, str]:
    interactor, output = settings["interactor"], os.path.join(sys.argv[3], "output.tmp")
    if not interactor and not settings["checkers"]:
        return float(compare(read(sys.argv[2]), sys.stdin.buffer.read(), group["comparison"])), "fraction"
    write(output, b"" if interactor else sys.stdin.buffer.read())
    score = consult(interactor, group["args"], output, True) if interactor else (1.0, "fraction")
    if not interactor or interactor["convention"] == "testlib":
        for checker in settings["checkers"]:
            if score in ((1.0, "fraction"), (100.0, "percent")):
                score = consult(checker, group["args"], output, False)
    os.remove(output)
    return score


def main() -> int:
    settings = json.loads(read(os.path.join(HERE, "settings.json")))
    # A system that reads no testdata.yaml names no group, and gets the last one's rules.
    group = settings["groups"].get(sys.argv[-1], list(settings["groups"].values())[-1])
    points, unit = rule(settings, group)
    if unit == "points" and group["full_score"] and points <= group["full_score"]:
        points, unit = points / group["full_score"], "fraction"
    if unit != "points":
        share = points / 100 if unit == "percent" else points
        if not 0 <= share <= 1:
            sys.exit(f"{share} is no share of a test's points")
        if share == 0 or (share < 1 and (group["all_or_nothing"] or not settings["scores"])):
            return REJECTED
        points = share * group["points"]
    if settings["scores"]:
        write(os.path.join(sys.argv[3], "score.txt"), f"{points if group['points'] else 0}\n".encode())
    return ACCEPTED


if __name__ == "__main__":
    sys.exit(main())
