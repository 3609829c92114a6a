"""What the judge adds to the programs that it runs: for each test, and when it starts."""

from __future__ import annotations

from functools import partial
from typing import Iterator

import spawn_loop
from benchmark import Benchmark, Workload
from course import Course
from judge import Judge
from measuring import Measurement, measure_by_turns
from table import Row, duration

TRIVIAL_TURNS_PER_ROUND = 7
MOST_COST_OF_TESTS = 1.3
LEAST_GAIN_OF_TWO_JOBS = 1.8

# The loop is kept short, so that it and the judge take turns quickly and meet the same machine.
SPAWNS_PER_TURN = 100
MOST_COST_OF_START_UP = 15


def run_uncached(judge: Judge, program: str, jobs: int) -> Measurement:
    judge.empty_cache()
    return judge.run("run", "sum", program, f"--jobs={jobs}")


def trivial_tests(description: str, program: str, jobs: int) -> Workload:
    return Workload(
        f"{spawn_loop.TESTS} trivial tests {description}, `--jobs {jobs}`, nothing cached",
        partial(run_uncached, program=program, jobs=jobs),
        turns_per_round=TRIVIAL_TURNS_PER_ROUND,
    )


SOURCE_ON_ONE_JOB = trivial_tests("from C source", "sum.c", jobs=1)
SOURCE_ON_TWO_JOBS = trivial_tests("from C source", "sum.c", jobs=2)
EXECUTABLE_ON_ONE_JOB = trivial_tests("of a ready executable", "./sum", jobs=1)
EXECUTABLE_ON_TWO_JOBS = trivial_tests("of a ready executable", "./sum", jobs=2)


def one_job_row(workload: Workload, one_job: Measurement, loop: Measurement) -> Row:
    cost = one_job.seconds / loop.seconds
    return Row(
        work=workload.title,
        measured=duration(one_job.seconds),
        baseline=spawn_loop.as_baseline(loop),
        result=f"{cost:.2f}x",
        target=f"at most {MOST_COST_OF_TESTS}x",
        target_is_met=cost <= MOST_COST_OF_TESTS,
    )


def two_jobs_row(two_jobs: Measurement, one_job: Measurement) -> Row:
    gain = one_job.seconds / two_jobs.seconds
    return Row(
        work="The same at `--jobs 2`",
        measured=duration(two_jobs.seconds),
        baseline="`--jobs 1`",
        result=f"{gain:.2f}x faster",
        target=f"at least {LEAST_GAIN_OF_TWO_JOBS}x",
        target_is_met=gain >= LEAST_GAIN_OF_TWO_JOBS,
    )


def trivial_tests_against_loop(judge: Judge, rounds: int) -> Iterator[Row]:
    loop, halves, source_one_job, source_two_jobs, executable_one_job, executable_two_jobs = measure_by_turns(
        rounds * TRIVIAL_TURNS_PER_ROUND,
        partial(spawn_loop.run, judge.course),
        partial(spawn_loop.run_halves_side_by_side, judge.course),
        partial(SOURCE_ON_ONE_JOB.measure, judge),
        partial(SOURCE_ON_TWO_JOBS.measure, judge),
        partial(EXECUTABLE_ON_ONE_JOB.measure, judge),
        partial(EXECUTABLE_ON_TWO_JOBS.measure, judge),
    )
    yield one_job_row(SOURCE_ON_ONE_JOB, source_one_job, loop)
    yield two_jobs_row(source_two_jobs, source_one_job)
    yield one_job_row(EXECUTABLE_ON_ONE_JOB, executable_one_job, loop)
    yield two_jobs_row(executable_two_jobs, executable_one_job)
    # This row shows the most that two jobs can gain on this machine.
    yield Row(
        work="The bare loop in two halves, side by side",
        measured=duration(halves.seconds),
        baseline=spawn_loop.as_baseline(loop),
        result=f"{loop.seconds / halves.seconds:.2f}x faster",
    )


TRIVIAL_TESTS = Benchmark(
    spawn_loop.prepare,
    [SOURCE_ON_ONE_JOB, SOURCE_ON_TWO_JOBS, EXECUTABLE_ON_ONE_JOB, EXECUTABLE_ON_TWO_JOBS],
    trivial_tests_against_loop,
)


def prepare_one_test(course: Course) -> None:
    spawn_loop.prepare(course)
    course.write_sum_tests("problems/one/tests", 1)


def run_one_test(judge: Judge) -> Measurement:
    return judge.run("run", "one", "sum.c")


ONE_TEST = Workload("`judge run`, already built, one test", run_one_test, turns_per_round=33, needs_warm_up=True)


def one_test_against_one_spawn(judge: Judge, rounds: int) -> Iterator[Row]:
    ONE_TEST.warm_up(judge)
    loop, one_test = measure_by_turns(
        rounds * ONE_TEST.turns_per_round,
        partial(spawn_loop.run, judge.course, SPAWNS_PER_TURN),
        partial(ONE_TEST.measure, judge),
    )
    seconds_per_spawn = loop.seconds / SPAWNS_PER_TURN
    cost = one_test.seconds / seconds_per_spawn
    yield Row(
        work=ONE_TEST.title,
        measured=duration(one_test.seconds),
        baseline=f"one bare spawn, {duration(seconds_per_spawn)}",
        result=f"{cost:.1f}x",
        target=f"at most {MOST_COST_OF_START_UP}x",
        target_is_met=cost <= MOST_COST_OF_START_UP,
    )


START_UP = Benchmark(prepare_one_test, [ONE_TEST], one_test_against_one_spawn)
