//! `include/`: the teacher's code, laid over each submission.

use serde_json::Value;

use crate::support::{
    Course, SUM_PY, assert_contains, assert_outcome, assert_verdict, have, scores_by_problem,
};

const PYTHON_DRIVER: &str =
    "import unittest\nfrom calc import add\nprint(add(*map(int, input().split())))\n";
const ADDS_PY: &str = "def add(a, b):\n    return a + b\n";
const C_DRIVER: &str = r#"#include <stdio.h>
int add(int, int);
int main(void) { int a, b; if (scanf("%d %d", &a, &b) != 2) return 1; printf("%d\n", add(a, b)); }
"#;
const ADDS_C: &str = "int add(int a, int b) { return a + b; }\n";

fn course_including(files: &[(&str, &str)]) -> Course {
    let course = Course::with_sum();
    for (path, text) in files {
        course.write(&format!("problems/sum/include/{path}"), text);
    }
    course
}

fn run_on(course: &Course, folder: &str, files: &[(&str, &str)]) -> Value {
    for (path, text) in files {
        course.write(&format!("{folder}/{path}"), text);
    }
    course
        .judge(&["run", "sum", folder, "--format", "json"])
        .json()
}

#[test]
fn a_driver_runs_whatever_it_is_called() {
    for name in ["test_calc.py", "driver.py", "main.py"] {
        let course = course_including(&[(&format!("python/{name}"), PYTHON_DRIVER)]);
        let prints_the_answer_itself = "def add(a, b):\n    return 0\n\nif __name__ == '__main__':\n    print(sum(map(int, input().split())))\n";

        assert_outcome(&course.submit("sum", "calc.py", ADDS_PY), "AC", 100.0);
        assert_outcome(
            &course.submit("sum", "calc.py", prints_the_answer_itself),
            "WA",
            0.0,
        );
    }
}

#[test]
fn the_students_file_gets_the_name_that_the_driver_imports() {
    let course = course_including(&[("python/test_calc.py", PYTHON_DRIVER)]);

    for name in [
        "calc-1.py",
        "calc (2).py",
        "Calc.py",
        "homework.py",
        "test_calc.py",
    ] {
        let judgement = course.submit("sum", name, ADDS_PY);
        assert_outcome(&judgement, "AC", 100.0);
        assert_contains(&judgement["repairs"].to_string(), "for calc.py");
    }
    let nested = [
        ("week1/src/calc.py", "from tools import add\n"),
        ("week1/src/tools.py", ADDS_PY),
        ("try.py", "1/0"),
    ];
    assert_outcome(&run_on(&course, "nested", &nested), "AC", 100.0);
}

#[test]
fn two_files_that_the_driver_could_mean_leave_the_work_ungraded_if_they_differ() {
    let course = course_including(&[("python/main.py", PYTHON_DRIVER)]);
    let files = [
        ("v1/calc.py", "def add(a, b):\n    return 0\n"),
        ("v2/calc.py", ADDS_PY),
    ];

    let judgement = run_on(&course, "work", &files);

    assert_verdict(&judgement, "JE");
    assert_contains(&judgement["message"].to_string(), "v2/calc.py");
}

#[test]
fn work_in_a_language_without_a_driver_is_ungraded_unless_the_problem_allows_it() {
    let course = course_including(&[("c/driver.c", C_DRIVER)]);

    let judgement = course.submit("sum", "sum.py", SUM_PY);
    assert_verdict(&judgement, "JE");
    assert_contains(&judgement["message"].to_string(), "only for C");

    course.write(
        "problems/sum/problem.toml",
        "languages = [\"c\", \"python\"]",
    );
    assert_outcome(&course.submit("sum", "sum.py", SUM_PY), "AC", 100.0);
}

#[test]
fn a_main_of_the_students_gives_way_to_the_driver() {
    let course = course_including(&[("c/main.c", C_DRIVER)]);
    course.write(
        "problems/sum/problem.toml",
        "[flags]\nc = \"-Wall -Werror\"",
    );
    let with_main = format!("{ADDS_C}int\nmain(void) {{ }}\n");

    assert_outcome(&course.submit("sum", "calc.c", &with_main), "AC", 100.0);
    assert_outcome(&course.submit("sum", "main.c", &with_main), "AC", 100.0);
    let header = "int add(int, int);\n";
    course.write("problems/sum/include/c/calc.h", header);
    assert_outcome(
        &run_on(
            &course,
            "work",
            &[("main.c", &with_main), ("calc.h", header)],
        ),
        "AC",
        100.0,
    );
}

#[test]
fn a_driver_may_include_the_students_source() {
    let source = format!("{ADDS_C}int main(void) {{ return 1; }}\n");
    for include in [
        "#include \"calc.c\"\n",
        "#define main theirs\n#include \"calc.c\"\n#undef main\nint (*used)(void) = theirs;\n",
    ] {
        let course = course_including(&[("c/driver.c", &format!("{include}{C_DRIVER}"))]);
        assert_outcome(&course.submit("sum", "calc-1.c", &source), "AC", 100.0);
    }
}

#[test]
fn the_teachers_header_wins_in_any_folder_and_the_students_folders_stay() {
    let driver = format!("#include \"calc.h\"\n{C_DRIVER}");
    let course = course_including(&[("c/driver.c", &driver), ("c/calc.h", "#define OFFSET 0\n")]);
    let source = "#include \"calc.h\"\n#include \"../inc/own.h\"\nint add(int a, int b) { return a + b + OFFSET + OWN; }\n";
    let files = [
        ("src/calc.c", source),
        ("src/calc.h", "#define OFFSET 1\n"),
        ("inc/own.h", "#define OWN 0\n"),
    ];

    assert_outcome(&run_on(&course, "work", &files), "AC", 100.0);
}

#[test]
fn a_header_alone_is_work_under_a_driver() {
    let course = course_including(&[("C/driver.c", &format!("#include \"calc.h\"\n{C_DRIVER}"))]);
    course.write("class/ada-example/sum/calc.h", ADDS_C);

    assert_outcome(&course.submit("sum", "calc.h", ADDS_C), "AC", 100.0);
    assert_eq!(
        scores_by_problem(&course.grade_as_json().json(), "ada-example")["sum"],
        100
    );
}

#[test]
fn the_teachers_data_is_there_and_their_code_is_not_counted() {
    let driver = format!(
        "# {}\nassert open('data/zero.txt').read() == '0'\n{PYTHON_DRIVER}",
        "x".repeat(3000)
    );
    let course = course_including(&[
        ("python3/driver.py", &driver),
        ("python3/data/zero.txt", "0"),
    ]);
    course.write("problems/sum/problem.toml", "source-limit = \"1KiB\"");

    let files = [("calc.py", ADDS_PY), ("data/zero.txt", "1")];
    assert_outcome(&run_on(&course, "work", &files), "AC", 100.0);
}

#[test]
fn a_java_class_is_found_in_the_package_that_an_ide_chose() {
    if !have("javac") {
        return;
    }
    let driver = "import java.util.*;\npublic class CalcTest { public static void main(String[] args) {
        Scanner in = new Scanner(System.in); System.out.println(Calc.add(in.nextInt(), in.nextInt())); } }";
    let course = course_including(&[("java/CalcTest.java", driver)]);
    let source =
        "package week1;\npublic class Calc { static int add(int a, int b) { return a + b; }
        public static void main(String[] args) { } }";

    assert_outcome(&course.submit("sum", "Calc-1.java", source), "AC", 100.0);
}

#[test]
fn a_go_main_of_the_students_gives_way_too() {
    if !have("go") {
        return;
    }
    let driver = "package main\nimport \"fmt\"\nfunc main() { var a, b int; fmt.Scan(&a, &b); fmt.Println(add(a, b)) }\n";
    let course = course_including(&[("go/driver.go", driver)]);
    let source = "package main\nimport \"fmt\"\nfunc add(a, b int) int { return a + b }\nfunc main() { fmt.Println(0) }\n";

    assert_outcome(&course.submit("sum", "calc.go", source), "AC", 100.0);
}
