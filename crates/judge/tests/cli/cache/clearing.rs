//! Emptying the cache during a grading changes no grade, then or later.

use std::fs;

use walkdir::WalkDir;

use super::{
    IN_EVERY_PROGRAM, WaitingClass, assert_all_get_100, cached_builds_hold, judge_with_own_cache,
};
use crate::support::Ran;

const WARNING: &str = "files of the cache were removed while in use";

#[test]
fn cache_clear_spares_what_a_grading_is_using() {
    let class = WaitingClass::new();
    let clear = || Ran::of(judge_with_own_cache(&class.course).args(["cache", "clear"])).exits(0);
    let grading = class.start_grading();

    clear().says("apart from what a running judge is using");

    assert_all_get_100(class.finish(grading).does_not_say(WARNING));
    assert_all_get_100(class.grade_again());
    clear().does_not_say("apart from");
    assert!(!cached_builds_hold(&class.course, IN_EVERY_PROGRAM));
}

#[test]
fn a_grading_outlasts_the_removal_of_the_cache_folder() {
    for folder in ["cache", "cache/builds", "cache/staging"] {
        let class = WaitingClass::new();
        let accepts_the_answer = "import sys\n\
            sys.exit(42 if sys.stdin.read() == open(sys.argv[2]).read() else 43)";
        class
            .course
            .write("problems/sum/checker.py", accepts_the_answer);
        let grading = class.start_grading();

        // The removal fails if the judge adds a file meanwhile.
        while class.course.path(folder).exists() {
            let _ = fs::remove_dir_all(class.course.path(folder));
        }

        assert_all_get_100(class.finish(grading).says(WARNING));
        assert_all_get_100(class.grade_again().does_not_say(WARNING));
    }
}

#[test]
fn a_grading_outlasts_the_removal_of_one_file_of_a_build() {
    let class = WaitingClass::new();
    let grading = class.start_grading();

    for entry in WalkDir::new(class.course.path("cache/builds")) {
        let entry = entry.unwrap();
        if entry.file_name() == "helper.py" {
            fs::remove_file(entry.path()).unwrap();
        }
    }

    assert_all_get_100(class.finish(grading).says(WARNING));
    assert_all_get_100(class.grade_again());
}
