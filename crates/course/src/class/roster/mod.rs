//! Who is in the class, and the site's own sheet to put their grades in.

mod accounts;
mod canvas;
mod canvas_groups;
mod canvas_upload;
mod class_list;
mod clone_names;
mod columns;
mod directory;
mod fill;
mod identify;
mod moodle;
mod moodle_comments;
mod moodle_status;
mod moodle_upload;
mod person;
mod plain;
mod sheet;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::path::Path;

use judge_model::error::{Error, FileContext, Result};
use judge_model::grades::Grades;
use judge_model::problem::Problem;

pub use self::accounts::ListedAccount;
use self::canvas::CanvasFrame;
use self::columns::GradeColumn;
use self::directory::PeopleDirectory;
pub use self::fill::{FilledRoster, GradingRound};
use self::moodle_comments::CommentColumn;
pub use self::moodle_comments::FeedbackByStudent;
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
    directory: PeopleDirectory,
    /// Those that grades may go in.
    columns: Vec<GradeColumn>,
    canvas_frame: Option<CanvasFrame>,
    /// Moodle's column for feedback, if the assignment has that turned on.
    comment_column: Option<CommentColumn>,
}

/// Which column the grades go in.
#[derive(Clone, Copy)]
pub enum ColumnChoice<'a> {
    Unstated,
    Named(&'a str),
    /// From an assignment's settings. Only Canvas has a column for each assignment.
    NamedInCanvas(&'a str),
    /// The column with this title, if there is just one.
    Titled(&'a str),
}

/// What the reader of one kind of roster finds in a sheet.
#[derive(Default)]
struct RosterContents {
    site: Option<LayoutKind>,
    people: Vec<Person>,
    columns: Vec<GradeColumn>,
    canvas_frame: Option<CanvasFrame>,
    /// Moodle's column for feedback, if the assignment has that turned on.
    comment_column: Option<CommentColumn>,
}

impl Roster {
    pub fn read(path: &Path, column: ColumnChoice<'_>) -> Result<Self> {
        Self::parse(path, &std::fs::read(path).reading(path)?, column)
    }

    /// `path` is what errors call the file.
    pub fn parse(path: &Path, bytes: &[u8], column: ColumnChoice<'_>) -> Result<Self> {
        let sheet = RosterSheet::parse(path, bytes)?;
        let contents = read_contents(&sheet)?;
        let mut roster = Self {
            sheet,
            site: contents.site,
            directory: PeopleDirectory::new(&contents.people),
            people: contents.people,
            columns: contents.columns,
            canvas_frame: contents.canvas_frame,
            comment_column: contents.comment_column,
        };
        roster.check_people()?;
        roster.check_copy_is_faithful(bytes)?;
        if let Some(chosen) = columns::chosen(&roster, column)? {
            roster.columns = vec![chosen.clone()];
        } else {
            roster.columns.retain(|column| !column.may_hold_notes);
        }
        if let [only] = &roster.columns[..] {
            only.maximum(&roster.sheet)?;
        }
        Ok(roster)
    }

    pub fn path(&self) -> &Path {
        &self.sheet.path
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

    /// Whether this is the id, the login or the name of exactly one person.
    pub(super) fn lists(&self, name: &str) -> bool {
        self.directory.with_any_id(name).len() == 1 || self.directory.named(name).len() == 1
    }

    pub(super) fn has_id(&self, id: &str) -> bool {
        !self.directory.with_any_id(id).is_empty()
    }

    /// Whether somebody has both this id and this name.
    pub(super) fn pairs(&self, id: &str, name: &str) -> bool {
        let mut people = self.directory.with_any_id(id).iter();
        people.any(|&person| self.people[person].is_called(name))
    }

    fn test_student(&self) -> Option<&Person> {
        self.canvas_frame.as_ref()?.test_student.as_ref()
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

    /// The sheet that takes the grades to the site, or nothing for a plain list.
    pub fn fill(
        &self,
        grades: &Grades,
        feedback: FeedbackByStudent<'_>,
        round: GradingRound,
    ) -> Result<Option<FilledRoster>> {
        if self.site.is_none() {
            return Ok(None);
        }
        let mut graded = Vec::new();
        for problem in &grades.problems {
            graded.push(without_aliases(&problem.id, &problem.title));
        }
        let targets = columns::targets(self, &graded)?;
        fill::fill_columns(self, &targets, grades, feedback, round).map(Some)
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
