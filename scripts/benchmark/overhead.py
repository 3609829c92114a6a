"""What the judge adds to the programs that it runs."""

from __future__ import annotations

import json
import shutil
from functools import partial
from typing import Iterator

from harness import Bench, Timed, duration, medians, row

TESTS = 500
SUM = '#include <stdio.h>\nint main(void) { long a, b; return scanf("%ld %ld", &a, &b) != 2 || printf("%ld\\n", a + b) < 0; }\n'
SPAWN_LOOP = r"""
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>

/* Usage: loop COUNT COMMAND... */
int main(int argc, char **argv) {
    for (int test = 0; test < atoi(argv[1]); test++) {
        char input[64], *env[] = {NULL};
        int status;
        pid_t child;
        posix_spawn_file_actions_t files;
        sprintf(input, "problems/sum/tests/%d.in", test);
        posix_spawn_file_actions_init(&files);
        posix_spawn_file_actions_addopen(&files, 0, input, O_RDONLY, 0);
        posix_spawn_file_actions_addopen(&files, 1, "/dev/null", O_WRONLY, 0);
        if (posix_spawnp(&child, argv[2], &files, NULL, argv + 2, env) || waitpid(child, &status, 0) < 0 || status) return 1;
        posix_spawn_file_actions_destroy(&files);
    }
}
"""


def prepare(bench: Bench) -> None:
    bench.sum_tests("problems/sum/tests", TESTS)
    for name, source in [("sum", SUM), ("loop", SPAWN_LOOP)]:
        bench.write(f"{name}.c", source)
        bench.run("cc", "-O2", f"{name}.c", "-o", name)


def loop(bench: Bench, *wrapper: str) -> Timed:
    return bench.run("./loop", str(TESTS), *wrapper, "./sum")


def trivial_tests(bench: Bench) -> Iterator[str]:
    prepare(bench)
    halves = f"./loop {TESTS // 2} ./sum & ./loop {TESTS // 2} ./sum && wait $!"
    programs = {"from C source": "sum.c", "of a ready executable": "./sum"}
    runs = [
        partial(bench.judge, "run", "sum", program, f"--jobs={jobs}", cold=True)
        for program in programs.values()
        for jobs in (1, 2)
    ]
    bare, split, *ours = medians(bench.rounds * 7, lambda: loop(bench), lambda: bench.run("sh", "-c", halves), *runs)
    baseline = f"bare spawn loop, {duration(bare.seconds)}"
    for kind, one, two in zip(programs, ours[::2], ours[1::2]):
        cost, gain = one.seconds / bare.seconds, one.seconds / two.seconds
        work = f"{TESTS} trivial tests {kind}, `--jobs 1`, nothing cached"
        yield row(work, one.seconds, baseline, f"{cost:.2f}x", "at most 2.0x", cost <= 2)
        result = f"{gain:.2f}x faster"
        yield row("The same at `--jobs 2`", two.seconds, "`--jobs 1`", result, "at least 1.7x", gain >= 1.7)
    result = f"{bare.seconds / split.seconds:.2f}x faster"
    yield row("The bare loop in two halves, side by side", split.seconds, baseline, result)


def rivals(bench: Bench) -> Iterator[str]:
    prepare(bench)
    bench.sum_tests("package/data/secret", TESTS, "ans")
    bench.write(
        "package/problem.yaml",
        "name: Sum\nuuid: 00000000-0000-4000-8000-000000000000\nproblem_format_version: 2025-09\nlimits:\n  time_limit: 1\n",
    )
    bench.write("package/statement/problem.en.tex", "\\problemname{Sum}\n")
    bench.write("package/submissions/accepted/sum.c", SUM)
    bubblewrap = ["bwrap", "--unshare-all", "--ro-bind", "/", "/", "--proc", "/proc", "--dev", "/dev"]
    contenders = {
        "bwrap": ("bubblewrap", lambda: loop(bench, *bubblewrap)),
        "oj": ("online-judge-tools", lambda: bench.run("oj", "test", "-c", "./sum", "-d", "problems/sum/tests")),
        "bt": ("BAPCtools", lambda: bench.run("sh", "-c", "cd package && bt run --no-generate --no-bar --jobs 1")),
        "isolate": ("isolate", lambda: isolate(bench)),
    }
    for program, (name, contender) in contenders.items():
        if shutil.which(program) is None:
            yield f"| {TESTS} tests in {name} | not installed | | | |"
            continue
        bare, theirs = medians(bench.rounds, lambda: loop(bench), contender)
        baseline = f"bare spawn loop, {duration(bare.seconds)}"
        yield row(f"{TESTS} tests in {name}", theirs.seconds, baseline, f"{theirs.seconds / bare.seconds:.1f}x")


def isolate(bench: Bench) -> Timed:
    box = bench.run("isolate", "--init").output.decode().strip()
    try:
        shutil.copy(bench.dir / "sum", f"{box}/box")
        return loop(bench, "isolate", "--silent", "--run", "--")
    finally:
        bench.run("isolate", "--cleanup")


def one_test(bench: Bench) -> Iterator[str]:
    prepare(bench)
    bench.sum_tests("problems/one/tests", 1)
    bench.judge("run", "one", "sum.c")
    # Short turns, so that both see the machine in the same mood.
    spawns = 100
    bare, ours = medians(
        bench.rounds * 33,
        lambda: bench.run("./loop", str(spawns), "./sum"),
        lambda: bench.judge("run", "one", "sum.c"),
    )
    spawn = bare.seconds / spawns
    cost, baseline = ours.seconds / spawn, f"one bare spawn, {duration(spawn)}"
    yield row("`judge run`, already built, one test", ours.seconds, baseline, f"{cost:.1f}x", "at most 15x", cost <= 15)


def large_output(bench: Bench) -> Iterator[str]:
    """The judge's time here is its whole process, less the time for which the program itself ran."""
    line, lines = "123456 7890123 45678 901234 5678901 234567 890123\n", 2_000_000
    bench.write("problems/big/problem.toml", 'output-limit = "200MiB"\ntime-limit = 10')
    bench.write("problems/big/tests/1.in", "\n")
    bench.write("problems/big/tests/1.out", line * lines)
    for name, last, code in [("equal", line, 0), ("differing in its last line", "0\n", 1)]:
        bench.write("printed", line * (lines - 1) + last)
        body = (
            f"for (int i = 1; i < {lines}; i++) fputs({json.dumps(line)}, stdout); fputs({json.dumps(last)}, stdout);"
        )
        bench.write("print.c", f"#include <stdio.h>\nint main(void) {{ {body} }}\n")

        def ours(code: int = code) -> Timed:
            timed = bench.judge("run", "big", "print.c", "--format=json", code=code, weigh=True)
            timed.seconds -= json.loads(timed.output)["tests"][0]["wall_ms"] / 1000
            return timed

        def theirs(code: int = code) -> Timed:
            return bench.run("cmp", "printed", "problems/big/tests/1.out", code=code)

        ours()
        base, judged = medians(bench.rounds * 3, theirs, ours)
        cost = judged.seconds / base.seconds
        result, met = f"{cost:.2f}x, {judged.peak_mib:.0f} MiB", cost <= 2 and judged.peak_mib < 64
        baseline = f"`cmp`, {duration(base.seconds)}"
        yield row(f"Comparing 100 MB, {name}", judged.seconds, baseline, result, "at most 2x, 64 MiB", met)
