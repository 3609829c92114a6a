//! The cache keeps to its cap, and gives up what has gone unused for longest.

use serde_json::Value;

use super::{
    GRADE, IN_EVERY_PROGRAM, WaitingClass, assert_all_get_100, cached_builds_hold,
    judge_with_own_cache,
};
use crate::support::{Course, Ran, SUM_PY, number_of};

const CAP: &str = "JUDGE_CACHE_MAX_SIZE";

fn judge_with_cap(course: &Course, cap: &str, args: &[&str]) -> Ran {
    Ran::of(judge_with_own_cache(course).env(CAP, cap).args(args))
}

fn describe_cache(course: &Course, cap: &str) -> Value {
    judge_with_cap(course, cap, &["cache", "--format=json"]).json()
}

#[test]
fn the_builds_that_were_used_longest_ago_are_evicted() {
    // Three builds fit, with room to spare, and four do not.
    let cap = "3600 KiB";
    let course = Course::with_sum();
    course.write("judge.toml", "defaults.source-limit = '2 MiB'");
    let padding = "# padding\n".repeat(100_000);

    for name in ["a", "b", "c", "a", "d"] {
        let main = format!("import data_{name}\n{SUM_PY}");
        course.write(&format!("{name}/main.py"), main);
        course.write(&format!("{name}/data_{name}.py"), &padding);
        judge_with_cap(&course, cap, &["run", "sum", name]).exits(0);
    }

    let kept = ["a", "b", "c", "d"]
        .map(|name| cached_builds_hold(&course, &format!("import data_{name}")));
    assert_eq!(kept, [true, false, true, true]);
    let cache = describe_cache(&course, cap);
    assert_eq!(cache["max_size_bytes"], 3600 * 1024);
    let size = number_of(&cache["size_bytes"]);
    assert!((3e6..3600.0 * 1024.0).contains(&size), "{cache}");
}

#[test]
fn eviction_spares_what_a_grading_is_using() {
    let class = WaitingClass::new();
    class.course.write("other.py", SUM_PY);
    let grading = class.start_grading();

    judge_with_cap(&class.course, "1 KiB", &["run", "sum", "other.py"]).exits(0);

    assert!(!cached_builds_hold(&class.course, SUM_PY));
    assert!(cached_builds_hold(&class.course, IN_EVERY_PROGRAM));
    assert_all_get_100(class.finish(grading).does_not_say("removed"));
}

#[test]
fn a_class_that_is_larger_than_the_cap_is_graded() {
    let class = WaitingClass::new();
    class.outside.write("release", "");

    assert_all_get_100(judge_with_cap(&class.course, "1 KiB", &GRADE));

    assert!(!cached_builds_hold(&class.course, IN_EVERY_PROGRAM));
}

#[test]
fn a_cap_that_is_no_size_is_refused() {
    let course = Course::with_sum();
    course.write("sum.py", SUM_PY);

    let ran = judge_with_cap(&course, "plenty", &["run", "sum", "sum.py"]);

    ran.exits(2).says(CAP).says("correct it, or unset it");
}
