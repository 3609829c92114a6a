"""The ways to ask for a larger stack."""

from __future__ import annotations

import os
import resource
import subprocess
import sys
import threading

UNLIMITED = (resource.RLIM_INFINITY, resource.RLIM_INFINITY)
GIB = 1 << 30
DEPTH = 100_000


def depth_of(levels: int) -> int:
    return depth_of(levels - 1) + 1 if levels else 0


assert subprocess.check_output("ulimit -s unlimited && ulimit -s", shell=True) == b"unlimited\n"
resource.setrlimit(resource.RLIMIT_STACK, (GIB, resource.RLIM_INFINITY))
assert resource.prlimit(os.getpid(), resource.RLIMIT_STACK, UNLIMITED) == (GIB, resource.RLIM_INFINITY)
resource.setrlimit(resource.RLIMIT_STACK, UNLIMITED)
assert resource.getrlimit(resource.RLIMIT_STACK) == UNLIMITED

sys.setrecursionlimit(2 * DEPTH)
threading.stack_size(GIB)
depths: list[int] = []
thread = threading.Thread(target=lambda: depths.append(depth_of(DEPTH)))
thread.start()
thread.join()
assert depths == [DEPTH]
print("done")
