//! What staff decide on the pages: extensions, overrides, marks, and whether students see the marks.

use judge_course::site_decisions::{SiteDecisions, SiteExtension, SiteMark, SiteOverride};
use judge_model::marks::WorkVersion;
use judge_model::score::Number;
use rusqlite::{Connection, Result};

use super::settings::raise_revision;
use super::users::User;
use super::{all, one, run};

pub fn on_assignment(db: &Connection, assignment: &str) -> Result<SiteDecisions> {
    Ok(SiteDecisions {
        extensions: extensions(db, assignment)?,
        overrides: overrides(db, assignment)?,
        marks: marks(db, assignment)?,
    })
}

fn extensions(db: &Connection, assignment: &str) -> Result<Vec<SiteExtension>> {
    let sql =
        "SELECT login, due, reason FROM extensions JOIN users ON id = user WHERE assignment = ?";
    all(db, sql, [assignment], |row| {
        Ok(SiteExtension {
            student: row.get(0)?,
            due: row.get(1)?,
            reason: row.get(2)?,
        })
    })
}

fn overrides(db: &Connection, assignment: &str) -> Result<Vec<SiteOverride>> {
    let sql = "SELECT login, problem, score, reason FROM overrides JOIN users ON id = user WHERE assignment = ?";
    all(db, sql, [assignment], |row| {
        Ok(SiteOverride {
            student: row.get(0)?,
            problem: row.get(1)?,
            score: Number(row.get(2)?),
            reason: row.get(3)?,
        })
    })
}

pub fn marks(db: &Connection, assignment: &str) -> Result<Vec<SiteMark>> {
    let sql = "SELECT login, problem, nullif(item, ''), points, comment, version FROM marks JOIN users ON id = user
               WHERE assignment = ? ORDER BY user, problem, item";
    all(db, sql, [assignment], |row| {
        let points: Option<f64> = row.get(3)?;
        Ok(SiteMark {
            student: row.get(0)?,
            problem: row.get(1)?,
            item: row.get(2)?,
            points: points.map(Number),
            comment: row.get(4)?,
            version: WorkVersion(row.get(5)?),
        })
    })
}

pub fn set_extension(
    db: &Connection,
    assignment: &str,
    student: &User,
    extension: Option<&SiteExtension>,
) -> Result<()> {
    run(
        db,
        "DELETE FROM extensions WHERE assignment = ? AND user = ?",
        (assignment, student.id),
    )?;
    if let Some(SiteExtension { due, reason, .. }) = extension {
        run(
            db,
            "INSERT INTO extensions VALUES (?, ?, ?, ?)",
            (assignment, student.id, due, reason),
        )?;
    }
    raise_revision(db)
}

pub fn set_override(
    db: &Connection,
    assignment: &str,
    student: &User,
    problem: &str,
    decision: Option<&SiteOverride>,
) -> Result<()> {
    let subject = (assignment, student.id, problem);
    run(
        db,
        "DELETE FROM overrides WHERE assignment = ? AND user = ? AND problem = ?",
        subject,
    )?;
    if let Some(SiteOverride { score, reason, .. }) = decision {
        run(
            db,
            "INSERT INTO overrides VALUES (?, ?, ?, ?, ?)",
            (assignment, student.id, problem, score.0, reason),
        )?;
    }
    raise_revision(db)
}

/// Replaces all of the student's marks on this problem.
pub fn set_marks(
    db: &Connection,
    assignment: &str,
    student: &User,
    problem: &str,
    marks: &[SiteMark],
) -> Result<()> {
    let subject = (assignment, student.id, problem);
    run(
        db,
        "DELETE FROM marks WHERE assignment = ? AND user = ? AND problem = ?",
        subject,
    )?;
    for mark in marks {
        let item = mark.item.as_deref().unwrap_or_default();
        let points = mark.points.map(|points| points.0);
        run(
            db,
            "INSERT INTO marks VALUES (?, ?, ?, ?, ?, ?, ?)",
            (
                assignment,
                student.id,
                problem,
                item,
                points,
                &mark.comment,
                &mark.version.0,
            ),
        )?;
    }
    raise_revision(db)
}

pub fn is_released(db: &Connection, assignment: &str) -> Result<bool> {
    one(
        db,
        "SELECT EXISTS (SELECT 1 FROM releases WHERE assignment = ?)",
        [assignment],
    )
}

pub fn release(db: &Connection, assignment: &str) -> Result<()> {
    run(db, "REPLACE INTO releases VALUES (?)", [assignment])?;
    raise_revision(db)
}

pub fn withdraw_release(db: &Connection, assignment: &str) -> Result<()> {
    run(
        db,
        "DELETE FROM releases WHERE assignment = ?",
        [assignment],
    )?;
    raise_revision(db)
}
