//! The order of the queue, and results that come test by test. The programs here wait at a gate that the test opens.

use serde_json::Value;

use super::gate::Gate;
use super::served::id_in;
use super::{NO_RATE_LIMITS, Person, Served};
use crate::support::{SUM_PY, assert_outcome, eventually, test_verdicts};

pub fn state_of(person: &Person, id: i64) -> Value {
    person.get(&format!("/submissions/{id}")).json()
}

/// A server with one job has two places. This fills both, with submissions 1 and 2.
fn fill_both_places(served: &Served<'_>, gate: &Gate) {
    for (number, login) in [(1, "first"), (2, "second")] {
        let person = served.student(login);
        let id = person.submit(&gate.program(number));
        eventually("a free place", || {
            state_of(&person, id)["status"] == "running"
        });
    }
}

#[test]
fn verdicts_come_test_by_test_and_the_grade_stays_open_meanwhile() {
    let (gate, course) = Gate::course("");
    let served = Served::start(&course);
    let (teacher, ada) = (served.teacher(), served.student("ada"));

    let id = ada.submit(&gate.program(0));

    eventually("the sample", || {
        test_verdicts(&state_of(&ada, id)) == ["AC"]
    });
    ada.page("/submissions/1/events")
        .says("1 of 3 done")
        .says("\"is_final\":false");
    ada.page("/submissions/1").says("http-equiv=\"refresh\"");
    assert!(teacher.total_of("ada").is_null());
    gate.open();
    assert_outcome(&ada.result_of(id), "AC", 100.0);
    ada.page("/submissions/1/events")
        .says("100 / 100")
        .says("\"is_final\":true");
}

#[test]
fn students_take_turns_and_a_rejudge_waits_behind_them_all() {
    let (gate, course) = Gate::course(NO_RATE_LIMITS);
    let served = Served::start(&course);
    let teacher = served.teacher();
    let [ada, bo] = served.students(["ada", "bo"]);
    fill_both_places(&served, &gate);
    teacher
        .api("POST", "/api/v1/problems/sum/rejudge")
        .send()
        .is(202)
        .says("\"submissions\":2");

    let flood: Vec<i64> = (0..3).map(|_| ada.submit(SUM_PY)).collect();
    let late = bo.submit(SUM_PY);

    let places = [flood[0], late, flood[1], flood[2]]
        .map(|id| state_of(&teacher, id)["queue_position"].clone());
    assert_eq!(places, [1, 2, 3, 4]);
    bo.page(&format!("/submissions/{late}"))
        .says("Queued, in place 2");
    teacher
        .api("GET", "/metrics")
        .send()
        .says("\njudge_queue_live 4\n")
        .says("\njudge_queue_rejudges 2\n");
    gate.open();
    eventually("an empty queue", || served.count("queue") == 0);
    let ahead_of_live = "results WHERE rejudge IS NOT NULL AND judged_at < (SELECT judged_at FROM results WHERE submission = 4)";
    assert_eq!(served.count(ahead_of_live), 0);
}

#[test]
fn waiting_work_is_capped_for_each_student_and_holds_its_attempt() {
    let (gate, course) = Gate::course(
        "[assignments.once]\nproblems = ['other']\nmax-submissions = 1\n[server]\nmax-pending = 2\n",
    );
    course.test("other", "1", "1 2\n", "3\n");
    let served = Served::start(&course);
    let (ada, bo) = (served.student("ada"), served.student("bo"));
    fill_both_places(&served, &gate);
    let waiting = [ada.submit(SUM_PY), ada.submit(SUM_PY)];

    let refusal = ada
        .upload("sum/submissions", SUM_PY)
        .send()
        .is(429)
        .says("2 submissions waiting");
    assert_eq!(refusal.header("retry-after"), "5");
    id_in(ada.upload("sum/trials", SUM_PY).send());
    id_in(bo.upload("other/submissions", SUM_PY).send());
    bo.upload("other/submissions", SUM_PY)
        .send()
        .is(403)
        .says("you get it back");

    gate.open();
    ada.result_of(waiting[0]);
    ada.submit(SUM_PY);
}

#[test]
fn a_rejudge_that_is_started_again_still_shows_every_score_that_moved() {
    let (gate, course) = Gate::course("");
    let served = Served::start(&course);
    let teacher = served.teacher();
    let [ada, bo] = served.students(["ada", "bo"]);
    gate.open();
    ada.judged(&gate.program(0));
    bo.judged(SUM_PY);
    gate.close();
    course.test("sum", "hidden/2", "-8 1\n", "7\n");
    let rejudge = || teacher.post("/staff/problems/sum/rejudge", &[]).is(303);

    rejudge();
    eventually("the newer one's result", || state_of(&bo, 2)["score"] == 50);
    assert_eq!(rejudge().header("location"), "/staff/rejudges/1");

    gate.open();
    eventually("an empty queue", || served.count("queue") == 0);
    teacher
        .page("/staff/rejudges/1")
        .says("2 of 2 submissions came out differently");
}

#[test]
fn work_that_runs_while_a_rejudge_is_started_again_is_counted_once() {
    let (gate, course) = Gate::course("");
    let served = Served::start(&course);
    let (teacher, ada) = (served.teacher(), served.student("ada"));
    gate.open();
    ada.judged(&gate.program(0));
    gate.close();
    course.test("sum", "hidden/2", "-8 1\n", "7\n");
    let rejudge = || teacher.post("/staff/problems/sum/rejudge", &[]).is(303);

    rejudge();
    eventually("its run", || state_of(&ada, 1)["status"] == "running");
    rejudge();

    teacher
        .page("/staff/rejudges/1")
        .is(200)
        .says("1 of 1 left");
    gate.open();
}

#[test]
fn with_limited_attempts_hidden_verdicts_wait_for_the_result() {
    let (gate, course) = Gate::course("max-submissions = 3\n");
    course.test("sum", "hidden/1", "2 8\n", "10\n");
    let served = Served::start(&course);
    let (teacher, ada) = (served.teacher(), served.student("ada"));

    let id = ada.submit(&gate.program(0));

    eventually("a hidden test", || {
        test_verdicts(&state_of(&teacher, id)) == ["AC", "AC"]
    });
    assert_eq!(test_verdicts(&state_of(&ada, id)), ["AC"]);
    gate.open();
    assert_eq!(test_verdicts(&ada.result_of(id)), ["AC"; 3]);
}

#[test]
fn work_whose_files_are_damaged_is_ungraded_and_blocks_nobody() {
    let (gate, course) = Gate::course("");
    let served = Served::start(&course);
    let ada = served.student("ada");
    fill_both_places(&served, &gate);
    let (damaged, sound) = (ada.submit(SUM_PY), ada.submit(SUM_PY));

    served
        .database()
        .execute(
            "UPDATE uploads SET unpacked = '' WHERE submission = ?",
            [damaged],
        )
        .unwrap();
    gate.open();

    assert_eq!(ada.result_of(damaged)["status"], "ungraded");
    assert_outcome(&ada.result_of(sound), "AC", 100.0);
}
