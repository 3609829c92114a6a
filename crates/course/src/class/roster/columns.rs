//! Chooses the columns of a site's sheet that the grades go in.

use std::collections::HashSet;

use judge_model::error::{Error, Result};
use judge_model::names::{simplify_name, suggest};
use judge_model::problem::Problem;
use judge_model::text::list;

use super::canvas::title_without_id;
use super::person::Person;
use super::sheet::{CellPosition, RosterSheet};
use super::{ColumnChoice, Roster};
use crate::class::problem_names::ProblemNames;
use crate::spreadsheet::numbers::{is_ambiguous, parse_number};

const MOST_TITLES_LISTED: usize = 12;
const MOST_NAMESAKES_LISTED: usize = 8;

#[derive(Clone)]
pub struct GradeColumn {
    pub index: usize,
    pub title: String,
    /// The cell that states the highest possible grade.
    pub maximum_cell: Option<CellPosition>,
    /// It stands where Canvas puts a teacher's own columns, so grades go in it only if it is asked for.
    pub may_hold_notes: bool,
}

impl GradeColumn {
    pub fn cell_of(&self, person: &Person) -> CellPosition {
        CellPosition {
            row: person.row,
            column: self.index,
        }
    }

    /// The highest possible grade, if the sheet states one. An unclear one is an error, since it would scale every
    /// grade.
    pub fn maximum(&self, sheet: &RosterSheet) -> Result<Option<f64>> {
        let Some(position) = self.maximum_cell else {
            return Ok(None);
        };
        let cell = sheet.cell(position);
        if cell.is_empty() {
            return Ok(None);
        }
        let fault = match parse_number(cell) {
            None => "is not a number",
            Some(_) if is_ambiguous(cell) => "may have thousands or decimals",
            Some(maximum) => return Ok(Some(maximum)),
        };
        let message = format!("the maximum grade `{cell}` {fault}");
        Err(sheet
            .error(&sheet.rows[position.row], message)
            .help("write it like 1000.00"))
    }

    /// Whether `name` is its title, with or without Canvas's id for the assignment, or is that id.
    fn is_loosely_called(&self, name: &str) -> bool {
        let simple_name = simplify_name(name);
        simplify_name(&self.title) == simple_name
            || simplify_name(self.short_title()) == simple_name
            || self.title.ends_with(&format!("({name})"))
    }

    fn short_title(&self) -> &str {
        title_without_id(&self.title).unwrap_or(&self.title)
    }

    fn has_no_grades(&self, roster: &Roster) -> bool {
        for person in &roster.people {
            let cell = roster.sheet.cell(self.cell_of(person));
            if !cell.is_empty() && !is_exemption(cell) {
                return false;
            }
        }
        true
    }
}

/// Whether a cell says that the student is excused, or was not assigned the work.
pub fn is_exemption(cell: &str) -> bool {
    matches!(simplify_name(cell).as_str(), "ex" | "na")
}

/// A column to fill.
pub struct ColumnTarget<'a> {
    pub column: &'a GradeColumn,
    pub score: ColumnScore,
}

/// What a column is filled with.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum ColumnScore {
    Total,
    /// With its index among the graded problems.
    OfProblem(usize),
}

/// Nothing if the choice leaves it to `targets`.
pub fn chosen<'a>(roster: &'a Roster, choice: ColumnChoice<'_>) -> Result<Option<&'a GradeColumn>> {
    match choice {
        ColumnChoice::Named(name) => named_by_teacher(roster, name).map(Some),
        ColumnChoice::NamedInCanvas(name) if roster.canvas_frame.is_some() => {
            named_by_teacher(roster, name).map(Some)
        }
        ColumnChoice::Titled(title) => match columns_called(title, &roster.columns)[..] {
            [only] if !only.may_hold_notes => Ok(Some(only)),
            _ => Ok(None),
        },
        ColumnChoice::NamedInCanvas(_) | ColumnChoice::Unstated => Ok(None),
    }
}

fn named_by_teacher<'a>(roster: &'a Roster, name: &str) -> Result<&'a GradeColumn> {
    let path = &roster.sheet.path;
    if roster.site.is_none() {
        return Err(
            Error::in_file(path, "this is a plain list, which has no column to fill")
                .help("leave out --column, or give the site's own gradebook"),
        );
    }
    let meant = columns_called(name, &roster.columns);
    match meant[..] {
        [only] => Ok(only),
        [] => {
            let titles = roster.columns.iter().map(|column| column.title.as_str());
            let message = format!("there is no assignment column `{name}`");
            Err(Error::in_file(path, message).help(suggest(name, titles)))
        }
        _ => {
            let titles = meant.iter().map(|column| &column.title);
            let message = format!("`{name}` could be {}", list(titles, MOST_NAMESAKES_LISTED));
            Err(Error::in_file(path, message)
                .help("give --column the whole title, with its number"))
        }
    }
}

/// The columns with exactly this title, or else those that are loosely called so.
fn columns_called<'a>(name: &str, columns: &'a [GradeColumn]) -> Vec<&'a GradeColumn> {
    let mut exact = Vec::new();
    let mut loose = Vec::new();
    for column in columns {
        if column.title == name {
            exact.push(column);
        } else if column.is_loosely_called(name) {
            loose.push(column);
        }
    }
    if exact.is_empty() { loose } else { exact }
}

/// Takes the only column, or else those that are named after the problems, or else the only empty one.
pub fn targets<'a>(roster: &'a Roster, graded: &[Problem]) -> Result<Vec<ColumnTarget<'a>>> {
    match &roster.columns[..] {
        [] => return Ok(Vec::new()),
        [only] => return Ok(total_in(only)),
        _ => {}
    }
    let named = named_after_problems(&roster.columns, graded);
    if !named.is_empty() && are_for_different_problems(&named) {
        return Ok(named);
    }
    if let Some(empty) = only_empty_column(roster) {
        let is_among_named = named
            .iter()
            .any(|target| target.column.index == empty.index);
        if named.is_empty() || is_among_named {
            return Ok(total_in(empty));
        }
    }
    let message = format!(
        "the grades could go in any of {}",
        quoted_titles(&roster.columns)
    );
    Err(Error::in_file(&roster.sheet.path, message).help("name one with --column"))
}

fn total_in(column: &GradeColumn) -> Vec<ColumnTarget<'_>> {
    let score = ColumnScore::Total;
    vec![ColumnTarget { column, score }]
}

fn named_after_problems<'a>(
    columns: &'a [GradeColumn],
    graded: &[Problem],
) -> Vec<ColumnTarget<'a>> {
    let names = ProblemNames::new(graded);
    let mut targets = Vec::new();
    for column in columns {
        if let [problem] = names.matches(column.short_title(), "")[..] {
            let score = ColumnScore::OfProblem(problem);
            targets.push(ColumnTarget { column, score });
        }
    }
    targets
}

fn are_for_different_problems(targets: &[ColumnTarget<'_>]) -> bool {
    let scores: HashSet<ColumnScore> = targets.iter().map(|target| target.score).collect();
    scores.len() == targets.len()
}

fn only_empty_column(roster: &Roster) -> Option<&GradeColumn> {
    let mut empty = Vec::new();
    for column in &roster.columns {
        if column.has_no_grades(roster) {
            empty.push(column);
        }
    }
    match empty[..] {
        [only] => Some(only),
        _ => None,
    }
}

pub fn quoted_titles<'a>(columns: impl IntoIterator<Item = &'a GradeColumn>) -> String {
    let titles = columns
        .into_iter()
        .map(|column| format!("`{}`", column.title));
    list(titles, MOST_TITLES_LISTED)
}
