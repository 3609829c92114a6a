//! Flags, exit codes, JSON fields, groups and points.

use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::{Course, Ran, SUM_C, SUM_PY};

const ABSOLUTE_SUM: &str = "a, b = map(int, input().split())\nprint(abs(a + b))\n";

fn verdicts(result: &Value) -> Vec<(&str, &str)> {
    let tests = result["tests"].as_array().unwrap().iter();
    tests
        .map(|test| {
            (
                test["name"].as_str().unwrap(),
                test["verdict"].as_str().unwrap(),
            )
        })
        .collect()
}

#[test]
fn run_reports_each_test_in_order_and_leaves_samples_unscored() {
    let course = Course::with_sum();
    course
        .test("sum", "hidden/10", "1 1\n", "2\n")
        .test("sum", "edge", "0 0\n", "0\n")
        .write("main.py", ABSOLUTE_SUM);
    let result = course
        .judge(&["run", "sum", "main.py", "--format", "json"])
        .exits(1)
        .json();
    for (field, value) in
        json!({"schema": 1, "problem": "sum", "language": "python", "verdict": "WA", "score": 75, "max_score": 100})
            .as_object()
            .unwrap()
    {
        assert_eq!(&result[field], value, "{field}");
    }
    let expected = [
        ("sample/1", "AC"),
        ("edge", "AC"),
        ("hidden/1", "AC"),
        ("hidden/2", "WA"),
        ("hidden/10", "AC"),
    ];
    assert_eq!(verdicts(&result), expected);
    assert!(
        ["cpu_ms", "wall_ms", "memory_bytes"]
            .iter()
            .all(|field| result["tests"][0][field].as_f64() > Some(0.0))
    );
    assert_eq!(
        (
            &result["limits"]["time_ms"],
            &result["limits"]["memory_bytes"]
        ),
        (&1050.into(), &(76 << 20).into())
    );
}

#[test]
fn tests_can_be_selected_and_cut_short() {
    let course = Course::with_sum();
    course
        .test("sum", "hidden/3", "1 1\n", "2\n")
        .write("main.py", ABSOLUTE_SUM);
    let run = |flags: &[&str]| {
        course.judge(&[&["run", "sum", "main.py", "--format=json"], flags].concat())
    };
    assert_eq!(
        verdicts(&run(&["--samples"]).exits(0).json()),
        [("sample/1", "AC")]
    );
    assert_eq!(
        verdicts(&run(&["--test", "*/[23]"]).json()),
        [("hidden/2", "WA"), ("hidden/3", "AC")]
    );
    assert_eq!(
        verdicts(&run(&["--fail-fast", "--jobs=8"]).json())[2..],
        [("hidden/2", "WA"), ("hidden/3", "SKIPPED")]
    );
    run(&["--test", "hiden/1"])
        .exits(2)
        .says("did you mean `hidden/1`");
}

#[test]
fn groups_share_points_and_wait_for_their_requirements() {
    let course = Course::with_sum();
    course
        .test("sum", "big/1", "100 200\n", "300\n")
        .test("sum", "big/2", "300 400\n", "700\n");
    let score = |settings: &str| {
        let result = course.write("problems/sum/problem.toml", settings).submit(
            "sum",
            "main.py",
            ABSOLUTE_SUM,
        );
        (
            result["score"].as_f64().unwrap(),
            result["max_score"].as_f64().unwrap(),
        )
    };
    assert_eq!(score("points = 10"), (7.5, 10.0));
    assert_eq!(score("[groups.big]\npoints = 30"), (65.0, 100.0));
    assert_eq!(
        score("[groups.hidden]\npoints = 20\nscoring = 'all'"),
        (80.0, 100.0)
    );
    assert_eq!(
        score("groups.hidden.points = 2\ngroups.big = { points = 6, requires = ['hidden'] }"),
        (1.0, 8.0)
    );
}

#[test]
fn samples_are_scored_when_there_is_nothing_else() {
    let course = Course::empty();
    assert_eq!(
        course
            .test("sum", "sample/1", "1 2\n", "3\n")
            .submit("sum", "main.c", SUM_C)["score"],
        100
    );
}

#[test]
fn comparison_settings_and_course_defaults_apply() {
    let course = Course::empty();
    course
        .test("week-1/pi", "1", "\n", "Pi 3.14159\ne 2.718\n")
        .write("main.py", "print('E  2.7181\\nPI 3.1416')");
    course.write(
        "judge.toml",
        "[defaults]\nignore_case = true\ntolerance = 1e-3",
    );
    for (compare, code) in [
        ("lines", 1),
        ("tokens", 1),
        ("unordered-lines", 1),
        ("unordered-tokens", 0),
    ] {
        course.write(
            "problems/week-1/pi/problem.toml",
            format!("compare = '{compare}'"),
        );
        course.judge(&["run", "pi", "main.py"]).exits(code);
    }
}

#[test]
fn the_course_is_found_from_below_from_outside_and_by_path() {
    let (course, elsewhere) = (Course::with_sum(), tempfile::tempdir().unwrap());
    course
        .write("main.py", SUM_PY)
        .write("judge.toml", "defaults.points = 7");
    course
        .judge(&["-C", "problems/sum/tests", "run", "sum", "../../../main.py"])
        .exits(0)
        .says("7 / 7");
    let by_path = [course.path("problems/sum"), course.path("main.py")];
    Ran::of(
        crate::support::judge_in(elsewhere.path())
            .arg("run")
            .args(by_path),
    )
    .exits(0)
    .says("7 / 7");
}

#[test]
fn verify_fails_when_a_label_is_not_earned() {
    let course = Course::with_sum();
    course.write("problems/sum/solutions/accepted/sum.py", SUM_PY);
    course
        .write("problems/sum/solutions/wrong-answer/abs.py", ABSOLUTE_SUM)
        .judge(&["verify"])
        .exits(0);
    course.write("problems/sum/solutions/time-limit/abs.py", ABSOLUTE_SUM);
    course
        .write("problems/sum/solutions/runtime-error/fine.c", SUM_C)
        .write("problems/sum/solutions/partial/abs.py", ABSOLUTE_SUM);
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

#[test]
fn colour_is_used_only_when_wanted() {
    let course = Course::with_sum();
    let coloured = |flags: &[&str], no_color: &str| {
        Ran::of(
            course
                .command()
                .args(flags)
                .arg("list")
                .env("NO_COLOR", no_color)
                .env("CLICOLOR_FORCE", "1"),
        )
        .stdout
        .contains('\x1b')
    };
    assert!(
        !coloured(&[], "1") && coloured(&["--color"], "1") && !coloured(&["--color", "never"], "")
    );
}

#[test]
fn a_closed_pipe_is_no_crash() {
    let course = Course::with_sum();
    course.write("main.py", SUM_PY);
    for format in ["text", "json", "junit"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = course.command();
        let ran = Ran::of(
            command
                .args(["run", "sum", "main.py", "--format", format])
                .stdout(Stdio::from(writer)),
        )
        .exits(0);
        assert_eq!(ran.stderr, "");
    }
}

#[test]
fn doctor_really_runs_each_toolchain() {
    let course = Course::empty();
    let absent = ["cpp", "rust", "java", "csharp", "javascript", "go"]
        .map(|name| format!("{name}.compile = 'no-such-compiler'\n"));
    let found = course
        .write("judge.toml", format!("[languages]\n{}", absent.concat()))
        .judge(&["doctor", "--format=json"])
        .exits(0)
        .json();
    let language = |name: &str| {
        found["languages"]
            .as_array()
            .unwrap()
            .iter()
            .find(|one| one["name"] == name)
            .unwrap()
            .clone()
    };
    assert!(
        language("python")["version"]
            .as_str()
            .unwrap()
            .starts_with("Python 3")
    );
    assert!(language("c")["startup_ms"].as_f64() > Some(0.0) && found["timing"]["runs"] == 10);
    assert!(
        language("java")["problem"]
            .as_str()
            .unwrap()
            .contains("`no-such-compiler` was not found")
    );
}
