"""A scratch course, and the timing of commands in it."""

from __future__ import annotations

import os
import statistics
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Callable


@dataclass
class Timed:
    seconds: float
    peak_mib: float = 0
    output: bytes = b""


@dataclass
class Bench:
    binary: Path
    dir: Path
    rounds: int
    isolation: str
    caches: int = 0

    def write(self, name: str, text: str) -> None:
        (self.dir / name).parent.mkdir(parents=True, exist_ok=True)
        (self.dir / name).write_text(text)

    def sum_tests(self, folder: str, count: int, answer: str = "out") -> None:
        for number in range(count):
            self.write(f"{folder}/{number}.in", f"{number} 7\n")
            self.write(f"{folder}/{number}.{answer}", f"{number + 7}\n")

    def run(self, *command: str, code: int = 0) -> Timed:
        """Fails unless the command exits as expected, so that a failure is never taken for speed."""
        env = {**os.environ, "JUDGE_CACHE_DIR": str(self.dir / f"cache-{self.caches}")}
        with open(self.dir / "out.log", "w+b") as out, open(self.dir / "err.log", "w+b") as err:
            started = time.perf_counter()
            exited = subprocess.call(command, cwd=self.dir, env=env, stdin=subprocess.DEVNULL, stdout=out, stderr=err)
            seconds = time.perf_counter() - started
        output = (self.dir / "out.log").read_bytes()
        if exited != code:
            raise RuntimeError(
                f"{command} exited with {exited}: {output[-500:]!r} {(self.dir / 'err.log').read_text()}"
            )
        return Timed(seconds, output=output)

    def judge(self, *args: str, cold: bool = False, code: int = 0, weigh: bool = False) -> Timed:
        # A new folder, since the disk's work on removing the old one would fall into the measurement.
        self.caches += cold
        # Python's own memory would be inherited into a child's peak, so GNU time stands between.
        scales = ["/usr/bin/time", "--quiet", "--format=%M", "--output=peak.log"] if weigh else []
        timed = self.run(*scales, str(self.binary), "--isolation", self.isolation, *args, code=code)
        timed.peak_mib = int((self.dir / "peak.log").read_text()) / 1024 if weigh else 0
        return timed


def medians(rounds: int, *contenders: Callable[[], Timed]) -> list[Timed]:
    """Takes the contenders by turns, so that a change in the machine's mood touches them all."""
    runs = [[contender() for contender in contenders] for _ in range(rounds)]
    return [
        Timed(statistics.median(run.seconds for run in column), max(run.peak_mib for run in column))
        for column in zip(*runs)
    ]


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def row(work: str, measured: float, baseline: str, result: str, target: str = "", met: bool = True) -> str:
    return f"| {work} | {duration(measured)} | {baseline} | {result} | {target}{'' if met else ' (**missed**)'} |"
