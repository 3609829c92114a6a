"""Grading a class on a suite of unit tests, beside a shell loop that runs the plain framework for each student."""

from __future__ import annotations

import shutil
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Iterator

from benchmark import Benchmark, Workload
from course import Course
from judge import Judge
from measuring import Measurement, measure_by_turns
from table import Row, duration

STUDENTS = 60
TESTS = 20
SAMPLE_TESTS = 4
LEAST_GAIN = 2
JUNIT = "/usr/share/java/junit-platform-console-standalone.jar"


@dataclass
class Suite:
    """In the texts, NUMBER stands for a student's or a test's number, and NAME for a file's."""

    framework: str
    title: str
    source_name: str
    source: str
    test_name: str
    test_file: str
    test: str
    # It runs in a folder that holds one student's work and all the tests.
    plain_command: str
    is_installed: bool

    def write_tests(self, course: Course, folder: str, name: str, numbers: range) -> None:
        tests = "".join(self.test.replace("NUMBER", str(number)) for number in numbers)
        text = self.test_file.replace("NAME", name).replace("TESTS", tests)
        course.write(f"{folder}/{self.test_name.replace('NAME', name)}", text)

    def prepare(self, course: Course) -> None:
        for problem in ("together", "split"):
            folder = f"problems/{problem}"
            course.write(f"{folder}/problem.toml", f'[suite]\nframework = "{self.framework}"\n')
            course.write(f"{folder}/solutions/accepted/{self.source_name}", self.source.replace("NUMBER", "-1"))
        self.write_tests(course, "problems/together/suite/hidden", "Calc", range(TESTS))
        self.write_tests(course, "problems/split/suite/sample", "Basic", range(SAMPLE_TESTS))
        self.write_tests(course, "problems/split/suite/hidden", "Calc", range(SAMPLE_TESTS, TESTS))
        for student in range(STUDENTS):
            source = self.source.replace("NUMBER", str(student))
            course.write(f"class/student-{student}/{self.source_name}", source)
            course.write(f"plain/student-{student}/{self.source_name}", source)
            self.write_tests(course, f"plain/student-{student}", "Calc", range(TESTS))

    def workloads(self) -> list[Workload]:
        title = f"{STUDENTS} students on {TESTS} {self.title} tests, cold cache"
        return [
            Workload(title, partial(grade, "together")),
            Workload(f"The same with {SAMPLE_TESTS} of the {self.title} tests as samples", partial(grade, "split")),
        ]

    def run_plainly(self, course: Course) -> Measurement:
        # Each round starts without what an earlier one has compiled.
        for cache in [*course.folder.glob("plain/*/__pycache__"), *course.folder.glob("plain/*/classes")]:
            shutil.rmtree(cache)
        return course.run(
            "sh", "-c", f'for student in plain/*; do (cd "$student" && {self.plain_command}) || exit; done'
        )

    def against_shell(self, judge: Judge, rounds: int) -> Iterator[Row]:
        workloads = self.workloads()
        if not self.is_installed:
            yield Row(workloads[0].title, f"not measured, since {self.title} is not installed")
            return
        tasks = [partial(workload.measure, judge) for workload in workloads]
        shell, *gradings = measure_by_turns(rounds, partial(self.run_plainly, judge.course), *tasks)
        for workload, grading in zip(workloads, gradings):
            gain = shell.seconds / grading.seconds
            yield Row(
                work=workload.title,
                measured=duration(grading.seconds),
                baseline=f"shell loop, {duration(shell.seconds)}",
                result=f"{gain:.1f}x faster",
                target=f"at least {LEAST_GAIN}x",
                target_is_met=gain >= LEAST_GAIN,
            )

    def benchmark(self) -> Benchmark:
        return Benchmark(self.prepare, self.workloads(), self.against_shell)


def grade(problem: str, judge: Judge) -> Measurement:
    judge.empty_cache()
    return judge.grade_correct_class(STUDENTS, f"--problem={problem}", judge.out_flag(problem))


PYTEST = Suite(
    framework="pytest",
    title="pytest",
    source_name="calc.py",
    source="student = NUMBER\n\ndef add(a, b):\n    return a + b\n",
    test_name="test_NAME.py",
    test_file="from calc import add\n\nTESTS",
    test="def test_NUMBER():\n    assert add(NUMBER, 7) == 7 + NUMBER\n\n",
    plain_command="pytest -q",
    is_installed=shutil.which("pytest") is not None,
).benchmark()

JUNIT_5 = Suite(
    framework="junit",
    title="JUnit",
    source_name="Calc.java",
    source="public class Calc { static int student = NUMBER; static int add(int a, int b) { return a + b; } }\n",
    test_name="NAMETest.java",
    test_file="import static org.junit.jupiter.api.Assertions.*;\nimport org.junit.jupiter.api.Test;\n"
    "class NAMETest {\nTESTS}\n",
    test="@Test void addsNUMBER() { assertEquals(7 + NUMBER, Calc.add(NUMBER, 7)); }\n",
    plain_command=f"javac -cp {JUNIT} -d classes *.java && java -jar {JUNIT} -cp classes -c CalcTest",
    is_installed=Path(JUNIT).exists(),
).benchmark()
