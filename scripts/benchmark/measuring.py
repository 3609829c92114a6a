"""Measurements, and the median of several."""

from __future__ import annotations

import statistics
from dataclasses import dataclass
from typing import Callable


@dataclass
class Measurement:
    seconds: float
    # This is 0 where memory was not measured.
    peak_mib: float = 0
    stdout: bytes = b""


def summarise(measurements: list[Measurement]) -> Measurement:
    """The median time, and the highest peak of memory."""
    seconds = statistics.median(measurement.seconds for measurement in measurements)
    peak_mib = max(measurement.peak_mib for measurement in measurements)
    return Measurement(seconds, peak_mib)


def measure_by_turns(turns: int, *tasks: Callable[[], Measurement]) -> list[Measurement]:
    """Returns a summary for each task. They take turns, so that a change in the machine's speed hits them all."""
    histories: list[list[Measurement]] = [[] for _ in tasks]
    for _ in range(turns):
        for task, history in zip(tasks, histories):
            history.append(task())
    return [summarise(history) for history in histories]
