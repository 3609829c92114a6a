//! Who submitted what and when, and a summary of how it went.

use jiff::Timestamp;
use judge_model::digest::Digest;
use judge_model::score::Number;
use judge_model::student_view::FeedbackPolicy;
use judge_model::verdict::Verdict;
use rusqlite::types::ToSql;
use rusqlite::{Connection, Result, Row};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::columns::{Micros, Word};
use super::users::User;
use super::{all, first, one, run};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum SubmissionKind {
    /// Handed in, and judged on all tests.
    Full,
    /// A trial on the samples.
    Samples,
    /// A trial on the sender's own input.
    Input,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Queued,
    Running,
    Graded,
    Ungraded,
}

#[derive(Clone)]
pub struct StoredSubmission {
    pub id: i64,
    pub user: i64,
    pub assignment: Option<String>,
    pub problem: String,
    pub kind: SubmissionKind,
    pub submitted_at: Timestamp,
    pub status: Status,
    /// The id of the result that stands. A submission that waits for a rejudge still has it.
    pub result: Option<i64>,
    pub on_all_tests: Option<Summary>,
    on_samples: Option<Summary>,
}

#[derive(Clone, Copy)]
pub struct Summary {
    pub verdict: Verdict,
    /// Nothing after a judge error.
    pub score: Option<Number>,
    pub max_score: Number,
}

pub struct NewSubmission<'a> {
    pub user: &'a User,
    pub assignment: Option<&'a str>,
    pub problem: &'a str,
    pub kind: SubmissionKind,
    pub submitted_at: Timestamp,
    pub request_key: Option<Digest>,
}

/// Which of the submissions that were handed in to list. Trials are never listed.
#[derive(Clone, Copy, Default)]
pub struct Filter<'a> {
    pub user: Option<i64>,
    pub problem: Option<&'a str>,
    /// `Some(None)` is the one assignment of a course that sets none.
    pub assignment: Option<Option<&'a str>>,
    pub only_ungraded: bool,
    /// Only those with a smaller id.
    pub before: Option<i64>,
    pub limit: Option<u32>,
}

impl Status {
    pub fn is_final(self) -> bool {
        matches!(self, Self::Graded | Self::Ungraded)
    }
}

impl StoredSubmission {
    /// As `student_view` gave it when the result was stored.
    pub fn summary(&self, policy: FeedbackPolicy) -> Option<Summary> {
        match policy {
            FeedbackPolicy::Samples => self.on_samples,
            FeedbackPolicy::Verdicts | FeedbackPolicy::Full => self.on_all_tests,
        }
    }

    /// One that waits holds its attempt until its verdict is known.
    pub fn uses_an_attempt(&self) -> bool {
        let verdict = self.on_all_tests.map(|summary| summary.verdict);
        !matches!(verdict, Some(Verdict::CompileError | Verdict::JudgeError))
    }
}

const SELECT: &str = "SELECT id, user, assignment, problem, kind, submitted_at, status, result,
    verdict, score, max_score, samples_verdict, samples_passed, sample_count FROM submissions";

fn read(row: &Row<'_>) -> Result<StoredSubmission> {
    let (Word(kind), Micros(submitted_at), Word(status)) = (row.get(4)?, row.get(5)?, row.get(6)?);
    Ok(StoredSubmission {
        id: row.get(0)?,
        user: row.get(1)?,
        assignment: row.get(2)?,
        problem: row.get(3)?,
        kind,
        submitted_at,
        status,
        result: row.get(7)?,
        on_all_tests: read_summary(row, 8)?,
        on_samples: read_summary(row, 11)?,
    })
}

fn read_summary(row: &Row<'_>, first_column: usize) -> Result<Option<Summary>> {
    let Some(Word(verdict)) = row.get(first_column)? else {
        return Ok(None);
    };
    let score: Option<f64> = row.get(first_column + 1)?;
    Ok(Some(Summary {
        verdict,
        score: score.map(Number),
        max_score: Number(row.get(first_column + 2)?),
    }))
}

/// Returns its id.
pub fn insert(db: &Connection, new: &NewSubmission<'_>) -> Result<i64> {
    run(
        db,
        "INSERT INTO submissions (user, assignment, problem, kind, submitted_at, request_key, status)
         VALUES (?, ?, ?, ?, ?, ?, 'queued')",
        (new.user.id, new.assignment, new.problem, Word(new.kind), Micros(new.submitted_at), new.request_key.map(Word)),
    )?;
    Ok(db.last_insert_rowid())
}

pub fn with_id(db: &Connection, id: i64) -> Result<Option<StoredSubmission>> {
    first(db, &format!("{SELECT} WHERE id = ?"), [id], read)
}

pub fn id_of_request(db: &Connection, request_key: Digest) -> Result<Option<i64>> {
    first(
        db,
        "SELECT id FROM submissions WHERE request_key = ?",
        [Word(request_key)],
        |row| row.get(0),
    )
}

/// The newest comes first.
pub fn list(db: &Connection, filter: &Filter<'_>) -> Result<Vec<StoredSubmission>> {
    let mut sql = format!("{SELECT} {} WHERE kind = 'full'", index_for(filter));
    let mut values: Vec<&dyn ToSql> = Vec::new();
    if let Some(user) = &filter.user {
        sql += " AND user = ?";
        values.push(user);
    }
    if let Some(problem) = &filter.problem {
        sql += " AND problem = ?";
        values.push(problem);
    }
    if let Some(assignment) = &filter.assignment {
        sql += " AND assignment IS ?";
        values.push(assignment);
    }
    if let Some(before) = &filter.before {
        sql += " AND id < ?";
        values.push(before);
    }
    if filter.only_ungraded {
        sql += " AND status = 'ungraded'";
    }
    sql += " ORDER BY id DESC";
    if let Some(limit) = &filter.limit {
        sql += " LIMIT ?";
        values.push(limit);
    }
    all(db, &sql, &*values, read)
}

/// Each gives the rows in order, so that a page never sorts a whole term's submissions.
fn index_for(filter: &Filter<'_>) -> &'static str {
    match (filter.user, filter.problem) {
        (Some(_), Some(_)) => "INDEXED BY submissions_by_user_and_problem",
        (Some(_), None) => "INDEXED BY submissions_by_user",
        (None, _) if filter.only_ungraded => "INDEXED BY submissions_ungraded",
        (None, Some(_)) => "INDEXED BY submissions_by_problem",
        (None, None) => "NOT INDEXED",
    }
}

/// The times of the user's submissions, or else of their trials, since a moment. The latest comes first.
pub fn times_since(
    db: &Connection,
    user: &User,
    kind: SubmissionKind,
    since: Timestamp,
) -> Result<Vec<Timestamp>> {
    all(
        db,
        "SELECT submitted_at FROM submissions WHERE user = ? AND submitted_at > ? AND (kind = 'full') = ?
         ORDER BY submitted_at DESC",
        (user.id, Micros(since), kind == SubmissionKind::Full),
        |row| Ok(row.get::<_, Micros>(0)?.0),
    )
}

/// How many that were handed in on this problem have a result from another version of it.
pub fn count_outdated(db: &Connection, problem: &str, version: Digest) -> Result<u32> {
    one(
        db,
        "SELECT count(*) FROM submissions WHERE kind = 'full' AND problem = ? AND problem_version != ?",
        (problem, Word(version)),
    )
}

pub struct SubmissionCount {
    pub assignment: Option<String>,
    pub problem: String,
    pub count: u32,
}

/// Of those that students have handed in.
pub fn counts_by_problem(db: &Connection) -> Result<Vec<SubmissionCount>> {
    let sql = "SELECT assignment, problem, count(*) FROM submissions NOT INDEXED JOIN users ON users.id = user
               WHERE kind = 'full' AND role = 'student' GROUP BY assignment, problem";
    all(db, sql, (), |row| {
        Ok(SubmissionCount {
            assignment: row.get(0)?,
            problem: row.get(1)?,
            count: row.get(2)?,
        })
    })
}

pub fn count_handed_in(db: &Connection) -> Result<u32> {
    one(
        db,
        "SELECT count(*) FROM submissions WHERE kind = 'full'",
        (),
    )
}

pub fn count_ungraded(db: &Connection) -> Result<u32> {
    one(
        db,
        "SELECT count(*) FROM submissions INDEXED BY submissions_ungraded WHERE status = 'ungraded' AND kind = 'full'",
        (),
    )
}

/// With their files and results.
pub fn remove_trials_before(db: &Connection, time: Timestamp) -> Result<()> {
    let sql = "DELETE FROM submissions WHERE kind IN ('samples', 'input') AND submitted_at < ?";
    run(db, sql, [Micros(time)]).map(drop)
}

/// Removes all but the user's latest few. One that has no result yet stays.
pub fn remove_older_trials(db: &Connection, user: &User, kept: usize) -> Result<()> {
    let sql = "DELETE FROM submissions WHERE result IS NOT NULL AND id IN (
                   SELECT id FROM submissions WHERE user = ? AND kind IN ('samples', 'input') ORDER BY id DESC LIMIT -1 OFFSET ?)";
    run(db, sql, (user.id, kept as i64)).map(drop)
}

/// Call it after any change to the submission's place in the queue, or to its result.
pub(super) fn update_status(db: &Connection, id: i64) -> Result<()> {
    run(
        db,
        "UPDATE submissions SET status = CASE
            WHEN EXISTS (SELECT 1 FROM queue WHERE submission = ?1 AND claimed_until IS NOT NULL) THEN 'running'
            WHEN EXISTS (SELECT 1 FROM queue WHERE submission = ?1) THEN 'queued'
            WHEN score IS NULL THEN 'ungraded'
            ELSE 'graded'
         END WHERE id = ?1",
        [id],
    )
    .map(drop)
}
