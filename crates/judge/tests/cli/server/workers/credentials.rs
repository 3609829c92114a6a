//! Getting into NATS, and being refused.

use std::process::Command;

use super::nats::Nats;
use super::worker::RunningWorker;
use crate::server::served::SERVE;
use crate::server::{Served, course_with, write_certificate};
use crate::support::{
    Course, Ran, SUM_PY, assert_contains, assert_lacks, assert_outcome, eventually, have,
    repository,
};

/// The manual's own, with the test's passwords and certificate.
fn nats_as_in_the_manual() -> Nats {
    let manual = std::fs::read_to_string(repository().join("docs/workers.md")).unwrap();
    let (_, rest) = manual.split_once("```text\n# nats.conf\n").unwrap();
    let settings = rest
        .split("```")
        .next()
        .unwrap()
        .replace("/etc/nats/", "")
        .replace("/var/lib/nats", "storage");
    let mut nats = Nats::not_yet_running();
    write_certificate(&nats.folder, &nats.host);
    nats.run(&settings);
    nats
}

fn as_user<'a>(command: &'a mut Command, nats: &Nats, user: &str) -> &'a mut Command {
    command.env("JUDGE_NATS_PASSWORD", format!("the {user}'s password"));
    command
        .arg(format!("--nats=tls://{user}@{}", nats.address()))
        .arg("--nats-ca")
        .arg(nats.folder.path("certificate.pem"))
}

#[test]
fn the_manuals_permissions_are_enough_and_a_worker_cannot_send_jobs() {
    if !Nats::is_installed() || !have("openssl") {
        return;
    }
    let (nats, course) = (nats_as_in_the_manual(), course_with(""));
    let case = |number| {
        format!(
            "[[case]]\nname = 'case-{number}'\nstdin = '1 2'\nstdout = '3'\nhint = '{}'\n",
            "long ".repeat(60_000)
        )
    };
    course.write(
        "problems/sum/tests/hidden/cases.toml",
        (0..4).map(case).collect::<String>(),
    );
    let served = Served::start_with(
        &course,
        as_user(course.command().args(SERVE), &nats, "server"),
    );
    let worker = RunningWorker::start_with("one", |command| {
        as_user(command.arg("--language=python"), &nats, "worker")
    });
    let ada = served.student("ada");

    assert_outcome(&ada.judged(SUM_PY), "AC", 100.0);
    assert_outcome(&ada.judged("print(5)"), "WA", 0.0);

    assert!(nats.counts("OBJ_judge-results").1 > 0);
    nats.wait_until_empty();
    assert_lacks(
        &[served.log(), worker.log(), nats.folder.read("log")].concat(),
        "Violation",
    );
    course.write("class/ada/main.py", SUM_PY);
    let mut grading = as_user(course.command().args(["grade", "class"]), &nats, "worker")
        .stderr(std::process::Stdio::null())
        .spawn()
        .unwrap();
    eventually("the refusal", || {
        nats.folder.read("log").contains("Violation")
    });
    grading.kill().unwrap();
    grading.wait().unwrap();
}

#[test]
fn wrong_credentials_and_certificates_stop_the_start_and_no_password_is_printed() {
    if !Nats::is_installed() || !have("openssl") {
        return;
    }
    let (nats, course) = (nats_as_in_the_manual(), Course::with_sum());
    let (address, authority) = (
        nats.address(),
        format!(
            "--nats-ca={}",
            nats.folder.path("certificate.pem").display()
        ),
    );
    for command in ["worker", "serve"] {
        let start = |flags: &[&str]| {
            course
                .judge(
                    &[
                        &[command][..],
                        flags,
                        if command == "serve" {
                            &SERVE[1..2]
                        } else {
                            &[]
                        },
                    ]
                    .concat(),
                )
                .exits(2)
                .does_not_say("guess")
        };
        start(&[&format!("--nats=tls://worker:guess@{address}"), &authority])
            .says("$JUDGE_NATS_PASSWORD");
        start(&[&format!("--nats=tls://worker:guess@{address}")]).says("--nats-ca");
        start(&[&format!("--nats=http://worker:guess@{address}")])
            .says("no address of a NATS server");
        start(&[&nats.flag(), "--nats-ca=absent.pem"]).says("cannot read absent.pem");
    }
    course.judge(&["worker"]).exits(2).says("--nats");
    course
        .judge(&["worker", &nats.flag(), "--isolation=none"])
        .exits(2)
        .says("never runs");
}

#[test]
fn a_token_and_a_client_certificate_let_a_worker_in() {
    if !Nats::is_installed() || !have("openssl") {
        return;
    }
    let (mut nats, course) = (Nats::not_yet_running(), Course::with_sum());
    write_certificate(&nats.folder, &nats.host);
    nats.run("jetstream { store_dir: storage }\nauthorization { token: 's3 cret' }\ntls { cert_file: certificate.pem, key_file: key.pem, ca_file: certificate.pem, verify: true }");
    let file =
        |flag: &str, name: &str| format!("--nats-{flag}={}", nats.folder.path(name).display());
    let flags = [
        format!("--nats=tls://s3%20cret@{}", nats.address()),
        file("ca", "certificate.pem"),
        file("cert", "certificate.pem"),
        file("key", "key.pem"),
    ];
    let _worker = RunningWorker::start_with("one", |command| {
        command.args(&flags).arg("--language=python")
    });
    course.write("class/ada/main.py", SUM_PY);

    Ran::of(course.command().args(["grade", "class"]).args(&flags))
        .exits(0)
        .says("AC 100");
}

#[test]
fn a_grading_needs_nats_now_but_a_server_and_a_worker_wait_for_it() {
    if !Nats::is_installed() {
        return;
    }
    let (mut nats, course) = (Nats::not_yet_running(), course_with(""));
    course.write("class/ada/main.py", SUM_PY);
    course
        .judge(&["grade", "class", &nats.flag()])
        .exits(3)
        .says("start NATS with `nats-server -js`");
    let (served, worker) = (nats.serve(&course), RunningWorker::start(&nats, "early"));
    let (teacher, ada) = (served.teacher(), served.student("ada"));
    let id = ada.submit(SUM_PY);
    super::serving::wait_for_page_to_say(&teacher, "cannot be reached");

    nats.run("jetstream { store_dir: storage }");

    assert_outcome(&ada.result_of(id), "AC", 100.0);
    assert_contains(&worker.log(), "cannot reach NATS");
}

#[test]
fn nats_without_jetstream_is_named() {
    if !Nats::is_installed() {
        return;
    }
    let (mut nats, course) = (Nats::not_yet_running(), Course::with_sum());
    nats.run("max_connections: 100");
    course.write("class/ada/main.py", SUM_PY);

    course
        .judge(&["grade", "class", &nats.flag()])
        .exits(3)
        .says("start NATS with JetStream");
}
