//! Writes grades into the columns of a site's sheet, and says what the teacher should check.

use std::collections::{BTreeSet, HashMap};

use judge_model::error::Result;
use judge_model::grades::{GradeStatus, Grades, StudentGrades};
use judge_model::score::Number;
use judge_model::text::{count, list};

use super::columns::{ColumnScore, ColumnTarget, GradeColumn, is_exemption, quoted_titles};
use super::moodle_comments::{FeedbackByStudent, add_comments};
use super::person::Person;
use super::sheet::{CellChanges, CellPosition};
use super::{Roster, canvas_upload, moodle_upload};
use crate::class::MOST_LISTED;
use crate::spreadsheet::numbers::{decimal_mark, parse_number};

#[derive(Default)]
pub struct FilledRoster {
    pub bytes: Vec<u8>,
    /// The titles of the columns that were filled.
    pub columns: Vec<String>,
    pub warnings: Vec<String>,
    /// The cells that stay as they are although we have a score, by student id.
    pub kept: HashMap<String, String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum GradingRound {
    First,
    /// There are earlier results, which may have been uploaded.
    Regrade,
}

#[derive(Default)]
pub struct FilledCells {
    /// The cells that hold a grade of ours, even if they held the same before.
    pub graded: BTreeSet<CellPosition>,
    pub changes: CellChanges,
    kept: HashMap<String, String>,
}

/// What the grading has for one student's cell. An ungraded student has nothing, and their cell stays as it is.
#[derive(Clone, Copy)]
pub enum CellGrade {
    Score(Number),
    /// Zero, unless the cell holds a grade: their work may have come another way.
    NothingHandedIn,
}

pub fn fill_columns(
    roster: &Roster,
    targets: &[ColumnTarget<'_>],
    grades: &Grades,
    feedback: FeedbackByStudent<'_>,
    round: GradingRound,
) -> Result<FilledRoster> {
    let mut cells = FilledCells::default();
    let mut warnings = Vec::new();
    for target in targets {
        let our_maximum = match target.score {
            ColumnScore::Total => {
                total_to_scale_from(grades, target.column.maximum(&roster.sheet)?)
            }
            ColumnScore::OfProblem(index) => grades.problems[index].max_score,
        };
        let filler = ColumnFiller::new(roster, target.column, our_maximum)?;
        warnings.extend(filler.fill(&cell_grades(grades, target.score), &mut cells));
    }
    warnings.extend(missing_columns_warning(targets, grades));
    let filled: Vec<&GradeColumn> = targets.iter().map(|target| target.column).collect();
    if roster.columns.len() > 1 {
        let titles = quoted_titles(filled.iter().copied());
        warnings.push(format!(
            "the grades went in {titles}; --column chooses another"
        ));
    }
    let mut upload = match &roster.canvas_frame {
        Some(frame) => canvas_upload::write(roster, frame, &filled, &cells, grades),
        None => {
            add_comments(roster, grades, feedback, &mut cells.changes);
            moodle_upload::write(roster, &cells, round)?
        }
    };
    upload.warnings.splice(0..0, warnings);
    upload.kept = cells.kept;
    Ok(upload)
}

/// Problems that nobody handed in are left out only if the sheet's own maximum shows that they were not set.
fn total_to_scale_from(grades: &Grades, sheet_maximum: Option<f64>) -> Number {
    if sheet_maximum == Some(grades.max_total().0) {
        return grades.max_total();
    }
    grades.max_total_with_unset()
}

/// What goes in each student's cell, by student id. Ungraded students are left out.
fn cell_grades(grades: &Grades, score: ColumnScore) -> HashMap<&str, CellGrade> {
    let mut by_id = HashMap::new();
    for student in &grades.students {
        if let Some(grade) = cell_grade(student, score) {
            by_id.insert(student.id.as_str(), grade);
        }
    }
    by_id
}

fn cell_grade(student: &StudentGrades, score: ColumnScore) -> Option<CellGrade> {
    let counted = match score {
        ColumnScore::Total => &student.problems[..],
        ColumnScore::OfProblem(index) => &student.problems[index..=index],
    };
    if counted
        .iter()
        .all(|grade| grade.status == GradeStatus::Missing)
    {
        return Some(CellGrade::NothingHandedIn);
    }
    let points = match score {
        ColumnScore::Total => student.total?,
        ColumnScore::OfProblem(index) => student.problems[index].score?,
    };
    Some(CellGrade::Score(points))
}

fn missing_columns_warning(targets: &[ColumnTarget<'_>], grades: &Grades) -> Option<String> {
    let filled: Vec<ColumnScore> = targets.iter().map(|target| target.score).collect();
    let mut left_out = Vec::new();
    for (index, problem) in grades.problems.iter().enumerate() {
        if !filled.contains(&ColumnScore::OfProblem(index)) {
            left_out.push(&problem.id);
        }
    }
    if left_out.is_empty() || filled.contains(&ColumnScore::Total) {
        return None;
    }
    Some(format!(
        "the roster has no column for {}; --column puts the total in one column",
        list(left_out, MOST_LISTED)
    ))
}

pub struct ColumnFiller<'a> {
    roster: &'a Roster,
    column: &'a GradeColumn,
    our_maximum: Number,
    sheet_maximum: Option<f64>,
    decimal_mark: &'a str,
    /// The students whose earlier grade was replaced, each with the old grade and the new.
    replaced: Vec<String>,
    /// The students who handed in nothing and keep an earlier grade, each with that grade.
    kept: Vec<String>,
}

impl<'a> ColumnFiller<'a> {
    pub fn new(roster: &'a Roster, column: &'a GradeColumn, our_maximum: Number) -> Result<Self> {
        Ok(Self {
            roster,
            column,
            our_maximum,
            sheet_maximum: column.maximum(&roster.sheet)?,
            decimal_mark: decimal_mark_in(column, roster),
            replaced: Vec::new(),
            kept: Vec::new(),
        })
    }

    /// Adds the column's new cells to `cells`, and returns the warnings. `grades` is by student id.
    pub fn fill(
        mut self,
        grades: &HashMap<&str, CellGrade>,
        cells: &mut FilledCells,
    ) -> Vec<String> {
        for person in &self.roster.people {
            if let Some(&grade) = grades.get(person.id.as_str()) {
                self.fill_cell(person, grade, cells);
            }
        }
        self.warnings()
    }

    /// Changes one person's cell. An exemption stays, and so does any grade but zero where nothing was handed in.
    fn fill_cell(&mut self, person: &Person, grade: CellGrade, cells: &mut FilledCells) {
        let position = self.column.cell_of(person);
        let old = self.roster.sheet.cell(position);
        if is_exemption(old) {
            cells.kept.insert(person.id.clone(), old.to_owned());
            return;
        }
        let old_number = parse_number(old);
        let new = match grade {
            CellGrade::Score(score) => self.scaled(score),
            CellGrade::NothingHandedIn
                if old.contains(char::is_alphanumeric) && old_number != Some(0.0) =>
            {
                self.kept.push(format!("{} ({old})", person.name));
                cells.kept.insert(person.id.clone(), old.to_owned());
                return;
            }
            CellGrade::NothingHandedIn => self.scaled(Number(0.0)),
        };
        cells.graded.insert(position);
        if old_number == Some(new) {
            return;
        }
        if !old.is_empty() {
            self.replaced
                .push(format!("{} ({old} → {new})", person.name));
        }
        cells.changes.insert(
            position,
            format!("{new:.2}").replace('.', self.decimal_mark),
        );
    }

    fn scaled(&self, score: Number) -> f64 {
        let points = match self.maximum_to_scale_to() {
            Some(maximum) => score.0 / self.our_maximum.0 * maximum,
            None => score.0,
        };
        Number::points(points).0
    }

    /// The sheet's maximum, if it differs from ours and neither is zero.
    fn maximum_to_scale_to(&self) -> Option<f64> {
        let theirs = self.sheet_maximum?;
        let ours = self.our_maximum.0;
        if theirs > 0.0 && ours > 0.0 && theirs != ours {
            return Some(theirs);
        }
        None
    }

    fn warnings(&self) -> Vec<String> {
        let title = &self.column.title;
        let ours = self.our_maximum;
        let mut warnings = Vec::new();
        if self.sheet_maximum.is_none() {
            warnings.push(format!(
                "`{title}` states no maximum, so its grades are out of {ours}"
            ));
        }
        if let Some(theirs) = self.maximum_to_scale_to() {
            warnings.push(format!(
                "`{title}` is out of {theirs}, so its grades are scaled from {ours}"
            ));
        }
        if !self.replaced.is_empty() {
            warnings.push(format!(
                "replaced {} in `{title}`: {}",
                count(self.replaced.len(), "earlier grade"),
                list(&self.replaced, MOST_LISTED)
            ));
        }
        if !self.kept.is_empty() {
            warnings.push(format!(
                "`{title}` keeps the grades that it has for those who handed in nothing: {}",
                list(&self.kept, MOST_LISTED)
            ));
        }
        warnings
    }
}

/// The mark that the column's maximum is written with, or else its first grade that has one.
fn decimal_mark_in<'a>(column: &GradeColumn, roster: &'a Roster) -> &'a str {
    let mut positions = Vec::from_iter(column.maximum_cell);
    for person in &roster.people {
        positions.push(column.cell_of(person));
    }
    for position in positions {
        if let Some(mark) = decimal_mark(roster.sheet.cell(position)) {
            return mark;
        }
    }
    "."
}
