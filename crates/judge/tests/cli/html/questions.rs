//! What a teacher asks of the report, and where it answers.

use serde_json::json;

use super::browser::{Browser, DESKTOP};
use super::{ALWAYS_ZERO, small_class, write_report};
use crate::support::{ABSOLUTE, Course, SUM_PY, assert_contains, assert_lacks, have};

fn open_after_grading(course: &Course, exit_code: i32) -> Browser {
    write_report(course).exits(exit_code);
    Browser::open(course, DESKTOP)
}

#[test]
fn a_test_leads_to_those_who_failed_it_and_on_to_their_failure() {
    if !have("chromium") {
        return;
    }
    let mut page = Browser::open(&small_class(), DESKTOP);

    page.click("#rates summary", "sum");
    page.click("#rates th button", "hidden/2");

    assert_eq!(page.text("#details-lead"), "Passed by 1 of 3");
    assert_eq!(
        page.value("texts('dialog .people button')"),
        json!(["ada", "bo"])
    );
    assert_eq!(page.text("dialog .excerpt"), "-7 1");
    // Bo fails the sample too, which would open first.
    page.click("dialog .people button", "bo");
    assert_eq!(
        page.value("texts('.test [open] summary > :first-child')"),
        json!(["hidden/2"])
    );
}

#[test]
fn a_shared_mistake_opens_at_its_own_test() {
    if !have("chromium") {
        return;
    }
    let course = small_class();
    course.write("class/cy/sum.py", "print(6)\n");
    let mut page = open_after_grading(&course, 0);

    assert_contains(
        &page.text("#findings"),
        "2 students print 6 for -6 on hidden/2",
    );
    page.click("#findings .people button", "cy");

    assert_eq!(
        page.value("texts('.test [open] summary > :first-child')"),
        json!(["hidden/2"])
    );
}

#[test]
fn the_hardest_tests_are_found_exactly_and_all_named() {
    if !have("chromium") {
        return;
    }
    let course = Course::empty();
    for number in 1..=3 {
        course.test(
            "echo",
            &format!("hidden/{number}"),
            format!("{number}\n"),
            format!("{number}\n"),
        );
    }
    // Each test is passed by 99% once that is rounded down, but the first by one student more.
    for number in 0..200 {
        course.write(&format!("class/{number}/echo.py"), "print(input())\n");
    }
    course.write("class/all-wrong/echo.py", ALWAYS_ZERO);
    course.write("class/two-wrong/echo.py", "print(1)\n");

    let mut page = open_after_grading(&course, 0);

    assert_eq!(
        page.text(".hardest .quiet"),
        "Hardest, passed by 200 of 202:"
    );
    assert_eq!(
        page.value("texts('.hardest button')"),
        json!(["hidden/2", "hidden/3"])
    );
}

#[test]
fn every_failure_opens_onto_its_evidence_and_a_command_that_shows_the_rest() {
    if !have("chromium") {
        return;
    }
    let course = Course::empty();
    let lines = |count: usize| {
        (1..=count)
            .map(|line| format!("line {line}\n"))
            .collect::<String>()
    };
    for number in 1..=7 {
        course.test("echo", &format!("hidden/{number}"), lines(30), lines(30));
    }
    course.test("echo", "hidden/the last", lines(3000), lines(3000));
    course.write("class/ada example/echo.py", "print('one')\nprint('two')\n");
    let mut page = open_after_grading(&course, 0);
    page.click("#grid td", "WA");

    assert_eq!(page.text(".test .excerpt").lines().count(), 30);
    page.click(".test summary", "the last");

    let evidence = page.value("all('.evidence').at(-1).innerText");
    for part in [
        "one",
        "line 1",
        "cut to the first lines that differ",
        "Input cut after",
    ] {
        assert_contains(evidence.as_str().unwrap(), part);
    }
    let command = page.value("texts('.command').at(-1)");
    let words = shlex::split(command.as_str().unwrap()).unwrap();
    let shown = course.judge(&words[1..]).exits(1).stdout;
    assert_eq!(
        shown.matches("line 3000\n").count(),
        2,
        "the input and the answer"
    );
    assert_contains(&shown, "  output\n    one\n    two\n");
    assert_lacks(&shown, "hidden/1");
}

#[test]
fn too_much_output_shows_what_was_printed() {
    if !have("chromium") {
        return;
    }
    let course = Course::with_sum();
    course.write("problems/sum/problem.toml", "output-limit = '64KiB'");
    course.write(
        "class/ada/sum.py",
        "for _ in range(100000): print('Enter a number')\n",
    );
    let mut page = open_after_grading(&course, 0);

    page.click("#grid td", "OLE");

    assert_contains(
        &page.text(".evidence"),
        "Output cut after 10 lines\nEnter a number\n",
    );
}

#[test]
fn a_students_own_view_gives_every_reason() {
    if !have("chromium") {
        return;
    }
    let course = Course::with_sum();
    course.test("twice", "hidden/1", "1\n", "2\n");
    course.write("class/ada/sum/one.py", SUM_PY);
    course.write("class/ada/sum/other.py", ABSOLUTE);
    course.write("class/ada/twice.py", ALWAYS_ZERO);
    course.write("class/bo/sum.py", SUM_PY);
    course.write("class/cy/sum.py", SUM_PY);
    course.write(
        "overrides.toml",
        "override = [{ student = 'ada', problem = 'twice', score = 10, reason = 'For the plan' },
            { student = 'bo', late = false, reason = 'The site was down' }]",
    );
    let mut page = open_after_grading(&course, 3);

    assert_contains(
        &page.text("#decisions"),
        "Counted as on time: The site was down",
    );
    let overridden =
        "one('#filter').value = 'Overridden'; one('#filter').onchange(); return names();";
    assert_eq!(page.run(overridden), json!(["ada", "bo"]));
    page.click("#grid tbody th", "ada");
    let own_view = page.text("dialog");
    assert_contains(&own_view, "Ungraded there are several programs");
    assert_contains(&own_view, "Overridden 0 → 10: For the plan");
    page.click("dialog h3 button", "sum");
    assert_lacks(&(own_view + &page.text("body")), "judge error");
    page.press(&["j"]);
    assert_contains(
        &page.text("dialog"),
        "Counted as on time: The site was down",
    );
}

#[test]
fn namesakes_are_told_apart_by_their_ids() {
    if !have("chromium") {
        return;
    }
    let course = Course::with_sum();
    for id in [11, 12] {
        course.write(
            &format!("class/Ada Example_{id}_assignsubmission_file/sum.py"),
            ABSOLUTE,
        );
    }

    let mut page = open_after_grading(&course, 0);

    assert_eq!(
        page.value("texts('#grid tbody th .quiet')"),
        json!(["11", "12"])
    );
    let in_finding = page.value("texts('#findings li:first-child .people button')");
    assert_eq!(in_finding, json!(["Ada Example (11)", "Ada Example (12)"]));
}

#[test]
fn problems_that_nobody_handed_in_are_named_and_not_counted() {
    if !have("chromium") {
        return;
    }
    let course = small_class();
    course.test("next-week", "hidden/1", "1\n", "2\n");

    let mut page = open_after_grading(&course, 0);

    assert_contains(
        &page.text("#to-do"),
        "--problem or --assignment.\n\nnext-week",
    );
    assert_eq!(page.value("texts('#figures div')[2]"), "missing0");
    assert_eq!(page.text("#grid thead th:last-child small"), "of 100");
    assert_contains(&page.text("#distribution-note"), "out of 100");
}

#[test]
fn a_late_students_view_has_the_time_the_marks_and_the_arithmetic() {
    if !have("chromium") {
        return;
    }
    let course = crate::term::example_course();
    let roster = "--roster=submissions/week-2.csv";
    course
        .judge(&[
            "grade",
            "submissions/week-2",
            roster,
            "--assignment=week-2",
            "--out=out",
        ])
        .exits(0);
    let mut page = Browser::open(&course, DESKTOP);

    page.click("#grid td", "85.5");

    assert_eq!(page.text("h1"), "Functions");
    let view = page.text("dialog");
    for part in [
        "Handed in: 2026-03-22 14:45 EET, 14 hours 46 minutes late",
        "Tests\t80 of 80",
        "design\t10 of 15",
        "Reading, counting and printing are all in one function",
        "95 → 85.5: late: less 10%, for 1 day begun at 10% per day",
    ] {
        assert_contains(&view, part);
    }
}
