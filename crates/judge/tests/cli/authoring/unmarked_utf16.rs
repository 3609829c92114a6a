//! A test saved as UTF-16 without a byte order mark is not read. Each command names the file and the cause.

use serde_json::json;

use super::{REFERENCE, add_input, assert_no_test_was_added, starter};
use crate::support::{Course, assert_contains, scores_by_problem, student};

const CAUSE: &str = "this seems to be UTF-16 without a byte order mark";
/// The two files of the starter's test hidden/1, and what each holds.
const TEST_FILES: [(&str, &str); 2] = [
    ("tests/hidden/1.in", "1\n7\n"),
    ("tests/hidden/1.out", "7\n"),
];

fn without_mark(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

fn starter_with_unmarked(file: &str, text: &str) -> Course {
    let course = starter();
    course.write(&format!("problems/sum/{file}"), without_mark(text));
    course
}

#[test]
fn add_test_names_the_input_or_the_expected_answer() {
    let course = starter();
    course.write("answer.txt", without_mark("2\n"));

    add_input(&course, without_mark("2\n1 1\n"), &[])
        .exits(2)
        .says(&format!("new: {CAUSE}"));
    add_input(&course, "2\n1 1\n", &["--expected", "answer.txt"])
        .exits(2)
        .says(&format!("answer.txt: {CAUSE}"));

    assert_no_test_was_added(&course);
}

#[test]
fn run_names_the_test_file_and_gives_no_verdict() {
    for (file, text) in TEST_FILES {
        starter_with_unmarked(file, text)
            .judge(&["run", "sum", REFERENCE])
            .exits(3)
            .says(&format!("{file}: {CAUSE}"));
    }
}

#[test]
fn verify_names_the_test_file_and_fails() {
    for (file, text) in TEST_FILES {
        starter_with_unmarked(file, text)
            .judge(&["verify"])
            .exits(1)
            .says(&format!("{file}: {CAUSE}"));
    }
}

#[test]
fn grade_names_the_test_file_and_leaves_the_work_ungraded() {
    for (file, text) in TEST_FILES {
        let course = starter_with_unmarked(file, text);
        let message = format!("{file}: {CAUSE}");

        course.judge(&["grade", "class"]).exits(3).says(&message);

        let results = course.read_json("results/results.json");
        for id in ["ada-example", "bo-sample", "cy-placeholder"] {
            assert_eq!(scores_by_problem(&results, id), json!({"sum": null}));
            assert_contains(&student(&results, id).to_string(), &message);
        }
    }
}
