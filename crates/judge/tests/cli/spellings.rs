//! Settings read alike however a number or a date is spelled, or the message names the cause.

use serde_json::json;

use crate::support::{ABSOLUTE, Course, SUM_PY, scores_by_problem, student};

#[test]
fn numbers_in_quotes_give_the_same_grades() {
    let course = Course::with_sum();
    course.write(
        "judge.toml",
        "defaults.time-limit = '2'\n\
         languages.python.time-factor = '1,5'\n\
         archives = { max-entries = '1_000', max-nesting = ' 2 ' }",
    );
    course.write(
        "problems/sum/problem.toml",
        "points = \"40\"\ntolerance = '1e-2'\ngroups.hidden.points = '40.0'",
    );
    course.write(
        "overrides.toml",
        "[[override]]\nstudent = 'cem'\nproblem = 'sum'\nscore = '7.5'\nreason = 'appeal'",
    );
    course.write(
        "class/ada/sum.py",
        "print(sum(map(int, input().split())) + 0.001)",
    );
    course.write("class/bob/sum.py", ABSOLUTE);
    course.write("class/cem/sum.py", SUM_PY);

    let results = course.grade_as_json().exits(0).json();

    assert_eq!(scores_by_problem(&results, "ada"), json!({"sum": 40}));
    assert_eq!(scores_by_problem(&results, "bob"), json!({"sum": 20}));
    assert_eq!(scores_by_problem(&results, "cem"), json!({"sum": 7.5}));
    let limits = &student(&results, "ada")["problems"]["sum"]["limits"];
    assert_eq!(limits["time_ms"], 3050, "{limits}");
}

#[test]
fn a_bad_number_in_quotes_gets_its_file_and_line() {
    for (setting, complaint) in [
        ("defaults.points = 'many'", "expected a number"),
        ("defaults.points = ''", "expected a number"),
        ("defaults.points = '-5'", "expected a number from 0 to"),
        ("defaults.points = 'nan'", "expected a number from 0 to"),
        ("defaults.points = '1,000'", "write 1000 or 1.000"),
        ("archives.max-nesting = '2.5'", "expected a whole number"),
        ("archives.max-nesting = '-1'", "expected a whole number"),
    ] {
        let course = Course::with_sum();
        course.write("judge.toml", format!("# Settings\n{setting}\n"));

        let ran = course.judge(&["list"]);

        ran.exits(2).says("judge.toml:2:").says(complaint);
    }
}

#[test]
fn a_deadline_may_have_any_spelling_with_only_one_reading() {
    let course = Course::with_sum();
    course.write("class/Lab_ada_attempt_2026-03-04-17-59-00_sum.py", SUM_PY);
    course.write("class/Lab_bob_attempt_2026-03-04-18-01-00_sum.py", SUM_PY);

    for date in [
        "2026/03/04",
        "4.3.2026",
        "04 Mar 2026",
        "4 March 2026",
        "Mar 4, 2026",
        "March 4, 2026",
    ] {
        course.write("judge.toml", format!("grading.due = '{date} 18:00'"));

        let results = course.grade_as_json().exits(0).json();

        assert_eq!(student(&results, "ada")["late"], false, "{date}");
        assert_eq!(student(&results, "bob")["late"], true, "{date}");
    }
}

#[test]
fn a_deadline_with_two_readings_is_refused() {
    for date in ["03/04/2026", "03/04/26", "04.03.26"] {
        let course = Course::with_sum();
        course.write("judge.toml", format!("grading.due = '{date} 18:00'"));

        let ran = course.judge(&["list"]);

        ran.exits(2)
            .says("judge.toml:1:")
            .says("such as \"2026-03-14 23:59\"");
    }
}

#[test]
fn a_no_break_space_is_named_as_the_cause() {
    for setting in [
        "title =\u{a0}'Sum'",
        "points\u{a0}= 5",
        "\u{a0}points = 5",
        "points = 5\u{a0}",
    ] {
        let course = Course::with_sum();
        course.write("judge.toml", format!("[defaults]\n{setting}\n"));

        let ran = course.judge(&["list"]);

        ran.exits(2).says("judge.toml:2:").says("a special space");
    }
}
