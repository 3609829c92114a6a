"""A running `nats-server`, and workers that take their jobs from it."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import time
from dataclasses import dataclass, field
from pathlib import Path

START_SECONDS = 60


@dataclass
class Nats:
    folder: Path
    host: str = "127.0.0.1"
    # It takes a free one at first, and keeps that.
    port: int = -1
    process: subprocess.Popen[bytes] | None = None

    def url(self) -> str:
        return f"nats://{self.host}:{self.port}"

    def start(self) -> None:
        # Debian keeps it where only root's PATH leads.
        program = shutil.which("nats-server") or "/usr/sbin/nats-server"
        self.folder.mkdir(exist_ok=True)
        flags = ["-js", "-sd", "storage", "-a", self.host, "-p", str(self.port), "--ports_file_dir", ".", "-l", "log"]
        self.process = subprocess.Popen([program, *flags], cwd=self.folder)
        ports = self.folder / f"nats-server_{self.process.pid}.ports"
        deadline = time.monotonic() + START_SECONDS
        while not ports.exists() or not ports.read_text():
            if self.process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"NATS did not start: {(self.folder / 'log').read_text()}")
            time.sleep(0.02)
        self.port = int(json.loads(ports.read_text())["nats"][0].rsplit(":", 1)[1])

    def kill(self) -> None:
        if self.process is not None:
            self.process.kill()
            self.process.wait()

    def lose_storage(self) -> None:
        shutil.rmtree(self.folder / "storage")


@dataclass
class Worker:
    """It has a folder and a cache of its own, and runs one program at a time."""

    binary: Path
    folder: Path
    # Starts the command elsewhere, such as in another network namespace.
    prefix: list[str] = field(default_factory=list)
    process: subprocess.Popen[bytes] | None = None

    def start(self, nats_url: str) -> None:
        """Returns once it is ready."""
        self.folder.mkdir(exist_ok=True)
        flags = [f"--nats={nats_url}", f"--name={self.folder.name}", "--jobs=1", "--language=c", "--language=python"]
        with (self.folder / "log").open("ab") as log:
            self.process = subprocess.Popen(
                [*self.prefix, str(self.binary), "worker", "--format=json", *flags],
                cwd=self.folder,
                env={**os.environ, "JUDGE_CACHE_DIR": str(self.folder / "cache")},
                stdout=subprocess.PIPE,
                stderr=log,
            )
        assert self.process.stdout is not None
        with self.process.stdout as announcement:
            if not announcement.readline():
                raise RuntimeError(f"the worker did not start: {(self.folder / 'log').read_text()}")

    def signal(self, number: int) -> None:
        assert self.process is not None
        self.process.send_signal(number)

    def kill(self) -> None:
        if self.process is not None:
            self.process.kill()
            self.process.wait()
