//! Too much, too often and too slow.

use std::io::Write;
use std::net::TcpStream;

use super::http::Answer;
use super::{Served, course_with};
use crate::support::{SUM_PY, eventually, zip};

#[test]
fn an_upload_past_the_limit_is_refused_before_it_is_read() {
    let course = course_with("[server]\nmax-upload = '1KiB'\n");
    let served = Served::start(&course);
    let ada = served.student("ada");
    let of_size = |bytes: usize| {
        ada.upload(
            "sum/submissions",
            &format!("{SUM_PY}{}", "#".repeat(bytes - SUM_PY.len())),
        )
    };

    of_size(1024).send().is(202);
    of_size(1025).send().is(413).says("larger than 1 KiB");
    // A client that sends it all before it reads still gets the refusal.
    of_size(20 << 20).send().is(413);
    let mut only_begun = TcpStream::connect(&served.address).unwrap();
    only_begun
        .write_all(&of_size(1 << 20).to_bytes()[..1000])
        .unwrap();
    Answer::read(&only_begun).unwrap().is(413);

    served
        .teacher()
        .page("/staff/log?kind=refusals")
        .says("ada</strong> sum: This was not taken: it is larger");
}

#[test]
fn a_roster_and_any_other_form_are_refused_at_their_own_caps() {
    let course = course_with("");
    let served = Served::start(&course);
    let teacher = served.teacher();

    teacher
        .post_file("/staff/roster", &vec![b'a'; 8 << 20])
        .is(413)
        .says("larger than 8 MiB")
        .does_not_say("your program");
    teacher
        .post("/staff/people", &[("name", &"a".repeat(512 << 10))])
        .is(413)
        .says("larger than 512 KiB");
}

#[test]
fn a_zip_that_unpacks_to_far_more_is_refused() {
    let course = course_with("");
    let served = Served::start(&course);
    let bomb = zip(&[("main.py", &vec![b' '; 9 << 20])]);

    let upload = served
        .student("ada")
        .api("POST", "/api/v1/problems/sum/submissions");

    upload
        .multipart(&[], &[("work.zip", &bomb)])
        .send()
        .is(409)
        .says("MiB");
}

#[test]
fn the_rate_is_limited_for_each_student_and_trials_do_not_use_it_up() {
    let course = course_with("[server]\nmax-per-minute = 2\n");
    let served = Served::start(&course);
    let (ada, bo) = (served.student("ada"), served.student("bo"));

    for path in ["sum/trials", "sum/submissions"] {
        ada.upload(path, SUM_PY).send().is(202);
        ada.upload(path, SUM_PY).send().is(202);
        let refusal = ada.upload(path, SUM_PY).send().is(429).says("a minute");
        assert!((1..=60).contains(&refusal.header("retry-after").parse::<u32>().unwrap()));
    }
    bo.submit(SUM_PY);
    super::grades::backdate(&served, 3, 1);
    ada.submit(SUM_PY);
}

#[test]
fn slow_clients_are_told_so_and_hold_up_nobody() {
    let course = course_with("");
    let served = Served::start(&course);
    let ada = served.student("ada");
    let whole = ada.upload("sum/submissions", SUM_PY).to_bytes();
    let stalled_after = |bytes: usize| {
        let mut stream = TcpStream::connect(&served.address).unwrap();
        stream.write_all(&whole[..bytes]).unwrap();
        stream
    };
    let stalled: Vec<TcpStream> = [30, whole.len() - 10]
        .repeat(20)
        .into_iter()
        .map(stalled_after)
        .collect();

    assert_eq!(ada.judged(SUM_PY)["id"], 1);

    for stream in &stalled {
        Answer::read(stream).unwrap().is(408).says("too slowly");
    }
    assert_eq!(served.count("submissions"), 1);
}

#[test]
fn an_uploads_time_is_when_it_was_complete() {
    let course = course_with("");
    let served = Served::start(&course);
    let ada = served.student("ada");
    let whole = ada.upload("sum/submissions", SUM_PY).to_bytes();
    let mut stream = TcpStream::connect(&served.address).unwrap();
    stream.write_all(&whole[..whole.len() - 10]).unwrap();
    ada.judged(SUM_PY);

    let before_its_end = jiff::Timestamp::now();
    stream.write_all(&whole[whole.len() - 10..]).unwrap();
    Answer::read(&stream).unwrap().is(202);

    let submitted_at: jiff::Timestamp = ada.result_of(2)["submitted_at"]
        .as_str()
        .unwrap()
        .parse()
        .unwrap();
    assert!(submitted_at >= before_its_end);
}

#[test]
fn connections_past_the_limit_are_refused_until_others_end() {
    let course = course_with("[server]\nmax-connections = 3\n");
    let served = Served::start(&course);
    let health = || served.request("GET", "/healthz").send();

    let mut held = Vec::new();
    eventually("the refusal", || {
        held.push(TcpStream::connect(&served.address).unwrap());
        health().status == 503
    });

    assert!(
        health()
            .is(503)
            .says("too many connections")
            .header("retry-after")
            == "5"
    );
    drop(held);
    eventually("room", || health().status == 200);
}
