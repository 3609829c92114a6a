//! Flags, exit codes, JSON fields, groups and points.

use serde_json::Value;

use crate::support::{
    ABSOLUTE, Course, Ran, SUM_C, SUM_PY, assert_contains, assert_verdict, items_of, judge_in,
    number_of, text_of,
};

/// A line for each test, such as "hidden/2 WA".
fn test_lines(judgement: &Value) -> Vec<String> {
    let mut lines = Vec::new();
    for test in items_of(&judgement["tests"]) {
        lines.push(format!(
            "{} {}",
            text_of(&test["name"]),
            text_of(&test["verdict"])
        ));
    }
    lines
}

#[test]
fn run_reports_each_test_in_order_and_leaves_samples_unscored() {
    let course = Course::with_sum();
    course.test("sum", "hidden/10", "1 1\n", "2\n");
    course.test("sum", "edge", "0 0\n", "0\n");
    course.write("main.py", ABSOLUTE);

    let ran = course.judge(&["run", "sum", "main.py", "--format", "json"]);

    let judgement = ran.exits(1).json();
    assert_eq!(judgement["schema"], 1);
    assert_eq!(judgement["problem"], "sum");
    assert_eq!(judgement["language"], "python");
    assert_verdict(&judgement, "WA");
    assert_eq!(judgement["score"], 75);
    assert_eq!(judgement["max_score"], 100);
    assert_eq!(
        test_lines(&judgement),
        [
            "sample/1 AC",
            "edge AC",
            "hidden/1 AC",
            "hidden/2 WA",
            "hidden/10 AC"
        ]
    );
    for measurement in ["cpu_ms", "wall_ms", "memory_bytes"] {
        assert!(
            number_of(&judgement["tests"][0][measurement]) > 0.0,
            "{measurement}"
        );
    }
    assert_eq!(judgement["limits"]["time_ms"], 1050);
    assert_eq!(judgement["limits"]["memory_bytes"], 76 << 20);
}

/// Judges a program that fails hidden/2, and passes sample/1, hidden/1 and hidden/3.
fn run_with_flags(flags: &[&str]) -> Ran {
    let course = Course::with_sum();
    course.test("sum", "hidden/3", "1 1\n", "2\n");
    course.write("main.py", ABSOLUTE);
    let mut judge = course.command();
    Ran::of(
        judge
            .args(["run", "sum", "main.py", "--format=json"])
            .args(flags),
    )
}

#[test]
fn the_samples_can_be_run_alone() {
    let judgement = run_with_flags(&["--samples"]).exits(0).json();

    assert_eq!(test_lines(&judgement), ["sample/1 AC"]);
}

#[test]
fn tests_can_be_selected_by_a_pattern() {
    let judgement = run_with_flags(&["--test", "*/[23]"]).exits(1).json();

    assert_eq!(test_lines(&judgement), ["hidden/2 WA", "hidden/3 AC"]);
}

#[test]
fn a_pattern_that_selects_no_test_gets_a_suggestion() {
    let ran = run_with_flags(&["--test", "hiden/1"]);

    ran.exits(2).says("did you mean `hidden/1`");
}

#[test]
fn fail_fast_skips_later_tests_however_many_run_at_once() {
    let judgement = run_with_flags(&["--fail-fast", "--jobs=8"]).exits(1).json();

    assert_eq!(
        test_lines(&judgement),
        [
            "sample/1 AC",
            "hidden/1 AC",
            "hidden/2 WA",
            "hidden/3 SKIPPED"
        ]
    );
}

/// Judges, with these settings, a program that passes both tests of the group `big` and one of the two in `hidden`.
/// Returns its score and the most that it could earn, such as "7.5 of 10".
fn score_with(settings: &str) -> String {
    let course = Course::with_sum();
    course.test("sum", "big/1", "100 200\n", "300\n");
    course.test("sum", "big/2", "300 400\n", "700\n");
    course.write("problems/sum/problem.toml", settings);
    let judgement = course.submit("sum", "main.py", ABSOLUTE);
    let score = number_of(&judgement["score"]);
    let max_score = number_of(&judgement["max_score"]);
    format!("{score} of {max_score}")
}

#[test]
fn groups_share_the_problems_points() {
    assert_eq!(score_with("points = 10"), "7.5 of 10");
    assert_eq!(score_with("[groups.big]\npoints = 30"), "65 of 100");
}

#[test]
fn a_group_can_be_all_or_nothing() {
    let settings = "[groups.hidden]\npoints = 20\nscoring = 'all'";

    assert_eq!(score_with(settings), "80 of 100");
}

#[test]
fn a_group_earns_nothing_until_the_groups_that_it_requires_pass() {
    let settings = "groups.hidden.points = 2\ngroups.big = { points = 6, requires = ['hidden'] }";

    assert_eq!(score_with(settings), "1 of 8");
}

#[test]
fn samples_are_scored_when_there_is_nothing_else() {
    let course = Course::empty();
    course.test("sum", "sample/1", "1 2\n", "3\n");

    let judgement = course.submit("sum", "main.c", SUM_C);

    assert_eq!(judgement["score"], 100);
}

#[test]
fn comparison_settings_and_course_defaults_apply() {
    let course = Course::empty();
    course.write(
        "judge.toml",
        "[defaults]\nignore_case = true\ntolerance = 1e-3",
    );
    course.test("week-1/pi", "1", "\n", "Pi 3.14159\ne 2.718\n");
    // The output differs from the answer in order, letter case, spacing and precision.
    course.write("main.py", "print('E  2.7181\\nPI 3.1416')");

    for (compare, exit_code) in [
        ("lines", 1),
        ("tokens", 1),
        ("unordered-lines", 1),
        ("unordered-tokens", 0),
    ] {
        course.write(
            "problems/week-1/pi/problem.toml",
            format!("compare = '{compare}'"),
        );
        course.judge(&["run", "pi", "main.py"]).exits(exit_code);
    }
}

/// A report of 7 points shows that the judge found this course's settings.
fn course_that_gives_7_points() -> Course {
    let course = Course::with_sum();
    course.write("judge.toml", "defaults.points = 7");
    course.write("main.py", SUM_PY);
    course
}

#[test]
fn the_course_is_found_from_a_folder_below_it() {
    let course = course_that_gives_7_points();

    let ran = course.judge(&["-C", "problems/sum/tests", "run", "sum", "../../../main.py"]);

    ran.exits(0).says("7 / 7");
}

#[test]
fn the_course_is_found_from_outside_by_a_problems_path() {
    let course = course_that_gives_7_points();
    let elsewhere = tempfile::tempdir().unwrap();
    let mut judge = judge_in(elsewhere.path());
    judge.arg("run").arg(course.path("problems/sum"));

    let ran = Ran::of(judge.arg(course.path("main.py")));

    ran.exits(0).says("7 / 7");
}

#[test]
fn verify_fails_when_a_label_is_not_earned() {
    let course = Course::with_sum();
    course.write("problems/sum/solutions/accepted/sum.py", SUM_PY);
    course.write("problems/sum/solutions/wrong-answer/abs.py", ABSOLUTE);
    course.judge(&["verify"]).exits(0);

    course.write("problems/sum/solutions/time-limit/abs.py", ABSOLUTE);
    course.write("problems/sum/solutions/runtime-error/fine.c", SUM_C);
    course.write("problems/sum/solutions/partial/abs.py", ABSOLUTE);
    course.write(
        "problems/sum/problem.toml",
        "solutions.'partial/abs.py'.score = 60",
    );
    course
        .judge(&["verify", "sum"])
        .exits(1)
        .says("but gets WA on hidden/2")
        .says("but passes every test")
        .says("should score 60, but scores 50");
}

/// Whether `judge list` prints colour where CLICOLOR_FORCE asks for it, given these flags and this NO_COLOR.
#[track_caller]
fn list_is_coloured(flags: &[&str], no_color: &str) -> bool {
    let course = Course::with_sum();
    let mut judge = course.command();
    judge.env("NO_COLOR", no_color).env("CLICOLOR_FORCE", "1");
    let ran = Ran::of(judge.args(flags).arg("list")).exits(0);
    assert_contains(&ran.stdout, "sum");
    ran.stdout.contains('\x1b')
}

#[test]
fn colour_is_used_only_when_wanted() {
    assert!(list_is_coloured(&[], ""));
    assert!(!list_is_coloured(&[], "1"));
    assert!(list_is_coloured(&["--color"], "1"));
    assert!(!list_is_coloured(&["--color", "never"], ""));
}

#[test]
fn a_closed_pipe_is_no_crash() {
    let course = Course::with_sum();
    course.write("main.py", SUM_PY);
    for format in ["text", "json", "junit"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut judge = course.command();
        judge.args(["run", "sum", "main.py", "--format", format]);

        let ran = Ran::of(judge.stdout(writer));

        assert_eq!(ran.exits(0).stderr, "");
    }
}

#[track_caller]
fn language_named<'a>(report: &'a Value, name: &str) -> &'a Value {
    let languages = items_of(&report["languages"]);
    languages
        .iter()
        .find(|language| language["name"] == name)
        .unwrap()
}

#[test]
fn doctor_really_runs_each_toolchain() {
    let course = Course::empty();
    // These are slow to try.
    let mut settings = String::from("[languages]\n");
    for name in [
        "cpp",
        "rust",
        "java",
        "csharp",
        "javascript",
        "go",
        "typescript",
        "kotlin",
        "haskell",
        "r",
    ] {
        settings += &format!("{name}.compile = 'no-such-compiler'\n");
    }
    course.write("judge.toml", settings);

    let report = course.judge(&["doctor", "--format=json"]).exits(0).json();

    let python_version = text_of(&language_named(&report, "python")["version"]);
    assert!(python_version.starts_with("Python 3"), "{python_version}");
    assert!(number_of(&language_named(&report, "c")["startup_ms"]) > 0.0);
    assert!(number_of(&language_named(&report, "bash")["startup_ms"]) > 0.0);
    let java_problem = text_of(&language_named(&report, "java")["problem"]);
    assert_contains(java_problem, "`no-such-compiler` was not found");
    assert_eq!(report["timing"]["runs"], 10);
}
