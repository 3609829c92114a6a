"""Runs the benchmarks that are asked for, and prints their rows."""

from __future__ import annotations

import argparse
import os
import platform
import tempfile
from pathlib import Path

import classes
import overhead
from harness import Bench

BENCHMARKS = {
    "spawn": overhead.trivial_tests,
    "rivals": overhead.rivals,
    "start": overhead.one_test,
    "compare": overhead.large_output,
    "class": classes.mixed_class,
    "scale": classes.many_students,
    "list": classes.many_problems,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench")
    parser.add_argument("judge", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("names", nargs="*", metavar="|".join(BENCHMARKS))
    parser.add_argument(
        "--rounds", type=int, default=3, help="for the slow rows; the quick ones get three times as many"
    )
    parser.add_argument("--isolation", default="auto")
    args = parser.parse_intermixed_args()
    if not set(args.names) <= set(BENCHMARKS):
        parser.error(f"the benchmarks are {', '.join(BENCHMARKS)}")
    print(f"{os.cpu_count()} cores, Linux {platform.release()}, isolation {args.isolation}\n")
    print("| Work | Measured | Baseline | Result | Target |\n|---|---|---|---|---|", flush=True)
    for name in args.names or BENCHMARKS:
        with tempfile.TemporaryDirectory() as folder:
            for row in BENCHMARKS[name](Bench(args.judge, Path(folder), args.rounds, args.isolation)):
                print(row, flush=True)


main()
