"""Tells the judge what a Python suite does. The engine's `suite/readers/driver_lines.rs` describes the lines."""

from __future__ import annotations

import os
import site
import sys
from types import TracebackType

# An assertion that starts with its expected value, as in `assertEqual(5, add(2, 3))`.
EXPECTED_COMES_FIRST = r"""(assert |assert\w+\()\s*(expected|want|True|False|None|[-\d"'\[{])"""
ESCAPES = str.maketrans({"\\": "\\\\", "\t": "\\t", "\n": "\\n", "\x16": "?", "\x17": "?"})
LONGEST_FIELD = 8000

# Tests may close or replace the usual descriptor.
channel = os.dup(1)
top_folder = os.getcwd() + "/"
skipped = set(sys.stdin.read().split("\n")) - {""}
runs_disabled = "--run-disabled" in sys.argv
test_files = [word for word in sys.argv[1:] if word != "--run-disabled"]


def set_up_interpreter() -> None:
    """Does the part of Python's usual start that matters here. The `.pth` hooks would cost too much time."""
    site.setquit()
    site.setcopyright()
    site.sethelper()
    del sys.argv[1:]
    del sys.path[0]
    for variable in ("JUDGE_LIBRARIES", "JUDGE_SITE_PACKAGES", "JUDGE_FRAMEWORK"):
        sys.path += [folder for folder in os.environ.get(variable, "").split(":") if folder and folder not in sys.path]
    # Tests may start the student's program as `python calc.py`.
    os.environ["PATH"] = os.path.dirname(sys.executable) + ":" + os.environ.get("PATH", os.defpath)
    if runs_disabled:
        import unittest

        vars(unittest)["skip"] = lambda reason: reason if callable(reason) else lambda test: test


def is_skipped(name: str) -> bool:
    return name.translate(ESCAPES) in skipped


def write(text: str) -> None:
    data = text.encode(errors="backslashreplace")
    while data:
        data = data[os.write(channel, data) :]


def send(kind: str, *fields: str) -> None:
    mark = "\x16" if kind == "start" else "\x17"
    write("\t".join([mark + "judge", kind, *(field[:LONGEST_FIELD].translate(ESCAPES) for field in fields)]) + "\n")


def describe(error: BaseException, compared: tuple[object, object] | None = None) -> list[str]:
    """The fields of a failure: its message, its place, and the expected and the actual value if there are such."""
    import linecache
    import re
    import traceback

    message = "".join(traceback.format_exception_only(type(error), error)).strip()
    path, line = last_own_place(error.__traceback__)
    place = f"{path.replace(top_folder, '')}:{line}" if path else ""
    compared = compared or compared_by_unittest(error.__traceback__)
    if compared is None or not isinstance(error, AssertionError):
        return [message.replace(top_folder, ""), place]
    actual, expected = compared
    if re.search(EXPECTED_COMES_FIRST, linecache.getline(path, line)):
        actual, expected = expected, actual
    if isinstance(expected, str) and isinstance(actual, str) and "\n" in expected:
        return [message, place, expected, actual]
    return [message, place, shown(expected), shown(actual)]


def shown(value: object) -> str:
    try:
        return repr(value)
    except Exception:  # noqa: BLE001 - The student's own `__repr__` may fail in any way.
        return f"<{type(value).__name__}>"


def last_own_place(trace: TracebackType | None) -> tuple[str, int]:
    place = ("", 0)
    while trace is not None:
        if trace.tb_frame.f_code.co_filename.startswith(top_folder):
            place = (trace.tb_frame.f_code.co_filename, trace.tb_lineno)
        trace = trace.tb_next
    return place


def compared_by_unittest(trace: TracebackType | None) -> tuple[object, object] | None:
    while trace is not None:
        values = trace.tb_frame.f_locals
        if trace.tb_frame.f_code.co_name == "assertEqual" and "first" in values and "second" in values:
            return values["first"], values["second"]
        trace = trace.tb_next
    return None


def finish() -> None:
    """Ends at once, since neither tidying up nor a thread that the student left running is worth waiting for."""
    send("done")
    os._exit(0)
