//! A teacher's whole account in a temporary folder, and a judge that runs as that teacher.

use std::ffi::OsStr;
use std::os::unix::fs::{MetadataExt, PermissionsExt, lchown};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;
use std::sync::OnceLock;
use std::{env, fmt, fs};

use rustix::process::geteuid;
use serde_json::Value;
use tempfile::TempDir;
use walkdir::WalkDir;

use crate::support::{Ran, isolation_was_refused, items_of, judge_binary, require};

/// The isolation levels that confine a program, which is all but `none`.
pub const CONFINING_LEVELS: [&str; 2] = ["namespaces", "landlock"];
/// A variable in the teacher's environment that no submission may see.
pub const SECRET_VARIABLE: &str = "GRADEBOOK_PASSWORD";

const NOBODY_ID: u32 = 65534;
/// Programs have a private /tmp, so a refusal there would prove less.
const USUAL_PARENT: &str = "/var/tmp";

#[derive(Clone, Copy, PartialEq)]
enum AccountOwner {
    /// Whoever runs the tests.
    Tester,
    /// The user `nobody`, whom only root can become.
    Nobody,
}

/// Paths are relative to a folder that holds `home`, `tmp`, `opt/cache` and `opt/course`.
/// The course has one problem, `try`.
pub struct TeacherAccount {
    root: TempDir,
    owner: AccountOwner,
}

impl TeacherAccount {
    /// An account for whoever runs the tests.
    pub fn own() -> Self {
        Self::new(USUAL_PARENT, AccountOwner::Tester)
    }

    /// An account for an ordinary user: `nobody` if root runs the tests.
    pub fn unprivileged() -> Self {
        if geteuid().is_root() {
            Self::new(USUAL_PARENT, AccountOwner::Nobody)
        } else {
            Self::own()
        }
    }

    /// An account for whoever runs the tests and, if that is root, one for an ordinary user.
    pub fn each() -> Vec<Self> {
        Self::each_in(USUAL_PARENT)
    }

    pub fn each_in(parent: &str) -> Vec<Self> {
        let mut accounts = vec![Self::new(parent, AccountOwner::Tester)];
        if geteuid().is_root() {
            accounts.push(Self::new(parent, AccountOwner::Nobody));
        }
        accounts
    }

    fn new(parent: &str, owner: AccountOwner) -> Self {
        let account = Self {
            root: tempfile::tempdir_in(parent).unwrap(),
            owner,
        };
        fs::set_permissions(&account.root, PermissionsExt::from_mode(0o755)).unwrap();
        for folder in ["home", "tmp", "opt/cache"] {
            fs::create_dir_all(account.path(folder)).unwrap();
        }
        account.write(
            "opt/course/judge.toml",
            "[defaults]\ntime-limit = 20\nmemory-limit = 256\n",
        );
        account.write(
            "opt/course/attempt.c",
            include_str!("../programs/attempt.c"),
        );
        if owner == AccountOwner::Nobody {
            // If this process wrote the copy, another test's fork could inherit the open file. The kernel would then
            // refuse to start the copy, as busy.
            Ran::of(Command::new("cp").arg(judge_binary()).arg(account.binary())).exits(0);
        }
        account.give_files_to_owner();
        account
    }

    /// The confining levels that this machine offers this user. It says so when one is left out.
    pub fn levels(&self) -> Vec<&'static str> {
        static FOR_TESTER: OnceLock<Vec<&str>> = OnceLock::new();
        static FOR_NOBODY: OnceLock<Vec<&str>> = OnceLock::new();

        let known = match self.owner {
            AccountOwner::Tester => &FOR_TESTER,
            AccountOwner::Nobody => &FOR_NOBODY,
        };
        let offered = known.get_or_init(|| find_offered_levels(self.owner));
        for level in CONFINING_LEVELS {
            require(&format!("{level} isolation"), offered.contains(&level));
        }
        offered.clone()
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.root.path().join(relative)
    }

    /// The full path, for use in an action or a setting.
    pub fn path_text(&self, relative: &str) -> String {
        self.path(relative).display().to_string()
    }

    pub fn folder_is_empty(&self, relative: &str) -> bool {
        fs::read_dir(self.path(relative)).unwrap().next().is_none()
    }

    /// Writes a file, and makes the folders above it.
    pub fn write(&self, relative: &str, content: impl AsRef<[u8]>) {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    /// Replaces the tests of `try` with one for each input, named 0, 1 and so on. Every answer is "done".
    /// It also gives the teacher all files written so far, so call it last before a run.
    pub fn set_tests(&self, inputs: &[impl AsRef<str>]) {
        let tests = "opt/course/problems/try/tests";
        if self.path(tests).exists() {
            fs::remove_dir_all(self.path(tests)).unwrap();
        }
        for (number, input) in inputs.iter().enumerate() {
            let line = format!("{}\n", input.as_ref());
            self.write(&format!("{tests}/{number}.in"), line);
            self.write(&format!("{tests}/{number}.out"), "done\n");
        }
        self.give_files_to_owner();
    }

    /// Once the teacher owns every file, only confinement stands in a program's way.
    fn give_files_to_owner(&self) {
        if self.owner == AccountOwner::Tester {
            return;
        }
        for entry in WalkDir::new(&self.root).into_iter().flatten() {
            if fs::symlink_metadata(entry.path()).is_ok_and(|file| file.uid() != NOBODY_ID) {
                lchown(entry.path(), Some(NOBODY_ID), Some(NOBODY_ID)).unwrap();
            }
        }
    }

    /// Lets programs read the whole account, as if toolchains were installed above the course, the cache and the
    /// home folder.
    pub fn expose_everything(&self) {
        let folders = [self.path_text(""), self.path_text("opt")];
        let settings = format!(
            "[defaults]\ntime-limit = 20\n\
             [languages.c]\nexpose = {folders:?}\n\
             [languages.rust]\nexpose = {folders:?}\n"
        );
        self.write("opt/course/judge.toml", settings);
    }

    /// Builds a C program that runs outside the judge, and returns its path.
    pub fn compile(&self, name: &str, source: &str) -> PathBuf {
        let file = format!("{name}.c");
        self.write(&file, source);
        let mut compiler = Command::new("cc");
        compiler.current_dir(&self.root);
        Ran::of(compiler.args(["-O2", "-o", name, &file])).exits(0);
        self.path(name)
    }

    /// The judge's binary. An ordinary user gets a copy, since the build folder may be closed to them.
    pub fn binary(&self) -> PathBuf {
        match self.owner {
            AccountOwner::Tester => judge_binary().to_owned(),
            AccountOwner::Nobody => self.path("judge"),
        }
    }

    /// Any program, as the teacher, in the course.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(self.path("opt/course"))
            .env(SECRET_VARIABLE, "swordfish")
            .env("JUDGE_CACHE_DIR", self.path("opt/cache"))
            .env("TMPDIR", self.path("tmp"))
            .env("HOME", self.path("home"));
        match self.owner {
            AccountOwner::Tester => point_version_managers_at_real_home(&mut command),
            AccountOwner::Nobody => {
                command.uid(NOBODY_ID).gid(NOBODY_ID);
            }
        }
        command
    }

    /// Whether the teacher can start a program. An ordinary user cannot use one in root's home folder.
    pub fn can_run(&self, program: &str) -> bool {
        let mut shell = self.command("/bin/sh");
        shell.args(["-c", "command -v \"$0\"", program]);
        Ran::of(&mut shell).code == 0
    }

    /// The command that judges a file of the course.
    pub fn run_command(&self, file: &str, level: &str) -> Command {
        let mut command = self.command(self.binary());
        command.args(run_arguments(file, level));
        command
    }

    /// Runs `doctor` through `env`, or a command that ends by starting `env`. It finds no toolchain to try.
    pub fn run_doctor(&self, mut env: Command, level: &str) -> Ran {
        env.arg("PATH=/nowhere").arg(self.binary());
        Ran::of(env.args(["doctor", "--isolation", level]))
    }

    /// Judges a file of the course, and returns the JSON.
    pub fn submit(&self, file: &str, level: &str) -> Value {
        Ran::of(&mut self.run_command(file, level)).json()
    }

    /// Has `attempt.c` try each action as a test of its own, and returns the JSON.
    pub fn attempt(&self, level: &str, actions: &[impl AsRef<str>]) -> Value {
        self.set_tests(actions);
        self.submit("attempt.c", level)
    }

    /// Has `attempt.c` try each action. AC means that it was done, and WA that it was refused.
    #[track_caller]
    pub fn assert_attempts_get(&self, level: &str, verdict: &str, actions: &[impl AsRef<str>]) {
        let judgement = self.attempt(level, actions);
        self.assert_tests_got(&judgement, verdict, actions);
    }

    /// Asserts that each action is refused at every confining level, and succeeds without isolation.
    #[track_caller]
    pub fn assert_isolation_refuses(&self, actions: &[impl AsRef<str>]) {
        for level in self.levels() {
            self.assert_attempts_get(level, "WA", actions);
        }
        self.assert_attempts_get("none", "AC", actions);
    }

    /// Asserts that there is a test for each input, and that each has the verdict.
    #[track_caller]
    pub fn assert_tests_got(&self, judgement: &Value, verdict: &str, inputs: &[impl AsRef<str>]) {
        assert!(!inputs.is_empty(), "nothing was tried");
        let tests = items_of(&judgement["tests"]);
        assert_eq!(tests.len(), inputs.len(), "{judgement}");

        let mut wrong = Vec::new();
        for (input, test) in inputs.iter().zip(tests) {
            if test["verdict"] != verdict {
                wrong.push(format!("{}: {test}", input.as_ref()));
            }
        }
        assert!(
            wrong.is_empty(),
            "not {verdict} at {} as {self}: {}\n{}",
            judgement["isolation"],
            judgement["message"],
            wrong.join("\n")
        );
    }
}

impl fmt::Display for TeacherAccount {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let id = match self.owner {
            AccountOwner::Tester => geteuid().as_raw(),
            AccountOwner::Nobody => NOBODY_ID,
        };
        write!(out, "user {id}")
    }
}

/// The judge's arguments for judging a file on `try`, one test at a time and in order.
pub fn run_arguments<'a>(file: &'a str, level: &'a str) -> [&'a str; 7] {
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

fn find_offered_levels(owner: AccountOwner) -> Vec<&'static str> {
    let account = TeacherAccount::new(USUAL_PARENT, owner);
    account.set_tests(&["sleep 0"]);
    let mut offered = Vec::new();
    for level in CONFINING_LEVELS {
        let ran = Ran::of(&mut account.run_command("attempt.c", level));
        if !isolation_was_refused(&ran) {
            offered.push(level);
        }
    }
    offered
}

/// Version managers look for their toolchains in the home folder, which the account replaces.
fn point_version_managers_at_real_home(command: &mut Command) {
    let real_home = env::home_dir().unwrap_or_default();
    for (variable, folder) in [("RUSTUP_HOME", ".rustup"), ("PYENV_ROOT", ".pyenv")] {
        if env::var_os(variable).is_none() {
            command.env(variable, real_home.join(folder));
        }
    }
}
