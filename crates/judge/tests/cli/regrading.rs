//! The cache, and the folder of results.

use std::fs;
use std::process::{Command, Stdio};

use walkdir::WalkDir;

use crate::grading::ABSOLUTE;
use crate::support::{Course, Ran, SUM_C, eventually};

fn class() -> Course {
    let course = Course::with_sum();
    course
        .write("class/ada/sum.c", SUM_C)
        .write("class/bo/sum.py", ABSOLUTE);
    course
}

fn judge(course: &Course, args: &[&str]) -> Command {
    let mut command = course.command();
    command
        .env("JUDGE_CACHE_DIR", course.path("cache"))
        .args(args);
    command
}

fn grade(course: &Course) -> Ran {
    Ran::of(&mut judge(course, &["grade", "class"])).exits(0)
}

#[test]
fn only_what_changed_runs_again() {
    let course = class();
    grade(&course).says("6 tests run, 0 from the cache");
    grade(&course).says("0 tests run, 6 from the cache");
    grade(course.test("sum", "hidden/3", "-1 -1\n", "-2\n"))
        .says("2 tests run, 6 from the cache")
        .says("bo, sum: 50 → 33.33");
    grade(course.write("problems/sum/tests/hidden/3.out", "2\n"))
        .says("2 tests run")
        .says("ada, sum: 100 → 66.67");
    grade(course.write("class/bo/sum.py", "print(5)")).says("4 tests run");
    grade(course.write("judge.toml", "languages.c.flags = '-O1'")).says("4 tests run");
    grade(course.write("problems/sum/problem.toml", "points = 10")).says("0 tests run");
    for setting in ["time-limit = 2", "compare = 'tokens'"] {
        grade(course.write("problems/sum/problem.toml", setting)).says("8 tests run");
    }
    Ran::of(&mut judge(&course, &["grade", "class", "--isolation=none"])).says("8 tests run");
    Ran::of(&mut judge(&course, &["grade", "class", "--no-cache"])).says("8 tests run");
    Ran::of(&mut judge(&course, &["cache", "clear"])).exits(0);
    grade(&course).says("8 tests run");
}

#[test]
fn a_judge_error_is_not_remembered_and_a_changed_checker_is_noticed() {
    let course = class();
    course.write("problems/sum/checker.py", "raise SystemExit(9)");
    for _ in 0..2 {
        Ran::of(&mut judge(&course, &["grade", "class"]))
            .exits(3)
            .says("run, 0 from the cache");
    }
    grade(course.write("problems/sum/checker.py", "raise SystemExit(42)"))
        .says("bo, sum: ungraded → 100");
    grade(course.write("problems/sum/checker.py", "raise SystemExit(43)")).says("bo, sum: 100 → 0");
}

#[test]
fn a_corrupt_cache_is_rebuilt() {
    let course = class();
    grade(&course);
    for section in ["builds", "results", "facts"] {
        for entry in WalkDir::new(course.path("cache").join(section))
            .into_iter()
            .map(Result::unwrap)
        {
            if entry.file_type().is_file() && entry.file_name() != "manifest" {
                let text = String::from_utf8_lossy(&fs::read(entry.path()).unwrap())
                    .replace("\"WA\"", "\"AC\"");
                fs::write(entry.path(), &text.as_bytes()[..text.len() * 9 / 10]).unwrap();
            }
        }
        course.test(
            "sum",
            &format!("sample/{section}"),
            format!("{} 0\n", section.len()),
            format!("{}\n", section.len()),
        );
        assert!(
            !grade(&course)
                .says("AC 100")
                .says("WA 50")
                .stdout
                .contains("Changed")
        );
    }
}

#[test]
fn two_judges_share_a_cache() {
    let course = class();
    let start = |out| {
        judge(&course, &["grade", "class", "--out", out])
            .stdout(Stdio::piped())
            .spawn()
            .unwrap()
    };
    for judge in [start("one"), start("two")] {
        Ran::from(judge.wait_with_output().unwrap())
            .exits(0)
            .says("AC 100")
            .says("WA 50");
    }
}

#[test]
fn a_killed_grading_resumes_and_leaves_earlier_results_whole() {
    let course = class();
    grade(&course);
    let earlier = course.read("results/results.json");
    course.write(
        "class/cy/sum.py",
        "import time\nif input() == '-7 1': time.sleep(2)",
    );
    let mut running = judge(&course, &["grade", "class", "--jobs=1"])
        .env("TMPDIR", course.path(""))
        .spawn()
        .unwrap();
    eventually("a third student's first result", || {
        fs::read_dir(course.path("cache/results")).unwrap().count() == 3
    });
    running.kill().unwrap();
    running.wait().unwrap();
    assert_eq!(course.read("results/results.json"), earlier);
    assert!(!grade(&course).stdout.contains("3 tests run"));
}

#[test]
fn only_our_own_files_are_replaced() {
    let course = class();
    course
        .write("results/gradebook.csv", "mine")
        .write("results/feedback/notes.txt", "mine");
    Ran::of(&mut judge(&course, &["grade", "class"]))
        .exits(2)
        .says("results/gradebook.csv")
        .says("--out");
    assert_eq!(course.read("results/gradebook.csv"), "mine");
    fs::remove_file(course.path("results/gradebook.csv")).unwrap();
    grade(&course);
    course.write("results/gradebook.csv", "edited");
    fs::remove_dir_all(course.path("class/bo")).unwrap();
    grade(&course).says("gradebook.edited-1.csv");
    assert_eq!(
        [
            course.read("results/gradebook.edited-1.csv"),
            course.read("results/feedback/notes.txt")
        ],
        ["edited", "mine"]
    );
    assert!(
        course.path("results/feedback/ada.txt").exists()
            && !course.path("results/feedback/bo.txt").exists()
    );
}
