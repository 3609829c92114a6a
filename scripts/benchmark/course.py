"""A course in a temporary folder, and the timing of commands in it."""

from __future__ import annotations

import os
import subprocess
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator

from measuring import Measurement

# A solution to the tests that `write_sum_tests` writes.
SUM_IN_C = r"""#include <stdio.h>
int main(void) { long a, b; return scanf("%ld %ld", &a, &b) != 2 || printf("%ld\n", a + b) < 0; }
"""


@dataclass
class Course:
    folder: Path

    def write(self, name: str, text: str) -> None:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)

    def write_sum_tests(self, folder: str, count: int, answer_extension: str = "out") -> None:
        """Writes tests whose input is two numbers, and whose answer is their sum."""
        for number in range(count):
            self.write(f"{folder}/{number}.in", f"{number} 7\n")
            self.write(f"{folder}/{number}.{answer_extension}", f"{number + 7}\n")

    def run(self, *command: str, exit_code: int = 0, variables: dict[str, str] | None = None) -> Measurement:
        """Times a command. It must exit as expected, so that a failure is never taken for speed."""
        environment = {**os.environ, **(variables or {})}
        stdout_log = self.folder / "out.log"
        stderr_log = self.folder / "err.log"
        with stdout_log.open("wb") as stdout, stderr_log.open("wb") as stderr:
            started = time.perf_counter()
            exited_with = subprocess.call(
                command, cwd=self.folder, env=environment, stdin=subprocess.DEVNULL, stdout=stdout, stderr=stderr
            )
            seconds = time.perf_counter() - started

        printed = stdout_log.read_bytes()
        if exited_with != exit_code:
            raise RuntimeError(f"{command} exited with {exited_with}: {printed[-500:]!r} {stderr_log.read_text()}")
        return Measurement(seconds, stdout=printed)


@contextmanager
def temporary_course() -> Iterator[Course]:
    with tempfile.TemporaryDirectory() as folder:
        yield Course(Path(folder))
