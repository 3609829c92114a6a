//! Nothing that was acknowledged is lost, whatever happens to the server.

use std::process::Command;
use std::time::Duration;

use super::served::{SERVE, id_in};
use super::{NO_RATE_LIMITS, Served, course_with};
use crate::support::{
    ABSOLUTE, Ran, SUM_PY, assert_contains, assert_outcome, eventually, judge_binary, level_works,
};

#[test]
fn after_kills_at_any_moment_each_acknowledged_submission_has_exactly_one_result() {
    let course = course_with(NO_RATE_LIMITS);
    let invitation = course
        .judge(&["user", "add", "ada", "--format=json"])
        .json();
    let mut random = fastrand::Rng::with_seed(16);
    let mut acknowledged = Vec::new();

    for round in 0..8 {
        let served = Served::start(&course);
        let ada = served.person(&invitation);
        let first = ada.submit(SUM_PY);
        acknowledged.push((first, SUM_PY.to_owned(), 100.0));
        let mut uploads = Vec::new();
        for number in 0..8 {
            let (program, score) = [(SUM_PY, 100.0), (ABSOLUTE, 50.0)][number % 2];
            let source = format!("{program}# {round} {number}\n");
            uploads.push((ada.upload("sum/submissions", &source), source, score));
        }
        let sender = std::thread::spawn(move || {
            let mut receipts = Vec::new();
            for (request, source, score) in uploads {
                match request.try_to_send() {
                    Ok(answer) if answer.body.ends_with(b"\n") => {
                        receipts.push((id_in(answer), source, score))
                    }
                    _ => break,
                }
            }
            receipts
        });
        std::thread::sleep(Duration::from_millis(random.u64(0..40 * (round + 1))));
        drop(served);
        acknowledged.extend(sender.join().unwrap());
    }

    let served = Served::start(&course);
    let ada = served.person(&invitation);
    for (id, source, score) in &acknowledged {
        assert_eq!(ada.result_of(*id)["score"], *score);
        assert_eq!(
            ada.page(&format!("/submissions/{id}/files/main.py")).text(),
            *source
        );
    }
    eventually("an empty queue", || served.count("queue") == 0);
    assert_eq!(served.count("results"), served.count("submissions"));
    assert_eq!(
        served.count("(SELECT DISTINCT submission FROM results)"),
        served.count("submissions")
    );
}

#[test]
fn a_submission_that_keeps_killing_the_server_ends_ungraded_and_blocks_nobody() {
    let course = course_with("");
    let served = Served::start(&course);
    let ada = served.student("ada");
    ada.judged(SUM_PY);

    // As twenty crashes would leave it.
    let lost = "UPDATE submissions SET result = NULL, score = NULL, status = 'queued'; DELETE FROM results;
                INSERT INTO queue (submission, user, queued_at, priority, turn, depth, claims) VALUES (1, 1, 0, 0, 0, 0, 20);";
    served.database().execute_batch(lost).unwrap();

    assert_outcome(&ada.judged(ABSOLUTE), "WA", 50.0);
    assert_eq!(ada.result_of(1)["status"], "ungraded");
    served
        .teacher()
        .get("/submissions/1")
        .says("the server stopped 20 times");
}

#[test]
fn a_disk_that_takes_no_more_refuses_uploads_clearly_and_loses_nothing() {
    let course = course_with(NO_RATE_LIMITS);
    let invitation = course
        .judge(&["user", "add", "ada", "--format=json"])
        .json();
    // No file may grow past this many blocks of 512 bytes. A program's own limit must fit under it.
    let mut limited = Command::new("sh");
    limited
        .current_dir(course.path(""))
        .env("JUDGE_CACHE_DIR", course.path(".cache"));
    limited
        .args(["-c", r#"ulimit -S -f 4096 && exec "$@""#, "sh"])
        .arg(judge_binary())
        .args(SERVE);
    let served = Served::start_with(&course, &mut limited);
    let ada = served.person(&invitation);

    let mut taken = Vec::new();
    let refusal = loop {
        let data = format!("{} {}", taken.len(), "data ".repeat(40_000));
        let files: [(&str, &[u8]); 2] = [
            ("main.py", SUM_PY.as_bytes()),
            ("notes.txt", data.as_bytes()),
        ];
        let answer = ada
            .api("POST", "/api/v1/problems/sum/submissions")
            .multipart(&[], &files)
            .send();
        if answer.status != 202 || taken.len() == 50 {
            break answer;
        }
        taken.push(id_in(answer));
    };

    refusal.is(507).says("nothing was stored");
    assert_contains(&served.log(), "an upload by ada was refused");
    ada.get("/submissions").is(200);
    drop(served);
    let served = Served::start(&course);
    let ada = served.person(&invitation);
    assert_eq!(served.count("submissions"), taken.len() as i64);
    for id in taken {
        assert_outcome(&ada.result_of(id), "AC", 100.0);
    }
}

#[test]
fn the_same_file_from_many_at_once_is_taken_from_each_and_stored_once() {
    let course = course_with("");
    let served = Served::start(&course);
    let uploads: Vec<_> = (0..8)
        .map(|number| {
            served
                .student(&format!("s{number}"))
                .upload("sum/submissions", SUM_PY)
        })
        .collect();

    std::thread::scope(|scope| {
        for upload in &uploads {
            scope.spawn(|| id_in(upload.send()));
        }
    });

    assert_eq!(
        (served.count("submissions"), served.count("contents")),
        (8, 1)
    );
}

#[test]
fn a_second_server_cannot_use_the_same_data_or_the_same_port() {
    let course = course_with("");
    let served = Served::start(&course);

    course
        .judge(&SERVE)
        .exits(2)
        .says("another server is using this data");
    course
        .judge(&["serve", "--data=other", "--listen", &served.address])
        .exits(2)
        .says("cannot listen on");
}

#[test]
fn the_cache_stays_under_its_cap_while_the_server_runs() {
    let course = course_with(NO_RATE_LIMITS);
    let with_small_cache = || {
        let mut command = course.command();
        command
            .env("JUDGE_CACHE_DIR", course.path(".cache"))
            .env("JUDGE_CACHE_MAX_SIZE", "200KiB");
        command
    };
    let served = Served::start_with(&course, with_small_cache().args(SERVE));
    let ada = served.student("ada");

    for number in 0..16 {
        assert_outcome(
            &ada.judged(&format!("{SUM_PY}# {number} {}\n", "x".repeat(30_000))),
            "AC",
            100.0,
        );
    }

    eventually("eviction", || {
        let cache =
            crate::support::Ran::of(with_small_cache().args(["cache", "--format=json"])).json();
        cache["size_bytes"].as_u64().unwrap() <= 200 << 10
    });
}

#[test]
fn old_trials_go_with_their_files_and_what_was_handed_in_stays() {
    let course = course_with("");
    let served = Served::start(&course);
    let ada = served.student("ada");
    ada.judged(SUM_PY);
    for source in [SUM_PY, ABSOLUTE] {
        ada.result_of(id_in(ada.upload("sum/trials", source).send()));
    }
    for id in 1..=3 {
        super::grades::backdate(&served, id, 25);
    }
    drop(served);

    let served = Served::start(&course);

    eventually("the tidying", || served.count("submissions") == 1);
    assert_eq!((served.count("contents"), served.count("results")), (1, 1));
}

#[test]
fn a_build_that_is_made_again_after_the_cache_was_cleared_is_run_from_its_new_folder() {
    for level in ["namespaces", "landlock"] {
        if !level_works(level) {
            continue;
        }
        let course = course_with(NO_RATE_LIMITS);
        let judge = || {
            let mut command = course.command();
            command.env("JUDGE_CACHE_DIR", course.path(".cache"));
            command
        };
        // One supervisor builds it again, while the other still shows the old folder.
        let flags = ["--jobs=2", "--isolation", level];
        let served = Served::start_with(&course, judge().args(&SERVE[..3]).args(flags));
        let ada = served.student("ada");

        for _ in 0..3 {
            assert_outcome(&ada.judged(SUM_PY), "AC", 100.0);
            Ran::of(judge().args(["cache", "clear"])).exits(0);
        }
    }
}
