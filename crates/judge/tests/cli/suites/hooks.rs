//! What a suite has around its tests: hooks, timeouts, helpers and settings.

use super::frameworks::{have_junit, have_pytest, unity_library};
use super::{ADDS, course_with, python_course};
use crate::support::{assert_contains, assert_outcome, have, test_verdicts};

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
fn jests_settings_and_the_work_may_be_of_another_kind_of_module_than_the_tests() {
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
                "import { add } from './calc.js';\ntest('it', () => expect(add(ONE, 1)).toBe(2));",
            ),
            ("solutions/accepted/calc.js", adds),
        ],
    );

    for work in [adds, "module.exports = { add: (a, b) => a + b };"] {
        assert_outcome(&course.submit("calc", "calc.js", work), "AC", 100.0);
    }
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

#[test]
fn junit_runs_inherited_tests_and_ends_when_memory_runs_out() {
    if !have_junit() {
        return;
    }
    let base = "import org.junit.jupiter.api.*;
        abstract class Base { @Test @Timeout(60) void adds() { Checks.same(2, Calc.add(1, 1)); } }";
    let checks =
        "class Checks { static void same(int a, int b) { org.junit.Assert.assertEquals(a, b); } }";
    let source = |body: &str| format!("class Calc {{ static int add(int a, int b) {{ {body} }} }}");
    let course = course_with(
        "[suite]\nframework = \"junit\"",
        &[
            ("suite/Checks.java", checks),
            ("suite/hidden/Base.java", base),
            ("suite/hidden/Heir.java", "class Heir extends Base { }"),
            ("solutions/accepted/Calc.java", &source("return a + b;")),
        ],
    );

    let judgement = course.submit(
        "calc",
        "Calc.java",
        source("return new long[1 << 28].length;"),
    );

    assert_eq!(test_verdicts(&judgement), ["MLE"], "{judgement}");
}

#[test]
fn a_students_functions_may_have_the_names_of_the_c_librarys() {
    let Some(library) = unity_library() else {
        return;
    };
    let tests = "#include \"unity.h\"\nint add(int, int);
        void test_first(void) { add(-1, 0); }\nvoid test_second(void) { TEST_ASSERT_EQUAL(2, add(1, 1)); }";
    let course = course_with(
        &format!("[suite]\nframework = \"unity\"\n{library}"),
        &[
            ("suite/test_calc.c", tests),
            (
                "solutions/accepted/calc.c",
                "int add(int a, int b) { return a + b; }",
            ),
        ],
    );
    let source = "int add(int a, int b) { if (a < 0) __builtin_trap(); return a + b; }
        int read(void) { return 0; }\nint dup(int top) { return -top; }
        char *strstr(const char *text, const char *part) { return (char *)text; }";

    assert_eq!(
        test_verdicts(&course.submit("calc", "calc.c", source)),
        ["RE", "AC"]
    );
}

#[test]
fn a_go_example_shows_what_it_printed() {
    if !have("go") {
        return;
    }
    let tests = "package calc\nimport \"fmt\"\nfunc ExampleAdd() {\nfmt.Println(Add(2, 3))\n// Output: 5\n}\n";
    let source = |sum: &str| format!("package calc\nfunc Add(a, b int) int {{ return {sum} }}\n");
    let course = course_with(
        "[suite]\nframework = \"go\"",
        &[
            ("suite/calc_test.go", tests),
            ("solutions/accepted/calc.go", &source("a + b")),
        ],
    );

    let judgement = course.submit("calc", "calc.go", source("a * b"));

    assert_contains(
        &judgement["tests"][0]["message"].to_string(),
        r"got:\n6\nwant:\n5",
    );
}
