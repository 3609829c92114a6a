//! `judge grade --nats`.

use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};
use walkdir::WalkDir;

use super::nats::Nats;
use super::worker::RunningWorker;
use crate::server::add_fragile_checker;
use crate::server::downloads::without_measurements;
use crate::server::problem_kinds::EXAMPLE_OF_EACH_KIND;
use crate::support::{
    Course, Ran, SUM_PY, assert_contains, have, items_of, level_works, student, text_of,
};

const FILES: &str = "OBJ_judge-files";

fn grade_on(nats: &Nats, course: &Course) -> Ran {
    course.judge(&[
        "grade",
        "class",
        "--format=json",
        "--out=remote",
        &nats.flag(),
    ])
}

/// Returns the results from the workers.
#[track_caller]
fn assert_grades_as_here(nats: &Nats, course: &Course) -> Value {
    let remote = grade_on(nats, course).json();
    let mut local = course
        .judge(&["grade", "class", "--format=json", "--out=local"])
        .json();
    let mut comparable = remote.clone();
    for student in comparable["students"].as_array_mut().unwrap() {
        for grade in student["problems"].as_object_mut().unwrap().values_mut() {
            let worker = grade.as_object_mut().unwrap().shift_remove("worker");
            assert_eq!(worker.is_some(), grade["status"] != "missing", "{grade}");
        }
    }
    without_measurements(&mut comparable);
    without_measurements(&mut local);
    for (remote, local) in items_of(&comparable["students"])
        .iter()
        .zip(items_of(&local["students"]))
    {
        assert_eq!(remote, local);
    }
    assert_eq!(comparable["insights"], local["insights"]);
    remote
}

fn with_own_cache(nats: &Nats, name: &str) -> RunningWorker {
    RunningWorker::start_with(name, |command| {
        command.env("JUDGE_CACHE_DIR", "cache").args([
            &nats.flag(),
            "--language=python",
            "--language=c",
            "--language=cpp",
        ])
    })
}

#[test]
fn every_kind_of_problem_gets_the_results_of_a_local_grading() {
    if !Nats::is_installed() || !have("pytest") || !have("g++") {
        return;
    }
    let (nats, course) = (Nats::start(), Course::empty());
    let _workers = ["one", "two"].map(|name| with_own_cache(&nats, name));
    for id in EXAMPLE_OF_EACH_KIND {
        course.copy_in(&format!("examples/{id}"), &format!("problems/{id}"));
        let solutions = WalkDir::new(course.path(&format!("problems/{id}/solutions")))
            .min_depth(2)
            .max_depth(2);
        let fast = solutions
            .sort_by_file_name()
            .into_iter()
            .flatten()
            .filter(|entry| !entry.path().to_string_lossy().contains("time-limit"));
        for (number, solution) in fast.take(3).enumerate() {
            let from = solution
                .path()
                .strip_prefix(course.path("problems"))
                .unwrap();
            course.copy_in(
                &format!("examples/{}", from.display()),
                &format!(
                    "class/student-{number}/{id}/{}",
                    solution.file_name().display()
                ),
            );
        }
    }

    let results = assert_grades_as_here(&nats, &course);

    for id in EXAMPLE_OF_EACH_KIND {
        assert_eq!(
            student(&results, "student-0")["problems"][id]["status"],
            "graded",
            "{id}"
        );
    }
    nats.wait_until_empty();
}

#[test]
fn what_is_too_large_for_a_message_passes_through_the_object_store_and_is_fetched_once() {
    if !Nats::is_installed() {
        return;
    }
    let (nats, course) = (Nats::start(), Course::empty());
    let _worker = with_own_cache(&nats, "one");
    course.test(
        "sum",
        "large",
        format!("1 2\n{}", "more text\n".repeat(300_000)),
        "3\n",
    );
    let line = "x".repeat(150);
    let case = |number| {
        format!(
            "[[case]]\nname = '{line}{number}'\nstdin = '1 2'\nstdout = '3'\nhint = '{}'\n",
            line.repeat(100)
        )
    };
    course.write(
        "problems/sum/tests/cases.toml",
        (0..80).map(case).collect::<String>(),
    );
    course
        .write("class/ada/main.py", SUM_PY)
        .write("class/bo/main.c", "int main() {}");
    course
        .write(
            "class/cy/main.py",
            format!("open('notes.txt').read()\n{SUM_PY}"),
        )
        .write("class/cy/notes.txt", "note\n".repeat(400_000));

    let results = assert_grades_as_here(&nats, &course);

    assert_eq!(
        ["ada", "bo", "cy"].map(|id| student(&results, id)["total"].clone()),
        [100, 0, 100]
    );
    assert!(nats.counts("OBJ_judge-results").1 > 0);
    nats.wait_until_empty();
    std::fs::remove_dir_all(course.path("class/cy")).unwrap();
    std::fs::remove_file(course.path("problems/sum/tests/cases.toml")).unwrap();
    let (_, before) = nats.counts(FILES);
    grade_on(&nats, &course).exits(0);
    // The bundle's one chunk, its record, and the marker of its removal.
    assert_eq!(nats.counts(FILES).1 - before, 3);
}

#[test]
fn a_damaged_file_in_a_workers_cache_is_fetched_again() {
    if !Nats::is_installed() {
        return;
    }
    let (nats, course, cache) = (Nats::start(), Course::with_sum(), Course::empty());
    let start = || {
        RunningWorker::start_with("one", |command| {
            command
                .env("JUDGE_CACHE_DIR", cache.path(""))
                .args([&nats.flag(), "--language=python"])
        })
    };
    course.write("class/ada/main.py", SUM_PY);
    let worker = start();
    grade_on(&nats, &course).exits(0);
    drop(worker);

    let cached = WalkDir::new(cache.path(""))
        .into_iter()
        .flatten()
        .filter(|entry| entry.file_name() == "data");
    assert_eq!(
        cached
            .map(|entry| std::fs::write(entry.path(), "1 1\n").unwrap())
            .count(),
        6
    );

    let _worker = start();
    course.write("class/ada/main.py", format!("{SUM_PY}# again"));
    assert_eq!(grade_on(&nats, &course).json()["students"][0]["total"], 100);
}

#[test]
fn a_broken_checker_is_named_as_the_teacher_has_it_and_pauses_no_worker() {
    if !Nats::is_installed() {
        return;
    }
    let (nats, course) = (Nats::start(), Course::with_sum());
    let worker = RunningWorker::start(&nats, "one");
    add_fragile_checker(&course);
    for number in 0..4 {
        course.write(
            &format!("class/student-{number}/main.py"),
            format!("print('boom') # {number}"),
        );
    }
    assert_grades_as_here(&nats, &course);

    course.write("problems/sum/checker.py", "def broken(\n");

    let results = assert_grades_as_here(&nats, &course);
    assert_contains(
        text_of(&results["students"][0]["problems"]["sum"]["reason"]),
        "problems/sum/checker.py",
    );
    assert!(!worker.log().contains("pausing"));
}

#[test]
fn a_language_that_fails_its_self_test_is_not_taken_and_its_work_is_ungraded() {
    if !Nats::is_installed() {
        return;
    }
    let (nats, course) = (Nats::start(), Course::with_sum());
    course
        .write("class/ada/main.py", SUM_PY)
        .write("class/bo/sum.rb", "puts gets.split.sum(&:to_i)\n");
    let tools = Course::empty();
    tools.write("bin/ruby", "#!/bin/sh\necho 'ruby 3.1.0'\n");
    std::fs::set_permissions(tools.path("bin/ruby"), PermissionsExt::from_mode(0o755)).unwrap();
    let path = format!(
        "{}:{}",
        tools.path("bin").display(),
        std::env::var("PATH").unwrap()
    );
    let worker = RunningWorker::start_with("one", |command| {
        command
            .env("PATH", path)
            .args([&nats.flag(), "--language=ruby", "--language=python"])
    });

    let results = grade_on(&nats, &course).exits(3).json();

    assert!(!items_of(&worker.started["tools"]).contains(&json!("ruby")));
    assert_contains(&worker.log(), "a language is left out");
    assert_contains(&worker.log(), "ruby 3.1.0");
    assert_eq!(student(&results, "ada")["total"], 100);
    let grade = &student(&results, "bo")["problems"]["sum"];
    assert_eq!(
        (&grade["score"], &grade["max_score"]),
        (&Value::Null, &json!(100))
    );
    assert_contains(text_of(&grade["reason"]), "no worker has ruby");
}

#[test]
fn a_worker_pauses_after_faults_in_a_row_and_comes_back() {
    if !Nats::is_installed() {
        return;
    }
    let (nats, course) = (Nats::start(), Course::with_sum());
    let worker = RunningWorker::start(&nats, "one");
    course.write(
        "judge.toml",
        "[languages.odd]\nextensions = ['odd']\nrun = 'no-such-interpreter {main}'\n",
    );
    for number in 0..3 {
        course.write(
            &format!("class/student-{number}/main.odd"),
            number.to_string(),
        );
    }

    grade_on(&nats, &course).exits(3);

    crate::support::eventually("the pause", || worker.log().contains("pausing for 5 s"));
    course.write("class/ada/main.py", SUM_PY);
    assert_eq!(
        student(&grade_on(&nats, &course).json(), "ada")["total"],
        100
    );
}

#[test]
fn a_data_file_that_can_be_run_here_can_be_run_on_a_worker() {
    if !Nats::is_installed() {
        return;
    }
    let (nats, course) = (Nats::start(), Course::with_sum());
    let _worker = RunningWorker::start(&nats, "one");
    course
        .write("problems/sum/problem.toml", "files = ['add']\n")
        .write("problems/sum/add", "#!/bin/sh\nread a b\necho $((a + b))\n");
    std::fs::set_permissions(
        course.path("problems/sum/add"),
        PermissionsExt::from_mode(0o755),
    )
    .unwrap();
    course.write(
        "class/ada/main.py",
        "import subprocess\nsubprocess.run(['./add'])\n",
    );

    assert_eq!(
        assert_grades_as_here(&nats, &course)["students"][0]["total"],
        100
    );
}

#[test]
fn files_that_nats_never_takes_leave_the_work_ungraded() {
    if !Nats::is_installed() {
        return;
    }
    let (mut nats, course) = (Nats::not_yet_running(), Course::with_sum());
    // NATS does not answer such an upload, so each takes seconds to fail.
    nats.run(
        r#"jetstream { store_dir: storage }
        authorization { users: [{ user: all, password: all, permissions: { publish: { deny: "$O.judge-files.>" } } }] }
        no_auth_user: all"#,
    );
    let _worker = RunningWorker::start(&nats, "one");
    course.write("class/ada/main.py", SUM_PY);

    let results = grade_on(&nats, &course).exits(3).json();

    let grade = &student(&results, "ada")["problems"]["sum"];
    assert_eq!(grade["score"], Value::Null);
    assert_contains(text_of(&grade["reason"]), "NATS");
}

#[test]
fn a_grading_reports_the_isolation_of_its_workers() {
    if !Nats::is_installed() || !level_works("landlock") {
        return;
    }
    let (nats, course) = (Nats::start(), Course::with_sum());
    let _worker = RunningWorker::start_with("one", |command| {
        command.args([&nats.flag(), "--language=python", "--isolation=landlock"])
    });
    course.write("class/ada/main.py", SUM_PY);

    let results = grade_on(&nats, &course).exits(0).json();

    assert_eq!(results["isolation"], "landlock");
}
