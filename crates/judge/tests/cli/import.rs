//! `judge import`.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Course, Ran, SUM_PY, assert_lacks, assert_verdict, zip};

/// It passes every test of `add_package` but secret/b/2.
const SMALL_ONLY: &str = "a, b = map(int, input().split())\nprint(a + b if a < 100 else 0)\n";
const FAILING_BUILD: &str = "#!/bin/sh\nexit 1\n";

/// Writes an ICPC package of a sum, with a sample, the groups `a` and `b`, and an accepted solution.
fn add_package(course: &Course, folder: &str) {
    let files = [
        ("problem.yaml", "name: Sum\n"),
        (".timelimit", "1\n"),
        ("data/sample/1.in", "2 3\n"),
        ("data/sample/1.ans", "5\n"),
        ("data/secret/a/10.in", "1 1\n"),
        ("data/secret/a/10.ans", "2\n"),
        ("data/secret/b/2.in", "500 1\n"),
        ("data/secret/b/2.ans", "501\n"),
        ("submissions/accepted/sum.py", SUM_PY),
    ];
    for (name, text) in files {
        course.write(&format!("{folder}/{name}"), text);
    }
}

/// A course with no problems yet, and a package in the folder `old`.
fn course_with_old_package() -> Course {
    let course = Course::empty();
    add_package(&course, "old");
    course
}

/// Writes the package `old/sum`, in which group `a` is worth 30 and group `b` is worth 70.
fn add_scoring_package(course: &Course) {
    add_package(course, "old/sum");
    course.write("old/sum/problem.yaml", "name: Sum\ntype: scoring\n");
    course.write(
        "old/sum/data/testdata.yaml",
        "on_reject: continue\ngrader_flags: ignore_sample\n",
    );
    course.write(
        "old/sum/data/secret/testdata.yaml",
        "on_reject: continue\ngrader_flags: first_error accept_if_any_accepted\n",
    );
    for (group, points) in [("a", 30), ("b", 70)] {
        let rules = format!("on_reject: break\ngrader_flags: min\naccept_score: {points}\n");
        course.write(&format!("old/sum/data/secret/{group}/testdata.yaml"), rules);
    }
    course.write(
        "old/sum/submissions/partially_accepted/small.py",
        SMALL_ONLY,
    );
}

#[test]
fn a_scoring_package_keeps_its_verdicts_and_scores_and_verifies() {
    let course = Course::empty();
    add_scoring_package(&course);

    course.judge(&["import", "old/sum"]).exits(0);

    let partial_solution = course.read("problems/sum/solutions/partial/small.py");
    assert_eq!(partial_solution, SMALL_ONLY);
    course.judge(&["verify", "sum"]).exits(0);
    let sample_only = "print(5)\n";
    let oddly_spaced = "print('\\n ', sum(map(int, input().split())))\n";
    let sources_and_scores = [
        (SUM_PY, 100),
        (SMALL_ONLY, 30),
        (sample_only, 0),
        (oddly_spaced, 100),
    ];
    for (source, score) in sources_and_scores {
        let original = course.submit("old/sum", "a.py", source);
        let imported = course.submit("sum", "a.py", source);
        assert_eq!(imported["verdict"], original["verdict"], "{source}");
        assert_eq!(original["score"], score, "{source}");
        assert_eq!(imported["score"], score, "{source}");
    }
}

#[test]
fn a_problem_is_not_imported_over_another() {
    let course = course_with_old_package();
    course.judge(&["import", "old"]).exits(0);

    course
        .judge(&["import", "old"])
        .exits(2)
        .says("already exists");
}

#[test]
fn a_folder_of_packages_is_imported_whole_or_not_at_all() {
    let course = Course::empty();
    fs::remove_file(course.path("judge.toml")).unwrap();
    add_package(&course, "old/one");
    add_package(&course, "old/two");
    let group_settings = "old/two/data/secret/b/testdata.yaml";
    let own_comparison = "output_validator_flags: float_tolerance 0.1\n";

    course.write(group_settings, own_comparison);
    course
        .judge(&["import", "old"])
        .exits(2)
        .says("compared in different ways");
    assert!(!course.path("problems").exists());

    course.write(group_settings, "");
    course
        .judge(&["import", "old"])
        .exits(0)
        .says("judge verify one two");
    course.judge(&["verify"]).exits(0);
    let judgement = course.submit("two", "a.py", SMALL_ONLY);
    assert_verdict(&judgement, "WA");
    assert_eq!(judgement["score"], 0);
}

#[test]
fn one_id_cannot_name_several_packages() {
    let course = Course::empty();
    add_package(&course, "old/one");
    add_package(&course, "old/two");

    course
        .judge(&["import", "old", "--id", "x"])
        .exits(2)
        .says("--id names one");
}

#[test]
fn a_zip_of_tests_takes_the_id_that_it_is_given() {
    let course = Course::empty();
    let tests = zip(&[
        ("test.000.001.in.txt", b"2 3\r\n"),
        ("test.000.001.out.txt", b"5"),
        ("test.001.in.txt", b"1 1"),
        ("test.001.out.txt", b"2"),
    ]);
    course.write("01. Sum.zip", tests);

    course
        .judge(&["import", "01. Sum.zip", "--id", "../sum"])
        .exits(2)
        .says("cannot be a problem's id");
    course
        .judge(&["import", "01. Sum.zip", "--id", "week-1/sum"])
        .exits(0);

    assert!(course.path("problems/week-1/sum").is_dir());
    let judgement = course.submit("sum", "a.py", SUM_PY);
    assert_eq!(judgement["tests"][0]["sample"], true);
    assert_eq!(judgement["tests"][1]["sample"], false);
    assert_verdict(&judgement, "AC");
    assert_eq!(judgement["score"], 100);
}

/// Imports the package `old`, and checks that it is refused and that nothing is written.
#[track_caller]
fn refused_import(course: &Course) -> Ran {
    let ran = course.judge(&["import", "old"]).says("old is not imported");
    assert!(!course.path("problems").exists(), "{ran:#?}");
    // No message may point to the checker's copy, since that was not kept.
    assert_lacks(&ran.stderr, "/checker");
    ran
}

const UNSOUND_SOLUTION: &str = "old/submissions/accepted/unsound.py";
const NEEDS_A_MISSING_LIBRARY: &str = "import no_such_library\n";

#[test]
fn a_problem_that_finds_an_accepted_solution_wrong_is_not_written() {
    let course = course_with_old_package();
    course.write(UNSOUND_SOLUTION, SMALL_ONLY);

    refused_import(&course)
        .exits(1)
        .says("accepted/unsound.py gets WA");
}

#[test]
fn a_problem_whose_accepted_solutions_all_crash_is_not_written() {
    let course = course_with_old_package();
    course.write(UNSOUND_SOLUTION, NEEDS_A_MISSING_LIBRARY);
    course.write("old/submissions/accepted/sum.py", "raise SystemExit(1)\n");

    refused_import(&course)
        .exits(1)
        .says("accepted/sum.py gets RE");
}

#[test]
fn a_problem_whose_checker_crashes_or_does_not_build_is_not_written() {
    let course = course_with_old_package();
    course.write(UNSOUND_SOLUTION, NEEDS_A_MISSING_LIBRARY);
    course.write("old/problem.yaml", "validation: custom\n");

    course.write("old/output_validators/check/run", "#!/bin/sh\nexit 5\n");
    refused_import(&course)
        .exits(3)
        .says("accepted/sum.py gets JE");

    course.write("old/output_validators/check/build", FAILING_BUILD);
    refused_import(&course).exits(1).says("the checker");
}

#[test]
fn a_solution_that_crashes_is_left_out_if_another_passes() {
    let course = course_with_old_package();
    course.write(UNSOUND_SOLUTION, NEEDS_A_MISSING_LIBRARY);
    // The package does not ask for custom validation, so this broken checker must not matter.
    course.write("old/output_validators/check/build", FAILING_BUILD);

    course
        .judge(&["import", "old"])
        .exits(0)
        .says("left out the solution accepted/unsound.py");

    course.judge(&["verify"]).exits(0);
}

#[test]
fn an_input_validator_that_does_not_build_is_only_mentioned() {
    let course = course_with_old_package();
    course.write("old/input_validators/check/build", FAILING_BUILD);

    course
        .judge(&["import", "old", "--id", "other"])
        .exits(0)
        .says("the validator does not build here");
}

/// Imports one problem, and returns the notes on it.
#[track_caller]
fn notes_on_importing(course: &Course, source: &str) -> Value {
    let ran = course.judge(&["import", source, "--format", "json"]);
    ran.exits(0).json()["problems"][0]["notes"].clone()
}

#[test]
fn files_of_a_plain_folder_that_are_not_copied_are_listed() {
    let course = Course::empty();
    course.write("plain/Input1.txt", "1 1\n");
    course.write("plain/Output1.txt", "2\n");
    course.write("plain/.DS_Store", "");
    course.write("plain/solution.py", SUM_PY);
    course.write("plain/README.md", "Add.");

    assert_eq!(
        notes_on_importing(&course, "plain"),
        json!(["these were not copied: README.md and solution.py"])
    );
}

#[test]
fn files_of_a_package_that_are_not_copied_are_listed() {
    let course = course_with_old_package();
    course.write("old/attachments/a.py", "");
    course.write("old/attachments/b.py", "");
    course.write("old/data/sample/1.desc", "");

    assert_eq!(
        notes_on_importing(&course, "old"),
        json!(["these were not copied: attachments/ and data/sample/1.desc"])
    );
}

#[test]
fn errors_name_the_zip_and_not_where_it_was_unpacked() {
    let course = Course::empty();
    let autograder = zip(&[("setup.sh", b""), ("course/judge.toml", b"")]);
    course.write("other.zip", autograder);
    course.write("lone.zip", zip(&[("p/tests/1.in", b"")]));
    let test_with_arguments = zip(&[
        ("data/secret/1.in", b""),
        ("data/secret/1.ans", b""),
        ("data/secret/1.yaml", b"args: [x]"),
    ]);
    course.write("args.zip", test_with_arguments);
    let refusals = [
        ("other.zip", "other.zip: this zip is not one problem's"),
        (
            "lone.zip",
            "lone.zip/p/tests/1.in: this input has no answer",
        ),
        ("args.zip", "args.zip: the native format cannot express"),
    ];

    for (file, message) in refusals {
        course
            .judge(&["import", file])
            .exits(2)
            .says(message)
            .does_not_say("judge-package-");
    }
}
