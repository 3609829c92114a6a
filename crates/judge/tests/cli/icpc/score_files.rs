//! The scores that a package's output validator writes.

use serde_json::Value;

use super::{NEWER_VERSION, add_test, package};
use crate::support::{
    Course, SUM_PY, assert_contains, assert_outcome, assert_verdict, test_verdicts,
};

const LEGACY_SCORING: &str = "type: scoring\nvalidation: custom score";
const PARTS: &str = "score_aggregation: sum";

/// A validator that writes these files for every test, and exits with `code`.
fn validator(files: &[(&str, &str)], code: u8) -> String {
    let mut source = "import sys\n".to_owned();
    for (name, text) in files {
        source += &format!("open(sys.argv[3] + '{name}', 'w').write('{text}')\n");
    }
    source + &format!("sys.exit({code})\n")
}

/// A scoring package of 2025-09, with one sample and these secret tests.
fn newer_package(secret_tests: &[&str], validator: &str) -> Course {
    let course = package(&format!("{NEWER_VERSION}type: scoring"));
    for name in secret_tests {
        add_test(&course, &format!("secret/{name}"), "1 1\n", "2\n");
    }
    course.write("problems/p/output_validator/check.py", validator);
    course
}

/// A legacy package with one sample and one secret test. Its validator accepts each with this score.
fn legacy_package(problem_yaml: &str, score: &str) -> Course {
    let course = package(problem_yaml);
    add_test(&course, "secret/1", "1 1\n", "2\n");
    course.write("problems/p/output_validators/check.py", scores(score));
    course
}

fn scores(score: &str) -> String {
    validator(&[("score.txt", score)], 42)
}

fn multiplies(multiplier: &str) -> String {
    validator(&[("score_multiplier.txt", multiplier)], 42)
}

fn set_group(course: &Course, group: &str, settings: &str) {
    course.write(
        &format!("problems/p/data/{group}/test_group.yaml"),
        settings,
    );
}

fn judge(course: &Course) -> Value {
    course.submit("p", "a.py", SUM_PY)
}

#[track_caller]
fn assert_ungraded(course: &Course, reason: &str) {
    let judgement = judge(course);
    assert_verdict(&judgement, "JE");
    assert_eq!(judgement.get("score"), Some(&Value::Null), "{judgement}");
    assert_contains(&judgement.to_string(), reason);
}

#[test]
fn a_samples_score_does_not_count_under_the_newer_rules() {
    assert_outcome(&judge(&newer_package(&["1"], &scores("30"))), "AC", 30.0);
}

#[test]
fn a_samples_score_counts_under_the_legacy_rules_unless_it_is_ignored() {
    let course = legacy_package(LEGACY_SCORING, "30");
    let root = "problems/p/data/testdata.yaml";

    course.write(root, "range: 0 100");
    assert_outcome(&judge(&course), "AC", 60.0);

    course.write(root, "range: 0 100\ngrader_flags: ignore_sample");
    assert_outcome(&judge(&course), "AC", 30.0);
}

#[test]
fn a_score_above_the_tests_maximum_leaves_the_work_ungraded() {
    let course = newer_package(&["1"], &scores("130"));
    assert_ungraded(&course, "a score of 130, where the most is 100");

    // Each of two tests is worth half of the group.
    let course = newer_package(&["1", "2"], &scores("51"));
    assert_ungraded(&course, "a score of 51, where the most is 50");

    let course = newer_package(&["1"], &multiplies("1.5"));
    assert_ungraded(&course, "a score of 1.5, where the most is 1");
}

#[test]
fn a_maximum_that_was_rounded_up_in_print_is_full_marks() {
    let course = newer_package(&["1", "2", "3", "4", "5", "6"], &scores("16.6667"));

    assert_outcome(&judge(&course), "AC", 100.0);
}

#[test]
fn a_total_above_the_legacy_range_leaves_the_work_ungraded() {
    let course = legacy_package(LEGACY_SCORING, "130");
    course.write("problems/p/data/testdata.yaml", "range: 0 100");
    for group in ["sample", "secret"] {
        let file = format!("problems/p/data/{group}/testdata.yaml");
        course.write(&file, "range: 0 200");
    }
    course.write("class/ada/p.py", SUM_PY);

    let reason = "add up to 260 in the problem, which is worth only 100";
    assert_ungraded(&course, reason);
    course.judge(&["run", "p", "a.py"]).exits(3).says(reason);
    course.judge(&["grade", "class"]).exits(3).says("260");
}

#[test]
fn groups_that_add_up_to_more_than_secret_allows_leave_the_work_ungraded() {
    let course = newer_package(&["a/1", "b/1"], &validator(&[], 42));
    set_group(&course, "secret/a", "max_score: 130");
    set_group(&course, "secret/b", "max_score: 130");
    course.write("problems/p/submissions/accepted/a.py", SUM_PY);

    assert_ungraded(&course, "add up to 260 in the group `secret`");
    course.judge(&["verify"]).says("`max_score` of 100");
}

#[test]
fn a_part_score_passes_the_samples_that_a_group_requires() {
    let course = newer_package(&["1", "2"], &multiplies("0.5"));
    set_group(&course, "secret", "require_pass: sample");

    let judgement = judge(&course);

    assert_outcome(&judgement, "AC", 50.0);
    assert_eq!(test_verdicts(&judgement), ["AC", "AC", "AC"]);
}

#[test]
fn a_test_that_is_accepted_with_no_score_is_still_accepted() {
    let course = newer_package(&["1"], &multiplies("0"));

    assert_outcome(&judge(&course), "AC", 0.0);
}

#[test]
fn score_files_that_the_format_forbids_leave_the_work_ungraded() {
    let both = validator(&[("score.txt", "1"), ("score_multiplier.txt", "1")], 42);
    assert_ungraded(&newer_package(&["1"], &both), "wrote both");

    let rejects = validator(&[("score.txt", "0")], 43);
    assert_ungraded(&newer_package(&["1"], &rejects), "rejected the output");

    let in_pass_fail_group = newer_package(&["a/1"], &scores("5"));
    set_group(&in_pass_fail_group, "secret/a", "max_score: 100");
    assert_ungraded(&in_pass_fail_group, "a test that takes none");

    let undeclared = legacy_package("type: scoring\nvalidation: custom", "0.5");
    assert_ungraded(&undeclared, "`validation: custom score`");
}

#[test]
fn a_group_may_require_only_an_earlier_pass_fail_group() {
    let cases = [
        ("secret/a", "is not pass-fail"),
        ("secret/c", "does not come earlier"),
        ("secret/z", "is no group"),
    ];
    for (required, flaw) in cases {
        let course = newer_package(&["a/1", "b/1", "c/1"], &validator(&[], 42));
        set_group(&course, "secret/a", &format!("max_score: 30\n{PARTS}"));
        let settings = format!("max_score: 30\nrequire_pass: {required}");
        set_group(&course, "secret/b", &settings);
        set_group(&course, "secret/c", "max_score: 40");

        course
            .judge(&["list"])
            .exits(2)
            .says("secret/b/test_group.yaml:2")
            .says(flaw);
    }
}

#[test]
fn an_import_keeps_the_score_or_says_that_it_may_not() {
    let course = newer_package(&["1"], &scores("30"));
    let import = ["import", "problems/p", "--id", "copy"];
    course.judge(&import).exits(0);
    assert_eq!(course.submit("copy", "a.py", SUM_PY)["score"], 30);

    let course = newer_package(&["1"], &multiplies("0.5"));
    set_group(&course, "secret", "require_pass: sample");
    course.judge(&import).exits(0).says("requires the samples");
}
