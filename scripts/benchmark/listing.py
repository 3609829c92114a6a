"""Listing the problems of a very large course."""

from __future__ import annotations

from functools import partial
from typing import Iterator

from benchmark import Benchmark, Workload
from course import Course
from judge import Judge
from measuring import Measurement, measure_by_turns
from table import Row, duration

SMALL_COURSE = 100
LARGE_COURSE = 1000
TESTS_PER_PROBLEM = 3
TURNS_PER_ROUND = 3
MOST_COST_OF_LARGE_COURSE = 11


def prepare(course: Course) -> None:
    for size in (SMALL_COURSE, LARGE_COURSE):
        for number in range(size):
            problem = f"course-{size}/problems/p{number}"
            course.write(f"{problem}/problem.toml", f'title = "Problem {number}"\n')
            course.write_sum_tests(f"{problem}/tests", TESTS_PER_PROBLEM)


def list_problems(judge: Judge, size: int) -> Measurement:
    return judge.run("-C", f"course-{size}", "list")


def listing_of(size: int) -> Workload:
    return Workload(f"Listing {size:,} problems", partial(list_problems, size=size), TURNS_PER_ROUND)


SMALL_LISTING = listing_of(SMALL_COURSE)
LARGE_LISTING = listing_of(LARGE_COURSE)


def large_course_against_small(judge: Judge, rounds: int) -> Iterator[Row]:
    small, large = measure_by_turns(
        rounds * TURNS_PER_ROUND, partial(SMALL_LISTING.measure, judge), partial(LARGE_LISTING.measure, judge)
    )
    cost = large.seconds / small.seconds
    yield Row(
        work=LARGE_LISTING.title,
        measured=duration(large.seconds),
        baseline=f"{SMALL_COURSE} problems, {duration(small.seconds)}",
        result=f"{cost:.1f}x",
        target=f"at most {MOST_COST_OF_LARGE_COURSE}x",
        target_is_met=cost <= MOST_COST_OF_LARGE_COURSE,
    )


MANY_PROBLEMS = Benchmark(prepare, [SMALL_LISTING, LARGE_LISTING], large_course_against_small)
