//! What staff have changed, and which uploads were refused.

use jiff::Timestamp;
use judge_model::text::shorten;
use rusqlite::{Connection, Result};
use serde::Serialize;

use super::columns::{Micros, Word};
use super::{all, run};

/// Changes are kept for good.
const KEPT_REFUSALS: i64 = 100_000;
const REFUSAL_COLUMNS: usize = 400;

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum LogKind {
    Change,
    Refusal,
}

pub struct LogEntry {
    pub id: i64,
    pub at: Timestamp,
    pub who: String,
    pub what: String,
}

/// Call it in the transaction that makes the change.
pub fn add_change(db: &Connection, who: &str, what: &str) -> Result<()> {
    add(db, LogKind::Change, who, what)
}

pub fn add_refusal(db: &Connection, who: &str, what: &str) -> Result<()> {
    add(db, LogKind::Refusal, who, &shorten(what, REFUSAL_COLUMNS))
}

fn add(db: &Connection, kind: LogKind, who: &str, what: &str) -> Result<()> {
    let entry = (Micros(Timestamp::now()), Word(kind), who, what);
    run(
        db,
        "INSERT INTO log (at, kind, who, what) VALUES (?, ?, ?, ?)",
        entry,
    )
    .map(drop)
}

/// The latest entries before the one with this id, that hold `text`.
pub fn latest(
    db: &Connection,
    kind: LogKind,
    text: &str,
    before: i64,
    count: u32,
) -> Result<Vec<LogEntry>> {
    all(
        db,
        "SELECT id, at, who, what FROM log WHERE kind = ? AND id < ? AND instr(lower(who || ' ' || what), lower(?))
         ORDER BY id DESC LIMIT ?",
        (Word(kind), before, text, count),
        |row| {
            let Micros(at) = row.get(1)?;
            Ok(LogEntry {
                id: row.get(0)?,
                at,
                who: row.get(2)?,
                what: row.get(3)?,
            })
        },
    )
}

pub fn remove_old_refusals(db: &Connection) -> Result<()> {
    run(
        db,
        "DELETE FROM log WHERE kind = ?1 AND id <= (SELECT id FROM log WHERE kind = ?1 ORDER BY id DESC LIMIT 1 OFFSET ?2)",
        (Word(LogKind::Refusal), KEPT_REFUSALS),
    )
    .map(drop)
}
