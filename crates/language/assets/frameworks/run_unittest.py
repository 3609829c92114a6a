"""Runs the test files that are named on the command line with unittest."""

from __future__ import annotations

import contextlib
import importlib
import os
import sys
import unittest
from collections.abc import Iterator
from typing import Any

import judge_events as events


class Reporter(unittest.TestResult):
    """A test ends as its first failure does, whether that is its own or a subtest's."""

    def __init__(self) -> None:
        super().__init__()
        self.ending = ["skip"]

    def startTest(self, test: unittest.TestCase) -> None:
        self.ending = ["skip"]
        events.send("start", test.id())

    def stopTest(self, test: unittest.TestCase) -> None:
        with contextlib.suppress(ValueError):
            sys.stdout.flush()
        events.send(self.ending[0], test.id(), *self.ending[1:])

    def addSuccess(self, test: unittest.TestCase) -> None:
        self.end_with("pass")

    def addFailure(self, test: unittest.TestCase, err: Any) -> None:
        self.end_with("fail", *events.describe(err[1]))

    def addError(self, test: object, err: Any) -> None:
        if isinstance(test, unittest.TestCase):
            self.end_with("error", *events.describe(err[1]))
            return
        # A fixture, which is described as `setUpClass (module.Class)`.
        scope = str(test).partition("(")[2].rstrip(")")
        events.send("broken", scope + ".", *events.describe(err[1]))

    def addSubTest(self, test: unittest.TestCase, subtest: unittest.TestCase, err: Any) -> None:
        if err is not None:
            self.end_with("fail" if isinstance(err[1], AssertionError) else "error", *events.describe(err[1]))

    def addUnexpectedSuccess(self, test: unittest.TestCase) -> None:
        self.end_with("fail", "the test passed, and is marked as one that must fail")

    def end_with(self, *ending: str) -> None:
        if self.ending[0] in ("skip", "pass"):
            self.ending = list(ending)


class AnnouncingSuite(unittest.TestSuite):
    """Says whose turn it is, so that a class's fixture that never returns costs that class alone."""

    def __iter__(self) -> Iterator[unittest.TestCase | unittest.TestSuite]:
        for test in super().__iter__():
            if isinstance(test, unittest.TestCase):
                events.send("load", test.id().rpartition(".")[0] + ".")
            yield test


def flatten(suite: unittest.TestSuite) -> Iterator[unittest.TestCase]:
    for test in suite:
        if isinstance(test, unittest.TestSuite):
            yield from flatten(test)
        else:
            yield test


def load(path: str) -> list[unittest.TestCase]:
    name = os.path.splitext(path)[0].replace("/", ".")
    if events.is_skipped(name + "."):
        return []
    events.send("load", name + ".")
    sys.path.append(os.path.abspath(os.path.dirname(path)))
    try:
        return list(flatten(unittest.defaultTestLoader.loadTestsFromModule(importlib.import_module(name))))
    except unittest.SkipTest:
        return []
    except BaseException as error:  # noqa: BLE001 - The student's module may even exit.
        events.send("broken", name + ".", *events.describe(error))
        return []


def main() -> None:
    events.set_up_interpreter()
    sys.path.insert(0, os.getcwd())
    # A test file may call this without asking whether it is the program.
    vars(unittest)["main"] = lambda *arguments, **named: None
    tests = [test for path in events.test_files for test in load(path) if not events.is_skipped(test.id())]
    AnnouncingSuite(tests).run(Reporter())
    events.finish()


main()
