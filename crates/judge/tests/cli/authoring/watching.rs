//! `run --watch`.

use std::fs::File;
use std::process::{Child, Stdio};

use super::starter;
use crate::support::{Course, eventually};

/// A judge that watches `main.py` and prints to the file `log`. It is stopped even if the test fails.
struct WatchingJudge(Child);

impl WatchingJudge {
    fn start(course: &Course) -> Self {
        let mut command = course.command();
        command.args(["run", "sum", "main.py", "--watch"]);
        command.stdout(File::create(course.path("log")).unwrap());
        command.stderr(Stdio::null());
        Self(command.spawn().unwrap())
    }
}

impl Drop for WatchingJudge {
    fn drop(&mut self) {
        self.0.kill().unwrap();
        self.0.wait().unwrap();
    }
}

#[test]
fn watch_runs_again_on_save() {
    let course = starter();
    course.write("main.py", "print(0)");
    let _judge = WatchingJudge::start(&course);
    eventually("the first run", || {
        course.read("log").contains("WA wrong answer")
    });

    course.write("main.py", course.read("class/ada-example/sum.py"));

    eventually("the second run", || {
        course.read("log").contains("AC accepted")
    });
}
