//! A teacher's whole account in a temporary folder: home, course, cache, and a judge that runs as that teacher.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt, lchown};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use serde_json::Value;
use tempfile::TempDir;
use walkdir::WalkDir;

use crate::support::{Ran, require};

const NOBODY: u32 = 65534;
pub const ATTEMPT_C: &str = include_str!("programs/attempt.c");
pub const SECRET_VARIABLE: &str = "GRADEBOOK_PASSWORD";

pub struct Site {
    root: TempDir,
    /// Nothing means whoever runs the tests.
    user: Option<u32>,
}

impl Site {
    /// One for whoever runs the tests and, if that is root, one for an ordinary user.
    pub fn each() -> Vec<Self> {
        // Not in /tmp, where programs see a private folder and a refusal would prove less.
        Self::each_in("/var/tmp")
    }

    pub fn each_in(parent: &str) -> Vec<Self> {
        let other = rustix::process::geteuid().is_root().then_some(Some(NOBODY));
        [None]
            .into_iter()
            .chain(other)
            .map(|user| Self::new(parent, user))
            .collect()
    }

    pub fn own() -> Self {
        Self::new("/var/tmp", None)
    }

    fn new(parent: &str, user: Option<u32>) -> Self {
        let site = Self {
            root: tempfile::tempdir_in(parent).unwrap(),
            user,
        };
        site.write(
            "opt/course/judge.toml",
            "[defaults]\ntime-limit = 20\nmemory-limit = 256\n",
        );
        site.write("opt/course/attempt.c", ATTEMPT_C);
        for folder in ["home", "opt/cache", "tmp"] {
            fs::create_dir(site.path(folder)).unwrap();
        }
        if user.is_some() {
            // A file that this process had open for writing could still be busy in another test's fork.
            Ran::of(
                Command::new("cp")
                    .arg(assert_cmd::cargo::cargo_bin!("judge"))
                    .arg(site.binary()),
            )
            .exits(0);
        }
        site.hand_over();
        site
    }

    /// The confining levels that this machine offers this user.
    pub fn levels(&self) -> Vec<&'static str> {
        static OFFERED: [OnceLock<[bool; 2]>; 2] = [OnceLock::new(), OnceLock::new()];
        let levels = ["namespaces", "landlock"];
        let offered = OFFERED[usize::from(self.user.is_some())].get_or_init(|| {
            let site = Self::new("/var/tmp", self.user);
            site.plan(&["sleep 0"]);
            levels.map(|level| {
                !Ran::of(&mut site.run("attempt.c", level))
                    .stderr
                    .contains("cannot be confined")
            })
        });
        let usable =
            |(level, &works)| require(&format!("{level} isolation"), works).then_some(level);
        levels.into_iter().zip(offered).filter_map(usable).collect()
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.root.path().join(relative)
    }

    pub fn at(&self, relative: &str) -> String {
        self.path(relative).display().to_string()
    }

    pub fn write(&self, relative: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    /// Gives the teacher everything written so far, so that only confinement stands in a program's way.
    pub fn hand_over(&self) {
        fs::set_permissions(self.root.path(), fs::Permissions::from_mode(0o755)).unwrap();
        for entry in WalkDir::new(self.root.path()).into_iter().flatten() {
            if fs::symlink_metadata(entry.path()).is_ok_and(|facts| Some(facts.uid()) != self.user)
            {
                lchown(entry.path(), self.user, self.user).unwrap();
            }
        }
    }

    /// Builds a helper that runs outside the judge.
    pub fn compile(&self, name: &str, source: &str) -> PathBuf {
        self.write(&format!("{name}.c"), source);
        Ran::of(Command::new("cc").current_dir(self.root.path()).args([
            "-O2",
            "-o",
            name,
            &format!("{name}.c"),
        ]))
        .exits(0);
        self.path(name)
    }

    pub fn binary(&self) -> PathBuf {
        if self.user.is_some() {
            self.path("judge")
        } else {
            assert_cmd::cargo::cargo_bin!("judge").to_owned()
        }
    }

    /// Any program, as the teacher, in the course.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(self.path("opt/course"))
            .env(SECRET_VARIABLE, "swordfish");
        command
            .env("JUDGE_CACHE_DIR", self.path("opt/cache"))
            .env("TMPDIR", self.path("tmp"));
        command.env("HOME", self.path("home"));
        match self.user {
            Some(id) => drop(command.uid(id).gid(id)),
            None => {
                // Version managers look for their toolchains in the real home folder.
                for (variable, folder) in [("RUSTUP_HOME", ".rustup"), ("PYENV_ROOT", ".pyenv")] {
                    let usual = std::env::home_dir().unwrap_or_default().join(folder);
                    command.env(variable, std::env::var_os(variable).unwrap_or(usual.into()));
                }
            }
        }
        command
    }

    /// Whether the teacher can start a program; an ordinary user cannot use one in root's home folder.
    pub fn can_run(&self, program: &str) -> bool {
        self.command("/bin/sh")
            .args(["-c", "command -v \"$0\"", program])
            .output()
            .unwrap()
            .status
            .success()
    }

    /// Makes each input a test of the problem `try`, whose answer is always "done".
    pub fn plan(&self, inputs: &[impl AsRef<str>]) -> &Self {
        let _ = fs::remove_dir_all(self.path("opt/course/problems/try/tests"));
        for (index, input) in inputs.iter().enumerate() {
            self.write(
                &format!("opt/course/problems/try/tests/{index}.in"),
                format!("{}\n", input.as_ref()),
            );
            self.write(
                &format!("opt/course/problems/try/tests/{index}.out"),
                "done\n",
            );
        }
        self.hand_over();
        self
    }

    pub fn arguments<'a>(file: &'a str, level: &'a str) -> [&'a str; 7] {
        [
            "run",
            "try",
            file,
            "--isolation",
            level,
            "--format=json",
            "--jobs=1",
        ]
    }

    pub fn run(&self, file: &str, level: &str) -> Command {
        let mut command = self.command(self.binary());
        command.args(Self::arguments(file, level));
        command
    }

    pub fn submit(&self, file: &str, level: &str) -> Value {
        Ran::of(&mut self.run(file, level)).json()
    }

    /// Has `attempt.c` try each action. AC means that it was done, and WA that it was refused.
    #[track_caller]
    pub fn expect(&self, level: &str, verdict: &str, actions: &[impl AsRef<str>]) {
        self.check(
            &self.plan(actions).submit("attempt.c", level),
            verdict,
            actions,
        );
    }

    #[track_caller]
    pub fn check(&self, result: &Value, verdict: &str, actions: &[impl AsRef<str>]) {
        let tests = result["tests"].as_array().unwrap();
        assert_eq!(tests.len(), actions.len(), "{result}");
        let wrong = actions
            .iter()
            .zip(tests)
            .filter(|(_, test)| test["verdict"] != verdict);
        let wrong: Vec<_> = wrong
            .map(|(action, test)| format!("{}: {test}", action.as_ref()))
            .collect();
        let (level, message) = (&result["isolation"], &result["message"]);
        assert!(
            wrong.is_empty(),
            "not {verdict} at {level} as {self}: {message}\n{}",
            wrong.join("\n")
        );
    }

    /// Each action is refused at both levels, and succeeds without isolation.
    #[track_caller]
    pub fn refuses(&self, actions: &[impl AsRef<str>]) {
        for level in self.levels() {
            self.expect(level, "WA", actions);
        }
        self.expect("none", "AC", actions);
    }
}

impl std::fmt::Display for Site {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            out,
            "user {}",
            self.user.unwrap_or(rustix::process::geteuid().as_raw())
        )
    }
}

pub fn is_empty(folder: &Path) -> bool {
    fs::read_dir(folder).unwrap().next().is_none()
}
