//! Every judgement that a submission has had, and which of them stands.

use jiff::Timestamp;
use judge_model::digest::Digest;
use judge_model::judgement::Judgement;
use judge_model::student_view::{FeedbackPolicy, StudentView, student_view};
use rusqlite::{Connection, Result};

use super::columns::{Json, Micros, Word};
use super::submissions::StoredSubmission;
use super::{one, run};

pub struct NewResult<'a> {
    pub judgement: &'a Judgement,
    /// Nothing if the problem is no longer in the course.
    pub problem_version: Option<Digest>,
    pub judged_at: Timestamp,
}

/// `id` is that of the judging in the queue.
pub(super) fn insert(
    db: &Connection,
    id: i64,
    submission: i64,
    rejudge: Option<i64>,
    new: &NewResult<'_>,
) -> Result<()> {
    let judgement = new.judgement;
    let score = judgement.score.map(|score| score.0);
    run(
        db,
        "INSERT INTO results SELECT ?, id, ?, ?, verdict, score, ?, ?, ? FROM submissions WHERE id = ?",
        (
            id,
            rejudge,
            Micros(new.judged_at),
            Word(judgement.verdict),
            score,
            Json(judgement),
            submission,
        ),
    )?;
    let (samples_verdict, samples_passed, sample_count) =
        match student_view(judgement, FeedbackPolicy::Samples) {
            StudentView::Graded(view) => (view.verdict, Some(view.score.0), view.max_score.0),
            StudentView::Ungraded { .. } => (judgement.verdict, None, 0.0),
        };
    // An earlier judging that ends late changes nothing, and our own failure never takes a score away.
    run(
        db,
        "UPDATE submissions SET result = ?1, problem_version = ?2, verdict = ?3, score = ?4, max_score = ?5,
            samples_verdict = ?6, samples_passed = ?7, sample_count = ?8
         WHERE id = ?9 AND (result IS NULL OR result < ?1) AND (?4 IS NOT NULL OR score IS NULL)",
        (
            id,
            new.problem_version.map(Word),
            Word(judgement.verdict),
            score,
            judgement.max_score.0,
            Word(samples_verdict),
            samples_passed,
            sample_count,
            submission,
        ),
    )
    .map(drop)
}

pub fn judgement(db: &Connection, result: i64) -> Result<Judgement> {
    let Json(judgement) = one(db, "SELECT judgement FROM results WHERE id = ?", [result])?;
    Ok(judgement)
}

pub fn worker_of(db: &Connection, result: i64) -> Result<Option<String>> {
    one(
        db,
        "SELECT judgement ->> 'worker' FROM results WHERE id = ?",
        [result],
    )
}

/// The one that stands, if there is one yet.
pub fn judgement_of(db: &Connection, submission: &StoredSubmission) -> Result<Option<Judgement>> {
    submission
        .result
        .map(|result| judgement(db, result))
        .transpose()
}
