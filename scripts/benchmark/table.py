"""The Markdown tables that are printed."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar


@dataclass
class Row:
    """A measurement, and how it compares with its baseline."""

    COLUMNS: ClassVar[list[str]] = ["Work", "Measured", "Baseline", "Result", "Target"]

    work: str
    measured: str
    baseline: str = ""
    result: str = ""
    target: str = ""
    target_is_met: bool = True

    def cells(self) -> list[str]:
        target = self.target if self.target_is_met else f"{self.target} (**missed**)"
        return [self.work, self.measured, self.baseline, self.result, target]


def duration(seconds: float) -> str:
    if seconds >= 1:
        return f"{seconds:.2f} s"
    return f"{seconds * 1000:.3g} ms"


def print_header(columns: list[str]) -> None:
    print_cells(columns)
    print("|---" * len(columns) + "|", flush=True)


def print_cells(cells: list[str]) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)
