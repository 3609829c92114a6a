"""Comparing a large class, beside Dolos and beside a smaller class."""

from __future__ import annotations

import json
import random
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path
from typing import Iterator

from benchmark import Benchmark, Workload
from course import Course
from judge import Judge
from measuring import Measurement, measure_by_turns
from table import Row, duration

LINES = 200
SMALL_CLASS = 200
USUAL_CLASS = 1000
LARGE_CLASS = 2000
# Of so many students, the last has the program of the one before under other names.
STUDENTS_PER_COPY = 50
LEAST_GAIN_OVER_DOLOS = 5
MOST_COST_OF_LARGE_CLASS = 12
MOST_MEMORY_MIB = 512
DOLOS_PACKAGE = "@dodona/dolos-lib@3.5.1"

OPENING = """import java.util.*;
public class Main {
    public static void main(String[] args) {
        Scanner input = new Scanner(System.in);
        System.out.println(step0(input.nextInt(), new int[100]));
    }
"""
# A capital letter stands for a variable, `#` for a number, and `?` for an expression.
STATEMENTS = [
    "A = ?;",
    "A += ?;",
    "T[B % #] = ?;",
    "if (? > B) {\n    C = ?;\n}",
    "if (A == # && B < ?) {\n    return ?;\n} else {\n    C--;\n}",
    "for (int i = 0; i < A; i++) {\n    T[i] += ?;\n}",
    "while (B > ?) {\n    B /= #;\n}",
    'System.out.println("total: " + (?));',
    "// checks A against #",
]
OPERANDS = ["A", "B", "C", "#", "T[A]", "T.length", "Math.max(B, C)", "Math.abs(A - #)"]
WORDS = ["count", "total", "index", "value", "best", "limit", "width", "score", "left", "size"]


def program(logic_seed: int, names_seed: int) -> str:
    logic, naming = random.Random(logic_seed), random.Random(names_seed)
    text = OPENING
    while text.count("\n") < LINES - 1:
        body = "\n".join(logic.choices(STATEMENTS, k=6))
        while "?" in body:
            operands = logic.choices(OPERANDS, k=logic.randint(1, 3))
            body = body.replace("?", f" {logic.choice('+-*/%')} ".join(operands), 1)
        while "#" in body:
            body = body.replace("#", str(logic.randint(1, 20)), 1)
        method = f"static int step{text.count('static int')}(int A, int[] T) {{\nint B = 1, C = 0;\n{body}\nreturn C;"
        names = str.maketrans(dict(zip("ABCT", naming.sample(WORDS, 4))))
        text += "    " + method.translate(names).replace("\n", "\n        ") + "\n    }\n"
    return text + "}\n"


def prepare(course: Course) -> None:
    for size in (SMALL_CLASS, USUAL_CLASS, LARGE_CLASS):
        for student in range(1, size + 1):
            author = student - 1 if student % STUDENTS_PER_COPY == 0 else student
            course.write(f"class-{size}/{student}/Main.java", program(author, LARGE_CLASS + student))


def compare_class(size: int, judge: Judge) -> Measurement:
    measurement = judge.run_measuring_memory("similar", f"class-{size}", "--format=json", judge.out_flag("similar"))
    found = {tuple(sorted([int(pair["a"]), int(pair["b"])])) for pair in json.loads(measurement.stdout)["pairs"]}
    copies = {(student - 1, student) for student in range(STUDENTS_PER_COPY, size + 1, STUDENTS_PER_COPY)}
    if found != copies:
        raise RuntimeError(f"{judge.binary} is wrong about these pairs: {found ^ copies}")
    return measurement


SMALL, USUAL, LARGE = (
    Workload(f"`judge similar` on {size:,} programs of {LINES} lines", partial(compare_class, size))
    for size in (SMALL_CLASS, USUAL_CLASS, LARGE_CLASS)
)


def large_class_against_small(judge: Judge, rounds: int) -> Iterator[Row]:
    small, large = measure_by_turns(rounds, partial(SMALL.measure, judge), partial(LARGE.measure, judge))
    cost = large.seconds / small.seconds
    yield Row(
        work=LARGE.title,
        measured=duration(large.seconds),
        baseline=f"{SMALL_CLASS} programs, {duration(small.seconds)}",
        result=f"{cost:.1f}x, {large.peak_mib:.0f} MiB",
        target=f"at most {MOST_COST_OF_LARGE_CLASS}x",
        target_is_met=cost <= MOST_COST_OF_LARGE_CLASS,
    )


def install_dolos(folder: Path) -> bool:
    """It builds its parsers, which takes a few minutes. Returns whether it is there."""
    if (folder / "node_modules/@dodona/dolos-lib").exists():
        return True
    if shutil.which("npm") is None:
        return False
    return subprocess.call(["npm", "install", "--prefix", folder, DOLOS_PACKAGE], stdout=sys.stderr) == 0


def against_dolos(judge: Judge, rounds: int, dolos_folder: Path) -> Iterator[Row]:
    if not install_dolos(dolos_folder):
        yield Row(USUAL.title, measured=f"needs npm and {DOLOS_PACKAGE}")
        return
    prepare(judge.course)
    # Node looks for packages beside the script.
    script = shutil.copy(Path(__file__).with_name("run_dolos.mjs"), dolos_folder)
    run_dolos = partial(judge.course.run, "node", "--max-old-space-size=8192", str(script), f"class-{USUAL_CLASS}")
    ours, dolos = measure_by_turns(rounds, partial(USUAL.measure, judge), run_dolos)
    gain = dolos.seconds / ours.seconds
    yield Row(
        work=USUAL.title,
        measured=duration(ours.seconds),
        baseline=f"Dolos, {duration(dolos.seconds)}",
        result=f"{gain:.1f}x faster, {ours.peak_mib:.0f} MiB",
        target=f"at least {LEAST_GAIN_OVER_DOLOS}x, {MOST_MEMORY_MIB} MiB",
        target_is_met=gain >= LEAST_GAIN_OVER_DOLOS and ours.peak_mib < MOST_MEMORY_MIB,
    )


SIMILAR_WORK = Benchmark(prepare, [SMALL, USUAL, LARGE], large_class_against_small)
