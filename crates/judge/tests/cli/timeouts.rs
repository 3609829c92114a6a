//! The key `stop-after-timeouts`, and the note that suggests it.

use serde_json::Value;

use crate::support::{Course, assert_contains, assert_outcome, student, test_verdicts};

/// Prints `ok`. If its input is `T`, it first uses far more time than the limit.
const SLOW_ON_T: &str = r#"#include <stdio.h>
#include <time.h>
int main(void) {
    if (getchar() == 'T') while (clock() < 5 * CLOCKS_PER_SEC) for (volatile int i = 0; i < 9999; i++);
    puts("ok");
}
"#;

/// The problem `p`, with a test for each letter of each group. One student has handed in `SLOW_ON_T`.
fn course_with(settings: &str, groups: &[(&str, &str)]) -> Course {
    let course = Course::empty();
    course.write("judge.toml", "[defaults]\ntime-limit = 0.1");
    course.write("problems/p/problem.toml", settings);
    for (group, letters) in groups {
        for (index, letter) in letters.chars().enumerate() {
            course.test("p", &format!("{group}/{index}"), letter.to_string(), "ok");
        }
    }
    course.write("class/ada/p.c", SLOW_ON_T);
    course
}

fn grade(course: &Course, flags: &[&str]) -> Value {
    let args = [&["grade", "class", "--format=json"], flags].concat();
    student(&course.judge(&args).json(), "ada")["problems"]["p"].clone()
}

#[test]
fn what_is_skipped_depends_neither_on_jobs_nor_on_the_cache() {
    let groups = [("a", "T.TT..."), ("b", "T.T")];
    let course = course_with("", &groups);
    // This puts a result for every test in the cache.
    assert_outcome(&grade(&course, &[]), "TLE", 50.0);
    course.write("problems/p/problem.toml", "stop-after-timeouts = 2");

    for flags in [
        &[][..],
        &["--no-cache", "--jobs=1"],
        &["--no-cache", "--jobs=8"],
    ] {
        let graded = grade(&course, flags);
        let verdicts = test_verdicts(&graded).join(" ");
        assert_eq!(
            verdicts, "TLE AC TLE TLE SKIPPED SKIPPED SKIPPED TLE AC TLE",
            "{flags:?}"
        );
        assert_outcome(&graded, "TLE", 20.0);
    }
    let feedback = course.read("results/feedback/ada.txt");
    assert_contains(&feedback, "not run, after 2 timeouts in a row");
}

#[test]
fn a_problem_can_turn_off_the_courses_rule() {
    let course = course_with("", &[("a", "T.")]);
    course.write(
        "judge.toml",
        "[defaults]\ntime-limit = 0.1\nstop-after-timeouts = 1",
    );
    assert_eq!(test_verdicts(&grade(&course, &[])), ["TLE", "SKIPPED"]);
    course
        .judge(&["run", "p", "class/ada/p.c"])
        .says("`stop-after-timeouts`");

    course.write("problems/p/problem.toml", "stop-after-timeouts = 0");

    assert_eq!(test_verdicts(&grade(&course, &[])), ["TLE", "AC"]);
}

#[test]
fn the_courses_rule_holds_for_a_package() {
    let course = Course::empty();
    course.write("judge.toml", "[defaults]\nstop-after-timeouts = 1");
    let settings = "problem_format_version: 2025-09\nlimits:\n  time_limit: 0.1";
    course.write("problems/p/problem.yaml", settings);
    for name in ["1", "2"] {
        course.write(&format!("problems/p/data/secret/{name}.in"), "T");
        course.write(&format!("problems/p/data/secret/{name}.ans"), "ok");
    }

    assert_eq!(
        test_verdicts(&course.submit("p", "p.c", SLOW_ON_T)),
        ["TLE", "SKIPPED"]
    );
}

#[test]
fn a_bad_number_of_timeouts_names_its_line() {
    for value in ["-1", "2.5", "'often'"] {
        let course = course_with(&format!("stop-after-timeouts = {value}"), &[("a", ".")]);
        course.judge(&["list"]).exits(2).says("problem.toml:1");
    }
}

#[test]
fn a_grading_that_timeouts_would_make_long_names_the_key_once() {
    // After the first timeouts, the judge must reckon with one on each of the quick tests too.
    let letters = "TTTT".to_owned() + &".".repeat(80);
    let course = course_with("", &[("a", &letters)]);
    let grade = || course.judge(&["grade", "class", "--no-cache", "--jobs=1"]);

    assert_eq!(grade().stderr.matches("stop-after-timeouts = 3").count(), 1);

    course.write("problems/p/problem.toml", "stop-after-timeouts = 4");
    grade().does_not_say("stop-after-timeouts");
}
