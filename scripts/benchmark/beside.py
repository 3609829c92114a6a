"""`--beside`: the same work, done by turns by two builds of the judge."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Callable, ClassVar, Iterator

from benchmark import Workload
from judge import Judge
from measuring import summarise
from table import duration


@dataclass
class Comparison:
    """A time or an amount of memory for both builds. Less is better."""

    COLUMNS: ClassVar[list[str]] = ["Work", "This build", "The other", "Ratio"]
    TOLERANCE: ClassVar[float] = 0.10

    work: str
    this: float
    other: float
    with_unit: Callable[[float], str]

    def ratio(self) -> float:
        return self.this / self.other

    def is_worse(self) -> bool:
        return self.ratio() > 1 + self.TOLERANCE

    def cells(self) -> list[str]:
        ratio = f"{self.ratio():.2f}x"
        if self.is_worse():
            ratio += " (**worse**)"
        return [self.work, self.with_unit(self.this), self.with_unit(self.other), ratio]


def memory(mib: float) -> str:
    return f"{mib:.1f} MiB"


def compare(workload: Workload, this: Judge, other: Judge, rounds: int) -> Iterator[Comparison]:
    """Compares the time, and also the memory if the workload measures it."""
    workload.warm_up(this)
    workload.warm_up(other)

    these = []
    others = []
    for turn in range(rounds * workload.turns_per_round):
        # The order alternates, so that neither build always runs on what the other left in the disk's caches.
        if turn % 2 == 0:
            these.append(workload.measure(this))
            others.append(workload.measure(other))
        else:
            others.append(workload.measure(other))
            these.append(workload.measure(this))

    of_this = summarise(these)
    of_other = summarise(others)
    yield Comparison(workload.title, of_this.seconds, of_other.seconds, duration)
    if of_this.peak_mib > 0:
        yield Comparison(f"{workload.title}: peak memory", of_this.peak_mib, of_other.peak_mib, memory)
