"""Judging through NATS: what it costs real workers, and how many jobs one server can hand out."""

from __future__ import annotations

import asyncio
import json
import os
import subprocess
import time
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Iterator

from benchmark import Benchmark
from cluster import Nats, Worker
from course import Course
from judge import Judge
from measuring import Measurement, measure_by_turns
from rush import TESTS, program
from served import Server, Student, enrol, serving
from table import Row, duration

REPOSITORY = Path(__file__).resolve().parents[2]
CLASS_SIZE = 120
LEAST_SHARE_OF_RATE = 0.85

FLEET_SIZES = [10, 100, 1000]
STUDENTS = 1000
JOBS = 8000
# At each size, the stand-ins could take 3,000 jobs a second.
WAIT_MS_PER_WORKER = 0.5
LEAST_JOBS_PER_SECOND = 500
LEAST_GAIN_OVER_REAL_RATE = 20
UPLOADS_AT_ONCE = 8


def prepare(course: Course) -> None:
    course.write_sum_tests("problems/sum/tests", TESTS)
    course.write("judge.toml", "[server]\nmax-pending = 1000\nmax-per-minute = 1000\n")
    for number in range(CLASS_SIZE):
        name, source = program(number)
        course.write(f"class/student-{number}/{name}", source)


def grade(judge: Judge, flag: str) -> Measurement:
    return judge.grade_correct_class(CLASS_SIZE, judge.out_flag("results"), flag)


def grade_here(judge: Judge) -> Measurement:
    judge.empty_cache()
    return grade(judge, "--jobs=2")


def started_nats(stack: ExitStack, judge: Judge) -> Nats:
    nats = Nats(judge.course.folder / "nats")
    stack.callback(nats.kill)
    nats.start()
    return nats


def grade_on_two_workers(judge: Judge) -> Measurement:
    judge.empty_cache()
    with ExitStack() as stack:
        nats = started_nats(stack, judge)
        for name in ("one", "two"):
            worker = Worker(judge.binary, judge.course.folder / f"{name}-{judge.cache_number}")
            stack.callback(worker.kill)
            worker.start(nats.url())
        return grade(judge, f"--nats={nats.url()}")


def workers_against_local(judge: Judge, rounds: int) -> Iterator[Row]:
    local, remote = measure_by_turns(rounds, partial(grade_here, judge), partial(grade_on_two_workers, judge))
    share = local.seconds / remote.seconds
    yield Row(
        work=f"{CLASS_SIZE} students in C and Python, on two workers of one job each",
        measured=duration(remote.seconds),
        baseline=f"`--jobs 2`, {duration(local.seconds)}",
        result=f"{share:.0%} of its rate",
        target=f"at least {LEAST_SHARE_OF_RATE:.0%}",
        target_is_met=share >= LEAST_SHARE_OF_RATE,
    )


def build_stand_ins() -> Path:
    command = ["cargo", "build", "--release", "--locked", "--quiet", "--example", "stand_ins"]
    subprocess.run(command, cwd=REPOSITORY, check=True)
    return REPOSITORY / os.environ.get("CARGO_TARGET_DIR", "target") / "release" / "examples" / "stand_ins"


async def fill_queue(server: Server, students: list[Student]) -> None:
    async def upload_from(first: int) -> None:
        for number in range(first, JOBS, UPLOADS_AT_ONCE):
            await server.submit(students[number % STUDENTS], *program(number))

    await asyncio.gather(*map(upload_from, range(UPLOADS_AT_ONCE)))


def wait_for_results(server: Server, count: int) -> float:
    """Returns the time."""
    while server.count("results") < count:
        time.sleep(0.05)
    return time.perf_counter()


def cpu_seconds(process: subprocess.Popen[bytes] | None) -> float:
    assert process is not None
    user, system = Path(f"/proc/{process.pid}/stat").read_text().rsplit(")", 1)[1].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def dispatch(judge: Judge, stand_ins: list[str], size: int) -> tuple[float, str]:
    """Returns the jobs a second, and what each job cost the server and NATS."""
    data = f"data-{size}"
    students = enrol(judge, data, STUDENTS)
    with ExitStack() as stack:
        nats = started_nats(stack, judge)
        server = stack.enter_context(serving(judge, data, f"--nats={nats.url()}"))
        asyncio.run(fill_queue(server, students))
        binary, version = stand_ins
        numbers = [str(number) for number in (size, TESTS, round(size * WAIT_MS_PER_WORKER))]
        fleet = stack.enter_context(subprocess.Popen([binary, nats.url(), version, *numbers]))
        stack.callback(fleet.kill)
        # The first jobs meet workers that are still connecting, and the last leave some idle.
        first, last = JOBS // 4, JOBS * 3 // 4
        started = wait_for_results(server, first)
        before = [cpu_seconds(process) for process in (server.process, nats.process)]
        seconds = wait_for_results(server, last) - started
        after = [cpu_seconds(process) for process in (server.process, nats.process)]
        wait_for_results(server, JOBS)
        if server.count("submissions WHERE verdict = 'AC'") != JOBS:
            raise RuntimeError("not every job got its stand-in's result")
        of_server, of_nats = [duration((end - start) / (last - first)) for start, end in zip(before, after)]
        return (last - first) / seconds, f"each costs the server {of_server} of CPU, and NATS {of_nats}"


def dispatch_against_real_rate(judge: Judge, _rounds: int) -> Iterator[Row]:
    binary = build_stand_ins()
    real_rate = CLASS_SIZE / grade_here(judge).seconds
    version = json.loads(judge.run("grade", "class", judge.out_flag("results"), "--format=json").stdout)[
        "judge_version"
    ]
    least = min(LEAST_JOBS_PER_SECOND, LEAST_GAIN_OVER_REAL_RATE * real_rate)
    for size in FLEET_SIZES:
        rate, costs = dispatch(judge, [str(binary), version], size)
        yield Row(
            work=f"Dispatching and storing, with {size:,} stand-in workers",
            measured=f"{rate:.0f} jobs a second; {costs}",
            baseline=f"real judging, {real_rate:.1f} a second",
            result=f"{rate / real_rate:.0f}x",
            target=f"at least {least:.0f} a second",
            target_is_met=rate >= least,
        )


TWO_WORKERS = Benchmark(prepare, [], workers_against_local)
DISPATCH = Benchmark(prepare, [], dispatch_against_real_rate)
