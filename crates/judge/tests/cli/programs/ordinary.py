"""Everyday uses of processes and temporary files, none of which confinement may disturb."""

from __future__ import annotations

import multiprocessing
import os
import pathlib
import shutil
import signal
import subprocess
import tempfile
import threading


def use_a_pool_and_shared_memory() -> None:
    with multiprocessing.Pool(3) as pool:
        assert pool.map(abs, [-1, -2, -3]) == [1, 2, 3]
    shared = multiprocessing.Value("i", 1)
    thread = threading.Thread(target=setattr, args=(shared, "value", 2))
    thread.start()
    thread.join()
    assert shared.value == 2


def start_and_end_processes() -> None:
    assert subprocess.check_output("echo b a | tr ' ' '\\n' | sort 2>/dev/null", shell=True) == b"a\nb\n"
    sleeper = subprocess.Popen(["sleep", "30"])
    sleeper.terminate()
    assert sleeper.wait() == -signal.SIGTERM


def use_temporary_files(parent: str | None) -> None:
    folder = pathlib.Path(tempfile.mkdtemp(dir=parent))
    (folder / "a/b").mkdir(parents=True)
    script = folder / "a/b/script"
    script.write_text("#!/bin/sh\necho hello\n")
    script.chmod(0o755)
    os.utime(script, (5, 5))
    shutil.copytree(folder / "a", folder / "copy")
    shutil.move(folder / "copy/b/script", folder / "moved")
    assert (folder / "moved").stat().st_mtime == 5
    assert sorted(os.listdir(folder)) == ["a", "copy", "moved"]
    assert subprocess.check_output(["cat", folder / "moved"]).endswith(b"hello\n")
    shutil.rmtree(folder)
    assert not folder.exists()


if __name__ == "__main__":
    signal.alarm(60)
    use_a_pool_and_shared_memory()
    start_and_end_processes()
    for parent in ["/tmp", None, "."]:
        use_temporary_files(parent)
    print("done")
