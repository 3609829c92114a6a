//! The judgings that have no result yet: whose turn it is, who has claimed what, and what is tried again.
//!
//! Work is served in rounds. A student's next submission goes in the round after their last, or else in the next to
//! begin. So nobody waits behind more than one of each classmate's. Live work has priority 0, and a rejudge has 1.

#[cfg(test)]
mod tests;

use jiff::{SignedDuration, Timestamp};
use judge_model::fault::Fault;
use judge_model::workers::Toolset;
use rusqlite::{Connection, Result};

use super::columns::{Json, Micros};
use super::results::{self, NewResult};
use super::submissions::{SubmissionKind, update_status};
use super::users::User;
use super::{all, first, one, run};

/// A claim that is not renewed within this time is lost.
pub const CLAIM_TIME: SignedDuration = SignedDuration::from_secs(60);
/// A judge error is tried again after each of these, and then stands.
const PAUSES_AFTER_FAULTS: [SignedDuration; 2] =
    [SignedDuration::from_secs(1), SignedDuration::from_secs(3)];

/// Only the latest claim on a judging can give it a result.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ticket {
    pub judging: i64,
    pub submission: i64,
    /// Counted from 1.
    pub claim_number: u32,
    pub queued_at: Timestamp,
    pub is_rejudge: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum WorkChoice {
    Any,
    /// Only live work, of somebody who has none running. This keeps a place free for them.
    OfNewcomer,
}

#[derive(Debug, PartialEq)]
pub enum Delivery {
    Stored,
    WillBeRetried,
    /// The claim had been lost, or has given its result already.
    Ignored,
}

pub struct QueueLength {
    pub live: u32,
    pub rejudges: u32,
    pub running: u32,
    pub oldest_live: Option<Timestamp>,
}

impl QueueLength {
    pub fn longest_wait_seconds(&self, now: Timestamp) -> f64 {
        self.oldest_live.map_or(0.0, |since| {
            now.duration_since(since).as_secs_f64().max(0.0)
        })
    }
}

pub fn add(db: &Connection, submission: i64, user: &User, now: Timestamp) -> Result<()> {
    run(
        db,
        "INSERT INTO queue (submission, user, queued_at, priority, turn, depth)
         SELECT ?1, ?2, ?3, 0, max((SELECT value FROM settings WHERE name = 'turn'), coalesce(max(turn), 0)) + 1, count(*)
         FROM queue WHERE user = ?2 AND priority = 0",
        (submission, user.id, Micros(now), ),
    )
    .map(drop)
}

/// The id of the judging whose turn it is. Those whose needs are `unmet` are passed over, and keep their place.
pub fn next(
    db: &Connection,
    choice: WorkChoice,
    unmet: &[Toolset],
    now: Timestamp,
) -> Result<Option<i64>> {
    let of_whom = match choice {
        WorkChoice::Any => "",
        WorkChoice::OfNewcomer => {
            "AND priority = 0 AND user NOT IN
             (SELECT user FROM queue INDEXED BY queue_claimed WHERE claimed_until IS NOT NULL AND priority = 0)"
        }
    };
    let sql = format!(
        "SELECT id FROM queue WHERE claimed_until IS NULL AND not_before <= ? {of_whom}
         AND (needs IS NULL OR needs NOT IN (SELECT value FROM json_each(?)))
         ORDER BY priority, turn, depth, id LIMIT 1"
    );
    first(db, &sql, (Micros(now), Json(unmet)), |row| row.get(0))
}

pub fn claim(
    db: &Connection,
    choice: WorkChoice,
    unmet: &[Toolset],
    now: Timestamp,
) -> Result<Option<Ticket>> {
    let Some(judging) = next(db, choice, unmet, now)? else {
        return Ok(None);
    };
    let sql = "UPDATE queue SET claims = claims + 1, claimed_until = ? WHERE id = ? RETURNING submission, claims, queued_at, priority";
    let ticket = db
        .prepare_cached(sql)?
        .query_row((Micros(now + CLAIM_TIME), judging), |row| {
            let Micros(queued_at) = row.get(2)?;
            Ok(Ticket {
                judging,
                submission: row.get(0)?,
                claim_number: row.get(1)?,
                queued_at,
                is_rejudge: row.get(3)?,
            })
        })?;
    run(
        db,
        "UPDATE settings SET value = max(value, (SELECT turn FROM queue WHERE id = ?)) WHERE name = 'turn'",
        [judging],
    )?;
    update_status(db, ticket.submission)?;
    Ok(Some(ticket))
}

pub fn renew(db: &Connection, ticket: Ticket, now: Timestamp) -> Result<()> {
    run(
        db,
        "UPDATE queue SET claimed_until = ? WHERE id = ? AND claims = ? AND claimed_until IS NOT NULL",
        (Micros(now + CLAIM_TIME), ticket.judging, ticket.claim_number),
    )
    .map(drop)
}

/// Undoes a claim, for work that no worker has room for.
pub fn set_aside(db: &Connection, ticket: Ticket, needs: &Toolset) -> Result<()> {
    run(
        db,
        "UPDATE queue SET claimed_until = NULL, claims = claims - 1, needs = ? WHERE id = ? AND claims = ? AND claimed_until IS NOT NULL",
        (Json(needs), ticket.judging, ticket.claim_number),
    )?;
    update_status(db, ticket.submission)
}

/// What was set aside, with how many wait for each.
pub fn waiting_by_needs(db: &Connection) -> Result<Vec<(Toolset, u32)>> {
    let sql = "SELECT needs, count(*) FROM queue WHERE needs IS NOT NULL AND claimed_until IS NULL GROUP BY needs";
    all(db, sql, (), |row| {
        Ok((row.get::<_, Json<Toolset>>(0)?.0, row.get(1)?))
    })
}

/// Queues again whatever is claimed for no longer than until `time`. Returns the submissions.
pub fn take_back_claims(db: &Connection, time: Timestamp) -> Result<Vec<i64>> {
    let sql = "UPDATE queue INDEXED BY queue_claimed SET claimed_until = NULL
               WHERE claimed_until IS NOT NULL AND claimed_until <= ? RETURNING submission";
    let submissions = all(db, sql, [Micros(time)], |row| row.get(0))?;
    for &submission in &submissions {
        update_status(db, submission)?;
    }
    Ok(submissions)
}

pub fn deliver(db: &Connection, ticket: Ticket, result: &NewResult<'_>) -> Result<Delivery> {
    let held: Option<(u32, Option<i64>)> = first(
        db,
        "SELECT faults, rejudge FROM queue WHERE id = ? AND claims = ? AND claimed_until IS NOT NULL",
        (ticket.judging, ticket.claim_number),
        |row| Ok((row.get(0)?, row.get(1)?)),
    )?;
    let Some((faults, rejudge)) = held else {
        return Ok(Delivery::Ignored);
    };
    let may_pass = result.judgement.fault().is_some_and(Fault::may_pass);
    let delivery = match PAUSES_AFTER_FAULTS.get(faults as usize) {
        Some(&pause) if may_pass => {
            run(
                db,
                "UPDATE queue SET claimed_until = NULL, faults = faults + 1, not_before = ?, queued_at = ? WHERE id = ?",
                (
                    Micros(result.judged_at + pause),
                    Micros(result.judged_at),
                    ticket.judging,
                ),
            )?;
            Delivery::WillBeRetried
        }
        _ => {
            run(db, "DELETE FROM queue WHERE id = ?", [ticket.judging])?;
            results::insert(db, ticket.judging, ticket.submission, rejudge, result)?;
            Delivery::Stored
        }
    };
    update_status(db, ticket.submission)?;
    Ok(delivery)
}

/// Counted from 1. Nothing unless the submission waits as live work.
pub fn place_of(db: &Connection, submission: i64) -> Result<Option<u32>> {
    first(
        db,
        "SELECT (SELECT count(*) FROM queue WHERE claimed_until IS NULL AND priority = 0
                 AND (turn, depth, id) <= (own.turn, own.depth, own.id))
         FROM queue AS own INDEXED BY queue_by_submission WHERE submission = ? AND priority = 0 AND claimed_until IS NULL",
        [submission],
        |row| row.get(0),
    )
}

/// How many of the user's submissions, or else of their trials, have had no result yet.
pub fn count_pending(db: &Connection, user: &User, kind: SubmissionKind) -> Result<u32> {
    one(
        db,
        "SELECT count(*) FROM queue CROSS JOIN submissions ON submissions.id = submission
         WHERE queue.user = ? AND priority = 0 AND (kind = 'full') = ?",
        (user.id, kind == SubmissionKind::Full),
    )
}

pub fn length(db: &Connection) -> Result<QueueLength> {
    let sql = "SELECT count(*) FILTER (WHERE claimed_until IS NULL AND priority = 0),
                      count(*) FILTER (WHERE claimed_until IS NULL AND priority = 1),
                      count(claimed_until),
                      min(queued_at) FILTER (WHERE claimed_until IS NULL AND priority = 0)
               FROM queue";
    db.prepare_cached(sql)?.query_row((), |row| {
        let oldest: Option<Micros> = row.get(3)?;
        Ok(QueueLength {
            live: row.get(0)?,
            rejudges: row.get(1)?,
            running: row.get(2)?,
            oldest_live: oldest.map(|Micros(time)| time),
        })
    })
}
