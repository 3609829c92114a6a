//! Work as students really arrange it gets its grade, and never a zero that the judge guessed.

use serde_json::{Value, json};

use crate::support::{
    Course, SUM_C, SUM_PY, have_toolchain_for, items_of, scores_by_problem, text_of,
};

/// Grades one student's files, each a name and its text, and returns the scores. Null means ungraded.
/// The problems are `sum` and `gcd`. Each has one test, with the input 2 3 and the answer 5.
fn grade_files(files: &[(&str, &str)]) -> Value {
    let course = Course::empty();
    course.test("sum", "1", "2 3\n", "5\n");
    course.test("gcd", "1", "2 3\n", "5\n");
    for (name, text) in files {
        course.write(&format!("class/ada/{name}"), text);
    }
    scores_by_problem(&course.grade_as_json().json(), "ada")
}

#[test]
fn an_import_from_the_standard_library_does_not_swallow_another_problems_work() {
    let sum = format!("from math import gcd  # gcd\n{SUM_PY}");

    let scores = grade_files(&[("gcd.py", SUM_PY), ("sum.py", &sum)]);

    assert_eq!(scores, json!({"sum": 100, "gcd": 100}));
}

#[test]
fn work_that_another_problems_program_imports_is_still_graded() {
    let gcd = "def both(): return 5\nif __name__ == '__main__':\n    print(both())";
    let sum = "from gcd import both\nprint(both())";

    let scores = grade_files(&[("gcd.py", gcd), ("sum.py", sum)]);

    assert_eq!(scores, json!({"sum": 100, "gcd": 100}));
}

#[test]
fn an_imported_function_named_main_does_not_swallow_another_problems_main_file() {
    let scores = grade_files(&[
        ("gcd/main.py", SUM_PY),
        ("sum/main.py", "from tools import main\nmain()"),
        ("sum/tools.py", "def main(): print(5)"),
    ]);

    assert_eq!(scores, json!({"sum": 100, "gcd": 100}));
}

#[test]
fn unit_tests_are_no_part_of_the_program() {
    let scores = grade_files(&[
        ("sum.py", SUM_PY),
        ("test_sum.py", "import unittest, sum\nunittest.main()"),
    ]);

    assert_eq!(scores, json!({"sum": 100, "gcd": 0}));
}

#[test]
fn an_unused_module_and_a_virtual_environment_are_no_part_of_the_program() {
    let scores = grade_files(&[
        ("sum/hw.py", SUM_PY),
        ("sum/tools.py", "def unused(): pass"),
        ("sum/env/Scripts/activate_this.py", "print()"),
    ]);

    assert_eq!(scores, json!({"sum": 100, "gcd": 0}));
}

#[test]
fn scratch_files_that_do_not_compile_are_no_part_of_the_program() {
    let scores = grade_files(&[
        ("sum/main.c", SUM_C),
        ("sum/notes.c", "to do"),
        ("sum/test.c", "#include <gtest/gtest.h>"),
    ]);

    assert_eq!(scores, json!({"sum": 100, "gcd": 0}));
}

const PLUS_H: &str = "int plus(int, int);";
const PLUS_C: &str = "#include \"io.h\"\nint plus(int a, int b) { return a + b; }";

fn c_that_finds_plus_in(header: &str) -> String {
    let main = r#"int main(void) { printf("%d", plus(2, 3)); }"#;
    format!("#include <stdio.h>\n#include \"{header}\"\n{main}")
}

#[test]
fn helpers_are_found_beside_the_programs_in_any_letter_case() {
    let scores = grade_files(&[
        ("sum.c", &c_that_finds_plus_in("io.h")),
        ("gcd.c", &c_that_finds_plus_in("IO.H")),
        ("io.h", PLUS_H),
        ("reader.c", PLUS_C),
    ]);

    assert_eq!(scores, json!({"sum": 100, "gcd": 100}));
}

#[test]
fn helpers_are_found_in_a_shared_folder_with_either_slash() {
    let scores = grade_files(&[
        ("sum/main.c", &c_that_finds_plus_in("../common/io.h")),
        ("gcd/main.c", &c_that_finds_plus_in("common\\io.h")),
        ("common/io.h", PLUS_H),
        ("common/io.c", PLUS_C),
    ]);

    assert_eq!(scores, json!({"sum": 100, "gcd": 100}));
}

#[test]
fn helpers_are_found_anywhere_in_a_go_module() {
    if !have_toolchain_for("main.go") {
        return;
    }
    let main =
        "package main\nimport (\"fmt\"; \"hw/calc\")\nfunc main() { fmt.Println(calc.Five) }";

    let scores = grade_files(&[
        ("cmd/sum/main.go", main),
        ("calc/five.go", "package calc\nconst Five = 5"),
        ("go.mod", "module hw"),
    ]);

    assert_eq!(scores, json!({"sum": 100, "gcd": 0}));
}

#[test]
fn rust_may_use_its_own_library_and_c_may_have_a_void_main() {
    let rust_main = "fn main() { println!(\"{}\", my_sum::five()); }";
    let void_main = "#include <stdio.h>\nvoid main() { printf(\"5\\n\"); return; }";

    let scores = grade_files(&[
        ("sum/src/main.rs", rust_main),
        ("sum/src/lib.rs", "pub fn five() -> u8 { 5 }"),
        ("gcd.c", void_main),
    ]);

    assert_eq!(scores, json!({"sum": 100, "gcd": 100}));
}

#[test]
fn javascript_may_await_at_the_top_level() {
    if !have_toolchain_for("sum.js") {
        return;
    }

    let scores = grade_files(&[("sum.js", "const fs = await import('fs');\nconsole.log(5);")]);

    assert_eq!(scores, json!({"sum": 100, "gcd": 0}));
}

#[test]
fn what_may_be_work_is_never_a_zero() {
    for (name, text) in [
        ("gcd.docx", "text"),
        ("task2.c", "int Main(void) {}"),
        ("sum_of_second_task.py", SUM_PY),
    ] {
        let scores = grade_files(&[("sum.py", SUM_PY), (name, text)]);

        assert_eq!(scores, json!({"sum": 100, "gcd": null}), "{name}");
    }
}

#[test]
fn an_editors_template_beside_the_real_work_is_never_a_zero() {
    let scores = grade_files(&[
        ("sum/main.py", "print('Hi, PyCharm')"),
        ("sum/zadanie.py", SUM_PY),
    ]);

    assert_eq!(scores, json!({"sum": null, "gcd": 0}));
}

#[test]
fn our_own_results_are_not_a_student() {
    let course = Course::with_sum();
    course.write("class/ada/sum.py", SUM_PY);
    course.write("class/bo/sum.py", SUM_PY);

    // The second grading finds the results of the first among the students' folders.
    for _ in 0..2 {
        let ran = course.judge(&["grade", "class", "--out", "class/results"]);

        ran.exits(0).says("2 students");
        let results = course.read_json("class/results/results.json");
        let students = items_of(&results["students"]);
        let ids: Vec<&str> = students.iter().map(|one| text_of(&one["id"])).collect();
        assert_eq!(ids, ["ada", "bo"]);
    }
}

#[test]
fn the_copy_of_data_with_the_highest_number_gets_the_plain_name() {
    let scores = grade_files(&[
        ("sum.py", "print(open('words.txt').read())"),
        ("words (1).txt", "4"),
        ("words (2).txt", "5\n"),
    ]);

    assert_eq!(scores, json!({"sum": 100, "gcd": 0}));
}
