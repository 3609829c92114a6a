//! What a suite has around its tests: hooks, timeouts, helpers and settings.

use super::frameworks::{have_junit, have_pytest};
use super::{ADDS, course_with, python_course};
use crate::support::{assert_outcome, have, test_verdicts};

#[test]
fn a_javascript_hook_that_ends_the_process_costs_only_its_own_block() {
    let tests = "const assert = require('assert'), { add } = require('./calc');
        describe('first', () => {
            let depth = 0;
            beforeEach(() => { depth++; });
            afterEach(() => { depth--; });
            it('dies', () => { add(-1, 0); });
            it('has had each hook once', () => assert.equal(depth, 1));
        });
        describe('second', () => { beforeAll(() => { add(-1, 0); }); it('never starts', () => {}); });
        describe('third', () => { it('runs', () => {}); });";
    let imports =
        "const { describe, it, before: beforeAll, beforeEach, afterEach } = require('node:test');";
    for (framework, imports) in [("node", imports), ("jest", "")] {
        if !have(framework) {
            continue;
        }
        let course = course_with(
            &format!("[suite]\nframework = \"{framework}\""),
            &[
                ("suite/calc.test.js", &format!("{imports}{tests}")),
                (
                    "solutions/accepted/calc.js",
                    "exports.add = (a, b) => a + b;",
                ),
            ],
        );

        let judgement = course.submit("calc", "calc.js", "exports.add = () => process.exit(0);");

        assert_eq!(
            test_verdicts(&judgement),
            ["RE", "AC", "RE", "AC"],
            "{judgement}"
        );
    }
}

#[test]
fn jests_settings_may_be_of_another_kind_of_module_than_the_tests() {
    if !have("jest") {
        return;
    }
    let settings = "module.exports = { projects: ['<rootDir>'], transform: { '.js$': 'babel-jest' }, globals: { ONE: 1 } };";
    let adds = "export const add = (a, b) => a + b;";
    let course = course_with(
        "[suite]\nframework = \"jest\"",
        &[
            ("suite/jest.config.js", settings),
            (
                "suite/calc.spec.js",
                "import { add } from './calc';\ntest('it', () => expect(add(ONE, 1)).toBe(2));",
            ),
            ("solutions/accepted/calc.js", adds),
        ],
    );

    assert_outcome(&course.submit("calc", "calc.js", adds), "AC", 100.0);
}

#[test]
fn a_thread_that_junit_has_given_up_on_does_not_meet_later_tests() {
    if !have_junit() {
        return;
    }
    let tests = "import org.junit.*;
        @FixMethodOrder(org.junit.runners.MethodSorters.NAME_ASCENDING) public class CalcTest {
            @Test(timeout = 500) public void first() { Calc.add(-1, 0); }
            @Test public void second() { Assert.assertEquals(2, Calc.add(1, 1)); }
        }";
    let source = |fault: &str| {
        format!(
            "class Calc {{ static synchronized int add(int a, int b) {{ {fault} return a + b; }} }}"
        )
    };
    let course = course_with(
        "[suite]\nframework = \"junit\"",
        &[
            ("suite/CalcTest.java", tests),
            ("solutions/accepted/Calc.java", &source("")),
        ],
    );
    let spins =
        "for (long start = System.nanoTime(); a < 0 && System.nanoTime() - start < 6e10;) { }";

    assert_eq!(
        test_verdicts(&course.submit("calc", "Calc.java", source(spins))),
        ["TLE", "AC"]
    );
}

#[test]
fn python_tests_may_import_their_own_folder_and_start_python() {
    if !have_pytest() {
        return;
    }
    let tests = "import os, subprocess, sys\nfrom calc import add\nfrom tests.helpers import ONE
def test_it():
    started = subprocess.check_output(['python3', '-c', 'import sys; print(sys.version)'], text=True)
    assert started.strip() == sys.version and add(ONE, 1) == 2\n";
    let course = python_course(
        "[suite]\nframework = \"pytest\"",
        &[
            ("suite/tests/test_calc.py", tests),
            ("suite/tests/helpers.py", "ONE = 1"),
        ],
    );

    assert_outcome(&course.submit("calc", "calc.py", ADDS), "AC", 100.0);
}
