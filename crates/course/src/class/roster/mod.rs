//! Who is in the class, and the site's own sheet to put their grades in.

mod canvas;
mod class_list;
mod columns;
mod fill;
mod identify;
mod moodle;
mod numbers;
mod person;
mod plain;
mod row;
mod sheet;
mod splitter;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::path::Path;

use judge_model::error::{Error, FileContext, Result};
use judge_model::grades::Grades;
use judge_model::problem::Problem;

use self::columns::GradeColumn;
pub use self::fill::FilledRoster;
use self::person::Person;
use self::sheet::{CellChanges, RosterSheet};
use super::{Class, LayoutKind};

/// A title and notes may stand above the header, which is looked for in this many rows.
const ROWS_SEARCHED_FOR_HEADER: usize = 10;

pub struct Roster {
    sheet: RosterSheet,
    /// Canvas or Moodle. Nothing for a plain list.
    site: Option<LayoutKind>,
    people: Vec<Person>,
    /// Those that grades may go in.
    columns: Vec<GradeColumn>,
}

/// What the reader of one kind of roster finds in a sheet.
struct RosterContents {
    site: Option<LayoutKind>,
    people: Vec<Person>,
    columns: Vec<GradeColumn>,
}

impl Roster {
    /// `column` is the teacher's name for the column that the grades go in.
    pub fn read(path: &Path, column: Option<&str>) -> Result<Self> {
        Self::parse(path, &std::fs::read(path).reading(path)?, column)
    }

    fn parse(path: &Path, bytes: &[u8], column: Option<&str>) -> Result<Self> {
        let sheet = RosterSheet::parse(path, bytes)?;
        let contents = read_contents(&sheet)?;
        let mut roster = Self {
            sheet,
            site: contents.site,
            people: contents.people,
            columns: contents.columns,
        };
        roster.check_people()?;
        roster.check_copy_is_faithful(bytes)?;
        if let Some(name) = column {
            let chosen = columns::named_by_teacher(&roster, name)?;
            roster.columns = vec![chosen.clone()];
        }
        if let [only] = &roster.columns[..] {
            only.maximum(&roster.sheet)?;
        }
        Ok(roster)
    }

    fn check_people(&self) -> Result<()> {
        if self.people.is_empty() {
            return Err(Error::in_file(&self.sheet.path, "the roster lists no students").help(
                "give a Canvas gradebook, a Moodle grading worksheet, or a list of ids and names",
            ));
        }
        let mut lines_by_id = HashMap::new();
        for person in &self.people {
            let row = &self.sheet.rows[person.row];
            if let Some(first_line) = lines_by_id.insert(&person.id, row.line) {
                let message = format!("the id `{}` is also on line {first_line}", person.id);
                let help = "give each student one row, with an id of their own";
                return Err(self.sheet.error(row, message).help(help));
            }
        }
        Ok(())
    }

    /// A site's sheet goes back to the site, so writing it out must change nothing but the grades.
    fn check_copy_is_faithful(&self, original: &[u8]) -> Result<()> {
        if self.site.is_some() && self.sheet.to_bytes(&CellChanges::new()) != original {
            let message = "the text is damaged, so a filled copy would differ from it";
            return Err(Error::in_file(&self.sheet.path, message)
                .help("download it again, or save it as CSV UTF-8"));
        }
        Ok(())
    }

    /// Fails as `fill` would after these problems have been graded.
    pub fn check(&self, problems: &[Problem]) -> Result<()> {
        let mut graded = Vec::new();
        for problem in problems {
            graded.push(without_aliases(&problem.id, &problem.title));
        }
        for target in columns::targets(self, &graded)? {
            target.column.maximum(&self.sheet)?;
        }
        Ok(())
    }

    /// Gives the class the roster's ids, names and order, and adds those who handed in nothing.
    pub fn identify_students(&self, class: &mut Class) {
        class_list::rewrite(self, class);
    }

    /// A copy of the site's sheet with the grades in it, or nothing for a plain list.
    pub fn fill(&self, grades: &Grades) -> Result<Option<FilledRoster>> {
        if self.site.is_none() {
            return Ok(None);
        }
        let mut graded = Vec::new();
        for problem in &grades.problems {
            graded.push(without_aliases(&problem.id, &problem.title));
        }
        let targets = columns::targets(self, &graded)?;
        fill::fill_columns(self, &targets, grades).map(Some)
    }
}

fn read_contents(sheet: &RosterSheet) -> Result<RosterContents> {
    if let Some(contents) = canvas::read(sheet)? {
        return Ok(contents);
    }
    if let Some(contents) = moodle::read(sheet)? {
        return Ok(contents);
    }
    plain::read(sheet)
}

/// A column is matched to a problem by the problem's id and title alone.
fn without_aliases(id: &str, title: &str) -> Problem {
    Problem {
        id: id.to_owned(),
        title: title.to_owned(),
        ..Problem::default()
    }
}
