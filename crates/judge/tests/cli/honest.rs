//! Correct programs that their own toolchains run. `tests/honest/cases.tsv` says what is special about each.

use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::support::{Course, Ran, have_toolchain_for, items_of, level_works};

fn folder_of_cases() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/honest")
}

/// Each case's name, and the file or folder to hand in. Those whose toolchain is missing are left out.
fn cases() -> Vec<(String, PathBuf)> {
    let table = fs::read_to_string(folder_of_cases().join("cases.tsv")).unwrap();
    let mut cases = Vec::new();
    for row in table.lines().skip(1) {
        let cells: Vec<&str> = row.split('\t').collect();
        let [name, file, "256", "AC", _] = cells[..] else {
            panic!("this is no row for a correct program with 256 MiB: {row}");
        };
        let path = folder_of_cases().join(name).join(file);
        if files_in(&path)
            .iter()
            .all(|file| have_toolchain_for(file.to_str().unwrap()))
        {
            cases.push((name.to_owned(), path));
        }
    }
    assert!(!cases.is_empty(), "there is no program to judge");
    cases
}

fn files_in(path: &Path) -> Vec<PathBuf> {
    let entries = WalkDir::new(path).into_iter().map(Result::unwrap);
    entries
        .filter(|entry| entry.file_type().is_file())
        .map(|entry| entry.into_path())
        .collect()
}

/// The second answer is what several of the helpers' demonstrations print.
fn course() -> Course {
    let course = Course::empty();
    course.write(
        "problems/sum/problem.toml",
        "memory-limit = 256\ntime-limit = '5s'",
    );
    course.test("sum", "1", "2 3\n", "5\n");
    course.test("sum", "2", "10 20\n", "30\n");
    course
}

fn assert_each_is_accepted_alone(level: &str) {
    let course = course();
    let mut wrong = Vec::new();
    for (name, path) in cases() {
        let mut judge = course.command();
        judge.args(["run", "sum"]).arg(&path);
        let judgement = Ran::of(judge.args(["--format=json", "--isolation", level])).json();
        if judgement["verdict"] != "AC" || judgement["isolation"] != level {
            wrong.push(format!("{name}: {judgement}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn each_is_accepted_in_namespaces() {
    if level_works("namespaces") {
        assert_each_is_accepted_alone("namespaces");
    }
}

#[test]
fn each_is_accepted_under_landlock() {
    if level_works("landlock") {
        assert_each_is_accepted_alone("landlock");
    }
}

/// With one problem, any name counts. With two, each student keeps the work in a folder that is named after it.
#[test]
fn each_gets_full_marks_in_a_class() {
    for place in ["", "sum/"] {
        let course = course();
        if !place.is_empty() {
            course.test("other", "1", "1\n", "1\n");
        }
        let cases = cases();
        for (name, _) in &cases {
            let top = folder_of_cases().join(name);
            for file in files_in(&top) {
                let inside = file.strip_prefix(&top).unwrap().display();
                course.write(
                    &format!("class/{name}/{place}{inside}"),
                    fs::read(&file).unwrap(),
                );
            }
        }

        let results = course.grade_as_json().json();

        let students = items_of(&results["students"]);
        assert_eq!(students.len(), cases.len());
        let mut wrong = students.to_vec();
        wrong.retain(|student| {
            student["total"] != 100 || student["unmatched"] != serde_json::json!([])
        });
        assert!(wrong.is_empty(), "in {place}: {wrong:?}");
    }
}
