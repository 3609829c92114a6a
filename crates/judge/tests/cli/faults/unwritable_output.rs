//! A place that cannot be written to is found before any program is built.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};

use crate::confinement::TeacherAccount;
use crate::support::{Ran, SUM_PY};

fn account_with_class() -> TeacherAccount {
    let account = TeacherAccount::unprivileged();
    account.write("opt/course/class/ada/try.py", SUM_PY);
    account.write("opt/course/out/feedback/notes.txt", "mine");
    account.write("opt/course/out/.judge/written.json", "{}");
    account.set_tests(&["1 2"]);
    account
}

/// Runs the judge while `folder` is read-only.
fn judge_with_read_only(account: &TeacherAccount, folder: &str, args: &[&str]) -> Ran {
    let folder = account.path("opt/course").join(folder);
    fs::set_permissions(&folder, Permissions::from_mode(0o555)).unwrap();
    let ran = Ran::of(account.command(account.binary()).args(args));
    fs::set_permissions(&folder, Permissions::from_mode(0o755)).unwrap();
    ran
}

#[test]
fn an_unwritable_results_folder_is_found_before_the_grading() {
    let account = account_with_class();
    symlink("nowhere", account.path("opt/course/broken")).unwrap();
    let too_long = "x".repeat(300);

    for (read_only, out, named) in [
        ("out", "out", "out"),
        ("out", "out/new/deeper", "out/new/deeper"),
        ("out/feedback", "out", "out/feedback/"),
        ("out/.judge", "out", "out/.judge"),
        ("out", "broken", "broken"),
        ("out", &too_long, &too_long),
    ] {
        let ran = judge_with_read_only(&account, read_only, &["grade", "class", "--out", out]);

        let complaint = format!("cannot write {named}: ");
        ran.exits(3).says(&complaint).says("--out");
        assert!(account.folder_is_empty("opt/cache"), "{out}");
    }
}

#[test]
fn other_commands_also_try_their_folder_first() {
    let account = account_with_class();
    let cases: [(&str, &[&str]); 4] = [
        ("out", &["export", "--as=student", "--out=out/handout"]),
        ("out", &["export", "--as=icpc", "--out=out/packages.zip"]),
        ("problems/try/tests", &["add-test", "try", "--generate=1"]),
        ("problems/try/tests", &["stress", "try", "class", "--save"]),
    ];

    for (read_only, args) in cases {
        let ran = judge_with_read_only(&account, read_only, args);

        ran.exits(3).says("Permission denied");
        assert!(account.folder_is_empty("opt/cache"), "{args:?}");
    }
}
