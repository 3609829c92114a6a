//! The few values that the server keeps about itself.

use rusqlite::{Connection, Result};

use super::{first, one, run};

#[derive(Clone, Copy)]
pub enum Setting {
    /// Random. Forms' tokens and cookies' names come from it.
    Secret,
    /// Where the server was last reached, for the links that commands print.
    Address,
    /// Enrolment is open while there is one.
    CourseCode,
}

impl Setting {
    fn name(self) -> &'static str {
        match self {
            Self::Secret => "secret",
            Self::Address => "address",
            Self::CourseCode => "course-code",
        }
    }

    pub fn get(self, db: &Connection) -> Result<Option<String>> {
        first(
            db,
            "SELECT value FROM settings WHERE name = ?",
            [self.name()],
            |row| row.get(0),
        )
    }

    pub fn set(self, db: &Connection, value: &str) -> Result<()> {
        run(
            db,
            "REPLACE INTO settings VALUES (?, ?)",
            [self.name(), value],
        )
        .map(drop)
    }

    pub fn remove(self, db: &Connection) -> Result<()> {
        run(db, "DELETE FROM settings WHERE name = ?", [self.name()]).map(drop)
    }
}

/// It grows with each change to the people or to staff's decisions, and so tells when grades must be worked out again.
pub fn revision(db: &Connection) -> Result<i64> {
    one(db, "SELECT value FROM settings WHERE name = 'revision'", ())
}

pub(super) fn raise_revision(db: &Connection) -> Result<()> {
    run(
        db,
        "UPDATE settings SET value = value + 1 WHERE name = 'revision'",
        (),
    )
    .map(drop)
}
