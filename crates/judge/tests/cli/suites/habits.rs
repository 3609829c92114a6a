//! Test files and submissions as people really write them.

use super::frameworks::{have_file, have_junit, have_pytest, unity_library};
use super::{ADDS, course_with, python_course, python_tests, run_on, test_names};
use crate::support::{assert_contains, assert_outcome, assert_verdict, have, test_verdicts, utf16};

#[test]
fn the_work_is_found_under_any_name_and_in_any_folder() {
    let course = python_course(
        "",
        &[(
            "suite/hidden/test_calc.py",
            &python_tests(&[("test_it", "self.assertEqual(add(1, 2), 3)")]),
        )],
    );
    let notebook = r#"{"nbformat": 4, "metadata": {}, "cells": [{"cell_type": "code", "source": "%time\nadd = lambda a, b: a + b"}]}"#;

    for (name, text) in [
        ("calc-1.py", ADDS),
        ("Week 1.py", ADDS),
        ("calc.ipynb", notebook),
    ] {
        assert_outcome(&course.submit("calc", name, text), "AC", 100.0);
    }
    assert_outcome(&course.submit("calc", "calc.py", utf16(ADDS)), "AC", 100.0);
    assert_outcome(
        &run_on(
            &course,
            "a",
            &[("project/src/calc.py", ADDS), ("scratch.py", "not Python")],
        ),
        "AC",
        100.0,
    );
    assert_outcome(
        &run_on(
            &course,
            "b",
            &[
                ("calc/__init__.py", "from .sums import add"),
                ("calc/sums.py", ADDS),
            ],
        ),
        "AC",
        100.0,
    );
    assert_verdict(
        &course.submit("calc", "calc.py", "def add(a, b) return 1"),
        "CE",
    );
    let in_c = course.submit("calc", "calc.c", "int add;");
    assert_contains(&in_c["message"].to_string(), "only Python");
}

#[test]
fn the_works_own_folder_may_be_named_like_a_part_of_the_framework() {
    let tests = python_tests(&[("test_it", "self.assertEqual(add(1, 2), 3)")]);
    let course = python_course("", &[("suite/hidden/test_calc.py", &tests)]);
    let files = [
        ("notes.txt", "Week 1"),
        ("mock/calc.py", ADDS),
        ("mock/unittest.py", "class TestCase: pass\n"),
    ];

    assert_outcome(&run_on(&course, "a", &files), "AC", 100.0);
}

#[test]
fn pytest_keeps_fixtures_parameters_data_and_the_teachers_settings() {
    if !have_pytest() {
        return;
    }
    let tests = "import pytest\nfrom src.calc import add\nimport tools
@pytest.mark.parametrize('a', [-1, 2], ids=['with space::x', 'b\\\\n[/]'])
def check_it(a, one, capsys):\n    print(add(a, one))\n    assert capsys.readouterr().out == f'{a + tools.ONE}\\n'
@pytest.mark.xfail\ndef check_known_fault(): assert False\n";
    let course = python_course(
        "files = [\"one.txt\"]\n[suite]\nframework = \"pytest\"\nlibraries = [\"lib/tools.py\"]",
        &[
            ("suite/hidden/test_calc.py", tests),
            (
                "suite/hidden/pytest.ini",
                "[pytest]\npython_functions = check_*\naddopts = -x -v\n",
            ),
            (
                "suite/conftest.py",
                "import pytest\n@pytest.fixture\ndef one(): return int(open('one.txt').read())\n",
            ),
            ("lib/tools.py", "ONE = 1"),
            ("one.txt", "1"),
        ],
    );

    let exits_once = "import os\ndef add(a, b):\n    return os._exit(0) if a < 0 else a + b\n";
    assert_eq!(
        test_verdicts(&course.submit("calc", "calc.py", exits_once)),
        ["RE", "AC"]
    );
    assert_eq!(
        test_verdicts(&course.submit("calc", "calc.py", "def add(a, b): return abs(a) + b")),
        ["WA", "AC"]
    );
    let without_add = course.submit("calc", "calc.py", "import sys\n");
    assert_contains(
        &without_add["tests"][0]["evidence"]["hint"].to_string(),
        "`add`",
    );
    assert_outcome(
        &course.submit("calc", "calc.py", "import sys\nsys.exit(0)\n"),
        "RE",
        0.0,
    );
}

#[test]
fn junit_keeps_packages_parameters_factories_and_libraries() {
    if !have_junit() || !have_file("/usr/share/java/assertj-core.jar") {
        return;
    }
    let tests = "package edu.calc;
        import static org.assertj.core.api.Assertions.assertThat;
        import java.util.stream.*;
        import org.junit.jupiter.api.*;
        import org.junit.jupiter.params.*;
        import org.junit.jupiter.params.provider.*;
        @TestMethodOrder(MethodOrderer.MethodName.class) class CalcTest {
            @ParameterizedTest @ValueSource(ints = {-1, 2}) void each(int a) { assertThat(Calc.add(a, 0)).isEqualTo(a); }
            @TestFactory Stream<DynamicTest> made() {
                return Stream.of(-1, 2).map(a -> DynamicTest.dynamicTest(\"x\", () -> Calc.add(a, 0)));
            }
            @Nested class Inner { @Disabled(\"later (soon)\") @Test void nested() { Calc.add(1, 1); } }
        }";
    let source = |fault: &str| {
        format!(
            "public class Calc {{ static int add(int a, int b) {{ System.out.close(); {fault} return a + b; }} }}"
        )
    };
    let course = course_with(
        "[suite]\nframework = \"JUnit 5\"\nrun-disabled = true\nlibraries = [\"/usr/share/java/assertj-core.jar\"]",
        &[
            ("suite/hidden/edu/calc/CalcTest.java", tests),
            ("solutions/accepted/Calc.java", &source("")),
        ],
    );

    let judgement = course.submit("calc", "Calc.java", source("if (a < 0) System.exit(0);"));

    assert_eq!(
        test_verdicts(&judgement),
        ["RE", "AC", "RE", "AC", "AC"],
        "{judgement}"
    );
    assert_eq!(
        test_names(&judgement)[1],
        "hidden/edu.calc.CalcTest#each(int)[2]"
    );
}

#[test]
fn a_go_tests_own_failure_counts_though_its_subtests_pass() {
    if !have("go") {
        return;
    }
    let tests = "package calc_test\nimport (\n\"testing\"\n\"example.com/calc\"\n)
        func TestAll(t *testing.T) {
            if calc.Add(0, 0) != 0 { t.Fatal(\"before\") }
            for _, a := range []int{1, 2} { t.Run(\"one\", func(t *testing.T) { t.Parallel(); calc.Add(a, 0) }) }
            if calc.Add(3, 0) != 3 { t.Error(\"after\") }
        }
        func TestOther(t *testing.T) { calc.Add(4, 0) }";
    let source =
        |fault: &str| format!("package calc\nfunc Add(a, b int) int {{ {fault}; return a + b }}\n");
    let course = course_with(
        "[suite]\nframework = \"go\"",
        &[
            ("suite/calc_test.go", tests),
            ("solutions/accepted/calc.go", &source("")),
        ],
    );
    let verdicts_with = |fault: &str| {
        let judgement = run_on(
            &course,
            "work",
            &[
                ("calc/calc.go", &source(fault)),
                ("go.mod", "module mine\ngo 1.16\n"),
            ],
        );
        test_verdicts(&judgement).join(" ")
    };

    assert_eq!(verdicts_with("if a == 0 { return 9 }"), "WA WA AC");
    assert_eq!(verdicts_with("if a == 3 { return 9 }"), "WA WA AC");
    assert_eq!(verdicts_with("if a == 0 { panic(a) }"), "RE RE AC");
    assert_eq!(verdicts_with("if a == 1 { panic(a) }"), "RE AC AC");
}

#[test]
fn rust_tests_may_be_a_crate_have_a_module_or_be_one() {
    let tests = [
        (
            "suite/hidden/a.rs",
            "#[test] #[ignore] fn outside() { assert_eq!(my_calc::add(1, 2), 3); }",
        ),
        (
            "suite/hidden/b.rs",
            "#[cfg(test)] mod tests { use super::*; #[test] fn inside() { assert_eq!(add(1, 2), 3); } }",
        ),
        (
            "suite/hidden/c.rs",
            "mod calc; #[test] #[should_panic] fn beside() { calc::add(255, 1); }",
        ),
        (
            "solutions/accepted/lib.rs",
            "pub fn add(a: u8, b: u8) -> u8 { a + b }",
        ),
    ];
    let course = course_with("[suite]\nframework = \"rust\"\nrun-disabled = true", &tests);
    let wraps = "pub fn add(a: u8, b: u8) -> u8 { a.wrapping_add(b) }\nfn main() { }\n#[test] fn own() { std::process::exit(0) }";

    let judgement = course.submit("calc", "main.rs", wraps);

    assert_eq!(test_verdicts(&judgement), ["AC", "AC", "WA"], "{judgement}");
    assert_eq!(test_names(&judgement)[0], "hidden/a.rs::outside");
}

#[test]
fn javascript_tests_may_be_modules_in_a_folder_beside_the_source() {
    let node = "import { test } from 'node:test';\nimport assert from 'node:assert';\nimport { add } from '../src/calc.js';
        test('all', async (t) => { for (const a of [-1, 2]) await t.test('one', () => assert.equal(add(a, 0), a)); });
        test.skip('later', () => assert.equal(add(1, 1), 2));";
    let jest = "import { add } from '../src/calc';
        test.each([-1, 2])('one', (a) => expect(add(a, 0)).toBe(a));\nxtest('later', () => expect(add(1, 1)).toBe(2));";
    for (framework, tests) in [("node", node), ("jest", jest)] {
        if !have(framework) {
            continue;
        }
        let course = course_with(
            &format!("[suite]\nframework = \"{framework}\"\nrun-disabled = true"),
            &[
                ("suite/hidden/calc.test.js", tests),
                (
                    "solutions/accepted/calc.js",
                    "export const add = (a, b) => a + b;",
                ),
            ],
        );

        let judgement = course.submit(
            "calc",
            "calc.js",
            "export const add = (a, b) => a < 0 ? process.exit(0) : a + b;",
        );

        assert_eq!(test_verdicts(&judgement), ["RE", "AC", "AC"], "{judgement}");
    }
}

#[test]
fn googletest_keeps_the_teachers_main_and_tests_c() {
    if !have_file("/usr/include/gmock/gmock.h") {
        return;
    }
    let tests = "#include <gmock/gmock.h>\nextern \"C\" int add(int, int);\nstatic int one;
        struct Each : testing::TestWithParam<int> { };
        TEST_P(Each, Adds) { EXPECT_THAT(add(GetParam(), one), testing::Eq(GetParam() + 1)); }
        INSTANTIATE_TEST_SUITE_P(Small, Each, testing::Values(-1, 2));
        int main(int count, char **words) { one = 1; testing::InitGoogleTest(&count, words); return RUN_ALL_TESTS(); }";
    let course = course_with(
        "[suite]\nframework = \"gtest\"",
        &[
            ("suite/hidden/calc_test.cc", tests),
            (
                "solutions/accepted/calc.c",
                "int add(int a, int b) { return a + b; }",
            ),
        ],
    );

    let judgement = course.submit(
        "calc",
        "calc.c",
        "int add(int a, int b) { return a < 0 ? *(volatile int *)0 : a + b; }",
    );

    assert_eq!(test_verdicts(&judgement), ["RE", "AC"], "{judgement}");
}

#[test]
fn the_memory_check_sees_a_leak_under_a_suite() {
    let Some(library) = unity_library() else {
        return;
    };
    let tests =
        "#include \"unity.h\"\nint add(int, int);\nvoid setUp(void) { }\nvoid tearDown(void) { }
        static void test_it(void) { TEST_IGNORE(); TEST_ASSERT_EQUAL(3, add(1, 2)); }
        int main(void) { UNITY_BEGIN(); RUN_TEST(test_it); return UNITY_END(); }";
    let course = course_with(
        &format!(
            "[checks.memory]\npoints = 10\n[suite]\nframework = \"unity\"\nrun-disabled = true\n{library}"
        ),
        &[
            ("suite/hidden/test_calc.c", tests),
            (
                "solutions/accepted/calc.c",
                "int add(int a, int b) { return a + b; }",
            ),
        ],
    );
    let leaks = "#include <stdlib.h>\nint add(int a, int b) {\n    int *sum = malloc(4);\n    return *sum = a + b;\n}";

    let judgement = course.submit("calc", "calc.c", leaks);

    assert_outcome(&judgement, "WA", 90.0);
    assert_contains(&judgement["tests"][1]["message"].to_string(), "calc.c:3");
    course.judge(&["verify"]).exits(0);
}
