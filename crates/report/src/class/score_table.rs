//! The table of students by problems, made to fit the page.
//!
//! If it is too wide, the problems' ids become numbers with a key. On a terminal the scores then lose their decimals,
//! and at last the table is split into several.

use std::collections::HashMap;

use judge_model::grades::{
    Adjustment, AdjustmentKind, Grade, GradeStatus, Grades, StudentGrades, UngradedReason,
};
use judge_model::score::Number;
use judge_model::text::{escape_line, list, shorten};
use judge_model::verdict::Verdict;

use crate::page::{Page, wrap};
use crate::style::{BOLD, DIM, paint, verdict_style};
use crate::table::{Align, Table};
use crate::wording::score_or;

const NAME_COLUMNS: usize = 24;
const MOST_UNATTEMPTED: usize = 30;
const NO_BREAK_SPACE: char = '\u{a0}';

struct ProblemColumn {
    heading: String,
    /// The problem's index among the class's problems.
    index: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Decimals {
    Kept,
    Dropped,
}

struct ScoreTable<'a> {
    students: &'a [StudentGrades],
    /// The first cell of each student's row.
    names: Vec<String>,
    decimals: Decimals,
    page_columns: usize,
}

/// Problems that nobody handed in get no column.
pub fn show_scores(page: &mut Page, grades: &Grades) {
    let mut columns = Vec::new();
    let mut unattempted = Vec::new();
    for (index, problem) in grades.problems.iter().enumerate() {
        let heading = escape_line(&problem.id);
        if is_attempted(&grades.students, index) {
            columns.push(ProblemColumn { heading, index });
        } else {
            unattempted.push(heading);
        }
    }

    let mut scores = ScoreTable {
        students: &grades.students,
        names: name_cells(&grades.students),
        decimals: Decimals::Kept,
        page_columns: page.columns(),
    };
    let mut key = Vec::new();
    if !scores.fits(&columns) {
        key = number_headings(&mut columns);
    }
    let mut parts = vec![columns.as_slice()];
    if page.is_terminal() && !scores.fits(&columns) {
        scores.decimals = Decimals::Dropped;
        parts = scores.split_to_fit(&columns);
    }

    for part in parts {
        page.table("", &scores.table(part));
        page.gap();
    }
    show_key(page, &key);
    if let Some(words) = about_unset_problems(grades) {
        page.paragraph(&escape_line(words));
    } else if !unattempted.is_empty() {
        let ids = list(unattempted, MOST_UNATTEMPTED);
        page.paragraph(&format!("Nobody handed in {ids}."));
    }
}

/// Nothing if every problem counts.
pub fn about_unset_problems(grades: &Grades) -> Option<String> {
    if grades.unset_problems.is_empty() {
        return None;
    }
    Some(format!(
        "Nobody handed in {}. So the totals are out of {}. \
         To say which problems were set, give --problem for each, or --assignment.",
        list(&grades.unset_problems, MOST_UNATTEMPTED),
        grades.max_total()
    ))
}

fn is_attempted(students: &[StudentGrades], problem_index: usize) -> bool {
    students
        .iter()
        .any(|student| student.problems[problem_index].status != GradeStatus::Missing)
}

/// Replaces each heading with a number, and returns the entries of the key.
fn number_headings(columns: &mut [ProblemColumn]) -> Vec<String> {
    let mut key = Vec::new();
    for (index, column) in columns.iter_mut().enumerate() {
        let number = format!("[{}]", index + 1);
        key.push(format!("{number}{NO_BREAK_SPACE}{}", column.heading));
        column.heading = number;
    }
    key
}

/// The key is wrapped even off a terminal, and never between a number and its id.
fn show_key(page: &mut Page, key: &[String]) {
    if key.is_empty() {
        return;
    }
    for line in wrap("", &key.join(" "), page.columns()) {
        page.line(line.replace(NO_BREAK_SPACE, " "));
    }
}

impl ScoreTable<'_> {
    /// A single problem always counts as fitting, since nothing could make it narrower.
    fn fits(&self, columns: &[ProblemColumn]) -> bool {
        columns.len() < 2 || self.table(columns).width() <= self.page_columns
    }

    /// Splits the columns into the longest equal parts that all fit. The last part may be shorter.
    fn split_to_fit<'c>(&self, columns: &'c [ProblemColumn]) -> Vec<&'c [ProblemColumn]> {
        let mut length = columns.len();
        while !columns.chunks(length).all(|part| self.fits(part)) {
            length -= 1;
        }
        columns.chunks(length).collect()
    }

    fn table(&self, columns: &[ProblemColumn]) -> Table {
        // Only the totals are aligned to the right.
        let mut alignments = vec![Align::Left; 1 + columns.len()];
        alignments.push(Align::Right);
        let mut table = Table::new(&alignments);

        let mut headings = vec![paint(BOLD, "student")];
        for column in columns {
            headings.push(paint(BOLD, &column.heading));
        }
        headings.push(paint(BOLD, "total"));
        table.add_row(headings);

        for (student, name) in self.students.iter().zip(&self.names) {
            let mut row = vec![name.clone()];
            for column in columns {
                row.push(grade_cell(&student.problems[column.index], self.decimals));
            }
            row.push(paint(BOLD, score_or(student.total, "?")));
            table.add_row(row);
        }
        table
    }
}

/// Students who share a name are told apart by their ids.
fn name_cells(students: &[StudentGrades]) -> Vec<String> {
    let mut students_called: HashMap<&str, usize> = HashMap::new();
    for student in students {
        *students_called.entry(&student.name).or_default() += 1;
    }
    let mut cells = Vec::new();
    for student in students {
        let mut name = student.name.clone();
        if students_called[name.as_str()] > 1 {
            name = format!("{} {name}", student.id);
        }
        let mut cell = name_cell(&name);
        if student.is_late() {
            cell += " (late)";
        }
        if student.hand_in.overridden.is_some() || student.hand_in.extension.is_some() {
            cell += "*";
        }
        cells.push(cell);
    }
    cells
}

pub(crate) fn name_cell(name: &str) -> String {
    shorten(&escape_line(name), NAME_COLUMNS)
}

fn grade_cell(grade: &Grade, decimals: Decimals) -> String {
    let mut cell = paint_grade(grade, decimals);
    if grade.adjustments.iter().any(is_override) {
        cell += "*";
    }
    cell
}

fn is_override(adjustment: &Adjustment) -> bool {
    adjustment.kind() == AdjustmentKind::Override
}

fn paint_grade(grade: &Grade, decimals: Decimals) -> String {
    let Some(mut score) = grade.score else {
        let mark = match grade.shown_verdict() {
            Some(Verdict::JudgeError) => "JE".to_owned(),
            Some(verdict) if matches!(grade.reason, Some(UngradedReason::Unmarked(_))) => {
                format!("{verdict} ?")
            }
            _ => "?".to_owned(),
        };
        return paint(verdict_style(Verdict::JudgeError), mark);
    };
    if decimals == Decimals::Dropped {
        score = Number(score.0.floor());
    }
    match grade.shown_verdict() {
        Some(verdict) => paint(verdict_style(verdict), format!("{verdict} {score}")),
        None if grade.status == GradeStatus::Missing => paint(DIM, "-"),
        None => score.to_string(),
    }
}
