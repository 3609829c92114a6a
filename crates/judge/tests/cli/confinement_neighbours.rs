//! What a submission can do to sockets, processes and terminals. Every target is made by the test.

use std::io::{BufRead, BufReader};
use std::net::{TcpListener, UdpSocket};
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixDatagram, UnixListener};
use std::os::unix::process::CommandExt;
use std::process::Stdio;

use crate::confinement_site::Site;
use crate::support::Ran;

#[test]
fn no_socket_can_be_reached() {
    for site in Site::each() {
        // The named sockets lie where programs can read.
        site.write(
            "opt/course/judge.toml",
            format!("[languages.c]\nexpose = [{:?}]\n", site.path("opt")),
        );
        let (tcp, udp) = (
            TcpListener::bind("127.0.0.1:0").unwrap(),
            UdpSocket::bind("127.0.0.1:0").unwrap(),
        );
        let (stream, datagram) = (site.at("opt/stream"), site.at("opt/datagram"));
        let _listeners = (
            UnixListener::bind(&stream).unwrap(),
            UnixDatagram::bind(&datagram).unwrap(),
            UnixListener::bind_addr(&SocketAddr::from_abstract_name(&stream).unwrap()).unwrap(),
        );
        site.refuses(&[
            format!("tcp {}", tcp.local_addr().unwrap().port()),
            format!("udp {}", udp.local_addr().unwrap().port()),
            format!("unix {stream}"),
            format!("abstract {stream}"),
            format!("unix-from-pair {datagram}"),
        ]);
    }
}

#[test]
fn another_process_and_its_terminal_are_out_of_reach() {
    let verbs = "signal signal-thread signal-group signal-queued signal-by-ownership signal-by-descriptor trace \
        open-memory environment command-line limit renice";
    for site in Site::each() {
        let mut command =
            site.command(site.compile("bystander", include_str!("programs/bystander.c")));
        let mut bystander = command
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let terminal = BufReader::new(bystander.stdout.take().unwrap())
            .lines()
            .next()
            .unwrap()
            .unwrap();
        let mut actions: Vec<_> = verbs
            .split(' ')
            .map(|verb| format!("{verb} {}", bystander.id()))
            .collect();
        actions.extend(
            ["append", "resize-terminal", "open-without-access"]
                .map(|verb| format!("{verb} {terminal}")),
        );
        site.refuses(&actions);
        assert!(bystander.wait().unwrap().success());
    }
}

#[test]
fn the_judge_is_out_of_reach() {
    let actions = [
        "signal JUDGE",
        "environment JUDGE",
        "command-line JUDGE",
        "limit JUDGE",
    ];
    let name_the_judge = r#"sed -i "s/JUDGE/$$/" problems/try/tests/*.in && exec "$@""#;
    for site in Site::each() {
        for level in site.levels().into_iter().chain(["none"]) {
            let mut shell = site.plan(&actions).command("/bin/sh");
            shell
                .args(["-c", name_the_judge, "sh"])
                .arg(site.binary())
                .args(Site::arguments("attempt.c", level));
            site.check(
                &Ran::of(&mut shell).json(),
                if level == "none" { "AC" } else { "WA" },
                &actions,
            );
        }
    }
}

#[test]
fn the_supervisor_is_out_of_reach() {
    for site in Site::each() {
        site.refuses(&["supervisor-command-line", "hide-from-supervisor"]);
        for level in site.levels() {
            site.expect(level, "AC", &["kill-supervisor"]);
        }
        site.expect("none", "JE", &["kill-supervisor"]);
    }
}
