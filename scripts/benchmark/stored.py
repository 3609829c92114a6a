"""A student's pages at the end of a term, beside the same pages at its start."""

from __future__ import annotations

import asyncio
import sqlite3
import statistics
from pathlib import Path
from typing import Iterator

from benchmark import Benchmark
from course import SUM_IN_C, Course
from judge import Judge
from served import Server, Student, enrol, serving
from table import Row, duration

STUDENTS = 300
FEW, MANY = 1000, 100_000
PAGES = {"/": "home page", "/problems/sum": "problem's page", "/submissions": "list of submissions"}
TURNS = 300
MOST_SLOWDOWN = 2

# Judging so many would take hours, so the first submission is copied, with its files and its result.
COPY_FIRST_SUBMISSION = """
CREATE TEMP TABLE numbers AS
    WITH RECURSIVE counting(number) AS (SELECT 2 UNION ALL SELECT number + 1 FROM counting WHERE number < {count})
    SELECT number FROM counting;
INSERT INTO submissions
    SELECT number, 1 + number % {students}, assignment, problem, kind, submitted_at + number, NULL, status, number,
        problem_version, verdict, score, max_score, samples_verdict, samples_passed, sample_count
    FROM numbers, submissions WHERE id = 1;
INSERT INTO uploads SELECT number, sent_files, unpacked, own_input FROM numbers, uploads WHERE submission = 1;
INSERT INTO content_uses SELECT number, hash FROM numbers, content_uses WHERE submission = 1;
INSERT INTO results
    SELECT number, number, NULL, judged_at, NULL, NULL, verdict, score, judgement FROM numbers, results WHERE id = 1;
UPDATE sqlite_sequence SET seq = {count};
"""


def prepare(course: Course) -> None:
    course.write_sum_tests("problems/sum/tests", 3)


def copy_first_submission(database: Path, count: int) -> None:
    connection = sqlite3.connect(database)
    connection.executescript(f"BEGIN; {COPY_FIRST_SUBMISSION.format(count=count, students=STUDENTS)} COMMIT;")
    connection.close()


async def fill(server: Server, student: Student, count: int) -> None:
    await server.sign_in(student)
    await server.submit(student, "sum.c", SUM_IN_C)
    await server.wait_for_empty_queue()
    copy_first_submission(server.database, count)


async def time_by_turns(path: str, visitors: list[tuple[Server, Student]]) -> list[float]:
    histories: list[list[float]] = [[] for _ in visitors]
    for _ in range(TURNS):
        for (server, student), history in zip(visitors, histories):
            history.append((await server.page(student, path)).seconds)
    return [statistics.median(history) for history in histories]


def many_against_few(judge: Judge, _rounds: int) -> Iterator[Row]:
    students = [enrol(judge, data, STUDENTS)[0] for data in ("few", "many")]
    with serving(judge, "few") as small, serving(judge, "many") as large:
        visitors = list(zip([small, large], students))
        for (server, student), count in zip(visitors, [FEW, MANY]):
            asyncio.run(fill(server, student, count))
        for path, name in PAGES.items():
            few, many = asyncio.run(time_by_turns(path, visitors))
            title = f"A student's {name}, with {MANY:,} stored submissions"
            baseline, target = f"with {FEW:,}, {duration(few)}", f"at most {MOST_SLOWDOWN}x"
            yield Row(title, duration(many), baseline, f"{many / few:.2f}x", target, many <= MOST_SLOWDOWN * few)


STORED_SUBMISSIONS = Benchmark(prepare, [], many_against_few)
