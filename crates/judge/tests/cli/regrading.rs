//! Grading a class again: what the cache gives back, and what happens to the folder of results.

use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use rustix::process::Signal;
use serde_json::{Value, json};
use walkdir::WalkDir;

use crate::cache::judge_with_own_cache;
use crate::support::{ABSOLUTE, Course, Ran, SUM_C, eventually, items_of, student};

/// Ada earns 100 in C, and Bo 50 in Python. Each runs on three tests.
fn class_of_two() -> Course {
    let course = Course::with_sum();
    course.write("class/ada/sum.c", SUM_C);
    course.write("class/bo/sum.py", ABSOLUTE);
    course
}

fn grade_command(course: &Course, flags: &[&str]) -> Command {
    let mut command = judge_with_own_cache(course);
    command.args(["grade", "class"]).args(flags);
    command
}

fn grade_with(course: &Course, flags: &[&str]) -> Ran {
    Ran::of(&mut grade_command(course, flags))
}

#[track_caller]
fn grade(course: &Course) -> Ran {
    grade_with(course, &[]).exits(0)
}

fn start_grading(course: &Course, flags: &[&str]) -> Child {
    grade_command(course, flags)
        // A judge that is killed leaves its temporary files, so they go where the test removes them.
        .env("TMPDIR", course.path(""))
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap()
}

#[track_caller]
fn clear_cache(course: &Course) {
    Ran::of(judge_with_own_cache(course).args(["cache", "clear"])).exits(0);
}

#[test]
fn only_what_changed_runs_again() {
    let course = class_of_two();
    grade(&course).says("6 tests run, 0 from the cache");
    grade(&course).says("0 tests run, 6 from the cache");

    course.test("sum", "hidden/3", "-1 -1\n", "-2\n");
    grade(&course)
        .says("2 tests run, 6 from the cache")
        .says("bo, sum: 50 → 33.33");

    course.write("problems/sum/tests/hidden/3.out", "2\n");
    grade(&course)
        .says("2 tests run, 6 from the cache")
        .says("ada, sum: 100 → 66.67");

    course.write("class/bo/sum.py", "print(5)");
    grade(&course).says("4 tests run, 4 from the cache");

    course.write("judge.toml", "languages.c.flags = '-O1'");
    grade(&course).says("4 tests run, 4 from the cache");

    course.write("problems/sum/problem.toml", "points = 10");
    grade(&course).says("0 tests run, 8 from the cache");

    let everything_runs = "8 tests run, 0 from the cache";
    for setting in ["time-limit = 2", "compare = 'tokens'"] {
        course.write("problems/sum/problem.toml", setting);
        grade(&course).says(everything_runs);
    }
    for flag in ["--isolation=none", "--no-cache"] {
        grade_with(&course, &[flag]).exits(0).says(everything_runs);
    }
    clear_cache(&course);
    grade(&course).says(everything_runs);
}

#[test]
fn a_judge_error_is_not_remembered_and_a_changed_checker_is_noticed() {
    let course = class_of_two();
    let checker = "problems/sum/checker.py";

    // A checker accepts with 42 and rejects with 43. Any other exit code is a judge error.
    course.write(checker, "raise SystemExit(9)");
    for _ in 0..2 {
        grade_with(&course, &[])
            .exits(3)
            .says("run, 0 from the cache")
            .does_not_say("\n0 tests run");
    }

    course.write(checker, "raise SystemExit(42)");
    grade(&course).says("bo, sum: ungraded → 100");

    course.write(checker, "raise SystemExit(43)");
    grade(&course).says("bo, sum: 100 → 0");
}

/// Turns each WA into AC in every file of the folder, and cuts off the file's last tenth.
/// A build's manifest stays whole, so that the judge must notice the damage to the files that it lists.
fn corrupt_files_in(folder: &Path) {
    let mut corrupted = 0;
    for entry in WalkDir::new(folder) {
        let entry = entry.unwrap();
        if !entry.file_type().is_file() || entry.file_name() == "manifest" {
            continue;
        }
        let original = fs::read(entry.path()).unwrap();
        let forged = String::from_utf8_lossy(&original).replace("\"WA\"", "\"AC\"");
        let kept_bytes = forged.len() * 9 / 10;
        fs::write(entry.path(), &forged.as_bytes()[..kept_bytes]).unwrap();
        corrupted += 1;
    }
    assert!(corrupted > 0, "{} holds nothing", folder.display());
}

#[test]
fn a_corrupt_cache_is_rebuilt() {
    let course = class_of_two();
    grade(&course);

    for (number, section) in ["builds", "results", "facts"].into_iter().enumerate() {
        corrupt_files_in(&course.path("cache").join(section));
        // A new sample makes both programs run, and changes no score.
        let sample = format!("sample/{section}");
        course.test(
            "sum",
            &sample,
            format!("{number} 0\n"),
            format!("{number}\n"),
        );

        let ran = grade(&course);

        ran.says("AC 100").says("WA 50").does_not_say("Changed");
        assert_eq!(
            course.read_json("results/results.json")["changes"],
            json!([])
        );
    }
}

#[test]
fn two_judges_share_a_cache() {
    let course = class_of_two();

    let first = start_grading(&course, &["--out", "one"]);
    let second = start_grading(&course, &["--out", "two"]);

    for judge in [first, second] {
        let ran = Ran::from(judge.wait_with_output().unwrap());
        ran.exits(0).says("AC 100").says("WA 50");
    }
    // What the two stored side by side can be read back.
    grade(&course)
        .says("0 tests run, 6 from the cache")
        .says("AC 100")
        .says("WA 50");
}

/// A right program that, on the last test of `sum`, first waits for a file to exist.
/// The alarm ends it even if the judge does not.
fn program_that_waits_for(file: &Path) -> String {
    format!(
        "import os, signal, time\n\
         signal.alarm(180)\n\
         a, b = map(int, input().split())\n\
         while a == -7 and not os.path.exists({file:?}):\n    time.sleep(0.01)\n\
         print(a + b)\n"
    )
}

/// The cache holds a line for each test that has finished.
fn count_cached_results(course: &Course) -> usize {
    let mut count = 0;
    for entry in fs::read_dir(course.path("cache/results")).unwrap() {
        let bytes = fs::read(entry.unwrap().path()).unwrap();
        count += String::from_utf8_lossy(&bytes).trim().lines().count();
    }
    count
}

/// Starts a grading, and kills it once the cache holds this many results.
fn kill_grading_at(course: &Course, cached_results: usize) {
    // A test that waits takes up one job, and the other job runs the rest.
    let mut judge = start_grading(course, &["--jobs=2"]);
    eventually("the tests that can finish", || {
        assert_eq!(judge.try_wait().unwrap(), None, "the judge ended early");
        count_cached_results(course) == cached_results
    });
    judge.kill().unwrap();
    assert_eq!(judge.wait().unwrap().signal(), Some(Signal::KILL.as_raw()));
}

/// The names of a student's tests whose results came from the cache.
fn cached_tests<'a>(results: &'a Value, id: &str) -> Vec<&'a Value> {
    let tests = items_of(&student(results, id)["problems"]["sum"]["tests"]);
    let cached = tests.iter().filter(|test| test["cached"] == true);
    cached.map(|test| &test["name"]).collect()
}

/// Removes, at every depth, the fields in which two gradings of the same work may differ.
fn remove_varying_fields(value: &mut Value) {
    match value {
        Value::Object(fields) => {
            for name in [
                "graded_at",
                "cached",
                "repeated",
                "cpu_ms",
                "wall_ms",
                "memory_bytes",
            ] {
                fields.remove(name);
            }
            for field in fields.values_mut() {
                remove_varying_fields(field);
            }
        }
        Value::Array(items) => {
            for item in items {
                remove_varying_fields(item);
            }
        }
        _ => {}
    }
}

#[test]
fn a_killed_grading_resumes_and_leaves_earlier_results_whole() {
    // Programs cannot see the course, so the file that releases Cy's program lies in an exposed folder outside it.
    let outside = tempfile::tempdir().unwrap();
    let release = outside.path().join("release");
    let course = class_of_two();
    let settings = format!(
        "defaults.time-limit = 60\nlanguages.python.expose = [{:?}]",
        outside.path()
    );
    course.write("judge.toml", settings);
    grade(&course);
    let earlier = course.read("results/results.json");
    course.write("class/cy/sum.py", program_that_waits_for(&release));

    // Ada and Bo have three results each, and Cy can get only two.
    kill_grading_at(&course, 3 + 3 + 2);
    assert_eq!(course.read("results/results.json"), earlier);

    fs::write(&release, "").unwrap();
    let mut resumed = grade_with(&course, &["--format=json"]).exits(0).json();
    let all_tests = ["sample/1", "hidden/1", "hidden/2"];
    assert_eq!(cached_tests(&resumed, "ada"), all_tests);
    assert_eq!(cached_tests(&resumed, "bo"), all_tests);
    assert_eq!(cached_tests(&resumed, "cy"), ["sample/1", "hidden/1"]);
    assert_eq!(student(&resumed, "cy")["total"], 100);

    clear_cache(&course);
    let mut uninterrupted = grade_with(&course, &["--format=json"]).exits(0).json();
    assert!(cached_tests(&uninterrupted, "cy").is_empty());
    remove_varying_fields(&mut resumed);
    remove_varying_fields(&mut uninterrupted);
    assert_eq!(resumed, uninterrupted);
}

#[test]
fn a_file_of_the_teachers_is_not_overwritten_by_results() {
    let course = class_of_two();
    course.write("results/gradebook.csv", "mine");
    course.write("results/feedback/notes.txt", "mine");

    let ran = grade_with(&course, &[]);

    ran.exits(2).says("results/gradebook.csv").says("--out");
    assert_eq!(course.read("results/gradebook.csv"), "mine");

    // The refusal leaves nothing behind that would stop the next grading.
    fs::remove_file(course.path("results/gradebook.csv")).unwrap();
    grade(&course);
    assert_eq!(course.read("results/feedback/notes.txt"), "mine");
}

#[test]
fn only_our_own_unedited_files_are_replaced_or_removed() {
    let course = class_of_two();
    course.write("results/feedback/notes.txt", "mine");
    grade(&course);
    assert!(course.path("results/feedback/bo.txt").exists());
    course.write("results/gradebook.csv", "edited");
    fs::remove_dir_all(course.path("class/bo")).unwrap();

    grade(&course).says("gradebook.edited-1.csv");

    assert_eq!(course.read("results/gradebook.edited-1.csv"), "edited");
    assert_eq!(course.read("results/feedback/notes.txt"), "mine");
    assert!(course.path("results/feedback/ada.txt").exists());
    assert!(!course.path("results/feedback/bo.txt").exists());
}
