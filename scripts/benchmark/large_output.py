"""Comparing 100 MB of output with its answer."""

from __future__ import annotations

import json
from dataclasses import dataclass
from functools import partial
from typing import Iterator

from benchmark import Benchmark, Workload
from course import Course
from judge import Judge
from measuring import Measurement, measure_by_turns
from table import Row, duration

LINE = "123456 7890123 45678 901234 5678901 234567 890123\n"
LINES = 2_000_000
ANSWER_FILE = "problems/big/tests/1.out"

MOST_COST = 2
MOST_MEMORY_MIB = 64


@dataclass
class Output:
    """An output that equals the answer, except perhaps in its last line."""

    description: str
    last_line: str
    program_file: str
    # The judge and `cmp` both exit with 0 if the output is equal, and with 1 if it is not.
    exit_code: int

    def text(self) -> str:
        return LINE * (LINES - 1) + self.last_line

    def program(self) -> str:
        # These lines are written the same way in JSON as in C.
        return f"""#include <stdio.h>
int main(void) {{
    for (int i = 1; i < {LINES}; i++) fputs({json.dumps(LINE)}, stdout);
    fputs({json.dumps(self.last_line)}, stdout);
}}
"""

    def measure(self, judge: Judge) -> Measurement:
        """The judge's whole process, less the time for which the program itself ran."""
        measurement = judge.run_measuring_memory(
            "run", "big", self.program_file, "--format=json", exit_code=self.exit_code
        )
        program_ms = json.loads(measurement.stdout)["tests"][0]["wall_ms"]
        measurement.seconds -= program_ms / 1000
        return measurement

    def workload(self) -> Workload:
        return Workload(f"Comparing 100 MB, {self.description}", self.measure, turns_per_round=3, needs_warm_up=True)


OUTPUTS = [
    Output("equal", LINE, "equal.c", exit_code=0),
    Output("differing in its last line", "0\n", "differing.c", exit_code=1),
]


def prepare(course: Course) -> None:
    course.write("problems/big/problem.toml", 'output-limit = "200MiB"\ntime-limit = 10')
    course.write("problems/big/tests/1.in", "\n")
    course.write(ANSWER_FILE, LINE * LINES)
    for output in OUTPUTS:
        course.write(output.program_file, output.program())


def against_cmp(judge: Judge, rounds: int) -> Iterator[Row]:
    for output in OUTPUTS:
        judge.course.write("printed", output.text())
        workload = output.workload()
        workload.warm_up(judge)
        by_cmp, by_judge = measure_by_turns(
            rounds * workload.turns_per_round,
            partial(judge.course.run, "cmp", "printed", ANSWER_FILE, exit_code=output.exit_code),
            partial(workload.measure, judge),
        )
        cost = by_judge.seconds / by_cmp.seconds
        yield Row(
            work=workload.title,
            measured=duration(by_judge.seconds),
            baseline=f"`cmp`, {duration(by_cmp.seconds)}",
            result=f"{cost:.2f}x, {by_judge.peak_mib:.0f} MiB",
            target=f"at most {MOST_COST}x, {MOST_MEMORY_MIB} MiB",
            target_is_met=cost <= MOST_COST and by_judge.peak_mib < MOST_MEMORY_MIB,
        )


LARGE_OUTPUT = Benchmark(prepare, [output.workload() for output in OUTPUTS], against_cmp)
