"""The bare spawn loop, a baseline that starts a trivial program on each test and checks nothing."""

from __future__ import annotations

from pathlib import Path

from course import SUM_IN_C, Course
from measuring import Measurement
from table import duration

TESTS = 500
SOURCE = Path(__file__).resolve().with_suffix(".c")


def prepare(course: Course) -> None:
    """Writes the problem `sum` and its solution `sum.c`, and builds `./sum` and `./loop`."""
    course.write_sum_tests("problems/sum/tests", TESTS)
    course.write("sum.c", SUM_IN_C)
    course.run("cc", "-O2", "sum.c", "-o", "sum")
    course.run("cc", "-O2", str(SOURCE), "-o", "loop")


def run(course: Course, tests: int = TESTS) -> Measurement:
    return course.run("./loop", str(tests), "./sum")


def run_wrapped(course: Course, *wrapper: str) -> Measurement:
    """Starts the program through another command, such as a sandbox."""
    return course.run("./loop", str(TESTS), *wrapper, "./sum")


def run_halves_side_by_side(course: Course) -> Measurement:
    half = f"./loop {TESTS // 2} ./sum"
    return course.run("sh", "-c", f"{half} & {half} && wait $!")


def as_baseline(loop: Measurement) -> str:
    return f"bare spawn loop, {duration(loop.seconds)}"
