"""`judge serve` at a deadline: how quickly it answers, how fast it judges, and how much memory it takes."""

from __future__ import annotations

import asyncio
import json
import random
import statistics
import time
from dataclasses import dataclass, field
from typing import Iterator

from benchmark import Benchmark
from classes import PROGRAMS
from course import Course
from judge import Judge
from served import Server, Student, enrol, serving
from table import Row, duration

STUDENTS = 300
SUBMISSIONS = 1000
SECONDS = 60
TESTS = 20
# They take long enough for a queue to build up on a small machine.
FILES = ["sum.c", "sum.py"]
PAGES = ["/", "/problems/sum", "/submissions"]
IDLE_TURNS = 100
MOST_SLOWDOWN = 10
LEAST_SHARE_OF_RATE = 0.85
MOST_MEMORY_MIB = 200


@dataclass
class Timings:
    accepting: list[float] = field(default_factory=list)
    pages: list[float] = field(default_factory=list)


@dataclass
class Rush:
    server: Server
    students: list[Student]
    timings: Timings = field(default_factory=Timings)
    watching: int = 0
    most_watching: int = 0

    async def hand_in(self, number: int, start: float) -> None:
        """A student loads a page, hands in, and watches the result come."""
        await asyncio.sleep(start)
        student = self.students[number % STUDENTS]
        self.timings.pages.append((await self.server.page(student, PAGES[number % len(PAGES)])).seconds)
        receipt = await self.server.submit(student, *program(number))
        self.timings.accepting.append(receipt.seconds)
        if self.watching < STUDENTS:
            await self.watch(student, json.loads(receipt.body)["id"])

    async def watch(self, student: Student, submission: int) -> None:
        self.watching += 1
        self.most_watching = max(self.most_watching, self.watching)
        await self.server.page(student, f"/submissions/{submission}/events")
        self.watching -= 1


def program(number: int) -> tuple[str, str]:
    name = FILES[number % len(FILES)]
    return name, PROGRAMS[name].replace("NUMBER", str(number))


def prepare(course: Course) -> None:
    course.write_sum_tests("problems/sum/tests", TESTS)
    for number in range(SUBMISSIONS):
        name, source = program(number)
        course.write(f"class/student-{number}/{name}", source)


async def time_while_idle(server: Server, students: list[Student]) -> Timings:
    """Each request meets a server that has nothing else to do."""
    timings = Timings()
    for turn in range(IDLE_TURNS):
        timings.pages.append((await server.page(students[turn], PAGES[turn % len(PAGES)])).seconds)
        timings.accepting.append((await server.submit(students[turn], *program(SUBMISSIONS + turn))).seconds)
        await server.wait_for_empty_queue()
    return timings


async def run_rush(server: Server, students: list[Student]) -> tuple[Timings, Rush, float]:
    """Returns the idle timings, the rush, and the seconds from its start to its last result."""
    for student in students:
        await server.sign_in(student)
    idle = await time_while_idle(server, students)
    rush = Rush(server, students)
    arrivals = random.Random(1)
    started = time.perf_counter()
    await asyncio.gather(*(rush.hand_in(number, arrivals.uniform(0, SECONDS)) for number in range(SUBMISSIONS)))
    await server.wait_for_empty_queue()
    return idle, rush, time.perf_counter() - started


def row_for_latency(title: str, idle: list[float], busy: list[float]) -> Row:
    median, slowest = statistics.median(idle), statistics.quantiles(busy, n=100)[98]
    ratio = slowest / median
    target = f"at most {MOST_SLOWDOWN}x"
    return Row(
        title, duration(slowest), f"idle median, {duration(median)}", f"{ratio:.1f}x", target, ratio <= MOST_SLOWDOWN
    )


def time_grading(judge: Judge) -> float:
    judge.empty_cache()
    seconds = judge.run("grade", "class", judge.out_flag("results")).seconds
    judge.empty_cache()
    return seconds


def rush_against_baselines(judge: Judge, _rounds: int) -> Iterator[Row]:
    grading_before = time_grading(judge)
    students = enrol(judge, "data", STUDENTS)
    with serving(judge, "data") as server:
        idle, rush, seconds = asyncio.run(run_rush(server, students))
        accepted = server.count("submissions WHERE verdict = 'AC'") - IDLE_TURNS
        peak_mib = server.peak_mib()
    # A machine's speed drifts over the minutes that this takes.
    grading = statistics.mean([grading_before, time_grading(judge)])
    if accepted != SUBMISSIONS:
        raise RuntimeError(f"{judge.binary} accepted {accepted} of {SUBMISSIONS} correct programs")

    title = f"{SUBMISSIONS:,} submissions from {STUDENTS} students in {SECONDS} s"
    yield row_for_latency(f"{title}: accepting one, 99th percentile", idle.accepting, rush.timings.accepting)
    yield row_for_latency("The same: loading a page, 99th percentile", idle.pages, rush.timings.pages)
    # A machine that keeps up cannot be done before the last one has come.
    share = max(grading, SECONDS) / seconds
    baseline, target = f"`judge grade`, {duration(grading)}", f"at least {LEAST_SHARE_OF_RATE:.0%}"
    yield Row(
        "The same: judging them all",
        duration(seconds),
        baseline,
        f"{share:.0%} of its rate",
        target,
        share >= LEAST_SHARE_OF_RATE,
    )
    title = f"The same: the server's memory, with {rush.most_watching} live connections"
    yield Row(
        title, f"{peak_mib:.0f} MiB", target=f"under {MOST_MEMORY_MIB} MiB", target_is_met=peak_mib < MOST_MEMORY_MIB
    )


DEADLINE_RUSH = Benchmark(prepare, [], rush_against_baselines)
