//! The sheet for Canvas's import.
//!
//! Canvas applies every cell that differs from what it has now, and a blank removes a grade. So a cell that is only
//! copied from the export could undo whatever was entered since. What is left out stays untouched.

use std::collections::HashSet;

use judge_model::grades::{Grade, Grades, UngradedReason};
use judge_model::packaging::UnreadableReason;
use judge_model::text::list;

use super::Roster;
use super::canvas::{CanvasFrame, is_computed_title};
use super::columns::{GradeColumn, is_exemption};
use super::fill::{FilledCells, FilledRoster};
use crate::class::MOST_LISTED;

pub fn write(
    roster: &Roster,
    frame: &CanvasFrame,
    filled: &[&GradeColumn],
    cells: &FilledCells,
    grades: &Grades,
) -> FilledRoster {
    let mut rows: Vec<usize> = frame.heading_rows.clone().collect();
    let mut partly_graded = Vec::new();
    let possible_members = possible_group_members(grades);
    for person in &roster.people {
        let mut copied: Vec<_> = filled.iter().map(|column| column.cell_of(person)).collect();
        copied.retain(|cell| !cells.graded.contains(cell));
        if copied.len() == filled.len() || possible_members.contains(&person.id) {
            continue;
        }
        rows.push(person.row);
        if !copied
            .iter()
            .all(|&cell| is_exemption(roster.sheet.cell(cell)))
        {
            partly_graded.push(&person.name);
        }
    }
    let mut columns: Vec<usize> = frame.identity_columns.clone().collect();
    columns.extend(filled.iter().map(|column| column.index));

    let mut warnings = dropped_column_warnings(filled);
    if !partly_graded.is_empty() {
        warnings.push(format!(
            "some cells are copied from the roster for {}, and Canvas puts those back too; \
            if you have graded them there since, export the gradebook again",
            list(partly_graded, MOST_LISTED)
        ));
    }
    FilledRoster {
        bytes: roster.sheet.extract(&rows, &columns, &cells.changes),
        columns: filled.iter().map(|column| column.title.clone()).collect(),
        warnings,
        ..FilledRoster::default()
    }
}

/// The ids of those whose work may lie under someone else's. A blank in their row would clear a whole group's grade.
fn possible_group_members(grades: &Grades) -> HashSet<&String> {
    let mut ids = HashSet::new();
    for student in &grades.students {
        if student.problems.iter().any(is_doubted_by_roster) {
            ids.insert(&student.id);
        }
    }
    ids
}

fn is_doubted_by_roster(grade: &Grade) -> bool {
    match &grade.reason {
        Some(UngradedReason::Unreadable(file)) => {
            matches!(file.reason, UnreadableReason::Roster(_))
        }
        _ => false,
    }
}

fn dropped_column_warnings(filled: &[&GradeColumn]) -> Vec<String> {
    let mut warnings = Vec::new();
    for column in filled {
        if is_computed_title(&column.title) {
            warnings.push(format!(
                "Canvas's import takes `{}` for one of its own totals, and drops it; \
                rename the assignment, and export the gradebook again",
                column.title
            ));
        }
    }
    warnings
}
