//! What `verify` finds beside labels.

use crate::authoring::starter;
use crate::support::Course;

/// Those of one problem that verifies, a line each.
fn warnings(course: &Course, problem: &str) -> String {
    let report = course.judge(&["verify", problem]).exits(0).stdout;
    report
        .lines()
        .filter(|line| line.contains("warning:"))
        .collect::<Vec<_>>()
        .join("\n")
}

#[test]
fn invalid_inputs_and_wrong_answers_fail() {
    let course = starter();
    course
        .test("sum", "hidden/bad", "2\n1  2\n", "3\n")
        .test("sum", "hidden/off", "1\n4\n", "5\n");
    course
        .judge(&["verify"])
        .exits(1)
        .says("the validator rejects the test hidden/bad")
        .says("gets WA on hidden/off");
    let xml = course.judge(&["verify", "--format=junit"]).exits(1).stdout;
    assert_eq!(
        (
            xml.matches("<testcase ").count(),
            xml.matches("<failure ").count()
        ),
        (3, 2),
        "{xml}"
    );
}

#[test]
fn weak_spots_are_warned_of() {
    let course = starter();
    std::fs::remove_file(course.path("problems/sum/statement.md")).unwrap();
    std::fs::remove_dir_all(course.path("problems/sum/tests/sample")).unwrap();
    std::fs::remove_dir_all(course.path("problems/sum/solutions/wrong-answer")).unwrap();
    course.test("sum", "hidden/again", "1\r\n7", "7").write(
        "problems/sum/problem.toml",
        "points = 100\ngroups.hidden.points = 60",
    );
    course
        .write("problems/sum/checker.py", "raise SystemExit(42)")
        .write(
            "problems/sum/solutions/accepted/sum.py",
            "import os\nprint(os.urandom(9))",
        );
    let warnings = [
        "no statement",
        "no sample",
        "hidden/again = hidden/1",
        "add up to 60",
        "varies between runs",
        "accepts empty",
        "accepts garbage",
    ];
    warnings
        .into_iter()
        .fold(course.judge(&["verify"]).exits(0), |ran, warning| {
            ran.says(warning)
        });
}

#[test]
fn a_time_limit_needs_room_on_both_sides() {
    let course = Course::empty();
    let burning = |ms| {
        format!(
            "#include <time.h>\nint main(void) {{ while (clock() < {ms} * 1000L) for (volatile int i = 0; i < 9999; i++); }}"
        )
    };
    course
        .test("idle", "1", "\n", "\n")
        .write("problems/idle/problem.toml", "time-limit = 0.5");
    course
        .write("problems/idle/solutions/accepted/a.c", burning(350))
        .write("problems/idle/solutions/time-limit/b.c", burning(600));
    course
        .judge(&["verify"])
        .exits(0)
        .says("is tight: accepted/a.c")
        .says("is generous: time-limit/b.c")
        .says("the suggested limit is 2 s");
}

#[test]
fn what_cannot_be_checked_is_not_called_verified() {
    let course = starter();
    course
        .write("judge.toml", "languages.go.compile = 'no-such-go'")
        .write("problems/sum/solutions/accepted/z.go", "func main() {}");
    course
        .judge(&["verify"])
        .exits(3)
        .says("not checked: accepted/z.go");
    course
        .write("problems/sum/checker.c", "int main( {")
        .judge(&["verify"])
        .exits(1)
        .says("checker.c does not compile");
}

#[test]
fn test_files_in_a_legacy_encoding_are_named() {
    let course = Course::empty();
    course
        .test("echo", "1", "café\n", b"x\ncaf\xe9\n")
        .test("echo", "2", b"\xff\xfe\xe9\0", "é\n");
    let found = warnings(&course, "echo");
    assert!(
        found.contains("warning: problems/echo/tests/1.out is not UTF-8")
            && found.contains("save as"),
        "{found}"
    );
    course.write("problems/echo/problem.toml", "raw-tests = true");
    course
        .write("problems/foreign/1.in", b"\xe9\n")
        .write("problems/foreign/1.out", b"\xe9\n");
    assert!(
        ["echo", "foreign"]
            .iter()
            .all(|problem| !warnings(&course, problem).contains("UTF-8"))
    );
}

#[test]
fn misnamed_helpers_are_named() {
    let course = Course::with_sum();
    let table = [
        ("check.py", "checker.py"),
        ("checker.cpp.txt", "checker.cpp"),
        ("Gen.py", "generator.py"),
        ("valdiator.py", "validator.py"),
        ("my_interactor.c", "interactor.c"),
    ];
    for file in table
        .iter()
        .map(|(file, _)| *file)
        .chain(["checker.md", "notes.txt", "general.py"])
    {
        course.write(&format!("problems/sum/{file}"), "");
    }
    let found = warnings(&course, "sum");
    for (file, proper) in table {
        assert!(
            found
                .lines()
                .any(|line| line.contains(file) && line.ends_with(proper)),
            "{file}: {found}"
        );
    }
    assert_eq!(
        found.matches("is not used as").count(),
        table.len(),
        "{found}"
    );
    assert!(
        !warnings(
            course.write("problems/sum/generator.py", "import Gen"),
            "sum"
        )
        .contains("Gen.py")
    );
}

#[test]
fn a_large_limit_without_a_unit_is_questioned() {
    let (course, own) = (Course::with_sum(), "problems/sum/problem.toml");
    course.write("judge.toml", "defaults.time-limit = 2000");
    assert!(warnings(&course, "sum").contains("time-limit = 2000 means 2000 s"));
    course.write(own, "time_limit = '500'\nmemory-limit = 65536");
    let found = warnings(&course, "sum");
    assert!(
        found.contains("as in \"500ms\"") && found.contains("memory-limit = 65536 means 64 GiB"),
        "{found}"
    );
    for meant in [
        "time-limit = '2000s'\nmemory-limit = '64GiB'",
        "time-limit = 10\nmemory-limit = 1024",
    ] {
        assert!(
            !warnings(course.write(own, meant), "sum").contains("bare number"),
            "{meant}"
        );
    }
}

#[test]
fn problems_that_share_a_name_are_warned_of() {
    let course = Course::with_sum();
    course
        .test("sum-hard", "1", "1 1\n", "2\n")
        .test("other", "1", "1 1\n", "2\n");
    course.write(
        "problems/sum/problem.toml",
        "title = 'Sum'\naliases = ['add up']",
    );
    course.write(
        "problems/sum-hard/problem.toml",
        "title = 'Sum'\naliases = ['AddUp']",
    );
    let found = warnings(&course, "sum");
    assert_eq!(
        found.matches("is also a name of sum-hard").count(),
        2,
        "{found}"
    );
    assert!(warnings(&course, "sum-hard").contains("`Sum` is also a name of sum,"));
    assert!(!warnings(&course, "other").contains("also a name"));
}
