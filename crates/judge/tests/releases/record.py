"""Records what a release's binary does with its course: record.py BINARY FOLDER. See README.md."""

from __future__ import annotations

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

HIDDEN_COMMANDS = ["autograde", "man"]
GRADING = ["grade", "class", "--problem", "sum", "--problem", "mean", "--roster", "roster.csv"]
# By the placeholder in the help. Any other takes any word.
EXAMPLE_VALUES = {"N": "1", "TIME": "2026-03-14"}
FLAG = re.compile(r"(?:(-\w)(?:, |\b))?(--[\w-]+)?(?: <([^>]+)>)?")


class Release:
    def __init__(self, binary: Path, scratch: Path) -> None:
        self.binary = binary
        self.scratch = scratch

    def run(self, args: list[str], folder: Path | None = None) -> subprocess.CompletedProcess[str]:
        env = {**os.environ, "JUDGE_CACHE_DIR": str(self.scratch / "cache")}
        command = [str(self.binary), *args]
        return subprocess.run(command, cwd=folder or self.scratch, env=env, capture_output=True, text=True, check=False)

    def copy_of(self, course: Path, name: str) -> Path:
        return Path(shutil.copytree(course, self.scratch / "courses" / name))


def record_results(release: Release, course: Path) -> None:
    copy = release.copy_of(course, "results")
    release.run(GRADING, copy)
    shutil.copytree(copy / "results", course / "results")


def record_cases(release: Release, folder: Path) -> None:
    (folder / "json").mkdir()
    for line in (folder / "cases.txt").read_text().splitlines():
        name, command = line.split(": ", 1)
        args = [*shlex.split(command), "--format", "json"]
        copy = release.copy_of(folder / "course", name)
        ran = release.run(args, copy)
        case: dict[str, object] = {"args": args, "exit_code": ran.returncode}
        text = ran.stdout
        if args[0] == "autograde":
            file = f"{args[1]}/results/results.json"
            case["file"] = file
            text = (copy / file).read_text()
        if text:
            # A string that starts with a slash is a path of the recording machine.
            case["json"] = json.loads(re.sub(r'(?<!\\)"/[^"]*"', '"<path>"', text))
        (folder / "json" / f"{name}.json").write_text(json.dumps(case, indent=2, ensure_ascii=False) + "\n")


def record_schemas(release: Release, folder: Path) -> None:
    for kind in ["judge", "problem"]:
        (folder / f"{kind}.schema.json").write_text(release.run(["schema", kind]).stdout)


def listed_values(entry: str) -> list[str]:
    listed = re.search(r"\[possible values: ([^]]+)\]", entry)
    return listed[1].split(", ") if listed else []


def usages(release: Release, command: list[str]) -> list[list[str]]:
    """The command alone, with its arguments, and with each spelling and each value of each flag."""
    found = [command]
    arguments: list[str] = []
    for entry in re.split(r"\n(?= {2,6}[-<]| {2}\[)", release.run([*command, "-h"]).stdout)[1:]:
        entry = " ".join(entry.split())
        flag = FLAG.match(entry)
        values = listed_values(entry)
        if flag is None or not flag[0]:
            found += [[*command, *arguments, value] for value in values or ["x"]]
            arguments.append("x")
            continue
        short, long, placeholder = flag.groups()
        for spelling in filter(None, [short, long]):
            if placeholder is None or spelling == "--color":
                found.append([*command, spelling])
            if placeholder is not None:
                found += [[*command, spelling, value] for value in values or [EXAMPLE_VALUES.get(placeholder, "x")]]
    return found


def record_command_lines(release: Release, folder: Path) -> None:
    listing = release.run(["-h"]).stdout.split("Commands:\n")[1].split("\n\n")[0]
    commands = [name for name in re.findall(r"^  (\S+)", listing, re.MULTILINE) if name != "help"]
    lines = [usage for usage in usages(release, []) if usage]
    for command in commands + HIDDEN_COMMANDS:
        lines += usages(release, [command])
    for line in lines:
        if release.run([*line, "--help"]).returncode != 0:
            sys.exit(f"the help was misread: the release refuses {line}")
    (folder / "command-lines.txt").write_text("".join(" ".join(line) + "\n" for line in lines))


def main() -> None:
    binary, folder = (Path(word).resolve() for word in sys.argv[1:])
    if (folder / "json").exists():
        sys.exit(f"{folder.name} is already recorded")
    with tempfile.TemporaryDirectory() as scratch:
        release = Release(binary, Path(scratch))
        record_results(release, folder / "course")
        record_cases(release, folder)
        record_schemas(release, folder)
        record_command_lines(release, folder)


if __name__ == "__main__":
    main()
