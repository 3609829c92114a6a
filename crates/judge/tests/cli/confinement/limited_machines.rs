//! Where a machine keeps programs from doing something ordinary, `doctor` says so.

use std::os::unix::net::UnixListener;

use super::{TeacherAccount, run_arguments};
use crate::support::{Ran, test_verdicts};

#[test]
fn doctor_names_a_hard_limit_on_the_stack() {
    let account = TeacherAccount::unprivileged();
    for level in account.levels() {
        let mut env = account.command("/bin/sh");
        env.args(["-c", r#"ulimit -s 9000 && exec env "$@""#, "sh"]);

        let doctor = account.run_doctor(env, level);

        doctor.exits(0).says("9000 KiB").says("ulimit -Hs");
    }
}

#[test]
fn doctor_names_a_temporary_folder_that_is_too_long_for_sockets() {
    let account = TeacherAccount::own();
    let long_folder = "t".repeat(80);
    account.write(&format!("{long_folder}/file"), "");
    for level in account.levels() {
        let usual = account.run_doctor(account.command("env"), level).exits(0);
        let mut env = account.command("env");
        env.env("TMPDIR", account.path(&long_folder));
        let long = account.run_doctor(env, level).exits(0);

        usual.does_not_say("TMPDIR");
        assert_eq!(long.printed("TMPDIR"), level == "landlock");
    }
}

#[test]
fn without_a_broker_programs_run_in_namespaces_but_name_no_socket() {
    for account in TeacherAccount::each() {
        if !account.levels().contains(&"namespaces") {
            continue;
        }
        let without = account.compile("without", include_str!("../programs/without.c"));
        account.expose_everything();
        let outside = account.path_text("opt/stream");
        let _listener = UnixListener::bind(&outside).unwrap();
        account.set_tests(&["sleep 0", "listen own", &format!("unix {outside}")]);

        let mut judge = account.command(&without);
        judge.arg("listener").arg(account.binary());
        let judgement = Ran::of(judge.args(run_arguments("attempt.c", "namespaces"))).json();
        let mut env = account.command(&without);
        env.args(["listener", "/usr/bin/env"]);
        let doctor = account.run_doctor(env, "namespaces");

        assert_eq!(test_verdicts(&judgement), ["AC", "WA", "WA"]);
        doctor.exits(0).says("cannot name Unix sockets");
    }
}
