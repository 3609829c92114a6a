//! A course in a temporary folder.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use walkdir::WalkDir;

use super::{Ran, judge_in, repository};

/// Paths are relative to the course's folder, which is removed when this is dropped.
pub struct Course {
    folder: TempDir,
}

impl Course {
    pub fn empty() -> Self {
        let course = Self {
            folder: tempfile::tempdir().unwrap(),
        };
        course.write("judge.toml", "");
        course
    }

    /// One problem, `sum`: a sample (2 3) and two hidden tests (10 20, and -7 1).
    pub fn with_sum() -> Self {
        let course = Self::empty();
        course.test("sum", "sample/1", "2 3\n", "5\n");
        course.test("sum", "hidden/1", "10 20\n", "30\n");
        course.test("sum", "hidden/2", "-7 1\n", "-6\n");
        course
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.folder.path().join(relative)
    }

    /// Writes a file, and makes the folders above it.
    pub fn write(&self, relative: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    #[track_caller]
    /// Copies a file of the repository, or all the files below a folder.
    pub fn copy_in(&self, folder: &str, relative: &str) -> &Self {
        let folder = repository().join(folder);
        for entry in WalkDir::new(&folder) {
            let path = entry.unwrap().into_path();
            if path.is_file() {
                let place = Path::new(relative).join(path.strip_prefix(&folder).unwrap());
                self.write(
                    place.to_str().unwrap().trim_end_matches('/'),
                    fs::read(&path).unwrap(),
                );
            }
        }
        self
    }

    pub fn read(&self, relative: &str) -> String {
        match fs::read_to_string(self.path(relative)) {
            Ok(text) => text,
            Err(error) => panic!("{relative}: {error}"),
        }
    }

    #[track_caller]
    pub fn read_json(&self, relative: &str) -> Value {
        serde_json::from_str(&self.read(relative)).unwrap()
    }

    /// Adds a test to a problem.
    pub fn test(
        &self,
        problem: &str,
        name: &str,
        input: impl AsRef<[u8]>,
        answer: impl AsRef<[u8]>,
    ) -> &Self {
        self.write(&format!("problems/{problem}/tests/{name}.in"), input);
        self.write(&format!("problems/{problem}/tests/{name}.out"), answer)
    }

    /// The judge in this course, with no arguments yet.
    pub fn command(&self) -> Command {
        judge_in(self.folder.path())
    }

    /// Runs the judge in this course, and waits for it to end.
    pub fn judge(&self, args: &[impl AsRef<OsStr>]) -> Ran {
        Ran::of(self.command().args(args))
    }

    /// Grades the folder `class`, and has the results printed as JSON.
    pub fn grade_as_json(&self) -> Ran {
        self.judge(&["grade", "class", "--format=json"])
    }

    /// Saves a program, and returns `judge run`'s JSON for it.
    pub fn submit(&self, problem: &str, file: &str, source: impl AsRef<[u8]>) -> Value {
        self.write(file, source);
        self.judge(&["run", problem, &format!("./{file}"), "--format", "json"])
            .json()
    }
}
