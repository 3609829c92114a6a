"""One build of the judge, run in a course."""

from __future__ import annotations

import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

from course import Course
from measuring import Measurement

KIB_PER_MIB = 1024


@dataclass
class Judge:
    # The cache and the results folders carry this name, so that two builds in one course share neither.
    name: str
    binary: Path
    course: Course
    isolation: str
    cache_number: int = 0

    def empty_cache(self) -> None:
        # The old cache stays, because the disk's work on removing it would slow the next measurement.
        self.cache_number += 1

    def out_flag(self, results_name: str) -> str:
        """The flag that sends the results of `grade` to a folder of this build's own."""
        return f"--out={results_name}-{self.name}"

    def run(self, *args: str) -> Measurement:
        return self.course.run(*self._command(args), variables=self._variables())

    def grade_correct_class(self, students: int, *flags: str) -> Measurement:
        """Grades the folder `class`, and fails unless everybody gets full marks."""
        measurement = self.run("grade", "class", *flags)
        accepted = measurement.stdout.count(b"AC 100")
        if accepted != students:
            raise RuntimeError(f"{self.binary} accepted {accepted} of {students} correct programs")
        return measurement

    def run_measuring_memory(self, *args: str, exit_code: int = 0) -> Measurement:
        # A child of Python would inherit Python's memory into its peak, so GNU time starts the judge.
        log = self.course.folder / "peak.log"
        gnu_time = ["/usr/bin/time", "--quiet", "--format=%M", f"--output={log}"]
        measurement = self.course.run(*gnu_time, *self._command(args), exit_code=exit_code, variables=self._variables())
        measurement.peak_mib = int(log.read_text()) / KIB_PER_MIB
        return measurement

    def start(self, *args: str) -> subprocess.Popen[bytes]:
        environment = {**os.environ, **self._variables()}
        return subprocess.Popen(self._command(args), cwd=self.course.folder, env=environment, stdout=subprocess.PIPE)

    def _command(self, args: tuple[str, ...]) -> list[str]:
        return [str(self.binary), "--isolation", self.isolation, *args]

    def _variables(self) -> dict[str, str]:
        cache = self.course.folder / f"cache-{self.name}-{self.cache_number}"
        return {"JUDGE_CACHE_DIR": str(cache)}
