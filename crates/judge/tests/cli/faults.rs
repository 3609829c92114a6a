//! Killed judges, killed supervisors and full disks.

use std::fs;
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};

use crate::confinement_site::{Site, is_empty};
use crate::support::{Ran, eventually, have, require};

#[derive(Clone, Debug)]
struct Process {
    pid: i32,
    parent: i32,
    name: String,
    started: String,
}

impl Process {
    /// Nothing for a zombie.
    fn read(pid: i32) -> Option<Self> {
        let stat = fs::read_to_string(format!("/proc/{pid}/stat")).ok()?;
        let (name, rest) = stat.split_once('(')?.1.rsplit_once(") ")?;
        let fields: Vec<&str> = rest.split(' ').collect();
        let process = Self {
            pid,
            parent: fields[1].parse().ok()?,
            name: name.into(),
            started: fields[19].into(),
        };
        (fields[0] != "Z").then_some(process)
    }

    fn is_alive(&self) -> bool {
        Self::read(self.pid).is_some_and(|now| now.started == self.started)
    }
}

/// A judge whose submission has started a daemon and now waits to be released.
struct Lingering {
    judge: Child,
    /// The judge and all its descendants.
    family: Vec<Process>,
}

impl Lingering {
    fn start(site: &Site, level: &str) -> Self {
        let mut command = site.plan(&["linger"]).run("attempt.c", level);
        let judge = command
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let mut this = Self {
            judge,
            family: Vec::new(),
        };
        this.await_submission();
        this
    }

    fn await_submission(&mut self) {
        eventually("the submission and its daemon", || {
            assert!(
                self.judge.try_wait().unwrap().is_none(),
                "the judge ended early"
            );
            let ids = fs::read_dir("/proc")
                .unwrap()
                .flatten()
                .filter_map(|entry| entry.file_name().to_str()?.parse().ok());
            let everyone: Vec<Process> = ids.filter_map(Process::read).collect();
            self.family = Process::read(self.judge.id() as i32).into_iter().collect();
            let mut next = 0;
            while let Some(parent) = self.family.get(next).map(|process| process.pid) {
                self.family.extend(
                    everyone
                        .iter()
                        .filter(|process| process.parent == parent)
                        .cloned(),
                );
                next += 1;
            }
            ["lingering", "daemon"]
                .iter()
                .all(|name| self.family.iter().any(|process| process.name == *name))
        });
    }

    fn named(&self, name: &str) -> &Process {
        self.family
            .iter()
            .find(|process| process.name == name)
            .unwrap()
    }

    fn signal(&self, name: &str, signal: Signal) {
        kill_process(Pid::from_raw(self.named(name).pid).unwrap(), signal).unwrap();
    }

    /// Returns once the whole family has gone, which must be long before the submission's own alarm.
    fn finish(self) -> Ran {
        let started = std::time::Instant::now();
        let ran = Ran::from(self.judge.wait_with_output().unwrap());
        eventually("every process to end", || {
            !self.family.iter().any(Process::is_alive)
        });
        assert!(
            started.elapsed().as_secs() < 30,
            "something outlived the judge: {:?}",
            self.family
        );
        ran
    }
}

fn at_each_level(test: impl Fn(&Site, &str)) {
    for site in Site::each() {
        site.levels()
            .into_iter()
            .for_each(|level| test(&site, level));
    }
}

#[test]
fn a_daemon_ends_with_its_test() {
    at_each_level(|site, level| {
        let run = Lingering::start(site, level);
        run.signal("lingering", Signal::USR1);
        run.finish().exits(0);
    });
}

#[test]
fn nothing_outlives_a_killed_judge_and_the_next_one_clears_up() {
    at_each_level(|site, level| {
        let run = Lingering::start(site, level);
        run.signal("judge", Signal::KILL);
        run.finish();
        assert!(!is_empty(&site.path("tmp")));
        site.expect(level, "AC", &["sleep 0"]);
        assert!(
            is_empty(&site.path("tmp")) && is_empty(&site.path("opt/cache/staging")),
            "{level} as {site}"
        );
    });
}

#[test]
fn an_interrupt_ends_every_child_and_removes_every_temporary_file() {
    at_each_level(|site, level| {
        let run = Lingering::start(site, level);
        run.signal("judge", Signal::INT);
        run.finish().exits(130);
        assert!(
            is_empty(&site.path("tmp")) && is_empty(&site.path("opt/cache/staging")),
            "{level} as {site}"
        );
    });
}

#[test]
fn a_killed_supervisor_or_keeper_is_replaced_and_its_test_repeated() {
    at_each_level(|site, level| {
        for victim in ["judge-supervise", "judge-keeper"] {
            let mut run = Lingering::start(site, level);
            run.signal(victim, Signal::KILL);
            eventually("the first run to end", || {
                !run.named("lingering").is_alive() && !run.named("daemon").is_alive()
            });
            run.await_submission();
            run.signal("lingering", Signal::USR1);
            run.finish().exits(0);
        }
    });
}

/// Runs the judge in a mount namespace where `folder` is a file system of `size`.
fn with_small_disk(site: &Site, level: &str, folder: &str, size: &str) -> Ran {
    let mut command = site.command("unshare");
    command.args([
        "-rm",
        "sh",
        "-c",
        r#"mount -t tmpfs -o "size=$0" small "$1" && shift && exec "$@""#,
        size,
    ]);
    Ran::of(
        command
            .arg(site.path(folder))
            .arg(site.binary())
            .args(Site::arguments("attempt.c", level)),
    )
}

#[test]
fn a_full_disk_is_never_the_students_fault() {
    let may_mount = || {
        Command::new("unshare")
            .args(["-rm", "true"])
            .output()
            .unwrap()
            .status
            .success()
    };
    if !have("unshare") || !require("user namespaces", may_mount()) {
        return;
    }
    let site = Site::own();
    site.plan(&["8-mib-files 1"]);
    for level in site.levels() {
        // Room for the source, but not for what the compiler makes of it.
        assert_eq!(
            with_small_disk(&site, level, "opt/cache", "24k")
                .exits(3)
                .json()["verdict"],
            "JE",
            "{level}"
        );
        with_small_disk(&site, level, "tmp", "100m").exits(0);
        // Under `namespaces`, scratch space is in memory.
        let verdict = if level == "namespaces" { "AC" } else { "JE" };
        assert_eq!(
            with_small_disk(&site, level, "tmp", "2m").json()["verdict"],
            verdict,
            "{level}"
        );
    }
}

#[test]
fn claiming_a_full_disk_does_not_make_it_one() {
    at_each_level(|site, level| site.expect(level, "RE", &["blame-quota"]));
}

#[test]
fn a_run_that_the_machine_held_up_is_repeated() {
    let site = Site::own();
    site.write("opt/course/problems/try/problem.toml", "time-limit = 1");
    for level in site.levels() {
        let mut run = Lingering::start(&site, level);
        run.signal("judge-supervise", Signal::STOP);
        // Past the wall limit of 4 s.
        std::thread::sleep(std::time::Duration::from_millis(4200));
        run.signal("judge-supervise", Signal::CONT);
        eventually("the first run to end", || {
            !run.named("lingering").is_alive() && !run.named("daemon").is_alive()
        });
        run.await_submission();
        run.signal("lingering", Signal::USR1);
        assert_eq!(
            run.finish().exits(0).json()["tests"][0]["repeated"],
            "starved",
            "{level}"
        );
    }
}
