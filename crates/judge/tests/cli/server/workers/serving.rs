//! A server whose workers judge for it.

use rustix::process::Signal;
use serde_json::json;

use super::nats::Nats;
use super::stand_in::{Behaviour, StandIn};
use super::worker::RunningWorker;
use crate::server::gate::Gate;
use crate::server::served::id_in;
use crate::server::turns::state_of;
use crate::server::{NO_RATE_LIMITS, Person, course_with};
use crate::support::{
    ABSOLUTE, SUM_C, SUM_PY, assert_contains, assert_outcome, eventually, test_verdicts, text_of,
};

#[track_caller]
pub fn wait_for_page_to_say(teacher: &Person, text: &str) {
    eventually(text, || {
        teacher.page("/staff/workers").text().contains(text)
    });
}

#[test]
fn work_waits_for_a_worker_whose_name_the_result_gets() {
    if !Nats::is_installed() {
        return;
    }
    let (nats, course) = (Nats::start(), course_with(""));
    let served = nats.serve(&course);
    let (teacher, ada) = (served.teacher(), served.student("ada"));
    let id = ada.submit(ABSOLUTE);
    eventually("the note", || served.log().contains("no worker takes jobs"));
    assert_eq!(state_of(&ada, id)["status"], "queued");
    teacher.page("/staff").says("No worker takes jobs");

    let worker = RunningWorker::start(&nats, "lab \"3\" <b>");

    assert_outcome(&ada.result_of(id), "WA", 50.0);
    assert_eq!(teacher.result_of(id)["worker"], worker.started["name"]);
    assert!(ada.result_of(id)["worker"].is_null());
    let trial = ada
        .api("POST", "/api/v1/problems/sum/trials")
        .multipart(&[("input", "40 2")], &[("main.py", SUM_PY.as_bytes())]);
    assert_eq!(
        ada.result_of(id_in(trial.send()))["tests"][0]["evidence"]["output"]["lines"],
        json!(["42"])
    );
    assert_eq!(
        test_verdicts(&ada.result_of(id_in(ada.upload("sum/trials", SUM_PY).send()))),
        ["AC"]
    );
    wait_for_page_to_say(&teacher, "The fixed program takes");
    teacher
        .page("/staff/workers")
        .says("Of the last 3 submissions")
        .does_not_say("<b>");
    teacher.page("/submissions/1").says("Judged by lab");
    teacher
        .api("GET", "/metrics")
        .send()
        .says("\njudge_workers 1\n")
        .says(r#"judge_worker_places{worker="lab \"3\" <b>"} 2"#);
    nats.wait_until_empty();
}

#[test]
fn work_in_a_language_that_no_worker_has_waits_and_holds_up_nothing() {
    if !Nats::is_installed() {
        return;
    }
    let (nats, course) = (Nats::start(), course_with(NO_RATE_LIMITS));
    let served = nats.serve(&course);
    let (teacher, ada) = (served.teacher(), served.student("ada"));
    let _python = RunningWorker::start(&nats, "python");
    let in_c = || {
        id_in(
            ada.api("POST", "/api/v1/problems/sum/submissions")
                .multipart(&[], &[("sum.c", SUM_C.as_bytes())])
                .send(),
        )
    };
    let waiting = [in_c(), in_c(), in_c()];

    assert_outcome(&ada.judged(SUM_PY), "AC", 100.0);

    wait_for_page_to_say(&teacher, "No worker has c, which holds up 3 submissions");
    let _c = RunningWorker::start_with("c", |command| command.args([&nats.flag(), "--language=C"]));
    for id in waiting {
        let result = teacher.result_of(id);
        assert_eq!(
            (text_of(&result["verdict"]), text_of(&result["worker"])),
            ("AC", "c")
        );
    }
}

#[test]
fn work_that_waits_for_a_language_is_judged_once_an_edit_does_away_with_the_need() {
    if !Nats::is_installed() {
        return;
    }
    let (nats, course) = (Nats::start(), course_with(""));
    course.write("problems/sum/checker.c", "int main(void) { return 42; }");
    let served = nats.serve(&course);
    let (teacher, ada) = (served.teacher(), served.student("ada"));
    let _python = RunningWorker::start(&nats, "python");
    let id = ada.submit(ABSOLUTE);
    wait_for_page_to_say(&teacher, "which holds up 1 submission");

    std::fs::remove_file(course.path("problems/sum/checker.c")).unwrap();

    assert_outcome(&ada.result_of(id), "WA", 50.0);
}

#[test]
fn students_take_turns_and_a_rejudge_waits_behind_them() {
    if !Nats::is_installed() {
        return;
    }
    let (nats, course) = (Nats::start(), course_with(NO_RATE_LIMITS));
    let served = nats.serve(&course);
    let teacher = served.teacher();
    let [ada, bo] = served.students(["ada", "bo"]);
    let mut first = RunningWorker::start(&nats, "first");
    ada.judged(SUM_PY);
    first.signal(Signal::TERM);
    first.exit_code();
    teacher.post("/staff/problems/sum/rejudge", &[]).is(303);
    let flood: Vec<i64> = (0..5).map(|_| ada.submit(SUM_PY)).collect();
    let late = bo.submit(SUM_PY);

    let _second = RunningWorker::start(&nats, "second");

    eventually("an empty queue", || served.count("queue") == 0);
    let judged_before = |rows: &str, id: i64| {
        served.count(&format!("results WHERE {rows} AND judged_at < (SELECT judged_at FROM results WHERE submission = {id})"))
    };
    assert_eq!(
        judged_before(&format!("submission = {}", flood[2]), late),
        0
    );
    assert_eq!(judged_before("rejudge IS NOT NULL", flood[4]), 0);
}

#[test]
fn verdicts_come_test_by_test_and_sigterm_lets_the_job_finish() {
    if !Nats::is_installed() {
        return;
    }
    let (nats, (gate, course)) = (Nats::start(), Gate::course(""));
    let served = nats.serve(&course);
    let teacher = served.teacher();
    let [ada, bo] = served.students(["ada", "bo"]);
    let mut worker = RunningWorker::start(&nats, "leaving");
    let id = ada.submit(&gate.program(0));
    eventually("the sample", || {
        test_verdicts(&state_of(&ada, id)) == ["AC"]
    });

    worker.signal(Signal::TERM);

    wait_for_page_to_say(&teacher, "finishing its jobs");
    let next = bo.submit(SUM_PY);
    gate.open();
    assert_eq!(worker.exit_code(), Some(0));
    assert_outcome(&ada.result_of(id), "AC", 100.0);
    assert_eq!(state_of(&bo, next)["status"], "queued");
    wait_for_page_to_say(&teacher, "No worker has been heard from");
}

#[test]
fn a_rejudge_on_workers_meets_the_edit_and_a_broken_checker_is_kept_out() {
    if !Nats::is_installed() {
        return;
    }
    let (nats, course) = (Nats::start(), course_with(""));
    crate::server::add_fragile_checker(&course);
    let served = nats.serve(&course);
    let (teacher, ada) = (served.teacher(), served.student("ada"));
    let checker = course.read("problems/sum/checker.py");
    course.write("problems/sum/checker.py", "def broken(\n");
    let _worker = RunningWorker::start(&nats, "one");
    assert_outcome(&ada.judged(ABSOLUTE), "WA", 50.0);

    course
        .write("problems/sum/checker.py", checker)
        .test("sum", "hidden/2", "-7 1\n", "6\n");
    teacher.post("/staff/problems/sum/rejudge", &[]).is(303);

    assert_outcome(&ada.result_of(1), "AC", 100.0);
}

#[test]
fn a_slow_workers_close_timeout_is_repeated_on_the_fastest() {
    if !Nats::is_installed() {
        return;
    }
    let (nats, course) = (Nats::start(), course_with(NO_RATE_LIMITS));
    let served = nats.serve(&course);
    let (teacher, ada) = (served.teacher(), served.student("ada"));
    let slow = StandIn {
        name: "slow",
        fixed_work_ms: 1e5,
        ..StandIn::that(Behaviour::TimesOut)
    }
    .start(&nats);
    assert_eq!(
        ada.judged(SUM_PY)["verdict"],
        "TLE",
        "it is the fastest that there is"
    );
    let _fast = RunningWorker::start(&nats, "fast");
    wait_for_page_to_say(&teacher, "times as long as the usual one");

    while slow.jobs() < 3 {
        let result = teacher.result_of(ada.submit(SUM_PY));
        assert_eq!(
            (text_of(&result["verdict"]), text_of(&result["worker"])),
            ("AC", "fast")
        );
    }

    assert_contains(&served.log(), "warning: the worker slow takes");
    teacher
        .api("GET", "/metrics")
        .send()
        .says("\njudge_workers_outliers 1\n");
}

#[test]
fn a_fault_is_tried_on_another_worker_and_names_the_one_that_had_it() {
    if !Nats::is_installed() {
        return;
    }
    let (nats, course) = (Nats::start(), course_with(NO_RATE_LIMITS));
    let served = nats.serve(&course);
    let (teacher, ada) = (served.teacher(), served.student("ada"));
    let broken = StandIn::that(Behaviour::Fails).start(&nats);
    assert_contains(
        text_of(&teacher.judged(SUM_PY)["message"]),
        "on the worker stand-in, the disk is on fire",
    );
    let _sound = RunningWorker::start(&nats, "sound");
    wait_for_page_to_say(&teacher, "times as");
    let failed_so_far = broken.jobs();

    while broken.jobs() < failed_so_far + 3 {
        assert_outcome(&ada.judged(SUM_PY), "AC", 100.0);
    }
}

#[test]
fn a_worker_of_another_version_gets_no_work() {
    if !Nats::is_installed() {
        return;
    }
    let (nats, course) = (Nats::start(), course_with(""));
    let served = nats.serve(&course);
    let (teacher, ada) = (served.teacher(), served.student("ada"));
    let other = StandIn {
        version: "9.9.9",
        ..StandIn::that(Behaviour::TimesOut)
    }
    .start(&nats);
    let id = ada.submit(SUM_PY);

    wait_for_page_to_say(&teacher, "refused, as version 9.9.9");

    assert_contains(&served.log(), "the worker stand-in gets no work");
    let _same = RunningWorker::start(&nats, "same");
    assert_outcome(&ada.result_of(id), "AC", 100.0);
    assert_eq!(other.jobs(), 0);
}
