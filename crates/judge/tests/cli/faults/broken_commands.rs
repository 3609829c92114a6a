//! A language whose commands in `judge.toml` are broken costs no student a point.

use serde_json::json;

use crate::support::{
    Course, SUM_PY, assert_contains, assert_outcome, assert_verdict, scores_by_problem, text_of,
};

const SUM_SH: &str = "read a b\necho $((a + b))\n";
const SELF_TEST: &str = "self-test = 'echo hello'";
const WARNING: &str = "no program in shell passed any test (2 tried)";

fn course_with_shell(settings: &str) -> Course {
    let course = Course::with_sum();
    let table = format!("[languages.shell]\nextensions = ['shell']\n{settings}\n");
    course.write("judge.toml", table);
    course.write("class/ada/sum.shell", SUM_SH);
    course.write("class/bob/sum.shell", format!("{SUM_SH}# Bob's\n"));
    course
}

#[test]
fn a_command_that_cannot_start_leaves_work_ungraded() {
    for (settings, cause) in [
        (
            "run = 'no-such-shell {main}'",
            "`no-such-shell` was not found",
        ),
        (
            "run = 'env no-such-shell {main}'",
            "the `run` command of shell cannot start",
        ),
        (
            "run = ['sh', '-c', 'no-such-shell {main}']",
            "the `run` command of shell cannot start",
        ),
        (
            "compile = 'env no-such-cc {main}'",
            "the `compile` command of shell cannot start",
        ),
        ("compile = 'true'", "cannot execute"),
    ] {
        let course = course_with_shell(settings);

        let ran = course.grade_as_json().exits(3).says(cause);

        assert_eq!(scores_by_problem(&ran.json(), "ada"), json!({"sum": null}));
    }
}

#[test]
fn commands_that_fail_the_self_test_leave_work_ungraded() {
    for commands in [
        "run = 'sh -o no-such-option {main}'",
        "run = 'cat {main}'",
        "compile = 'false'\nrun = 'sh {main}'",
    ] {
        let course = course_with_shell(&format!("{commands}\n{SELF_TEST}"));

        let ran = course.grade_as_json().exits(3).does_not_say(WARNING);

        assert_eq!(scores_by_problem(&ran.json(), "bob"), json!({"sum": null}));
        ran.says("correct [languages.shell] in judge.toml");
    }
}

#[test]
fn a_built_in_language_with_a_broken_command_fails_its_own_self_test() {
    let course = Course::with_sum();
    course.write(
        "judge.toml",
        "[languages.python]\nrun = 'python3 -m absent {main}'",
    );

    let judgement = course.submit("sum", "sum.py", SUM_PY);

    assert_verdict(&judgement, "JE");
    assert_contains(text_of(&judgement["message"]), "No module named absent");
}

#[test]
fn a_student_cannot_pose_as_a_broken_command() {
    for self_test in ["", SELF_TEST] {
        let commands = "compile = 'sh -n {main}'\nrun = 'sh {main}'";
        let course = course_with_shell(&format!("{commands}\n{self_test}"));

        for source in [
            "no-such-command",
            "exit 126",
            "echo 'sh: not found' >&2; exit 127",
        ] {
            assert_outcome(&course.submit("sum", "sum.shell", source), "RE", 0.0);
        }
        assert_outcome(&course.submit("sum", "sum.shell", "if"), "CE", 0.0);
    }
}

#[test]
fn a_class_that_fails_alike_on_an_untested_language_gets_a_warning_and_no_lasting_zero() {
    let tools = Course::empty();
    let folder = tools.path("").display().to_string();
    let settings = format!("run = 'python3 {folder}/start.py {{main}}'\nexpose = ['{folder}']");
    let course = course_with_shell(&settings);
    course.grade_as_json().exits(0).says(WARNING);

    tools.write(
        "start.py",
        "import os, sys\nos.execvp('sh', ['sh', sys.argv[1]])\n",
    );
    course.write("class/cem/sum.shell", "exit 1");
    let results = course
        .grade_as_json()
        .does_not_say("passed any test")
        .json();

    assert_eq!(scores_by_problem(&results, "ada"), json!({"sum": 100}));
    assert_eq!(scores_by_problem(&results, "cem"), json!({"sum": 0}));
}

#[test]
fn a_class_that_fails_alike_gets_a_warning_even_if_silence_passes_a_test() {
    let course = course_with_shell("run = 'true {main}'");
    course.test("sum", "hidden/silent", "", "");

    let ran = course.grade_as_json().exits(0);

    ran.says("the 2 programs in shell all fail the same tests");
}

#[test]
fn programs_that_fare_differently_get_no_warning() {
    let course = course_with_shell("run = 'sh {main}'");
    course.write("class/ada/sum.shell", "echo -6");
    course.write("class/bob/sum.shell", "exit 1");

    let ran = course.grade_as_json().exits(0);

    ran.does_not_say("may be broken");
}

const GOOD_BUILD_SCRIPT: &str = "cp \"$1\" built.sh";

/// A course whose `compile` command is the script `build.sh` in `tools`.
fn course_with_build_script(tools: &Course, self_test: &str) -> Course {
    let folder = tools.path("").display().to_string();
    course_with_shell(&format!(
        "compile = 'sh {folder}/build.sh {{main}}'\nrun = 'sh {{dir}}/built.sh'\nexpose = ['{folder}']\n{self_test}"
    ))
}

#[test]
fn a_build_script_that_breaks_between_gradings_leaves_work_ungraded() {
    for self_test in ["", SELF_TEST] {
        let tools = Course::empty();
        let course = course_with_build_script(&tools, self_test);
        tools.write("build.sh", GOOD_BUILD_SCRIPT);
        assert_outcome(&course.submit("sum", "sum.shell", "exit 1"), "RE", 0.0);

        tools.write("build.sh", "no-such-cc");
        let results = course.grade_as_json().exits(3).json();

        assert_eq!(scores_by_problem(&results, "ada"), json!({"sum": null}));
    }
}

#[test]
fn mending_a_build_script_mends_the_grades() {
    for (self_test, first_score) in [("", json!(0)), (SELF_TEST, json!(null))] {
        let tools = Course::empty();
        let course = course_with_build_script(&tools, self_test);
        tools.write("build.sh", "touch built.sh");
        let results = course.grade_as_json().json();
        assert_eq!(scores_by_problem(&results, "ada")["sum"], first_score);

        tools.write("build.sh", GOOD_BUILD_SCRIPT);
        let results = course.grade_as_json().exits(0).json();

        assert_eq!(scores_by_problem(&results, "ada"), json!({"sum": 100}));
    }
}
