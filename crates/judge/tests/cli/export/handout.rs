//! `export --as student`: a course that students may have.

use std::path::Path;

use walkdir::WalkDir;

use crate::support::{Course, SUM_PY, assert_contains, assert_lacks};

const COURSE_SETTINGS: &str = r#"# SECRET
[defaults]
time-limit = 2
[languages.c]
flags = "-DCOURSE"
"#;

const PROBLEM_SETTINGS: &str = r#"reference = "SECRET.py"
[groups.hidden]
points = 40
"#;

/// It mentions the generator, but does not need it.
const CHECKER: &str = "# Not the generator.
import sys
sys.exit(42 if input() == open(sys.argv[2]).read().strip() else 43)
";

/// It has maths, a picture, and three attempts to get a script into the page.
const STATEMENT: &str = r"# Sum

$a < 10^9$ $\operatorname{<script>}$ [x](javascript:y) ![](plan.png)

<script>z</script>
";

/// The word SECRET marks what students must not get.
fn course_with_secrets() -> Course {
    let course = Course::with_sum();
    course.write("judge.toml", COURSE_SETTINGS);
    course.write("problems/sum/problem.toml", PROBLEM_SETTINGS);
    course.write("problems/sum/SECRET.py", SUM_PY);
    course.write("problems/sum/generator.py", "# SECRET\n");
    course.write("problems/sum/checker.py", CHECKER);
    course.write("problems/sum/plan.png", "picture");
    course.write("problems/sum/statement.md", STATEMENT);
    course
}

/// The course with secrets, and its handout in the folder `out`.
fn course_with_handout() -> Course {
    let course = course_with_secrets();
    course
        .judge(&["export", "sum", "--as", "student", "--out", "out"])
        .exits(0)
        .says("the checker is included");
    course
}

/// The files at any depth in a folder, as sorted paths relative to it.
fn files_in(folder: &Path) -> Vec<String> {
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let path = entry.unwrap().into_path();
        if path.is_file() {
            files.push(path.strip_prefix(folder).unwrap().display().to_string());
        }
    }
    files
}

#[test]
fn students_get_statements_and_samples_and_nothing_secret() {
    let course = course_with_handout();

    let expected = [
        "checker.py",
        "plan.png",
        "problem.toml",
        "statement.html",
        "statement.md",
        "tests/sample/1.in",
        "tests/sample/1.out",
    ];
    assert_eq!(files_in(&course.path("out/problems/sum")), expected);
    for file in files_in(&course.path("out")) {
        let text = course.read(&format!("out/{file}"));
        assert!(!text.contains("SECRET"), "{file}");
        assert!(!text.contains("hidden"), "{file}");
    }
}

#[test]
fn the_statements_page_is_complete_and_has_no_script() {
    let page = course_with_handout().read("out/problems/sum/statement.html");

    assert_contains(&page, "<math");
    assert_contains(&page, "2 3\n");
    assert_contains(&page, "2 s of CPU");
    assert_contains(&page, "data:image/png");
    assert_lacks(&page, "<script");
    assert_lacks(&page, "javascript:");
}

#[test]
fn a_handout_is_a_working_course_with_the_teachers_flags() {
    let course = course_with_handout();
    course.write("a.py", SUM_PY);

    course
        .judge(&["-C", "out", "run", "sum", "../a.py"])
        .exits(0);

    assert_contains(&course.read("out/judge.toml"), "-DCOURSE");
}

#[test]
fn nothing_is_exported_if_the_checker_needs_a_secret_file() {
    let course = course_with_secrets();
    course.write("problems/sum/checker.py", "import generator\n");

    course
        .judge(&["export", "--as", "student", "--out", "new/out"])
        .exits(2)
        .says("students must not get");

    assert!(!course.path("new").exists());
}

#[test]
fn a_binary_file_in_a_checkers_folder_is_copied_even_if_it_looks_like_utf16() {
    let course = Course::with_sum();
    let table = "A\0".repeat(100);
    course.write("problems/sum/problem.toml", "convention = \"icpc\"\n");
    course.write("problems/sum/checker/checker.py", CHECKER);
    course.write("problems/sum/checker/table.bin", &table);

    course
        .judge(&["export", "--as", "student", "--out", "out"])
        .exits(0);

    assert_eq!(course.read("out/problems/sum/checker/table.bin"), table);
}
