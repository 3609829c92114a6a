"""Runs the test files that are named on the command line with pytest."""

from __future__ import annotations

import gc
import os
import random
import sys

import judge_events as events

# Importing pytest makes many objects and no garbage.
gc.disable()
events.set_up_interpreter()

from collections.abc import Generator
from typing import Any

import pytest

SETTINGS_FILES = ("pytest.ini", "pytest.toml", "pyproject.toml", "tox.ini", "setup.cfg")
USUAL_ENDINGS = (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED, pytest.ExitCode.NO_TESTS_COLLECTED)
SHOWN_OUTPUT = 2000
# Each plugin costs time. These only serve somebody at a terminal.
UNUSED_PLUGINS = ("cacheprovider", "stepwise", "pastebin", "setuponly", "setupplan", "freeze_support")


class Reporter:
    """A plugin. A test has a report for its setup, its call and its teardown, and one for each subtest."""

    def __init__(self) -> None:
        self.ending = ["skip"]
        self.compared: tuple[object, object] | None = None

    @pytest.hookimpl(tryfirst=True)
    def pytest_load_initial_conftests(self) -> None:
        # Only now, so that no module of the student's can stand in for a plugin.
        sys.path.insert(0, os.getcwd())
        # Random parameters are part of the ids, and every student should meet the same ones.
        random.seed(0)
        gc.freeze()
        gc.enable()

    def pytest_collectstart(self, collector: pytest.Collector) -> None:
        if isinstance(collector, pytest.Module):
            events.send("load", collector.nodeid + "::")

    def pytest_exception_interact(self, node: pytest.Item | pytest.Collector, call: pytest.CallInfo[Any]) -> None:
        if isinstance(node, pytest.Collector) and call.excinfo is not None:
            error = call.excinfo.value
            if isinstance(error, node.CollectError):
                error = error.__cause__ or error
            scope = node.nodeid + "::" if ".py" in node.nodeid else ""
            events.send("broken", scope, *events.describe(error))

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        events.send("load", "")
        items[:] = [item for item in items if not events.is_skipped(item.nodeid)]
        if not events.runs_disabled:
            return
        for item in items:
            for node in item.listchain():
                node.own_markers[:] = [marker for marker in node.own_markers if marker.name != "skip"]

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        self.ending = ["skip"]
        self.compared = None
        events.send("start", nodeid)

    def pytest_assertrepr_compare(self, op: str, left: object, right: object) -> None:
        self.compared = (left, right) if op == "==" else None

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, call: pytest.CallInfo[None]) -> Generator[None, Any, None]:
        report = (yield).get_result()
        if self.ending[0] not in ("skip", "pass"):
            return
        if report.failed:
            events.write(report.capstdout[:SHOWN_OUTPUT])
            self.ending = self.failure(call, report)
        elif report.when == "call":
            self.ending = ["pass" if report.passed else "skip"]

    def failure(self, call: pytest.CallInfo[None], report: pytest.TestReport) -> list[str]:
        if call.excinfo is None:
            return ["fail", str(report.longrepr)]
        error = call.excinfo.value
        is_assertion = isinstance(error, (AssertionError, pytest.fail.Exception))
        return ["fail" if is_assertion else "error", *events.describe(error, self.compared)]

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        # Some plugins report a failure without the hook above.
        if report.failed and self.ending[0] in ("skip", "pass"):
            self.ending = ["fail", str(report.longrepr)]

    def pytest_runtest_logfinish(self, nodeid: str) -> None:
        events.send(self.ending[0], nodeid, *self.ending[1:])

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionfinish(self, exitstatus: int) -> None:
        if exitstatus in USUAL_ENDINGS:
            events.finish()


def main() -> None:
    files = [path for path in events.test_files if not events.is_skipped(path + "::")]
    if not files:
        events.finish()
    options = ["-qq", "--tb=no", "--rootdir=.", "--confcutdir=.", "--maxfail=0", "--continue-on-collection-errors"]
    if not any(os.path.exists(name) for name in SETTINGS_FILES):
        # Otherwise pytest would look in the folders above.
        options += ["-c", os.path.join(os.path.dirname(__file__), "pytest.ini")]
    for name in UNUSED_PLUGINS:
        options += ["-p", f"no:{name}"]
    # What pytest prints for people is of no use here.
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    sys.exit(pytest.main([*options, "--", *files], plugins=[Reporter()]))


main()
