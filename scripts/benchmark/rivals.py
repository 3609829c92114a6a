"""The trivial tests, run by other judges and sandboxes."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Callable, Iterator

import spawn_loop
from course import SUM_IN_C, Course
from measuring import Measurement, measure_by_turns
from table import Row, duration

PACKAGE_SETTINGS = """name: Sum
uuid: 00000000-0000-4000-8000-000000000000
problem_format_version: 2025-09
limits:
  time_limit: 1
"""


@dataclass
class Rival:
    name: str
    programs: list[str]
    run_tests: Callable[[Course], Measurement]


def run_bubblewrap(course: Course) -> Measurement:
    mounts = ["--ro-bind", "/", "/", "--proc", "/proc", "--dev", "/dev"]
    return spawn_loop.run_wrapped(course, "bwrap", "--unshare-all", *mounts)


def run_online_judge_tools(course: Course) -> Measurement:
    return course.run("oj", "test", "-c", "./sum", "-d", "problems/sum/tests")


def run_bapctools(course: Course) -> Measurement:
    return course.run("sh", "-c", "cd package && bt run --no-generate --no-bar --jobs 1")


def run_isolate(course: Course) -> Measurement:
    box = course.run("isolate", "--init").stdout.decode().strip()
    try:
        shutil.copy(course.folder / "sum", f"{box}/box")
        return spawn_loop.run_wrapped(course, "isolate", "--silent", "--run", "--")
    finally:
        course.run("isolate", "--cleanup")


RIVALS = [
    Rival("bubblewrap", ["bwrap"], run_bubblewrap),
    Rival("online-judge-tools", ["oj"], run_online_judge_tools),
    # It reports a failure without PyPy, even for a solution in C.
    Rival("BAPCtools", ["bt", "pypy3"], run_bapctools),
    Rival("isolate", ["isolate"], run_isolate),
]


def install(environment: Path) -> None:
    """Installs the rivals that PyPI has in an environment of their own, and puts that last on PATH.

    A failure stops nothing, since a rival that is missing is reported in its row.
    """
    programs = environment / "bin"
    os.environ["PATH"] += f"{os.pathsep}{programs}"
    if (programs / "bt").exists():
        return
    if subprocess.call([sys.executable, "-m", "venv", environment]) != 0:
        return
    packages = ["online-judge-tools", "bapctools", "setuptools"]
    subprocess.call([programs / "pip", "install", "--quiet", *packages], stdout=sys.stderr)


def write_icpc_package(course: Course) -> None:
    """Writes the same tests in the format that BAPCtools reads."""
    course.write_sum_tests("package/data/secret", spawn_loop.TESTS, answer_extension="ans")
    course.write("package/problem.yaml", PACKAGE_SETTINGS)
    course.write("package/statement/problem.en.tex", "\\problemname{Sum}\n")
    course.write("package/submissions/accepted/sum.c", SUM_IN_C)


def measure(course: Course, rounds: int) -> Iterator[Row]:
    spawn_loop.prepare(course)
    write_icpc_package(course)
    for rival in RIVALS:
        work = f"{spawn_loop.TESTS} tests in {rival.name}"
        missing = [program for program in rival.programs if shutil.which(program) is None]
        if missing:
            yield Row(work, measured=f"needs {' and '.join(missing)}")
            continue
        loop, by_rival = measure_by_turns(rounds, partial(spawn_loop.run, course), partial(rival.run_tests, course))
        yield Row(
            work=work,
            measured=duration(by_rival.seconds),
            baseline=spawn_loop.as_baseline(loop),
            result=f"{by_rival.seconds / loop.seconds:.1f}x",
        )
