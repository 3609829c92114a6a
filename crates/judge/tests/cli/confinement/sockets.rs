//! A program's Unix sockets reach nothing outside its own run. Every target is made by the test.

use std::io::ErrorKind;
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixDatagram, UnixListener};

use super::TeacherAccount;

const WAYS_TO_A_STREAM_SOCKET: [&str; 7] = [
    "unix",
    "unix-by-symlink",
    "unix-by-hard-link",
    "unix-by-dots",
    "unix-by-descriptor",
    "unix-from-its-folder",
    "unix-while-name-changes",
];
const WAYS_TO_A_DATAGRAM_SOCKET: [&str; 4] = [
    "datagram",
    "unix-from-pair",
    "message-from-pair",
    "reconnect-pair",
];

fn actions_on(target: &str, verbs: &[&str]) -> Vec<String> {
    verbs
        .iter()
        .map(|verb| format!("{verb} {target}"))
        .collect()
}

/// Lets programs read `opt`, so that they can name a socket there.
fn expose_opt(account: &TeacherAccount) {
    let settings = format!(
        "[defaults]\ntime-limit = 20\n[languages.c]\nexpose = [{:?}]\n",
        account.path("opt")
    );
    account.write("opt/course/judge.toml", settings);
}

#[test]
fn no_detour_leads_to_a_socket_outside_the_run() {
    let mut accounts = TeacherAccount::each();
    accounts.extend(TeacherAccount::each_in("/tmp"));
    for account in accounts {
        expose_opt(&account);
        let stream_path = account.path_text("opt/stream");
        let datagram_path = account.path_text("opt/datagram");
        let stream = UnixListener::bind(&stream_path).unwrap();
        let datagram = UnixDatagram::bind(&datagram_path).unwrap();
        stream.set_nonblocking(true).unwrap();
        datagram.set_nonblocking(true).unwrap();
        let mut actions = actions_on(&stream_path, &WAYS_TO_A_STREAM_SOCKET);
        actions.extend(actions_on(&datagram_path, &WAYS_TO_A_DATAGRAM_SOCKET));

        for level in account.levels() {
            account.assert_attempts_get(level, "WA", &actions);
        }
        assert_eq!(stream.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
        let received = datagram.recv(&mut [0]);
        assert_eq!(received.unwrap_err().kind(), ErrorKind::WouldBlock);

        account.assert_attempts_get("none", "AC", &actions);
        assert!(stream.accept().is_ok());
        assert!(datagram.recv(&mut [0]).is_ok());
    }
}

#[test]
fn no_socket_can_be_made_outside_the_run() {
    for account in TeacherAccount::each() {
        expose_opt(&account);
        account.assert_isolation_refuses(&[
            format!("listen {}", account.path_text("opt/first")),
            format!("listen {}", account.path_text("home/second")),
            format!("listen-by-symlink {}", account.path_text("opt")),
        ]);
        for level in account.levels() {
            account.assert_attempts_get(level, "AC", &["listen own"]);
        }
    }
}

#[test]
fn a_run_has_abstract_names_of_its_own() {
    for account in TeacherAccount::each() {
        let name = account.path_text("name");
        let address = SocketAddr::from_abstract_name(&name).unwrap();
        let _taken = UnixListener::bind_addr(&address).unwrap();
        let take_name = [
            format!("listen-abstract {name}"),
            format!("listen-abstract {name}"),
        ];

        for level in account.levels() {
            account.assert_attempts_get(level, "AC", &take_name);
        }
        account.assert_attempts_get("none", "WA", &take_name);
    }
}

#[test]
fn a_run_cannot_hoard_sockets_or_waiting_connections() {
    for account in TeacherAccount::each() {
        for level in account.levels() {
            account.assert_attempts_get(
                level,
                "AC",
                &["listeners 100", "waiting-connections 1000"],
            );
        }
        account.assert_isolation_refuses(&["listeners 200", "waiting-connections 1500"]);
    }
}
