//! `judge backup`, `judge restore`, and the databases of other releases.

use std::fs;

use serde_json::json;

use super::served::{PASSWORD, SERVE};
use super::{NO_RATE_LIMITS, Served, WEEK_1, course_with};
use crate::support::{
    ABSOLUTE, Course, SUM_PY, assert_outcome, items_of, repository, test_verdicts,
};

#[test]
fn a_backup_that_is_taken_during_a_rush_restores_with_all_that_was_acknowledged() {
    let course = course_with(NO_RATE_LIMITS);
    let served = Served::start(&course);
    let invitation = course
        .judge(&["user", "add", "ada", "--format=json"])
        .json();
    let ada = served.person(&invitation);
    ada.cookie();
    ada.judged(ABSOLUTE);
    let before: Vec<i64> = (0..5)
        .map(|number| ada.submit(&format!("{SUM_PY}# {number}")))
        .collect();
    let upload = ada.upload("sum/submissions", SUM_PY);

    std::thread::scope(|scope| {
        scope.spawn(|| (0..20).for_each(|_| drop(upload.send().is(202))));
        course.judge(&["backup", "monday"]).exits(0);
        course.judge(&["backup", "monday"]).exits(0);
    });
    drop(served);
    fs::remove_dir_all(course.path(".judge-data")).unwrap();
    course
        .judge(&["restore", "monday", "--data=restored"])
        .exits(0);

    let served = Served::start_with(&course, course.command().args(SERVE).arg("--data=restored"));
    let ada = served.person(&invitation);
    assert_outcome(&ada.result_of(1), "WA", 50.0);
    for id in before {
        assert_outcome(&ada.result_of(id), "AC", 100.0);
    }
    served
        .request("POST", "/sign-in")
        .form(&[("login", "ada"), ("password", PASSWORD)])
        .send()
        .is(303);
}

#[test]
fn neither_command_replaces_what_is_not_its_own_or_takes_a_damaged_file() {
    let course = course_with("");
    course
        .judge(&["backup", "monday"])
        .exits(2)
        .says("no server's data here");
    course.judge(&["user", "add", "ada"]).exits(0);
    // A backup must not depend on the state of an edit.
    course.write("judge.toml", "not = = settings");
    course.judge(&["backup", "monday"]).exits(0);
    let whole = fs::read(course.path("monday")).unwrap();
    course
        .write("cut", &whole[..whole.len() / 2])
        .write("empty", "");

    for precious in ["judge.toml", ".judge-data/judge.sqlite"] {
        course
            .judge(&["backup", precious])
            .exits(2)
            .says("this exists, and is no backup");
    }
    course
        .judge(&["restore", "monday", "--data=.judge-data"])
        .exits(2)
        .says("holds a server's data already");
    for damaged in ["cut", "empty", "judge.toml"] {
        course
            .judge(&["restore", damaged, "--data=new"])
            .exits(2)
            .says(damaged)
            .says("damaged");
    }
    assert!(!course.path("new").exists());
    course.judge(&["user", "list"]).exits(0).says("ada");
}

#[test]
fn a_database_from_a_later_release_is_left_alone() {
    let course = course_with("");
    Served::start(&course)
        .database()
        .pragma_update(None, "user_version", 99)
        .unwrap();

    course
        .judge(&SERVE)
        .exits(2)
        .says("a later release of the judge wrote this database");
}

/// `tests/databases/README.md` says what is in it.
#[test]
fn a_database_of_version_1_opens_whole() {
    let course = Course::empty();
    course.copy_in("crates/judge/tests/databases/1/course", "");
    let stored = |name| {
        fs::read_to_string(
            repository()
                .join("crates/judge/tests/databases/1")
                .join(name),
        )
        .unwrap()
    };
    fs::create_dir(course.path(".judge-data")).unwrap();
    let database = rusqlite::Connection::open(course.path(".judge-data/judge.sqlite")).unwrap();
    database.execute_batch(&stored("database.sql")).unwrap();
    let expected: serde_json::Value = serde_json::from_str(&stored("answers.json")).unwrap();

    let served = Served::start(&course);

    let teacher = served.person(&expected["teacher"]);
    for (id, old) in (1..).zip(items_of(&expected["submissions"])) {
        let mut new = teacher.get(&format!("/submissions/{id}")).is(200).json();
        new["tests"] = json!(test_verdicts(&new));
        for (field, value) in old.as_object().unwrap() {
            assert_eq!(&new[field], value, "{field} of {id}");
        }
    }
    for (login, total) in expected["totals"].as_object().unwrap() {
        assert_eq!(teacher.total_of(login), *total, "{login}");
    }
    let signed_in = served
        .request("POST", "/sign-in")
        .form(&[("login", "ada"), ("password", PASSWORD)])
        .send()
        .is(303);
    let page = |path| {
        served
            .request("GET", path)
            .header("Cookie", signed_in.cookie())
            .send()
            .is(200)
    };
    page("/problems/sum").says("Mind the sign.");
    page("/submissions/1/files/main.py").says("abs(a + b)");

    // The stored version of the problem must still be the one that this release works out.
    let as_teacher = served
        .request("POST", "/sign-in")
        .form(&[("login", "tess"), ("password", PASSWORD)])
        .send()
        .is(303);
    served
        .request("GET", WEEK_1)
        .header("Cookie", as_teacher.cookie())
        .send()
        .is(200)
        .does_not_say("has changed since");
}
