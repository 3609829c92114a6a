//! A running `judge worker`, in an empty folder.

use std::fs::File;
use std::process::{Child, Command};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use super::nats::Nats;
use crate::support::{Course, assert_lacks, eventually};

/// It is killed when this is dropped.
pub struct RunningWorker {
    pub folder: Course,
    /// What it printed once it was ready.
    pub started: Value,
    process: Child,
}

impl RunningWorker {
    /// It takes Python alone.
    pub fn start(nats: &Nats, name: &str) -> Self {
        Self::start_with(name, |command| {
            command.args([&nats.flag(), "--language=python"])
        })
    }

    pub fn start_with(name: &str, set_up: impl FnOnce(&mut Command) -> &mut Command) -> Self {
        let folder = Course::empty();
        std::fs::remove_file(folder.path("judge.toml")).unwrap();
        let mut command = folder.command();
        set_up(command.args(["worker", "--jobs=1", "--format=json", "--name", name]));
        command.stdout(File::create(folder.path("stdout")).unwrap());
        let mut process = command
            .stderr(File::create(folder.path("stderr")).unwrap())
            .spawn()
            .unwrap();
        eventually("the worker", || {
            process.try_wait().unwrap().is_some() || folder.read("stdout").ends_with('\n')
        });
        assert_eq!(
            process.try_wait().unwrap(),
            None,
            "{}",
            folder.read("stderr")
        );
        Self {
            started: folder.read_json("stdout"),
            folder,
            process,
        }
    }

    pub fn log(&self) -> String {
        self.folder.read("stderr")
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.process), signal).unwrap();
    }

    pub fn exit_code(&mut self) -> Option<i32> {
        eventually("the worker's end", || {
            self.process.try_wait().unwrap().is_some()
        });
        self.process.wait().unwrap().code()
    }
}

impl Drop for RunningWorker {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
        if std::thread::panicking() {
            eprintln!("the worker said:\n{}", self.log());
        } else {
            assert_lacks(&self.log(), "panicked");
        }
    }
}
