//! A course in a temporary folder, and the judge run inside it.

use std::ffi::OsStr;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

pub const SUM_PY: &str = "a, b = map(int, input().split())\nprint(a + b)\n";
pub const SUM_C: &str = r#"#include <stdio.h>
int main(void) { long a, b; if (scanf("%ld %ld", &a, &b) != 2) return 1; printf("%ld\n", a + b); }
"#;

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .ancestors()
        .nth(2)
        .unwrap()
        .to_owned()
}

/// The judge with the cache that tests share, which saves building the same programs again.
pub fn judge_in(dir: &Path) -> Command {
    let mut command = Command::new(assert_cmd::cargo::cargo_bin!("judge"));
    command.current_dir(dir).env(
        "JUDGE_CACHE_DIR",
        Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"),
    );
    command
        .env_remove("NO_COLOR")
        .env_remove("CLICOLOR_FORCE")
        .env_remove("VISUAL")
        .env_remove("EDITOR");
    command
}

pub fn on_path(program: &str) -> Option<PathBuf> {
    std::env::split_paths(&std::env::var_os("PATH")?)
        .map(|folder| folder.join(program))
        .find(|path| path.is_file())
}

/// Returns `present`. A test that is left out says so, past the test runner's capture; in CI it fails instead.
pub fn require(what: &str, present: bool) -> bool {
    if !present {
        assert!(std::env::var_os("CI").is_none(), "CI must have {what}");
        let test = std::thread::current().name().unwrap_or("a test").to_owned();
        std::io::stderr()
            .write_all(format!("\nleft out of {test}: it needs {what}\n").as_bytes())
            .unwrap();
    }
    present
}

pub fn have(program: &str) -> bool {
    require(program, on_path(program).is_some())
}

pub fn have_toolchain_for(file: &str) -> bool {
    match file.rsplit('.').next() {
        Some("cpp" | "cc") => have("g++"),
        Some("java") => have("javac"),
        Some("cs") => have("dotnet"),
        Some("js" | "mjs") => have("node"),
        Some("go") => have("go"),
        _ => true,
    }
}

pub struct Course(TempDir);

impl Course {
    pub fn empty() -> Self {
        let course = Self(tempfile::tempdir().unwrap());
        course.write("judge.toml", "");
        course
    }

    /// One problem, `sum`: a sample (2 3) and two hidden tests (10 20, and -7 1).
    pub fn with_sum() -> Self {
        let course = Self::empty();
        course.test("sum", "sample/1", "2 3\n", "5\n");
        course
            .test("sum", "hidden/1", "10 20\n", "30\n")
            .test("sum", "hidden/2", "-7 1\n", "-6\n");
        course
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.0.path().join(relative)
    }

    pub fn write(&self, relative: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    pub fn read(&self, relative: &str) -> String {
        fs::read_to_string(self.path(relative))
            .unwrap_or_else(|error| panic!("{relative}: {error}"))
    }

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

    pub fn command(&self) -> Command {
        judge_in(self.0.path())
    }

    pub fn judge(&self, args: &[impl AsRef<OsStr>]) -> Ran {
        Ran::of(self.command().args(args))
    }

    /// Saves a program, and returns `judge run`'s JSON for it.
    pub fn submit(&self, problem: &str, file: &str, source: impl AsRef<[u8]>) -> Value {
        self.write(file, source)
            .judge(&["run", problem, &format!("./{file}"), "--format", "json"])
            .json()
    }
}

#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        Self::from(command.output().unwrap())
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:#?}"))
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "\n{}\n{}", self.stdout, self.stderr);
        self
    }

    /// On either stream.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.stdout.contains(text) || self.stderr.contains(text),
            "no {text:?} in\n{}\n{}",
            self.stdout,
            self.stderr
        );
        self
    }
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).expect("the judge prints UTF-8");
        let ran = Self {
            code: output.status.code().unwrap_or(-1),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        };
        assert!(!ran.stderr.contains("panicked at crates/"), "{ran:#?}");
        ran
    }
}

pub fn zip(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, content) in entries {
        writer
            .start_file(*name, zip::write::SimpleFileOptions::default())
            .unwrap();
        writer.write_all(content).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

/// Polls for something that must come soon. The deadline only ends a failing test.
#[track_caller]
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    for _ in 0..6000 {
        if holds() {
            return;
        }
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    panic!("waited in vain for {what}");
}

/// Whether this machine offers an isolation level.
pub fn level_works(level: &str) -> bool {
    let ran = Course::with_sum().write("main.c", SUM_C).judge(&[
        "run",
        "sum",
        "main.c",
        "--isolation",
        level,
    ]);
    require(
        &format!("{level} isolation"),
        !ran.stderr.contains("cannot be confined"),
    )
}
