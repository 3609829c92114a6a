"""What a benchmark of the judge consists of."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Callable, Iterator

from course import Course
from judge import Judge
from measuring import Measurement
from table import Row


@dataclass
class Workload:
    """One piece of work for the judge. `--beside` prints a row for each."""

    title: str
    measure: Callable[[Judge], Measurement]
    # Quick work is measured more often, since each measurement of it is less certain.
    turns_per_round: int = 1
    # Work that relies on the cache runs once before it is measured.
    needs_warm_up: bool = False

    def warm_up(self, judge: Judge) -> None:
        if self.needs_warm_up:
            self.measure(judge)


@dataclass
class Benchmark:
    # Writes the files that the workloads need.
    prepare: Callable[[Course], None]
    workloads: list[Workload]
    # Measures the workloads and their baselines for a number of rounds, and holds them to their targets.
    against_baselines: Callable[[Judge, int], Iterator[Row]]
