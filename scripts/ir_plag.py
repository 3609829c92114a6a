#!/usr/bin/env python3
"""Measures `judge similar` on the IR-Plag dataset, by the method in docs/similarity.md.

Usage: scripts/ir_plag.py JUDGE DATASET

DATASET is the unpacked folder that holds case-01 to case-07.
"""

from __future__ import annotations

import json
import random
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

INDEPENDENT = "non-plagiarized"


def similarities_to_original(judge: Path, task: Path) -> dict[Path, float]:
    files = sorted(task.rglob("*.java"))
    random.Random(1).shuffle(files)
    with tempfile.TemporaryDirectory() as folder:
        for number, file in enumerate(files):
            student = Path(folder, "class", str(number))
            student.mkdir(parents=True)
            shutil.copy(file, student / "Main.java")
        printed = subprocess.check_output([judge, "similar", "class", "--all", "--format=json"], cwd=folder)
    [original] = (task / "original").glob("*.java")
    similarities = {file: 0.0 for file in files if file != original}
    for pair in json.loads(printed)["pairs"]:
        both = {files[int(pair["a"])], files[int(pair["b"])]}
        if original in both:
            [other] = both - {original}
            similarities[other] = pair["similarity"]
    return similarities


def area_under_curve(copies: list[float], independent: list[float]) -> float:
    wins = sum((copy > other) + (copy == other) / 2 for copy in copies for other in independent)
    return wins / len(copies) / len(independent)


def average_precision(copies: list[float], independent: list[float]) -> float:
    total = 0.0
    for score in set(copies):
        found = sum(copy >= score for copy in copies)
        precision = found / (found + sum(other >= score for other in independent))
        total += copies.count(score) / len(copies) * precision
    return total


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    judge, dataset = Path(sys.argv[1]).resolve(), Path(sys.argv[2])
    by_level: dict[str, list[float]] = defaultdict(list)
    for task in sorted(dataset.glob("case-*")):
        for file, similarity in similarities_to_original(judge, task).items():
            by_level[file.parents[1].name].append(similarity)
    if INDEPENDENT not in by_level:
        sys.exit(f"{dataset} holds no tasks of IR-Plag")
    independent = by_level.pop(INDEPENDENT)
    copies = [similarity for level in by_level.values() for similarity in level]
    print(f"{len(copies)} copies and {len(independent)} independent programs")
    print(f"AUC {area_under_curve(copies, independent):.3f}")
    print(f"Average precision {average_precision(copies, independent):.3f}")
    for level in sorted(by_level):
        print(f"AUC of {level} {area_under_curve(by_level[level], independent):.2f}")


if __name__ == "__main__":
    main()
