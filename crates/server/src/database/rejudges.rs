//! Judging a problem's submissions again, and what came of it.

use jiff::Timestamp;
use judge_model::score::Number;
use judge_model::verdict::Verdict;
use rusqlite::{Connection, Result, Row};

use super::columns::{Micros, Word};
use super::{all, first, one, run};

pub struct Rejudge {
    pub id: i64,
    pub problem: String,
    pub started_at: Timestamp,
    pub submission_count: u32,
}

pub struct RejudgedSubmission {
    pub submission: i64,
    pub result: i64,
    /// Nothing if it had no result yet.
    pub earlier_verdict: Option<Verdict>,
    pub earlier_score: Option<Number>,
    pub verdict: Verdict,
    pub score: Option<Number>,
}

impl RejudgedSubmission {
    pub fn before(&self) -> (Verdict, Option<Number>) {
        (
            self.earlier_verdict.unwrap_or(self.verdict),
            self.earlier_score,
        )
    }

    /// A judge error takes no score away.
    pub fn after(&self) -> (Verdict, Option<Number>) {
        if self.score.is_none() {
            return self.before();
        }
        (self.verdict, self.score)
    }

    /// A rejudge that was started again gives some submissions two results.
    fn follow_with(&mut self, later: &Self) {
        if later.score.is_some() || self.score.is_none() {
            (self.result, self.verdict, self.score) = (later.result, later.verdict, later.score);
        }
    }
}

const SELECT: &str = "SELECT id, problem, started_at, submission_count FROM rejudges";

fn read(row: &Row<'_>) -> Result<Rejudge> {
    let Micros(started_at) = row.get(2)?;
    Ok(Rejudge {
        id: row.get(0)?,
        problem: row.get(1)?,
        started_at,
        submission_count: row.get(3)?,
    })
}

/// Queues all that was handed in on the problem, the newest first. One that is still going on starts again under its
/// id, so that its page shows every score that has moved.
pub fn start(db: &Connection, problem: &str, now: Timestamp) -> Result<Rejudge> {
    let id = match latest_of(db, problem, 1)?.pop() {
        Some(last) if count_left(db, &last)? > 0 => last.id,
        _ => one(
            db,
            "INSERT INTO rejudges (problem, started_at, submission_count) VALUES (?, 0, 0) RETURNING id",
            [problem],
        )?,
    };
    run(
        db,
        "DELETE FROM queue WHERE claimed_until IS NULL AND rejudge = ?",
        [id],
    )?;
    // Live work that still waits will meet the new tests anyway.
    run(
        db,
        "UPDATE queue SET queued_at = ?, needs = NULL WHERE claimed_until IS NULL
         AND submission IN (SELECT id FROM submissions WHERE kind = 'full' AND problem = ?)",
        (Micros(now), problem),
    )?;
    let submission_count = run(
        db,
        "INSERT INTO queue (submission, user, rejudge, queued_at, priority, turn, depth)
         SELECT id, user, ?, ?, 1, 0, 0 FROM submissions WHERE kind = 'full' AND problem = ?
         AND NOT EXISTS (SELECT 1 FROM queue WHERE submission = submissions.id AND claimed_until IS NULL)
         ORDER BY id DESC",
        (id, Micros(now), problem),
    )? as u32;
    run(
        db,
        "UPDATE submissions SET status = 'queued' WHERE kind = 'full' AND problem = ? AND status != 'running'",
        [problem],
    )?;
    run(
        db,
        "UPDATE rejudges SET started_at = ?, submission_count = ? WHERE id = ?",
        (Micros(now), submission_count, id),
    )?;
    Ok(Rejudge {
        id,
        problem: problem.to_owned(),
        started_at: now,
        submission_count,
    })
}

pub fn with_id(db: &Connection, id: i64) -> Result<Option<Rejudge>> {
    first(db, &format!("{SELECT} WHERE id = ?"), [id], read)
}

/// The latest comes first.
pub fn latest_of(db: &Connection, problem: &str, most: u32) -> Result<Vec<Rejudge>> {
    all(
        db,
        &format!("{SELECT} WHERE problem = ? ORDER BY id DESC LIMIT ?"),
        (problem, most),
        read,
    )
}

pub fn count_left(db: &Connection, rejudge: &Rejudge) -> Result<u32> {
    one(
        db,
        "SELECT count(*) FROM queue WHERE rejudge = ?",
        [rejudge.id],
    )
}

/// The submissions whose verdict or score came out differently.
pub fn changed_by(db: &Connection, rejudge: &Rejudge) -> Result<Vec<RejudgedSubmission>> {
    let sql = "SELECT submission, id, earlier_verdict, earlier_score, verdict, score FROM results
               WHERE rejudge = ? ORDER BY submission DESC, id";
    let mut changed: Vec<RejudgedSubmission> = Vec::new();
    for result in all(db, sql, [rejudge.id], read_result)? {
        match changed.last_mut() {
            Some(first) if first.submission == result.submission => first.follow_with(&result),
            _ => changed.push(result),
        }
    }
    changed
        .retain(|one| (one.earlier_verdict, one.earlier_score) != (Some(one.verdict), one.score));
    Ok(changed)
}

fn read_result(row: &Row<'_>) -> Result<RejudgedSubmission> {
    let earlier_verdict: Option<Word<Verdict>> = row.get(2)?;
    let Word(verdict) = row.get(4)?;
    Ok(RejudgedSubmission {
        submission: row.get(0)?,
        result: row.get(1)?,
        earlier_verdict: earlier_verdict.map(|Word(verdict)| verdict),
        earlier_score: row.get::<_, Option<f64>>(3)?.map(Number),
        verdict,
        score: row.get::<_, Option<f64>>(5)?.map(Number),
    })
}
