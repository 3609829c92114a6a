"""The command line of scripts/faults."""

from __future__ import annotations

import argparse
import asyncio
import json
import random
import signal
import sqlite3
import sys
import time
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Awaitable, Callable

import network
from cluster import Nats, Worker
from course import SUM_IN_C, temporary_course
from judge import Judge
from main import build_judge, executable
from served import Server, Student, enrol, start_server

STUDENTS = 8
WORKERS = 2
TESTS = 4
# Longer than the silence after which a worker counts as lost.
LONG_SECONDS = 11
SECONDS_BETWEEN_SUBMISSIONS = 0.4
SECONDS_TO_FINISH = 300
# With more unfinished than this, submissions wait. A slow machine would otherwise never catch up.
MOST_UNFINISHED = 12
# The pause keeps each job running for long enough to be hit.
PYTHON = "import time\ntime.sleep(0.05)\nstudent = NUMBER\na, b = map(int, input().split())\n"
PROGRAMS = [
    ("sum.py", PYTHON + "print(a + b)\n"),
    ("sum.py", PYTHON + "print(a + b + a % 2)\n"),
    ("sum.py", PYTHON + "print(a + b + 0 // a)\n"),
    # It is too large to travel with its job.
    ("sum.py", PYTHON + "print(a + b)\n" + "#\n" * 40_000),
    ("sum.c", f"int student = NUMBER;\n{SUM_IN_C}"),
    ("sum.c", "int student = NUMBER\n"),
]

# The verdict, the score, and each test's verdict.
Outcome = tuple[str, float, list[str]]


@dataclass
class Ordeal:
    judge: Judge
    chance: random.Random
    nats: Nats
    workers: list[Worker]
    hosts: list[network.Host]
    students: list[Student]
    server: Server
    # The number of each program that has a receipt, by its submission's id.
    receipts: dict[int, int] = field(default_factory=dict)

    async def hand_in_forever(self) -> None:
        number = 0
        while True:
            await asyncio.sleep(SECONDS_BETWEEN_SUBMISSIONS)
            if self.server.count("queue") >= MOST_UNFINISHED:
                continue
            number += 1
            name, source = self.chance.choice(PROGRAMS)
            source = source.replace("NUMBER", str(number))
            self.judge.course.write(f"class/student-{number}/{name}", source)
            try:
                receipt = await self.server.submit(self.students[number % STUDENTS], name, source)
                self.receipts[json.loads(receipt.body)["id"]] = number
            except (OSError, IndexError, json.JSONDecodeError):
                # The server was killed, and gave no receipt.
                continue

    async def kill_worker(self) -> None:
        """kill a worker"""
        worker = self.chance.choice(self.workers)
        worker.kill()
        await asyncio.to_thread(worker.start, self.nats.url())

    async def freeze_worker(self) -> None:
        """freeze a worker"""
        worker = self.chance.choice(self.workers)
        worker.signal(signal.SIGSTOP)
        await asyncio.sleep(LONG_SECONDS)
        worker.signal(signal.SIGCONT)

    async def kill_server(self) -> None:
        """kill the server"""
        self.server.kill()
        self.server = await asyncio.to_thread(start_server, self.judge, "data", f"--nats={self.nats.url()}")

    async def restart_nats(self) -> None:
        """restart NATS with its storage"""
        self.nats.kill()
        await asyncio.sleep(1)
        await asyncio.to_thread(self.nats.start)

    async def wipe_nats(self) -> None:
        """restart NATS without its storage"""
        self.nats.kill()
        self.nats.lose_storage()
        await asyncio.to_thread(self.nats.start)

    async def deliver_twice(self) -> None:
        """deliver jobs twice"""
        reader, writer = await asyncio.open_connection(self.nats.host, self.nats.port)
        writer.write(b'CONNECT {"verbose":false,"echo":false}\r\nSUB judge.jobs.* 1\r\n')
        for _ in range(5):
            while not (line := await reader.readline()).startswith(b"MSG"):
                writer.write(b"PONG\r\n")
            _, subject, *_, size = line.split()
            writer.write(b"PUB %s %s\r\n%s" % (subject, size, await reader.readexactly(int(size) + 2)))
        await writer.drain()
        writer.close()

    async def cut_link(self) -> None:
        """cut a worker's link"""
        host = self.chance.choice(self.hosts)
        host.cut_link()
        await asyncio.sleep(LONG_SECONDS)
        host.restore_link()

    async def wait_for_more_results(self) -> None:
        wanted = self.server.count("results") + self.chance.randint(3, 6)
        await wait_until("more results", lambda: self.server.count("results") >= wanted)

    def stop_all(self) -> None:
        self.server.kill()
        for worker in self.workers:
            worker.kill()


FAULTS: dict[str, Callable[[Ordeal], Awaitable[None]]] = {
    "kill": Ordeal.kill_worker,
    "freeze": Ordeal.freeze_worker,
    "server": Ordeal.kill_server,
    "restart": Ordeal.restart_nats,
    "wipe": Ordeal.wipe_nats,
    "twice": Ordeal.deliver_twice,
    "cut": Ordeal.cut_link,
}


async def wait_until(what: str, holds: Callable[[], bool]) -> None:
    deadline = time.monotonic() + SECONDS_TO_FINISH
    while not holds():
        if time.monotonic() > deadline:
            raise RuntimeError(f"waited in vain for {what}")
        await asyncio.sleep(0.1)


async def go_through(ordeal: Ordeal, names: list[str], rounds: int) -> None:
    handing_in = asyncio.create_task(ordeal.hand_in_forever())
    for _ in range(rounds):
        for name in ordeal.chance.sample(names, len(names)):
            await ordeal.wait_for_more_results()
            print(f"after {len(ordeal.receipts)} submissions: {FAULTS[name].__doc__}", flush=True)
            await asyncio.wait_for(FAULTS[name](ordeal), SECONDS_TO_FINISH)
    await ordeal.wait_for_more_results()
    handing_in.cancel()
    await wait_until("an empty queue", lambda: ordeal.server.count("queue") == 0)


async def outcome_on_server(ordeal: Ordeal, submission: int) -> Outcome:
    token = ordeal.students[ordeal.receipts[submission] % STUDENTS].token
    answer = await ordeal.server.ask(f"GET /api/v1/submissions/{submission}", f"Authorization: Bearer {token}\r\n", 200)
    result = json.loads(answer.body)
    return result["verdict"], result["score"], [test["verdict"] for test in result["tests"]]


def local_outcomes(judge: Judge) -> dict[int, Outcome]:
    outcomes = {}
    for student in json.loads(judge.run("grade", "class", "--format=json").stdout)["students"]:
        grade = student["problems"]["sum"]
        number = int(student["id"].removeprefix("student-"))
        outcomes[number] = grade["verdict"], grade["score"], [test["verdict"] for test in grade["tests"]]
    return outcomes


def find_wrong_results(ordeal: Ordeal) -> list[str]:
    with closing(sqlite3.connect(ordeal.server.database)) as database:
        counts = dict(database.execute("SELECT submission, count(*) FROM results GROUP BY submission"))
    expected = local_outcomes(ordeal.judge)
    wrong = []
    for submission, number in ordeal.receipts.items():
        outcome = asyncio.run(outcome_on_server(ordeal, submission))
        if counts.get(submission) != 1 or outcome != expected[number]:
            wrong.append(f"{submission} has {counts.get(submission)} results, and {outcome} for {expected[number]}")
    return wrong


def set_up(stack: ExitStack, binary: Path, args: argparse.Namespace) -> Ordeal:
    course = stack.enter_context(temporary_course())
    course.write_sum_tests("problems/sum/tests", TESTS)
    # No verdict may depend on how busy the machine is.
    course.write("judge.toml", "[defaults]\ntime-limit = '20s'\n[server]\nmax-pending = 100\nmax-per-minute = 1000\n")
    judge = Judge("faults", binary, course, "auto")
    students = enrol(judge, "data", STUDENTS)
    hosts = [network.Host.make(number) for number in range(1, WORKERS + 1)] if args.namespaces else []
    nats = Nats(course.folder / "nats", network.OUR_ADDRESS if hosts else "127.0.0.1")
    stack.callback(nats.kill)
    nats.start()
    workers = [Worker(binary, course.folder / f"worker-{number}") for number in range(WORKERS)]
    for worker, host in zip(workers, hosts):
        worker.prefix = list(host.prefix())
    server = start_server(judge, "data", f"--nats={nats.url()}")
    ordeal = Ordeal(judge, random.Random(args.seed), nats, workers, hosts, students, server)
    stack.callback(ordeal.stop_all)
    for worker in workers:
        worker.start(nats.url())
    return ordeal


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="scripts/faults",
        description="Harms a server, its workers and NATS while submissions flow, and checks every result.",
    )
    parser.add_argument("--binary", type=executable, help="use this ready binary, and do not build the judge")
    parser.add_argument("--seed", type=int, default=1, help="picks the faults' order and victims (default: 1)")
    parser.add_argument("--rounds", type=int, default=10, help="how often each fault happens (default: 10)")
    parser.add_argument("--only", action="append", choices=FAULTS, help="only this fault; may be repeated")
    parser.add_argument("--namespaces", action="store_true", help="put each worker in a network namespace")
    args = parser.parse_args()
    if "cut" in (args.only or []) and not args.namespaces:
        parser.error("a link can be cut only with --namespaces")
    return args


def main() -> None:
    args = parse_arguments()
    binary = args.binary or build_judge()
    if args.namespaces:
        # The new namespace cannot reach a registry, so the build comes first.
        sys.argv += ["--binary", str(binary)]
        network.enter_own_namespace()
    names = args.only or [name for name in FAULTS if name != "cut" or args.namespaces]
    with ExitStack() as stack:
        ordeal = set_up(stack, binary, args)
        asyncio.run(go_through(ordeal, names, args.rounds))
        wrong = find_wrong_results(ordeal)
    if wrong:
        sys.exit("\n".join(wrong))
    print(f"Each of {len(ordeal.receipts)} acknowledged submissions has exactly one result, equal to the local one.")


if __name__ == "__main__":
    main()
