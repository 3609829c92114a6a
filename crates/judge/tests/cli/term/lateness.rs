//! Grace, penalties by the day or the hour, closing dates and extensions.

use serde_json::json;

use super::{DUE, course_with, feedback_of, grade_week_1, hand_in_at, totals};
use crate::support::{ABSOLUTE, Ran, SUM_PY, assert_contains, student, text_of};

const RULES: &str = "due = '2026-03-14 23:59'
grace = '15min'
late-penalty = '10% per day'
closes = '2026-03-21 23:59'
";

#[test]
fn each_day_begun_costs_its_share_until_the_closing() {
    let course = course_with(RULES);
    let table = [
        ("due", "2026-03-14-23-59-59", 100),
        ("grace", "2026-03-15-00-14-59", 100),
        ("first", "2026-03-15-00-15-00", 90),
        ("firstend", "2026-03-15-23-59-59", 90),
        ("second", "2026-03-16-00-00-00", 80),
        ("last", "2026-03-21-23-59-59", 30),
        ("closed", "2026-03-22-00-00-00", 0),
    ];
    for (id, time, _) in table {
        hand_in_at(&course, id, time, SUM_PY);
    }

    let results = grade_week_1(&course).exits(0).json();

    for (id, _, total) in table {
        assert_eq!(student(&results, id)["total"], total, "{id}");
        assert_eq!(student(&results, id)["late"], total < 100, "{id}");
    }
    assert_eq!(
        student(&results, "second")["handed_in"],
        "2026-03-16T00:00:00+02:00"
    );
    let second = feedback_of(&course, "second");
    assert_contains(
        &second,
        "Due: 2026-03-14 23:59 EET\nHanded in: 2026-03-16 00:00 EET, 1 day 1 minute late\n",
    );
    assert_contains(
        &second,
        "Changed from 100 to 80: late: less 20%, for 2 days begun at 10% per day",
    );
    assert_contains(
        &feedback_of(&course, "grace"),
        "15 minutes late, within the grace of 15 minutes",
    );
    assert_contains(
        &feedback_of(&course, "closed"),
        "after it closed at 2026-03-21 23:59 EET",
    );
}

#[test]
fn a_penalty_stops_at_zero() {
    for penalty in ["30% per day", "2 points per hour"] {
        let course = course_with(&format!("{DUE}late-penalty = '{penalty}'"));
        hand_in_at(&course, "ada", "2026-03-19-12-00-00", ABSOLUTE);
        assert_eq!(totals(&grade_week_1(&course).json()), json!({ "ada": 0 }));
    }
}

#[test]
fn the_hour_that_the_clocks_skip_costs_nothing() {
    let course = course_with("due = '2026-03-28 23:59'\nlate-penalty = '2 points per hour'");
    hand_in_at(&course, "ada", "2026-03-29-04-30-00", SUM_PY);

    assert_eq!(totals(&grade_week_1(&course).json()), json!({ "ada": 92 }));
}

#[test]
fn a_time_with_a_zone_is_held_against_the_courses_zone_and_not_the_machines() {
    let course = course_with("due = '2026-07-14 23:59'\nlate-penalty = '20%'");
    let mut metadata = String::new();
    for (number, id, time) in [(1, "ada", "13:59:30.000"), (2, "bo", "14:00:30.000")] {
        course.write(&format!("class/submission_{number}/sum.py"), SUM_PY);
        metadata += &format!("submission_{number}:\n  :created_at: 2026-07-14 {time} -07:00\n");
        metadata += &format!("  :submitters:\n  - :name: {id}\n");
    }
    course.write("class/submission_metadata.yml", metadata);

    for machines_zone in ["UTC", "Asia/Tokyo", "America/Los_Angeles"] {
        let mut judge = course.command();
        judge.args(["grade", "class", "--assignment=week-1", "--format=json"]);
        let results = Ran::of(judge.env("TZ", machines_zone)).json();
        assert_eq!(
            totals(&results),
            json!({ "ada": 100, "bo": 80 }),
            "{machines_zone}"
        );
    }
}

#[test]
fn an_extension_moves_the_deadline_and_the_closing() {
    let course = course_with(RULES);
    let mut overrides = String::new();
    for (id, time) in [
        ("ada", "2026-03-18-00-10-00"),
        ("bo", "2026-03-24-20-00-00"),
        ("cy", "2026-03-25-00-00-00"),
    ] {
        hand_in_at(&course, id, time, SUM_PY);
        overrides += &format!("[[extension]]\nstudent = '{id}'\nassignment = 'week-1'\n");
        overrides += "due = '17 March 2026, 11:59 PM'\nreason = 'Agreed in advance'\n";
    }
    course.write("overrides.toml", overrides);

    let results = grade_week_1(&course).exits(0).json();

    assert_eq!(totals(&results), json!({ "ada": 100, "bo": 30, "cy": 0 }));
    assert_contains(
        &feedback_of(&course, "ada"),
        "Due: 2026-03-17 23:59 EET, by an extension: Agreed in advance",
    );
}

#[test]
fn an_extension_never_takes_time_away() {
    let course = course_with(RULES);
    hand_in_at(&course, "ada", "2026-03-14-12-00-00", SUM_PY);
    course.write(
        "overrides.toml",
        "extension = [{ student = 'ada', assignment = 'week-1', due = 2026-03-07 }]",
    );

    let ran = grade_week_1(&course).says("has no effect; check its date");

    assert_eq!(totals(&ran.json()), json!({ "ada": 100 }));
}

#[test]
fn an_override_takes_work_that_came_after_the_closing() {
    let course = course_with(RULES);
    for id in ["ada", "bo"] {
        hand_in_at(&course, id, "2026-03-22-10-00-00", SUM_PY);
    }
    course.write(
        "overrides.toml",
        "override = [{ student = 'ada', late = false, reason = 'Ill' }, { student = 'bo', late = true, reason = 'Once' }]",
    );

    assert_eq!(
        totals(&grade_week_1(&course).json()),
        json!({ "ada": 100, "bo": 20 })
    );
}

#[test]
fn a_late_mark_without_a_time_is_not_guessed_at() {
    let course = course_with(RULES);
    course.write("class/exampleada_LATE_1_901_sum.py", SUM_PY);
    course.write("class/samplebo_LATE_2_902_sum.py", SUM_PY);
    course.write("class/mockupcy_3_903_sum.py", SUM_PY);
    let extension = "extension = [{ student = 2, assignment = 'week-1', due = 2026-03-17 }]\n";
    course.write("overrides.toml", extension);

    let results = grade_week_1(&course).exits(3).json();

    assert_eq!(totals(&results), json!({ "1": null, "2": null, "3": 100 }));
    let reason = |id| text_of(&student(&results, id)["problems"]["sum"]["reason"]);
    assert_contains(reason("1"), "give `handed-in`");
    assert_contains(reason("2"), "no time to hold against the extension");

    let time = |id| {
        format!(
            "{{ student = {id}, assignment = 'week-1', handed-in = '2026-03-16 10:00', reason = 'From Canvas' }}"
        )
    };
    course.write(
        "overrides.toml",
        format!("{extension}override = [{}, {}]", time(1), time(2)),
    );
    assert_eq!(
        totals(&grade_week_1(&course).exits(0).json()),
        json!({ "1": 80, "2": 100, "3": 100 })
    );
}

#[test]
fn a_time_must_say_which_assignment_it_is_for() {
    let course = course_with(RULES);
    hand_in_at(&course, "ada", "2026-03-14-12-00-00", SUM_PY);
    course.write(
        "overrides.toml",
        "override = [{ student = 'ada', handed-in = 2026-03-28, reason = 'By mail' }]",
    );

    grade_week_1(&course)
        .exits(2)
        .says("overrides.toml:1:")
        .says("names no assignment");
}

#[test]
fn without_a_deadline_an_extension_only_moves_the_closing() {
    let course = course_with("late-penalty = '20%'\ncloses = 2026-03-21");
    hand_in_at(&course, "ada", "2026-03-18-12-00-00", SUM_PY);
    hand_in_at(&course, "bo", "2026-03-23-12-00-00", SUM_PY);
    let extension = |id, due| format!("{{ student = '{id}', assignment = 'week-1', due = {due} }}");
    let entries = [
        extension("ada", "2026-03-16"),
        extension("bo", "2026-03-24"),
    ];
    course.write(
        "overrides.toml",
        format!("extension = [{}]", entries.join(",")),
    );

    assert_eq!(
        totals(&grade_week_1(&course).json()),
        json!({ "ada": 100, "bo": 100 })
    );
}

#[test]
fn a_deadline_on_the_command_line_cannot_pass_the_closing() {
    let course = course_with(RULES);
    hand_in_at(&course, "ada", "2026-03-14-12-00-00", SUM_PY);

    let ran = course.judge(&["grade", "class", "--assignment=week-1", "--due=2026-04-01"]);

    ran.exits(2).says("after week-1 closes");
}
