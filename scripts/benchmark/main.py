"""The command line of scripts/bench."""

from __future__ import annotations

import argparse
import os
import platform
import subprocess
from pathlib import Path

import classes
import large_output
import listing
import overhead
import rivals
import rush
import similarity
import stored
import suites
import table
import term
import workers
from beside import Comparison, compare
from course import temporary_course
from judge import Judge

REPOSITORY = Path(__file__).resolve().parents[2]
TARGET_FOLDER = REPOSITORY / os.environ.get("CARGO_TARGET_DIR", "target")

BENCHMARKS = {
    "spawn": overhead.TRIVIAL_TESTS,
    "start": overhead.START_UP,
    "compare": large_output.LARGE_OUTPUT,
    "class": classes.MIXED_CLASS,
    "pytest": suites.PYTEST,
    "junit": suites.JUNIT_5,
    "scale": classes.MANY_STUDENTS,
    "term": term.WHOLE_TERM,
    "similar": similarity.SIMILAR_WORK,
    "list": listing.MANY_PROBLEMS,
    "rush": rush.DEADLINE_RUSH,
    "stored": stored.STORED_SUBMISSIONS,
    "workers": workers.TWO_WORKERS,
    "dispatch": workers.DISPATCH,
}
# These rows need other tools.
RIVALS = "rivals"
DOLOS = "dolos"
ALL_NAMES = [*BENCHMARKS, RIVALS, DOLOS]


def executable(argument: str) -> Path:
    path = Path(argument).resolve()
    if not path.is_file() or not os.access(path, os.X_OK):
        raise argparse.ArgumentTypeError(f"{argument} is not an executable file")
    return path


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="scripts/bench",
        description="Measures the judge by turns with a baseline, and prints medians and ratios as a Markdown table.",
    )
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(ALL_NAMES)} (default: all)")
    parser.add_argument("--binary", type=executable, help="measure this ready binary, and do not build the judge")
    parser.add_argument(
        "--beside",
        type=executable,
        metavar="OTHER_BINARY",
        help="compare with another build of the judge, in place of the baselines and the rival tools",
    )
    parser.add_argument("--no-rivals", action="store_true", help="neither install nor measure the rival tools")
    parser.add_argument(
        "--rounds", type=int, default=3, help="how often a slow row is measured; quick rows get more (default: 3)"
    )
    parser.add_argument("--isolation", default="auto", metavar="LEVEL", help="passed to the judge (default: auto)")
    args = parser.parse_intermixed_args()

    if not set(args.names) <= set(ALL_NAMES):
        parser.error(f"the benchmarks are {', '.join(ALL_NAMES)}")
    if args.rounds < 1:
        parser.error("--rounds must be at least 1")
    leave_out_rivals = args.no_rivals or args.beside is not None
    if leave_out_rivals and {RIVALS, DOLOS} & set(args.names):
        parser.error(f"{RIVALS} and {DOLOS} cannot be measured with --beside or --no-rivals")
    if not args.names:
        args.names = list(BENCHMARKS) if leave_out_rivals else ALL_NAMES
    return args


def build_judge() -> Path:
    subprocess.run(["cargo", "build", "--release", "--locked", "--quiet"], cwd=REPOSITORY, check=True)
    return TARGET_FOLDER / "release" / "judge"


def print_against_baselines(binary: Path, args: argparse.Namespace) -> None:
    table.print_header(table.Row.COLUMNS)
    for name in args.names:
        with temporary_course() as course:
            if name == RIVALS:
                rows = rivals.measure(course, args.rounds)
            elif name == DOLOS:
                judge = Judge("this", binary, course, args.isolation)
                rows = similarity.against_dolos(judge, args.rounds, TARGET_FOLDER / "bench-dolos")
            else:
                benchmark = BENCHMARKS[name]
                benchmark.prepare(course)
                rows = benchmark.against_baselines(Judge("this", binary, course, args.isolation), args.rounds)
            for row in rows:
                table.print_cells(row.cells())


def print_beside_other_build(binary: Path, args: argparse.Namespace) -> None:
    print(f"This build is `{binary}`, and the other is `{args.beside}`.\n")
    table.print_header(Comparison.COLUMNS)
    comparisons = []
    for name in args.names:
        with temporary_course() as course:
            benchmark = BENCHMARKS[name]
            benchmark.prepare(course)
            this = Judge("this", binary, course, args.isolation)
            other = Judge("other", args.beside, course, args.isolation)
            for workload in benchmark.workloads:
                for comparison in compare(workload, this, other, args.rounds):
                    table.print_cells(comparison.cells())
                    comparisons.append(comparison)
    worse = sum(comparison.is_worse() for comparison in comparisons)
    print(f"\nRows more than {Comparison.TOLERANCE:.0%} worse: {worse} of {len(comparisons)}.")


def main() -> None:
    args = parse_arguments()
    binary = args.binary or build_judge()
    if RIVALS in args.names:
        rivals.install(TARGET_FOLDER / "bench-tools")

    print(f"{os.cpu_count()} cores, Linux {platform.release()}, isolation {args.isolation}\n")
    if args.beside is None:
        print_against_baselines(binary, args)
    else:
        print_beside_other_build(binary, args)


if __name__ == "__main__":
    main()
