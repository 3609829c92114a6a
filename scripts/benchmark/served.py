"""A running `judge serve`, and a light client for it. The client shares the machine, so it does as little as it can."""

from __future__ import annotations

import asyncio
import json
import sqlite3
import subprocess
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator

from judge import KIB_PER_MIB, Judge

BOUNDARY = "boundary-of-the-benchmark"


@dataclass
class Answer:
    status: int
    head: str
    body: bytes
    seconds: float


@dataclass
class Student:
    token: str
    link: str
    cookie: str = ""


@dataclass
class Server:
    process: subprocess.Popen[bytes]
    port: int
    database: Path

    def peak_mib(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0]) / KIB_PER_MIB

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def count(self, rows: str) -> int:
        connection = sqlite3.connect(self.database)
        try:
            return int(connection.execute(f"SELECT count(*) FROM {rows}").fetchone()[0])
        finally:
            connection.close()

    async def wait_for_empty_queue(self) -> None:
        while self.count("queue") > 0:
            await asyncio.sleep(0.1)

    async def begin(
        self, line: str, headers: str, body: bytes = b""
    ) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
        reader, writer = await asyncio.open_connection("127.0.0.1", self.port)
        writer.write(f"{line} HTTP/1.0\r\n{headers}Content-Length: {len(body)}\r\n\r\n".encode() + body)
        return reader, writer

    async def ask(self, line: str, headers: str, status: int, body: bytes = b"") -> Answer:
        """Times a request on a new connection. It must get this status, so that a refusal is never taken for speed."""
        started = time.perf_counter()
        reader, writer = await self.begin(line, headers, body)
        head, _, text = (await reader.read()).partition(b"\r\n\r\n")
        answer = Answer(int(head.split()[1]), head.decode(), text, time.perf_counter() - started)
        writer.close()
        if answer.status != status:
            raise RuntimeError(f"{line} got {answer.status}: {text[:300]!r}")
        return answer

    async def sign_in(self, student: Student) -> None:
        answer = await self.ask(f"POST {student.link}", "", 303, b"password=a-long-password")
        student.cookie = "Cookie: " + answer.head.split("set-cookie: ")[1].split(";")[0] + "\r\n"

    async def page(self, student: Student, path: str) -> Answer:
        return await self.ask(f"GET {path}", student.cookie, 200)

    async def submit(self, student: Student, name: str, source: str) -> Answer:
        part = f'Content-Disposition: form-data; name="file"; filename="{name}"\r\n\r\n{source}'
        body = f"--{BOUNDARY}\r\n{part}\r\n--{BOUNDARY}--\r\n".encode()
        headers = f"Authorization: Bearer {student.token}\r\nContent-Type: multipart/form-data; boundary={BOUNDARY}\r\n"
        return await self.ask("POST /api/v1/problems/sum/submissions", headers, 202, body)


def enrol(judge: Judge, data: str, count: int) -> list[Student]:
    judge.course.write("roster.csv", "id,name\n" + "".join(f"s{number},Student {number}\n" for number in range(count)))
    users = json.loads(judge.run("user", "import", "roster.csv", f"--data={data}", "--format=json").stdout)["users"]
    return [Student(user["token"], "/welcome/" + user["link"].rsplit("/", 1)[1]) for user in users]


def start_server(judge: Judge, data: str, *flags: str) -> Server:
    process = judge.start("serve", "--listen=127.0.0.1:0", f"--data={data}", "--format=json", *flags)
    assert process.stdout is not None
    with process.stdout as announcement:
        port = int(json.loads(announcement.readline())["listen"].rsplit(":", 1)[1])
    return Server(process, port, judge.course.folder / data / "judge.sqlite")


@contextmanager
def serving(judge: Judge, data: str, *flags: str) -> Iterator[Server]:
    server = start_server(judge, data, *flags)
    try:
        yield server
    finally:
        server.process.terminate()
        server.process.wait()
