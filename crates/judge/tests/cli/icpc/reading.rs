//! What is read from a package, and what is refused.

use std::fs;
use std::os::unix::fs::symlink;

use serde_json::Value;
use walkdir::WalkDir;

use super::{add_test, package};
use crate::support::{ABSOLUTE, Course, Ran, SUM_C, SUM_PY, items_of, test_verdicts, text_of, zip};

const MIB: u64 = 1024 * 1024;

fn test_names(judgement: &Value) -> Vec<&str> {
    let tests = items_of(&judgement["tests"]);
    tests.iter().map(|test| text_of(&test["name"])).collect()
}

fn count_problem_files(course: &Course) -> usize {
    WalkDir::new(course.path("problems")).into_iter().count()
}

#[test]
fn a_legacy_package_keeps_its_order_limits_and_files() {
    let course = package("limits:\n  memory: 100\n");
    add_test(&course, "secret/10", "-7 1\n", "-6\n");
    add_test(&course, "secret/2", "1 1\n", "2\n");
    course.write(
        "problems/p/problem_statement/problem.en.tex",
        "\\problemname{Add Up}\nAdd $a \\le b$.",
    );
    let files_at_first = count_problem_files(&course);

    let wrong = course.submit("p", "a.py", ABSOLUTE);
    assert_eq!(test_names(&wrong), ["sample/1", "secret/10", "secret/2"]);
    assert_eq!(test_verdicts(&wrong), ["AC", "WA", "SKIPPED"]);
    assert_eq!(wrong["score"], 0);
    assert_eq!(wrong["limits"]["time_ms"], 1000);
    assert_eq!(wrong["limits"]["memory_bytes"], 100 * MIB);

    assert_eq!(course.submit("p", "a.c", SUM_C)["score"], 100);
    course.judge(&["show", "p"]).says("Add Up").says("a ≤ b");
    course
        .judge(&["add-test", "p", "--input", "a.c"])
        .exits(2)
        .says("judge import");
    assert_eq!(count_problem_files(&course), files_at_first);
}

/// Checks that a package with this file is refused, and that the message has `reason` in it.
#[track_caller]
fn assert_refused(file: &str, text: &str, reason: &str) {
    let course = package("");
    course.write(&format!("problems/p/{file}"), text);
    course.judge(&["show", "p"]).exits(2).says(reason);
}

#[test]
fn what_could_change_a_verdict_is_refused_by_name() {
    assert_refused("problem.yaml", "type: multi-pass", "multi-pass");
    assert_refused("problem.yaml", "problem_format_version: 2031-01", "2031-01");
    assert_refused("problem.yaml", "validator_flags: be_kind", "be_kind");
    let lowest_score_wins = "type: scoring\ngrading:\n  objective: min";
    assert_refused("problem.yaml", lowest_score_wins, "minimised");
    assert_refused("data/testdata.yaml", "grading: custom", "custom grader");
    let site_comparison = "special_compare = 'float'";
    assert_refused("domjudge-problem.ini", site_comparison, "special_compare");
}

#[test]
fn settings_that_cannot_be_read_are_refused() {
    assert_refused("problem.yaml", "limits:\n  memory: lots", "problem.yaml:2");
    assert_refused("problem.yaml", "a: [", "correct the YAML");
}

#[test]
fn links_do_not_lead_outside() {
    let links_and_targets = [
        ("data/sample/1.ans", "private/notes"),
        ("problem.yaml", "private/notes"),
        ("data/secret", "private"),
        ("output_validators", "private"),
    ];
    for (link, target) in links_and_targets {
        let course = package("validation: default");
        course.write("private/notes", "secret: 1");
        let link = course.path(&format!("problems/p/{link}"));
        if link.exists() {
            fs::remove_file(&link).unwrap();
        }
        symlink(course.path(target), link).unwrap();

        course
            .judge(&["show", "p"])
            .exits(2)
            .says("leads outside the package");
    }
}

#[test]
fn a_zipped_package_is_read_and_cleared_away() {
    let course = Course::empty();
    let zipped = zip(&[
        ("x/domjudge-problem.ini", b"timelimit='2'\npoints=3"),
        ("x/data/secret/1.in", b"2 3\n"),
        ("x/data/secret/1.ans", b"5\n"),
    ]);
    course.write("add.kpp", zipped);
    course.write("a.py", SUM_PY);
    let temporary_folder = course.path("tmp");
    fs::create_dir(&temporary_folder).unwrap();
    let mut command = course.command();
    command.env("TMPDIR", &temporary_folder);

    Ran::of(command.args(["run", "add.kpp", "a.py"]))
        .exits(0)
        .says("3 / 3")
        .says("limits 2 s");

    assert_eq!(fs::read_dir(temporary_folder).unwrap().count(), 0);
}

#[test]
fn a_name_in_a_zip_does_not_lead_outside() {
    let course = Course::empty();
    course.write("bad.zip", zip(&[("../problem.yaml", b"")]));

    course
        .judge(&["show", "bad.zip"])
        .exits(2)
        .says("leads outside");
}
