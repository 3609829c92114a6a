//! A suite in `judge export` and `judge import`. Students' commands are run with the real, plain frameworks.

use std::os::unix::fs::symlink;
use std::process::Command;

use walkdir::WalkDir;

use super::frameworks::{course_for, have_file, have_junit, have_pytest, unity_library};
use super::samples::{self, Exercise};
use crate::support::*;

const WORK: &str = "out/problems/calc/work";

/// The starter's `add` is wrong on the sample.
fn exported(exercise: &Exercise, further_settings: &str) -> Course {
    let course = course_for(exercise, further_settings);
    let starter = exercise
        .solution_with(exercise.faults.none)
        .replace("a + b", "a * b");
    course.write(
        &format!("problems/calc/starter/{}", exercise.source_name),
        starter,
    );
    course
        .judge(&["export", "--as", "student", "--out", "out"])
        .exits(0);
    assert_holds_no_secret(&course);
    course
}

fn assert_holds_no_secret(course: &Course) {
    for entry in WalkDir::new(course.path("out"))
        .into_iter()
        .map(Result::unwrap)
    {
        let bytes = std::fs::read(entry.path()).unwrap_or_default();
        let text = format!(
            "{}\n{}",
            entry
                .path()
                .strip_prefix(course.path(""))
                .unwrap()
                .display(),
            String::from_utf8_lossy(&bytes)
        );
        for secret in ["secret", "7001", "suite/hidden", "solutions/"] {
            assert_lacks(&text, secret);
        }
    }
}

/// Runs the README's last block of commands, as a student would.
fn follow_readme(course: &Course) -> Ran {
    let readme = course.read("out/README.md");
    let (_, block) = readme.rsplit_once("```sh\n").unwrap();
    // Debian's pytest is for Debian's Python.
    let commands = block
        .trim_end_matches("```\n")
        .replace("python -m", "/usr/bin/python3 -m");
    Ran::of(
        Command::new("sh")
            .args(["-ec", &commands])
            // Python would miss an edit within the same second that leaves the length as it was.
            .env("PYTHONDONTWRITEBYTECODE", "1")
            .current_dir(course.path(WORK)),
    )
}

fn only_a_right_solution_passes(course: &Course, exercise: &Exercise) {
    let with_starter = follow_readme(course);
    assert_ne!(with_starter.code, 0, "{with_starter:?}");
    with_starter.says("a_small");

    let right = exercise.solution_with(exercise.faults.none);
    course.write(&format!("{WORK}/{}", exercise.source_name), right);
    follow_readme(course).exits(0);
    let ran = course.judge(&[
        "-C",
        "out",
        "run",
        "calc",
        "problems/calc/work",
        "--format=json",
    ]);
    assert_outcome(&ran.json(), "AC", 90.0);
    assert_eq!(test_verdicts(&ran.json()), ["AC"]);
}

fn runs_plainly(exercise: &Exercise) {
    only_a_right_solution_passes(&exported(exercise, ""), exercise);
}

#[test]
fn pytest_and_unittest() {
    if have_pytest() {
        runs_plainly(&samples::PYTEST);
    }
    // A plain `unittest.main()` at the top would end the import.
    let test_file = samples::UNITTEST
        .test_file
        .trim_end_matches("unittest.main()\n");
    runs_plainly(&Exercise {
        test_file,
        ..samples::UNITTEST
    });
}

#[test]
fn junit() {
    if have_junit() {
        let course = exported(&samples::JUNIT5, "");
        let jar = "junit-platform-console-standalone.jar";
        symlink(
            format!("/usr/share/java/{jar}"),
            course.path(&format!("{WORK}/lib/{jar}")),
        )
        .unwrap();
        only_a_right_solution_passes(&course, &samples::JUNIT5);
    }
}

#[test]
fn googletest_catch2_and_doctest() {
    for (header, exercise) in [
        ("gmock/gmock.h", samples::GOOGLETEST),
        ("catch2/catch.hpp", samples::CATCH2),
        ("doctest/doctest.h", samples::DOCTEST),
    ] {
        if have_file(&format!("/usr/include/{header}")) {
            runs_plainly(&exercise);
        }
    }
}

#[test]
fn unity() {
    if let Some(library) = unity_library() {
        only_a_right_solution_passes(&exported(&samples::UNITY, &library), &samples::UNITY);
    }
}

#[test]
fn rust_go_and_node() {
    for (program, exercise) in [
        ("rustc", samples::RUST),
        ("go", samples::GO),
        ("node", samples::NODE),
    ] {
        if have(program) {
            runs_plainly(&exercise);
        }
    }
}

#[test]
fn jest() {
    if have("jest") {
        let course = exported(&samples::JEST, "");
        let program = on_path("jest").unwrap().canonicalize().unwrap();
        let packages = program.ancestors().nth(3).unwrap();
        symlink(packages, course.path(&format!("{WORK}/node_modules"))).unwrap();
        only_a_right_solution_passes(&course, &samples::JEST);
    }
}

#[test]
fn students_can_judge_their_work_without_a_starter_and_get_no_hidden_name() {
    let exercise = samples::UNITTEST;
    let course = course_for(
        &exercise,
        "weights = { '*secret_large' = 2 }\nhints = { '*secret_less' = 'A secret' }\n",
    );
    course.write("problems/calc/suite/secret.txt", "");
    course.write(
        "problems/calc/statement.md",
        "[See](suite/hidden/test_calc.py)\n",
    );
    let ran = course.judge(&["export", "--as", "student", "--out", "out"]);
    ran.exits(0).says("test_calc.py");
    std::fs::remove_file(course.path("out/problems/calc/statement.md")).unwrap();
    std::fs::remove_file(course.path("out/problems/calc/statement.html")).unwrap();
    assert_holds_no_secret(&course);

    course.write("out/calc.py", exercise.solution_with(exercise.faults.none));
    course
        .judge(&["-C", "out", "run", "calc", "calc.py"])
        .exits(0);
    course.write("out/calc.py", "");
    course
        .judge(&["-C", "out", "run", "calc", "calc.py"])
        .exits(1);
}

#[test]
fn a_library_among_hidden_files_stops_the_students_export() {
    let course = course_for(
        &samples::UNITTEST,
        "libraries = ['suite/hidden/helper.py']\n",
    );
    course.write("problems/calc/suite/hidden/helper.py", "");
    let ran = course.judge(&["export", "--as", "student", "--out", "out"]);
    ran.exits(2).says("a folder of its own");
}

#[test]
fn an_import_scores_as_the_original_does_and_an_icpc_export_is_refused() {
    let exercise = samples::UNITTEST;
    let settings = "weights = { '*secret_negative' = 4 }\n[groups.hidden]\npoints = 60\n\
                    [checks.banned]\nnames = 'eval'\npoints = 10\n";
    let course = course_for(&exercise, settings);
    course.test("calc", "1", "", "");
    course
        .judge(&["import", "problems/calc", "--id", "copy"])
        .exits(0)
        .does_not_say("not copied");
    for problem in ["calc", "copy"] {
        let judgement = course.submit(
            problem,
            "calc.py",
            exercise.solution_with(exercise.faults.wrong),
        );
        assert_outcome(&judgement, "WA", 50.0);
    }
    let ran = course.judge(&["export", "calc", "--as", "icpc", "--out", "out"]);
    ran.exits(2).says("cannot express a suite");
}
