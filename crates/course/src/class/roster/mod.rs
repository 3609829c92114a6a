//! Who is in the class, and the site's own sheet to put their grades in.

mod canvas;
mod enrol;
mod fill;
mod moodle;
mod plain;
mod sheet;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::path::Path;

use jiff::civil::DateTime;

pub use self::fill::FilledRoster;
use self::sheet::Sheet;
use judge_model::error::{Error, FileContext, Result};

pub struct Roster {
    sheet: Sheet,
    /// Nothing for a plain list.
    site: Option<&'static str>,
    people: Vec<Person>,
    /// Those that grades may go in.
    columns: Vec<Column>,
}

#[derive(Default)]
struct Person {
    /// Into the sheet's rows.
    row: usize,
    id: String,
    name: String,
    /// Logins, addresses and student numbers.
    other_ids: Vec<String>,
    /// Cells that may name their team.
    teams: Vec<String>,
    late: bool,
    submitted: Option<DateTime>,
    has_submitted: bool,
}

struct Column {
    index: usize,
    title: String,
    /// The row that states the maximum, and the column in it.
    maximum: Option<(usize, usize)>,
}

type Contents = (Vec<Person>, Vec<Column>);

impl Roster {
    pub fn read(path: &Path, column: Option<&str>) -> Result<Self> {
        Self::parse(path, &std::fs::read(path).reading(path)?, column)
    }

    fn parse(path: &Path, bytes: &[u8], column: Option<&str>) -> Result<Self> {
        let sheet = Sheet::parse(path, bytes)?;
        let (site, (people, columns)) = if let Some(contents) = canvas::read(&sheet)? {
            (Some("Canvas"), contents)
        } else if let Some(contents) = moodle::read(&sheet)? {
            (Some("Moodle"), contents)
        } else {
            (None, (plain::read(&sheet)?, Vec::new()))
        };
        if people.is_empty() {
            return Err(Error::in_file(path, "the roster lists no students").help(
                "give a Canvas gradebook, a Moodle grading worksheet, or a list of ids and names",
            ));
        }
        let mut lines = HashMap::new();
        for person in &people {
            let row = &sheet.rows[person.row];
            if let Some(first) = lines.insert(&person.id, row.line) {
                let message = format!("the id `{}` is also on line {first}", person.id);
                return Err(sheet
                    .error(row, message)
                    .help("give each student one row, with an id of their own"));
            }
        }
        if site.is_some() && sheet.with(&Default::default()) != bytes {
            return Err(Error::in_file(
                path,
                "the text is damaged, so a filled copy would differ from it",
            )
            .help("download it again, or save it as CSV UTF-8"));
        }
        let mut roster = Self {
            sheet,
            site,
            people,
            columns,
        };
        if let Some(name) = column {
            roster.keep_column(name)?;
        }
        if let [only] = &roster.columns[..] {
            roster.maximum(only)?;
        }
        Ok(roster)
    }
}
