//! A file in a secondary language changes nothing for the program beside it, nor for a course that defines the language.

use serde_json::{Value, json};

use super::{Files, SUM_SH, hand_in, notebook, run};
use crate::support::{
    ABSOLUTE, Course, Ran, SUM_C, SUM_PY, assert_outcome, assert_verdict, items_of,
    scores_by_problem, student,
};

/// The scripts would earn full marks.
const BYSTANDERS: Files<'_> = &[
    ("run.sh", SUM_SH),
    ("sum.sh", SUM_SH),
    ("main.sh", SUM_SH),
    ("bin/start.sh", SUM_SH),
    ("data.sql", "SELECT 5;"),
    ("notes.ipynb", "{"),
    ("types.d.ts", "type A = 1;"),
    ("vite.config.ts", "export default {};"),
    ("old/sum.kt", "fun main() {}"),
    ("plot.R", "plot(1)"),
];

fn course_of_two() -> Course {
    let course = Course::with_sum();
    course.test("echo", "1", "1\n", "1\n");
    course
}

fn scores_of_ada(course: &Course) -> Value {
    scores_by_problem(&course.grade_as_json().json(), "ada")
}

#[test]
fn they_are_no_rivals_whatever_the_program_earns() {
    let course = Course::with_sum();
    let programs = [
        ("sum.py", ABSOLUTE, 50),
        ("main.py", "print(", 0),
        ("homework.py", ABSOLUTE, 50),
        ("bin/main.c", SUM_C, 100),
    ];
    for (index, (path, text, _)) in programs.iter().enumerate() {
        hand_in(&course, &format!("s{index}"), BYSTANDERS);
        hand_in(&course, &format!("s{index}"), &[(path, text)]);
    }
    course.write("class/grade-all.sh", "judge grade .");

    let results = course.grade_as_json().exits(0).json();

    assert_eq!(items_of(&results["students"]).len(), programs.len());
    for (index, (_, _, score)) in programs.iter().enumerate() {
        let id = format!("s{index}");
        assert_eq!(student(&results, &id)["total"], *score, "{results}");
        let alone = course.judge(&["run", "sum", &format!("class/{id}"), "--format=json"]);
        assert_eq!(alone.json()["score"], *score);
    }
}

#[test]
fn they_stay_in_the_working_folder_as_they_were_saved() {
    let course = Course::with_sum();
    course.write("problems/sum/problem.toml", "entry = 'main'");
    hand_in(&course, "ada", BYSTANDERS);
    let main = format!(
        "import glob\nassert open(glob.glob('ta*')[0], 'rb').read() == b'a\\r\\n'\n{SUM_PY}"
    );

    let judgement = run(&course, &[("main.py", &main), ("tables.sql", "a\r\n")]);

    assert_verdict(&judgement, "AC");
}

#[test]
fn a_script_does_not_hide_that_work_is_missing_or_unreadable() {
    let course = course_of_two();
    hand_in(
        &course,
        "ada",
        &[("sum.py", SUM_PY), ("run.sh", "cat"), ("helper.sh", "cat")],
    );
    hand_in(
        &course,
        "bo",
        &[("sum/work.rar", "Rar!"), ("sum/run.sh", "./sum")],
    );

    let results = course.grade_as_json().json();

    assert_eq!(
        scores_by_problem(&results, "ada"),
        json!({"sum": 100, "echo": 0})
    );
    assert_eq!(
        scores_by_problem(&results, "bo"),
        json!({"sum": null, "echo": null})
    );
}

#[test]
fn each_problem_may_be_solved_in_another_language() {
    let course = course_of_two();
    hand_in(&course, "ada", &[("sum.py", SUM_PY), ("echo.sh", "cat")]);
    hand_in(&course, "bo", &[("sum.sh.txt", SUM_SH), ("echo.sh", "cat")]);
    hand_in(
        &course,
        "cy",
        &[
            ("sum/main.sh", SUM_SH),
            ("echo/a.ipynb", &notebook(&["print(input())"])),
        ],
    );

    let results = course.grade_as_json().exits(0).json();
    let one_problem = course.judge(&["grade", "class", "--problem=echo", "--format=json"]);

    for id in ["ada", "bo", "cy"] {
        assert_eq!(
            scores_by_problem(&results, id),
            json!({"sum": 100, "echo": 100})
        );
        assert_eq!(
            scores_by_problem(&one_problem.json(), id),
            json!({"echo": 100})
        );
    }
}

#[test]
fn a_misnamed_program_leaves_missing_work_ungraded_until_it_is_assigned() {
    let course = course_of_two();
    let work = notebook(&["print(input())"]);
    hand_in(
        &course,
        "ada",
        &[("sum.py", SUM_PY), ("homework.ipynb", &work)],
    );
    assert_eq!(scores_of_ada(&course), json!({"sum": 100, "echo": null}));

    let assign = "[[assign]]\nstudent = 'ada'\nfile = 'homework.ipynb'\nproblem = 'echo'";
    course.write("overrides.toml", assign);

    assert_eq!(scores_of_ada(&course), json!({"sum": 100, "echo": 100}));
}

#[test]
fn one_that_is_named_after_the_problem_counts_if_the_other_earns_nothing() {
    let files = [("generate.py", "print(1, 2)"), ("sum.sh", SUM_SH)];

    assert_verdict(&run(&Course::with_sum(), &files), "AC");
}

#[test]
fn the_teacher_can_say_that_it_is_the_program() {
    for setting in [
        "languages = ['bash']",
        "entry = 'go.sh'",
        "submit = ['*.sh']",
    ] {
        let course = Course::with_sum();
        course.write("problems/sum/problem.toml", setting);

        let judgement = run(&course, &[("main.py", ABSOLUTE), ("go.sh", SUM_SH)]);

        assert_verdict(&judgement, "AC");
        assert_eq!(scores_of_ada(&course), json!({"sum": 100}));
    }
}

#[test]
fn a_missing_toolchain_leaves_the_work_ungraded() {
    let course = Course::with_sum();
    hand_in(&course, "ada", &[("sum.kt", "fun main() {}")]);
    let mut without_kotlin = course.command();
    without_kotlin.env("PATH", "/nonexistent");

    let ran = Ran::of(without_kotlin.args(["run", "sum", "class/ada"]));

    ran.exits(3).says("Kotlin is not available");
}

#[test]
fn a_course_that_defines_the_language_inherits_nothing() {
    // Each of these is `sh` under a name or an extension that we have too.
    for (name, extension) in [
        ("ruby", "rb"),
        ("Kotlin", "k"),
        ("ts", "t"),
        ("mine", "r"),
        ("sql", "sql"),
    ] {
        let course = Course::with_sum();
        let table =
            format!("[languages.{name}]\nextensions = ['{extension}']\nrun = 'sh {{main}}'");
        course.write("judge.toml", table);
        let limits = format!("time-limit = 2\nlanguages = ['{name}']");
        course.write("problems/sum/problem.toml", limits);

        let wrong = course.submit("sum", &format!("a.{extension}"), "echo 30");

        assert_outcome(&wrong, "WA", 50.0);
        assert_eq!(wrong["language"], name);
        assert_eq!(wrong["limits"]["time_ms"], 2000);
    }
}

#[test]
fn a_course_can_change_a_secondary_language() {
    let course = Course::with_sum();
    course.write("judge.toml", "languages.bash.flags = '-e'");

    assert_verdict(
        &course.submit("sum", "a.sh", format!("false\n{SUM_SH}")),
        "RE",
    );
}

#[test]
fn a_problems_own_scripts_run_as_they_say() {
    let course = Course::with_sum();
    // Only our own way of starting Bash sets this variable.
    let checker = "#!/bin/sh\n[ -z \"$BASH_ENV\" ] && exit 42\nexit 43\n";
    course.write("problems/sum/checker.sh", checker);
    assert_verdict(&course.submit("sum", "a.py", "print('anything')"), "AC");

    let course = Course::with_sum();
    course.write("problems/sum/checker/check.py", "exit(42)");
    course.write("problems/sum/checker/main.sh", "exit 43");
    assert_verdict(&course.submit("sum", "a.py", "print('anything')"), "AC");
}
