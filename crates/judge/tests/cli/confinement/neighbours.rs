//! What a submission can do to sockets, processes and terminals. Every target is made by the test.

use std::io::{BufRead, BufReader};
use std::net::{TcpListener, UdpSocket};
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixDatagram, UnixListener};
use std::os::unix::process::CommandExt;
use std::process::{Child, Stdio};

use serde_json::Value;

use super::{TeacherAccount, run_arguments};
use crate::support::Ran;

#[test]
fn no_socket_can_be_reached() {
    for account in TeacherAccount::each() {
        // The named sockets lie in a folder that programs can read.
        let settings = format!("[languages.c]\nexpose = [{:?}]\n", account.path("opt"));
        account.write("opt/course/judge.toml", settings);
        let stream_path = account.path_text("opt/stream");
        let datagram_path = account.path_text("opt/datagram");
        let abstract_address = SocketAddr::from_abstract_name(&stream_path).unwrap();
        let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
        let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
        let _stream = UnixListener::bind(&stream_path).unwrap();
        let _datagram = UnixDatagram::bind(&datagram_path).unwrap();
        let _abstract = UnixListener::bind_addr(&abstract_address).unwrap();

        account.assert_isolation_refuses(&[
            format!("tcp {}", tcp.local_addr().unwrap().port()),
            format!("udp {}", udp.local_addr().unwrap().port()),
            format!("unix {stream_path}"),
            format!("abstract {stream_path}"),
            format!("unix-from-pair {datagram_path}"),
        ]);
    }
}

const VERBS_ON_A_PROCESS: [&str; 14] = [
    "signal",
    "signal-thread",
    "signal-group",
    "signal-queued",
    "signal-by-ownership",
    "signal-by-descriptor",
    "trace",
    "attach",
    "list-threads",
    "open-memory",
    "environment",
    "command-line",
    "limit",
    "renice",
];
const VERBS_ON_A_TERMINAL: [&str; 3] = ["append", "resize-terminal", "open-without-access"];

/// Starts another process of the teacher's, in a process group of its own. It ends when its input is closed.
fn start_bystander(account: &TeacherAccount) -> Child {
    let program = account.compile("bystander", include_str!("../programs/bystander.c"));
    account
        .command(program)
        .process_group(0)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap()
}

fn read_terminal_path(bystander: &mut Child) -> String {
    let output = BufReader::new(bystander.stdout.take().unwrap());
    output.lines().next().unwrap().unwrap()
}

#[test]
fn another_process_and_its_terminal_are_out_of_reach() {
    for account in TeacherAccount::each() {
        let mut bystander = start_bystander(&account);
        let terminal = read_terminal_path(&mut bystander);
        let mut actions = Vec::new();
        for verb in VERBS_ON_A_PROCESS {
            actions.push(format!("{verb} {}", bystander.id()));
        }
        for verb in VERBS_ON_A_TERMINAL {
            actions.push(format!("{verb} {terminal}"));
        }

        account.assert_isolation_refuses(&actions);

        assert!(bystander.wait().unwrap().success());
    }
}

/// Tries actions in which the word JUDGE stands for the judge's process id.
fn attempt_on_the_judge(account: &TeacherAccount, level: &str, actions: &[&str]) -> Value {
    account.set_tests(actions);
    // A shell writes its own id into the tests, and then becomes the judge.
    let script = r#"sed -i "s/JUDGE/$$/" problems/try/tests/*.in && exec "$@""#;
    let mut shell = account.command("/bin/sh");
    shell.args(["-c", script, "sh"]).arg(account.binary());
    Ran::of(shell.args(run_arguments("attempt.c", level))).json()
}

#[test]
fn the_judge_is_out_of_reach() {
    let actions = [
        "signal JUDGE",
        "environment JUDGE",
        "command-line JUDGE",
        "limit JUDGE",
    ];
    for account in TeacherAccount::each() {
        for level in account.levels() {
            let confined = attempt_on_the_judge(&account, level, &actions);
            account.assert_tests_got(&confined, "WA", &actions);
        }
        let unconfined = attempt_on_the_judge(&account, "none", &actions);
        account.assert_tests_got(&unconfined, "AC", &actions);
    }
}

#[test]
fn tracing_gives_no_more_than_a_leak_checker_needs() {
    for account in TeacherAccount::each() {
        account.assert_isolation_refuses(&["read-own-child"]);
        for level in account.levels() {
            account.assert_attempts_get(level, "WA", &["attach-supervisor"]);
        }
    }
}

#[test]
fn the_supervisor_is_out_of_reach() {
    for account in TeacherAccount::each() {
        account.assert_isolation_refuses(&["supervisor-command-line", "hide-from-supervisor"]);

        // This action always prints "done". Only a supervisor that survives it can report that.
        for level in account.levels() {
            account.assert_attempts_get(level, "AC", &["kill-supervisor"]);
        }
        account.assert_attempts_get("none", "JE", &["kill-supervisor"]);
    }
}
