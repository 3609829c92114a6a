"""Uses all that `multiprocessing` offers, with the start method that the input names."""

from __future__ import annotations

import multiprocessing
import signal
from collections.abc import MutableMapping
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import Lock, Manager, Pipe, Pool, Process, Queue, shared_memory, synchronize
from multiprocessing.connection import Connection


def report(shared: MutableMapping[str, int], queue: Queue[str], lock: synchronize.Lock, pipe: Connection) -> None:
    with lock:
        shared["answer"] = 42
    # To send a connection is to pass its descriptor through a named socket.
    ours, theirs = Pipe()
    pipe.send(theirs)
    queue.put(ours.recv())


def share_with_a_child() -> None:
    queue: Queue[str] = Queue()
    lock = Lock()
    ours, theirs = Pipe()
    with Manager() as manager:
        shared = manager.dict()
        child = Process(target=report, args=(shared, queue, lock, theirs))
        child.start()
        ours.recv().send("hello")
        assert queue.get() == "hello"
        child.join()
        assert shared["answer"] == 42

        # Each thread makes a connection of its own.
        numbers = manager.list()
        with ThreadPoolExecutor(20) as threads:
            threads.map(numbers.append, range(100))
        assert sorted(numbers) == list(range(100))


def use_pools() -> None:
    with Pool(2) as pool:
        assert pool.map(abs, [-1, -2, -3]) == [1, 2, 3]
    with ProcessPoolExecutor(2) as executor:
        assert list(executor.map(abs, [-1, -2])) == [1, 2]


def share_memory() -> None:
    first = shared_memory.ShareableList([7])
    second: shared_memory.ShareableList[int] = shared_memory.ShareableList(name=first.shm.name)
    assert second[0] == 7
    first.shm.unlink()


if __name__ == "__main__":
    signal.alarm(60)
    multiprocessing.set_start_method(input())
    share_with_a_child()
    use_pools()
    share_memory()
    print("done")
