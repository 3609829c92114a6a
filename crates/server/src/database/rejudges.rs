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

/// Queues all that was handed in on the problem, the newest first. It takes over what an earlier rejudge has left.
pub fn start(db: &Connection, problem: &str, now: Timestamp) -> Result<Rejudge> {
    run(
        db,
        "INSERT INTO rejudges (problem, started_at, submission_count) VALUES (?, ?, 0)",
        (problem, Micros(now)),
    )?;
    let id = db.last_insert_rowid();
    run(
        db,
        "DELETE FROM queue WHERE claimed_until IS NULL AND rejudge IN (SELECT id FROM rejudges WHERE problem = ?)",
        [problem],
    )?;
    // Live work that still waits will meet the new tests anyway.
    run(
        db,
        "UPDATE queue SET queued_at = ? WHERE claimed_until IS NULL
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
        "UPDATE rejudges SET submission_count = ? WHERE id = ?",
        (submission_count, id),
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

pub fn latest_of(db: &Connection, problem: &str) -> Result<Option<Rejudge>> {
    first(
        db,
        &format!("{SELECT} WHERE problem = ? ORDER BY id DESC"),
        [problem],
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
               WHERE rejudge = ? AND (score IS NOT earlier_score OR verdict IS NOT earlier_verdict) ORDER BY submission DESC";
    all(db, sql, [rejudge.id], |row| {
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
    })
}
