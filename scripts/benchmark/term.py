"""A term of a large class beside that of a small one: gradings, marks, regrades and the gradebook."""

from __future__ import annotations

import json
import shutil
from functools import partial
from typing import Iterator

from benchmark import Benchmark, Workload
from classes import LARGE_CLASS, SMALL_CLASS, row_for_large_class, shell_solution
from course import Course
from judge import Judge
from measuring import Measurement, measure_by_turns
from table import Row

WEEKS = ["a", "b", "c"]
TESTS = 3
UNGRADED = 3
WORKSHEET_HEADER = (
    "Identifier,Full name,Email address,Status,Grade,Maximum grade,"
    "Last modified (submission),Last modified (grade),Feedback comments\n"
)


def prepare(course: Course) -> None:
    settings = '[languages.shell]\nextensions = ["sh"]\nrun = "sh {main}"\n'
    for week in WEEKS:
        settings += f'[assignments.{week}]\nproblems = ["sum-{week}"]\n'
        settings += 'due = 2026-03-14\nlate-penalty = "10% per day"\n'
        course.write_sum_tests(f"problems/sum-{week}/tests", TESTS)
        course.write(f"problems/sum-{week}/problem.toml", "[rubric.design]\npoints = 10\n")
        for size in (SMALL_CLASS, LARGE_CLASS):
            write_download(course, week, size)
    course.write("judge.toml", settings)


def write_download(course: Course, week: str, size: int) -> None:
    """As Moodle gives it. Half of the students are late."""
    worksheet = WORKSHEET_HEADER
    for student in range(size):
        participant = WEEKS.index(week) * size + student + 1
        folder = f"{week}-{size}/Student {student}_{participant}_assignsubmission_file"
        course.write(f"{folder}/sum.sh", shell_solution(week, student))
        worksheet += f"Participant {participant},Student {student},s{student}@example.edu,Submitted for grading,"
        worksheet += f",110,{14 + student % 2} March 2026 10:00 AM,-,\n"
    course.write(f"{week}-{size}.csv", worksheet)


def run_term(size: int, judge: Judge) -> Measurement:
    """Times the judge's commands, and not the filling in of the sheets."""
    judge.empty_cache()
    for folder in ("results", "marks"):
        shutil.rmtree(judge.course.folder / folder, ignore_errors=True)
    steps = []
    for week in WEEKS:
        grading = ("grade", f"{week}-{size}", f"--roster={week}-{size}.csv", f"--assignment={week}")
        steps.append(judge.run_measuring_memory(*grading, exit_code=UNGRADED))
        steps.append(judge.run_measuring_memory("marks", f"--assignment={week}", "--split=4"))
        for sheet in (judge.course.folder / "marks" / week).iterdir():
            sheet.write_text(sheet.read_text().replace(",design,,10,,", ",design,7,10,Split this up,"))
        steps.append(judge.run_measuring_memory(*grading))
    steps.append(judge.run_measuring_memory("gradebook", "--format=json"))
    joined = len(json.loads(steps[-1].stdout)["students"])
    if joined != size:
        raise RuntimeError(f"{judge.binary} made {joined} students of {size}")
    whole = Measurement(sum(step.seconds for step in steps))
    whole.peak_mib = max(step.peak_mib for step in steps)
    return whole


SMALL_TERM, LARGE_TERM = (
    Workload(f"A term of {len(WEEKS)} marked and regraded weeks, for {size:,} students", partial(run_term, size))
    for size in (SMALL_CLASS, LARGE_CLASS)
)


def large_term_against_small(judge: Judge, rounds: int) -> Iterator[Row]:
    small, large = measure_by_turns(rounds, partial(SMALL_TERM.measure, judge), partial(LARGE_TERM.measure, judge))
    yield row_for_large_class(LARGE_TERM.title, small, large)


WHOLE_TERM = Benchmark(prepare, [SMALL_TERM, LARGE_TERM], large_term_against_small)
