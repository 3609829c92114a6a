//! Work as students really arrange it gets its grade, and never a zero that the judge guessed.

use serde_json::{Value, json};

use crate::grading::student;
use crate::support::{Course, SUM_C, SUM_PY, have_toolchain_for};

/// One student's status and score on two problems that the same program solves.
fn graded(files: &[(&str, &str)]) -> Value {
    let course = Course::empty();
    course
        .test("sum", "1", "2 3\n", "5\n")
        .test("gcd", "1", "2 3\n", "5\n");
    for (name, text) in files {
        course.write(&format!("class/ada/{name}"), text);
    }
    let results = course.judge(&["grade", "class", "--format=json"]).json();
    let problems = &student(&results, "ada")["problems"];
    json!([problems["sum"]["score"], problems["gcd"]["score"]])
}

const USES_ADD: &str =
    "#include <stdio.h>\n#include \"HEADER\"\nint main(void) { printf(\"%d\", plus(2, 3)); }";
const HEADER: &str = "int plus(int, int);";
const BODY: &str = "#include \"io.h\"\nint plus(int a, int b) { return a + b; }";

#[test]
fn an_import_does_not_swallow_another_problems_work() {
    let with = |line: &str| format!("{line}\n{SUM_PY}");
    assert_eq!(
        graded(&[
            ("gcd.py", SUM_PY),
            ("sum.py", &with("from math import gcd  # gcd"))
        ]),
        json!([100, 100])
    );
    let guarded = "def both(): return 5\nif __name__ == '__main__':\n    print(both())";
    assert_eq!(
        graded(&[
            ("gcd.py", guarded),
            ("sum.py", "from gcd import both\nprint(both())")
        ]),
        json!([100, 100])
    );
    let files = [
        ("gcd/main.py", SUM_PY),
        ("sum/main.py", "from tools import main\nmain()"),
        ("sum/tools.py", "def main(): print(5)"),
    ];
    assert_eq!(graded(&files), json!([100, 100]));
}

#[test]
fn unit_tests_and_scratch_files_are_no_part_of_the_program() {
    let python = [
        ("sum.py", SUM_PY),
        ("test_sum.py", "import unittest, sum\nunittest.main()"),
    ];
    assert_eq!(graded(&python), json!([100, 0]));
    let python = [
        ("sum/hw.py", SUM_PY),
        ("sum/tools.py", "def unused(): pass"),
        ("sum/env/Scripts/activate_this.py", "print()"),
    ];
    assert_eq!(graded(&python), json!([100, 0]));
    assert_eq!(
        graded(&[
            ("sum/main.c", SUM_C),
            ("sum/notes.c", "to do"),
            ("sum/test.c", "#include <gtest/gtest.h>")
        ]),
        json!([100, 0])
    );
}

#[test]
fn helpers_are_found_wherever_they_lie() {
    let using = |header| USES_ADD.replace("HEADER", header);
    let shared = [
        ("sum.c", &*using("io.h")),
        ("gcd.c", &using("IO.H")),
        ("io.h", HEADER),
        ("reader.c", BODY),
    ];
    assert_eq!(graded(&shared), json!([100, 100]));
    let apart = [
        ("sum/main.c", &*using("../common/io.h")),
        ("gcd/main.c", &using("common\\io.h")),
        ("common/io.h", HEADER),
        ("common/io.c", BODY),
    ];
    assert_eq!(graded(&apart), json!([100, 100]));
    if have_toolchain_for("a.go") {
        let main =
            "package main\nimport (\"fmt\"; \"hw/calc\")\nfunc main() { fmt.Println(calc.Five) }";
        assert_eq!(
            graded(&[
                ("cmd/sum/main.go", main),
                ("calc/five.go", "package calc\nconst Five = 5"),
                ("go.mod", "module hw")
            ]),
            json!([100, 0])
        );
    }
}

#[test]
fn habits_that_work_at_home_work_here() {
    let rust = [
        (
            "sum/src/main.rs",
            "fn main() { println!(\"{}\", my_sum::five()); }",
        ),
        ("sum/src/lib.rs", "pub fn five() -> u8 { 5 }"),
    ];
    assert_eq!(
        graded(
            &[
                &rust[..],
                &[(
                    "gcd.c",
                    "#include <stdio.h>\nvoid main() { printf(\"5\\n\"); return; }"
                )]
            ]
            .concat()
        ),
        json!([100, 100])
    );
    if have_toolchain_for("a.js") {
        assert_eq!(
            graded(&[("sum.js", "const fs = await import('fs');\nconsole.log(5);")]),
            json!([100, 0])
        );
    }
}

#[test]
fn what_may_be_work_is_never_a_zero() {
    for doubtful in [
        ("gcd.docx", "text"),
        ("task2.c", "int Main(void) {}"),
        ("sum_of_second_task.py", SUM_PY),
    ] {
        assert_eq!(
            graded(&[("sum.py", SUM_PY), doubtful]),
            json!([100, null]),
            "{}",
            doubtful.0
        );
    }
    assert_eq!(
        graded(&[
            ("sum/main.py", "print('Hi, PyCharm')"),
            ("sum/zadanie.py", SUM_PY)
        ]),
        json!([null, 0])
    );
}

#[test]
fn our_own_results_are_not_a_student() {
    let course = Course::with_sum();
    course
        .write("class/ada/sum.py", SUM_PY)
        .write("class/bo/sum.py", SUM_PY);
    for _ in 0..2 {
        course
            .judge(&["grade", "class", "--out", "class/results"])
            .exits(0)
            .says("2 students");
    }
}
