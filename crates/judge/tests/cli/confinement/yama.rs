//! `doctor` names Yama's `ptrace_scope` where that stands in the way, and nowhere else.
//!
//! No test changes the setting. `scripts/old-kernel` can boot a kernel with any value of it.

use std::fs;

use super::TeacherAccount;
use crate::support::{Ran, have, require};

/// Lays a folder in memory over the kernel's settings, and runs a command without the right to trace.
const IMITATE_SCOPE: &str = r#"
    mount -t tmpfs imitation /proc/sys/kernel &&
    mkdir /proc/sys/kernel/yama &&
    echo "$0" >/proc/sys/kernel/yama/ptrace_scope &&
    exec setpriv --bounding-set=-sys_ptrace --inh-caps=-sys_ptrace env "$@""#;

fn real_scope() -> u32 {
    match fs::read_to_string("/proc/sys/kernel/yama/ptrace_scope") {
        Ok(text) => text.trim().parse().unwrap(),
        Err(_) => 0,
    }
}

#[track_caller]
fn assert_report_on_landlock(doctor: Ran, scope: u32) {
    if scope < 2 {
        doctor.exits(0).does_not_say("ptrace_scope");
        return;
    }
    doctor
        .exits(3)
        .says(&format!("kernel.yama.ptrace_scope is {scope}"))
        .says("ptrace_scope of 0 or 1");
}

#[test]
fn doctor_explains_this_kernels_scope() {
    let account = TeacherAccount::unprivileged();
    let levels = account.levels();
    let scope = real_scope();

    if scope >= 2 || levels.contains(&"landlock") {
        let doctor = account.run_doctor(account.command("env"), "landlock");
        assert_report_on_landlock(doctor, scope);
    }
    if levels.contains(&"namespaces") {
        let doctor = account.run_doctor(account.command("env"), "namespaces");
        if scope == 3 {
            doctor.exits(0).says("kernel.yama.ptrace_scope");
        } else {
            doctor.exits(0).does_not_say("ptrace_scope");
        }
    }
}

#[test]
fn doctor_explains_each_imitated_scope() {
    let account = TeacherAccount::unprivileged();
    if !require("both isolation levels", account.levels().len() == 2) {
        return;
    }
    if !["unshare", "mount", "setpriv"].into_iter().all(have) {
        return;
    }
    for scope in 0..=3 {
        // The imitation exists only in a mount namespace of this one command.
        let mut env = account.command("unshare");
        env.args(["--map-root-user", "--mount", "sh", "-c", IMITATE_SCOPE]);
        env.arg(scope.to_string());

        assert_report_on_landlock(account.run_doctor(env, "landlock"), scope);
    }
}
