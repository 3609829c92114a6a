//! A run of the judge that is held in the middle of a test, so that its processes can be found and signalled.

use std::fs;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};

use crate::confinement::TeacherAccount;
use crate::support::{Ran, eventually};

/// The names that `attempt.c` gives its two processes when it is told to linger.
const SUBMISSION: &str = "lingering";
const DAEMON: &str = "daemon";

/// Those processes end by themselves after a minute. One that is gone in half that time was ended by the judge.
const HALF_THEIR_LIFETIME: Duration = Duration::from_secs(30);

#[derive(Clone, Debug)]
struct LiveProcess {
    pid: i32,
    parent: i32,
    name: String,
    /// Tells this process from a later one with the same id.
    start_time: String,
}

impl LiveProcess {
    /// Returns nothing if the process is gone or is a zombie.
    fn read(pid: i32) -> Option<Self> {
        // The places of fields in /proc/PID/stat, counted from the one after the name.
        const STATE: usize = 0;
        const PARENT: usize = 1;
        const START_TIME: usize = 19;

        let stat = fs::read_to_string(format!("/proc/{pid}/stat")).ok()?;
        let (_, after_pid) = stat.split_once('(')?;
        let (name, after_name) = after_pid.rsplit_once(") ")?;
        let fields: Vec<&str> = after_name.split(' ').collect();
        if fields[STATE] == "Z" {
            return None;
        }
        Some(Self {
            pid,
            parent: fields[PARENT].parse().ok()?,
            name: name.to_owned(),
            start_time: fields[START_TIME].to_owned(),
        })
    }

    fn is_alive(&self) -> bool {
        Self::read(self.pid).is_some_and(|current| current.start_time == self.start_time)
    }
}

fn all_processes() -> Vec<LiveProcess> {
    let mut processes = Vec::new();
    for entry in fs::read_dir("/proc").unwrap().flatten() {
        if let Ok(pid) = entry.file_name().to_string_lossy().parse()
            && let Some(process) = LiveProcess::read(pid)
        {
            processes.push(process);
        }
    }
    processes
}

/// A process and all its descendants, with parents before their children.
fn process_tree(root: i32) -> Vec<LiveProcess> {
    let Some(root) = LiveProcess::read(root) else {
        return Vec::new();
    };
    let all = all_processes();
    let mut tree = vec![root];
    let mut visited = 0;
    while visited < tree.len() {
        let parent = tree[visited].pid;
        let children = all.iter().filter(|process| process.parent == parent);
        tree.extend(children.cloned());
        visited += 1;
    }
    tree
}

/// A judge whose submission has started a daemon, and waits to be released.
pub struct LingeringRun {
    judge: Child,
    /// The judge and its descendants, as they were when the submission was last found.
    processes: Vec<LiveProcess>,
}

impl LingeringRun {
    /// Starts the judge on one test, and returns once the submission lingers.
    pub fn start(account: &TeacherAccount, level: &str) -> Self {
        Self::start_on_tests(account, level, 1)
    }

    /// The submission lingers on each test in turn.
    pub fn start_on_tests(account: &TeacherAccount, level: &str, count: usize) -> Self {
        account.set_tests(&vec!["linger"; count]);
        let judge = account
            .run_command("attempt.c", level)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let mut run = Self {
            judge,
            processes: Vec::new(),
        };
        run.wait_for_submission();
        run
    }

    fn wait_for_submission(&mut self) {
        eventually("the submission and its daemon", || {
            assert_eq!(
                self.judge.try_wait().unwrap(),
                None,
                "the judge ended early"
            );
            self.processes = process_tree(self.judge.id() as i32);
            self.find(SUBMISSION).is_some() && self.find(DAEMON).is_some()
        });
    }

    /// Asserts that the submission and its daemon are ended, and that the judge then starts the submission again.
    pub fn wait_for_next_submission(&mut self) {
        let waiting_since = Instant::now();
        let submission = self.find(SUBMISSION).unwrap();
        let daemon = self.find(DAEMON).unwrap();
        eventually("the submission and its daemon to end", || {
            !submission.is_alive() && !daemon.is_alive()
        });
        assert_ended_by_the_judge(&self.processes, waiting_since);
        self.wait_for_submission();
    }

    fn find(&self, name: &str) -> Option<&LiveProcess> {
        self.processes.iter().find(|process| process.name == name)
    }

    /// Signals the judge, or one of its descendants.
    pub fn signal(&self, name: &str, signal: Signal) {
        let process = self.find(name).unwrap();
        kill_process(Pid::from_raw(process.pid).unwrap(), signal).unwrap();
    }

    /// Lets the submission print the right answer and end. It does not end its daemon.
    pub fn release_submission(&self) {
        self.signal(SUBMISSION, Signal::USR1);
    }

    /// Waits for the judge to end, and asserts that all its descendants end with it.
    pub fn finish(self) -> Ran {
        let waiting_since = Instant::now();
        let ran = Ran::from(self.judge.wait_with_output().unwrap());
        eventually("every process to end", || {
            !self.processes.iter().any(LiveProcess::is_alive)
        });
        assert_ended_by_the_judge(&self.processes, waiting_since);
        ran
    }
}

#[track_caller]
fn assert_ended_by_the_judge(processes: &[LiveProcess], waiting_since: Instant) {
    assert!(
        waiting_since.elapsed() < HALF_THEIR_LIFETIME,
        "one of these was left to end by itself: {processes:?}"
    );
}
