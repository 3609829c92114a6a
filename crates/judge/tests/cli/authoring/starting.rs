//! What an author starts from: `init`, `new`, the guide and the schemas.

use std::fs;

use super::{in_shell, starter};
use crate::support::{Course, repository};

/// The commands of a Markdown page's `sh` blocks, as one script.
fn shell_commands_in(page: &str) -> String {
    let mut script = String::new();
    for from_block_on in page.split("```sh\n").skip(1) {
        let (block, _) = from_block_on.split_once("```").unwrap();
        script.push_str(block);
    }
    script
}

#[test]
fn the_guide_works_as_written() {
    let guide = fs::read_to_string(repository().join("docs/authoring.md")).unwrap();
    let folder = tempfile::tempdir().unwrap();

    in_shell(&Course::empty(), folder.path(), &shell_commands_in(&guide))
        .exits(0)
        .says("catches: wrong-answer/starts-at-zero.py")
        .says("1 of 1 problem verified");
}

#[test]
fn the_starter_class_can_be_graded_at_once() {
    starter()
        .judge(&["grade", "class"])
        .exits(0)
        .says("3 graded, 0 missing");
}

#[test]
fn the_starter_and_a_new_problem_verify_without_a_warning() {
    let course = starter();
    course.judge(&["new", "week-2/two-sum"]).exits(0);

    course
        .judge(&["verify"])
        .exits(0)
        .says("2 of 2 problems verified")
        .does_not_say("warning");
}

#[test]
fn a_new_problem_has_a_title_and_a_statement() {
    let course = starter();
    course.judge(&["new", "week-2/two-sum"]).exits(0);

    course
        .judge(&["show", "two-sum"])
        .exits(0)
        .says("Two Sum")
        .says("1 ≤ n ≤ 1000");
}

#[test]
fn init_and_new_overwrite_nothing() {
    let course = starter();
    course.write("problems/sum/statement.md", "mine");

    course.judge(&["init"]).exits(2).says("already exists");
    for id in ["sum", "other/sum", "sum/inner"] {
        course
            .judge(&["new", id])
            .exits(2)
            .says("problems/sum: this problem already exists");
    }

    assert_eq!(course.read("problems/sum/statement.md"), "mine");
}

#[test]
fn new_stays_inside_the_problems_folder() {
    let course = starter();

    course
        .judge(&["new", "../escape"])
        .exits(2)
        .says("cannot be a problem's id");

    assert!(!course.path("escape").exists());
}

#[test]
fn new_goes_only_as_deep_as_problems_are_found() {
    let course = Course::empty();
    let too_deep = format!("{}lost", "a/".repeat(12));
    let deepest = format!("{}found", "a/".repeat(11));

    course
        .judge(&["new", &too_deep])
        .exits(2)
        .says("at most 12");
    assert!(!course.path("problems").exists());

    course.judge(&["new", &deepest]).exits(0);
    course.judge(&["show", "found"]).exits(0);
}

#[test]
fn the_published_schemas_are_current() {
    for name in ["judge", "problem", "cases"] {
        let path = repository().join(format!("schemas/{name}.schema.json"));
        let published = fs::read_to_string(path).unwrap();

        let current = Course::empty().judge(&["schema", name]).exits(0).stdout;

        assert_eq!(current, published, "run `judge schema {name}` again");
    }
}
