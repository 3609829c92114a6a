//! The rules that need a clock or a lost worker, which a test through the binary cannot arrange.

use judge_model::error::Error;
use judge_model::isolation::IsolationLevel;
use judge_model::judgement::Judgement;
use judge_model::score::Number;
use judge_model::verdict::Verdict;

use super::*;
use crate::database::submissions::{self, NewSubmission, Status, StoredSubmission};
use crate::database::users::{self, NewUser, Role};
use crate::database::{MIGRATIONS, rejudges};
use crate::queue::given_up;

const START: Timestamp = Timestamp::UNIX_EPOCH;

fn database() -> Connection {
    let db = Connection::open_in_memory().unwrap();
    db.execute_batch(&MIGRATIONS.concat()).unwrap();
    db
}

fn submit(db: &Connection, login: &str) -> i64 {
    let new = NewUser {
        login,
        name: login,
        role: Role::Student,
        lasting_ids: &[],
    };
    let known = users::with_login(db, login).unwrap();
    let user = known.unwrap_or_else(|| users::insert(db, &new).unwrap());
    let new = NewSubmission {
        user: &user,
        assignment: None,
        problem: "sum",
        kind: SubmissionKind::Full,
        submitted_at: START,
        request_key: None,
    };
    let id = submissions::insert(db, &new).unwrap();
    add(db, id, &user, START).unwrap();
    id
}

fn fault() -> Judgement {
    given_up(
        "sum",
        &Default::default(),
        IsolationLevel::Landlock,
        Error::judge("it broke"),
    )
}

fn scoring(score: f64) -> Judgement {
    Judgement {
        verdict: Verdict::Partial,
        score: Some(Number(score)),
        build_error: None,
        ..fault()
    }
}

fn take(db: &Connection, now: Timestamp) -> Ticket {
    claim(db, WorkChoice::Any, &[], now).unwrap().unwrap()
}

fn give(db: &Connection, ticket: Ticket, judgement: &Judgement) -> Delivery {
    let result = NewResult {
        judgement,
        problem_version: None,
        judged_at: START,
    };
    deliver(db, ticket, &result).unwrap()
}

fn stored(db: &Connection, id: i64) -> StoredSubmission {
    submissions::with_id(db, id).unwrap().unwrap()
}

fn score(db: &Connection, id: i64) -> Option<Number> {
    stored(db, id).on_all_tests.unwrap().score
}

#[test]
fn a_claim_expires_unless_it_is_renewed() {
    let db = database();
    let (lost, kept) = (submit(&db, "ada"), submit(&db, "bo"));
    let (_, renewed) = (take(&db, START), take(&db, START));
    renew(&db, renewed, START + CLAIM_TIME / 2).unwrap();

    assert_eq!(take_back_claims(&db, START + CLAIM_TIME).unwrap(), [lost]);

    assert_eq!(stored(&db, lost).status, Status::Queued);
    assert_eq!(stored(&db, kept).status, Status::Running);
}

#[test]
fn only_the_latest_claim_gives_a_result_and_only_once() {
    let db = database();
    let id = submit(&db, "ada");
    let first = take(&db, START);
    take_back_claims(&db, Timestamp::MAX).unwrap();
    let second = take(&db, START);

    assert_eq!(give(&db, first, &scoring(1.0)), Delivery::Ignored);
    assert_eq!(give(&db, second, &scoring(2.0)), Delivery::Stored);
    assert_eq!(give(&db, second, &scoring(3.0)), Delivery::Ignored);

    assert_eq!(score(&db, id), Some(Number(2.0)));
    assert_eq!(one(&db, "SELECT count(*) FROM results", ()), Ok(1));
}

#[test]
fn students_take_turns_and_a_stream_of_newcomers_starves_nobody() {
    let db = database();
    let flood: Vec<i64> = (0..4).map(|_| submit(&db, "ada")).collect();
    assert_eq!(take(&db, START).submission, flood[0]);
    let late = submit(&db, "bo");
    assert_eq!(place_of(&db, late), Ok(Some(1)));
    assert_eq!(take(&db, START).submission, late);

    let mut served = Vec::new();
    for newcomer in 0..12 {
        submit(&db, &format!("student-{newcomer}"));
        served.push(take(&db, START).submission);
    }
    served.retain(|id| flood.contains(id));
    assert_eq!(served, flood[1..]);
}

#[test]
fn live_work_goes_before_a_rejudge_which_never_takes_the_spare_place() {
    let db = database();
    let old = submit(&db, "ada");
    give(&db, take(&db, START), &scoring(1.0));
    rejudges::start(&db, "sum", START).unwrap();
    assert_eq!(claim(&db, WorkChoice::OfNewcomer, &[], START), Ok(None));

    let live = submit(&db, "bo");

    assert_eq!(
        [take(&db, START).submission, take(&db, START).submission],
        [live, old]
    );
}

#[test]
fn a_fault_is_tried_three_times_and_blocks_nobody_meanwhile() {
    let db = database();
    let (faulty, other) = (submit(&db, "ada"), submit(&db, "bo"));
    let later = START + CLAIM_TIME;

    assert_eq!(
        give(&db, take(&db, START), &fault()),
        Delivery::WillBeRetried
    );
    assert_eq!(take(&db, START).submission, other);
    assert_eq!(
        give(&db, take(&db, later), &fault()),
        Delivery::WillBeRetried
    );
    assert_eq!(give(&db, take(&db, later), &fault()), Delivery::Stored);

    assert_eq!(stored(&db, faulty).status, Status::Ungraded);
    assert!(!stored(&db, faulty).uses_an_attempt());
}

#[test]
fn a_judging_that_began_before_a_rejudge_cannot_replace_its_result() {
    let db = database();
    let id = submit(&db, "ada");
    let on_old_tests = take(&db, START);
    rejudges::start(&db, "sum", START).unwrap();

    give(&db, take(&db, START), &scoring(2.0));
    give(&db, on_old_tests, &scoring(1.0));

    assert_eq!(score(&db, id), Some(Number(2.0)));
    assert_eq!(stored(&db, id).status, Status::Graded);
}

#[test]
fn work_that_is_set_aside_keeps_its_place_and_its_tries() {
    let db = database();
    let (in_java, in_c, last) = (submit(&db, "ada"), submit(&db, "bo"), submit(&db, "cy"));
    let unmet = [Toolset::from(["java".to_owned(), "junit".to_owned()])];

    set_aside(&db, take(&db, START), &unmet[0]).unwrap();

    assert_eq!(stored(&db, in_java).status, Status::Queued);
    let meanwhile = claim(&db, WorkChoice::Any, &unmet, START).unwrap().unwrap();
    let later = take(&db, START);
    assert_eq!(
        (meanwhile.submission, later.submission, later.claim_number),
        (in_c, in_java, 1)
    );
    assert_eq!(take(&db, START).submission, last);
}
