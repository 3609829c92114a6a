//! What happens to the cache, and to a problem's files, while a grading runs. This file holds the shared class.

mod clearing;
mod edits;
mod size_cap;

use std::fs;
use std::process::{Child, Command, Stdio};

use serde_json::json;
use walkdir::WalkDir;

use crate::support::{Course, Ran, eventually, scores_by_problem};

/// With one job, the last two students' work has not been started when the first program waits.
const STUDENTS: [&str; 4] = ["ada", "bo", "cy", "di"];
const IN_EVERY_PROGRAM: &str = "import helper";
const GRADE: [&str; 3] = ["grade", "class", "--format=json"];

/// A class of right programs, which wait to be released before they import their helper module or read their input.
struct WaitingClass {
    course: Course,
    /// Programs cannot see the course, so the file that releases them lies in this exposed folder.
    outside: Course,
}

impl WaitingClass {
    fn new() -> Self {
        let (course, outside) = (Course::with_sum(), Course::empty());
        let exposed = outside.path("");
        let settings = format!("defaults.time-limit = 60\nlanguages.python.expose = [{exposed:?}]");
        course.write("judge.toml", settings);
        let release = outside.path("release");
        for id in STUDENTS {
            let program = format!(
                "import os, signal, time\n\
                 signal.alarm(180)\n\
                 while not os.path.exists({release:?}):\n    time.sleep(0.01)\n\
                 import helper\n\
                 print(helper.add(*map(int, input().split())))  # {id}\n"
            );
            course.write(&format!("class/{id}/sum/main.py"), program);
            let helper = "def add(a, b):\n    return a + b\n";
            course.write(&format!("class/{id}/sum/helper.py"), helper);
        }
        Self { course, outside }
    }

    /// Starts a grading, and returns once the cache holds a student's build.
    fn start_grading(&self) -> Child {
        self.start(&GRADE, IN_EVERY_PROGRAM)
    }

    /// Starts a command, and returns once the cache holds a build whose source has this text.
    fn start(&self, args: &[&str], source_text: &str) -> Child {
        let mut judge = judge_with_own_cache(&self.course)
            .args(args)
            .arg("--jobs=1")
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        eventually("the build", || {
            assert_eq!(judge.try_wait().unwrap(), None, "the judge ended early");
            cached_builds_hold(&self.course, source_text)
        });
        judge
    }

    /// Releases the programs, and waits for the grading to end.
    fn finish(&self, judge: Child) -> Ran {
        self.outside.write("release", "");
        Ran::from(judge.wait_with_output().unwrap())
    }

    fn grade_again(&self) -> Ran {
        Ran::of(judge_with_own_cache(&self.course).args(GRADE))
    }
}

/// The judge with a cache of the course's own, in `cache`.
pub fn judge_with_own_cache(course: &Course) -> Command {
    let mut command = course.command();
    command.env("JUDGE_CACHE_DIR", course.path("cache"));
    command.env_remove("JUDGE_CACHE_MAX_SIZE");
    command
}

/// Whether any file of any build holds this text.
fn cached_builds_hold(course: &Course, text: &str) -> bool {
    let entries = WalkDir::new(course.path("cache/builds"));
    for entry in entries.into_iter().flatten() {
        if fs::read_to_string(entry.path()).is_ok_and(|source| source.contains(text)) {
            return true;
        }
    }
    false
}

#[track_caller]
fn assert_all_get_100(grading: Ran) {
    let results = grading.exits(0).json();
    for id in STUDENTS {
        assert_eq!(
            scores_by_problem(&results, id),
            json!({"sum": 100}),
            "{results}"
        );
    }
}
