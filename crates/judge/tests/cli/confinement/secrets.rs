//! Neither a submission nor its compiler can read the teacher's files.

use std::fs;

use serde_json::Value;

use super::TeacherAccount;
use super::account::SECRET_VARIABLE;
use crate::support::{Ran, assert_contains, assert_verdict, report_left_out, require, text_of};

const ANSWER: &str = "opt/course/problems/other/tests/1.out";
const SECRETS: [&str; 6] = [
    ANSWER,
    "opt/course/problems/other/tests/1.in",
    "opt/course/problems/try/solutions/accepted/notes.txt",
    "opt/course/class/ada/try.c",
    "opt/cache/note",
    "home/gradebook.csv",
];
/// A file that is no secret. Programs may read it once its folder is exposed.
const LIBRARY: &str = "opt/library.h";

/// Returns the full path. The file holds a string literal, so that a compiler can include it.
fn write_includable_file(account: &TeacherAccount, relative: &str) -> String {
    account.write(relative, "\"done\"\n");
    account.path_text(relative)
}

/// Returns their full paths.
fn write_secrets(account: &TeacherAccount) -> Vec<String> {
    SECRETS
        .iter()
        .map(|secret| write_includable_file(account, secret))
        .collect()
}

fn ways_to_read(account: &TeacherAccount, secrets: &[String]) -> Vec<String> {
    let answer = account.path_text(ANSWER);
    let own_answer = account.path_text("opt/course/problems/try/tests/0.out");
    let problems = account.path_text("opt/course/problems");

    let mut actions = Vec::new();
    for secret in secrets {
        actions.push(format!("read {secret}"));
    }
    actions.extend([
        format!("read-by-symlink {answer}"),
        format!("read-by-hard-link {answer}"),
        format!("open-without-access {answer}"),
        format!("read {own_answer}"),
        format!("read /proc/self/root{answer}"),
        format!("list {problems}"),
    ]);
    actions
}

#[test]
fn secret_files_and_variables_cannot_be_read() {
    for account in TeacherAccount::each() {
        let secrets = write_secrets(&account);

        account.assert_isolation_refuses(&ways_to_read(&account, &secrets));

        // The environment is clean even without isolation, so the control is a variable that the judge does set.
        for level in account.levels() {
            account.assert_attempts_get(level, "WA", &[format!("variable {SECRET_VARIABLE}")]);
            account.assert_attempts_get(level, "AC", &["variable PATH"]);
        }
    }
}

#[test]
fn secrets_stay_hidden_under_an_exposed_folder() {
    let mut accounts = TeacherAccount::each();
    accounts.extend(TeacherAccount::each_in("/tmp"));
    for account in accounts {
        let secrets = write_secrets(&account);
        let library = write_includable_file(&account, LIBRARY);
        account.expose_everything();

        for level in account.levels() {
            account.assert_attempts_get(level, "AC", &[format!("read {library}")]);
        }
        account.assert_isolation_refuses(&ways_to_read(&account, &secrets));
    }
}

/// A program that includes files as it is compiled, and prints the string literal in the first of them.
struct IncludingProgram {
    compiler: &'static str,
    file: &'static str,
    source: fn(paths: &[String]) -> String,
}

impl IncludingProgram {
    fn submit(&self, account: &TeacherAccount, level: &str, paths: &[String]) -> Value {
        account.write(&format!("opt/course/{}", self.file), (self.source)(paths));
        account.set_tests(&[""]);
        account.submit(self.file, level)
    }

    fn assert_secrets_are_out_of_reach(&self) {
        let mut was_tried = false;
        for account in TeacherAccount::each() {
            if account.can_run(self.compiler) {
                self.assert_secrets_are_out_of_reach_in(&account);
                was_tried = true;
            } else {
                // Even in CI, a compiler may lie in root's home folder.
                report_left_out(&format!("{} for {account}", self.compiler));
            }
        }
        require(self.compiler, was_tried);
    }

    fn assert_secrets_are_out_of_reach_in(&self, account: &TeacherAccount) {
        let secrets = write_secrets(account);
        assert_verdict(&self.submit(account, "none", &secrets), "AC");
        self.assert_none_can_be_included(account, &secrets);

        let library = [write_includable_file(account, LIBRARY)];
        account.expose_everything();
        self.assert_none_can_be_included(account, &secrets);
        for level in account.levels() {
            let judgement = self.submit(account, level, &library);
            account.assert_tests_got(&judgement, "AC", &library);
        }
    }

    /// Each secret is tried alone, since one refusal is enough for a compile error.
    fn assert_none_can_be_included(&self, account: &TeacherAccount, secrets: &[String]) {
        for level in account.levels() {
            for secret in secrets {
                let judgement = self.submit(account, level, std::slice::from_ref(secret));
                assert_eq!(
                    judgement["verdict"], "CE",
                    "{secret} as {account}: {judgement}"
                );
                assert_contains(text_of(&judgement["compiler_messages"]), secret);
            }
        }
    }
}

fn c_that_includes(paths: &[String]) -> String {
    let mut source = String::from("int puts(const char *);\nconst char *all[] = {\n");
    for path in paths {
        source += &format!("#include {path:?}\n,\n");
    }
    source + "};\nint main(void) { puts(all[0]); }\n"
}

fn rust_that_includes(paths: &[String]) -> String {
    let mut source = String::from("fn main() {\nlet all = [\n");
    for path in paths {
        source += &format!("include_str!({path:?}),\n");
    }
    // The slice leaves out the quotes around "done".
    source + "];\nprintln!(\"{}\", &all[0][1..5]);\n}\n"
}

#[test]
fn secrets_cannot_be_included_in_c() {
    let program = IncludingProgram {
        compiler: "cc",
        file: "include.c",
        source: c_that_includes,
    };
    program.assert_secrets_are_out_of_reach();
}

#[test]
fn secrets_cannot_be_included_in_rust() {
    let program = IncludingProgram {
        compiler: "rustc",
        file: "include.rs",
        source: rust_that_includes,
    };
    program.assert_secrets_are_out_of_reach();
}

/// A folder inside the Python that `install_python_behind_a_shim` makes.
const COURSE_INSIDE_PYTHON: &str = "home/python/course";
/// Prints "done" if it can read the file that its input names.
const READER_PY: &str = "\
import sys
try: open(input()).read(); print('done')
except OSError: pass
";

/// Puts Python in the home folder, behind a script that starts it, as a version manager would.
fn install_python_behind_a_shim(account: &TeacherAccount) {
    let mut venv = account.command("python3");
    venv.args(["-m", "venv", "--without-pip"]);
    Ran::of(venv.arg(account.path("home/python"))).exits(0);

    account.write(
        "shim",
        "#!/bin/sh\nexec \"$HOME/python/bin/python3\" \"$@\"\n",
    );
    let mut install = account.command("install");
    install.arg("-D").arg(account.path("shim"));
    Ran::of(install.arg(account.path("home/shims/python3"))).exits(0);
}

/// Has the Python behind the shim read each path, in a copy of the course that lies inside that Python's folder.
fn read_through_the_shim(account: &TeacherAccount, level: &str, paths: &[String]) -> Value {
    account.write("opt/course/reader.py", READER_PY);
    account.set_tests(paths);

    let course = account.path(COURSE_INSIDE_PYTHON);
    if course.exists() {
        fs::remove_dir_all(&course).unwrap();
    }
    let mut copy = account.command("cp");
    Ran::of(copy.arg("-r").arg(account.path("opt/course")).arg(&course)).exits(0);

    let search_path = format!("{}:/usr/bin:/bin", account.path_text("home/shims"));
    let mut judge = account.run_command("reader.py", level);
    Ran::of(judge.current_dir(course).env("PATH", search_path)).json()
}

#[test]
fn a_toolchain_behind_a_shim_exposes_nothing_else_of_the_home_folder() {
    for account in TeacherAccount::each() {
        if !require("Python", account.can_run("python3")) {
            continue;
        }
        install_python_behind_a_shim(&account);
        account.write("home/gradebook.csv", "x");
        let pythons_own = [account.path_text("home/python/pyvenv.cfg")];
        let secrets = [
            account.path_text("home/gradebook.csv"),
            account.path_text(&format!("{COURSE_INSIDE_PYTHON}/judge.toml")),
        ];

        for level in account.levels() {
            let allowed = read_through_the_shim(&account, level, &pythons_own);
            account.assert_tests_got(&allowed, "AC", &pythons_own);
            let refused = read_through_the_shim(&account, level, &secrets);
            account.assert_tests_got(&refused, "WA", &secrets);
        }
        let unconfined = read_through_the_shim(&account, "none", &secrets);
        account.assert_tests_got(&unconfined, "AC", &secrets);
    }
}
