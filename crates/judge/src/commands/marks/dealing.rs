//! Decides which sheets to write. A marker may be at work on a copy of any, so none is changed unless the teacher asks
//! for another number of them.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use judge_course::marks::{MarkRow, MarkScope, MarkSheet, MarkSubject};
use judge_model::names::name_of;
use judge_report::mark_sheet::SheetLine;

use super::wanted_rows::WantedRow;

// How our sheets' names start: those for the markers, and those with rows that came later.
const MARKERS_SHEET: &str = "marker-";
const ADDED_SHEET: &str = "added-";

pub struct SheetPlan<'a> {
    /// All that is filled in them is in the new ones.
    pub replaced: Vec<&'a MarkSheet>,
    pub new: Vec<NewSheet>,
}

pub struct NewSheet {
    pub path: PathBuf,
    pub lines: Vec<SheetLine>,
}

impl<'a> SheetPlan<'a> {
    pub fn new(
        folder: &Path,
        sheets: &'a [MarkSheet],
        wanted: &[WantedRow],
        scope: &MarkScope<'_>,
        markers: Option<usize>,
    ) -> Self {
        let markers_so_far = sheets
            .iter()
            .filter(|sheet| is_ours(sheet, MARKERS_SHEET))
            .count();
        let deals_anew =
            sheets.is_empty() || markers.is_some_and(|markers| markers != markers_so_far);
        let (replaced, kept): (Vec<&MarkSheet>, Vec<&MarkSheet>) =
            sheets.iter().partition(|sheet| {
                deals_anew && (is_ours(sheet, MARKERS_SHEET) || is_ours(sheet, ADDED_SHEET))
            });

        let students = lines_by_student(wanted, &rows_of(&kept, scope), rows_of(&replaced, scope));
        let (start, count) = match markers {
            _ if !deals_anew => (ADDED_SHEET, 1),
            Some(markers) => (MARKERS_SHEET, markers),
            None => (MARKERS_SHEET, 1),
        };
        let is_free =
            |path: &PathBuf| !path.exists() || replaced.iter().any(|sheet| sheet.path == *path);
        let paths = (1..).map(|number| folder.join(format!("{start}{number}.csv")));
        let mut new = Vec::new();
        for (lines, path) in deal(students, count).into_iter().zip(paths.filter(is_free)) {
            new.push(NewSheet { path, lines });
        }
        Self { replaced, new }
    }
}

fn is_ours(sheet: &MarkSheet, start: &str) -> bool {
    let name = name_of(&sheet.path);
    let number = name
        .strip_prefix(start)
        .and_then(|rest| rest.strip_suffix(".csv"));
    number.is_some_and(|number| number.parse::<u32>().is_ok())
}

/// An empty row about somebody who has left the class is passed over. Every filled one has been checked.
fn rows_of<'a>(sheets: &[&'a MarkSheet], scope: &MarkScope<'_>) -> Vec<(MarkSubject, &'a MarkRow)> {
    let mut rows = Vec::new();
    for sheet in sheets {
        for row in &sheet.rows {
            if let Ok((subject, _item)) = scope.subject_of(sheet, row) {
                rows.push((subject, row));
            }
        }
    }
    rows
}

/// The wanted rows that no kept sheet has, and every filled row of the replaced sheets.
fn lines_by_student(
    wanted: &[WantedRow],
    kept: &[(MarkSubject, &MarkRow)],
    mut replaced: Vec<(MarkSubject, &MarkRow)>,
) -> Vec<Vec<SheetLine>> {
    replaced.retain(|(_, row)| row.is_filled());
    let covered: HashSet<&MarkSubject> = kept
        .iter()
        .chain(&replaced)
        .map(|(subject, _)| subject)
        .collect();
    let mut filled: HashMap<&MarkSubject, Vec<&MarkRow>> = HashMap::new();
    for (subject, row) in &replaced {
        filled.entry(subject).or_default().push(row);
    }

    let mut lines = Vec::new();
    for WantedRow {
        subject,
        blank_line,
    } in wanted
    {
        if !covered.contains(subject) {
            lines.push(blank_line.clone());
        }
        for row in filled.remove(subject).unwrap_or_default() {
            lines.push(with_marks(blank_line.clone(), row));
        }
    }
    // The rows that markers have added themselves.
    for (subject, row) in replaced
        .iter()
        .filter(|(subject, _)| filled.contains_key(subject))
    {
        let line = SheetLine {
            student: subject.student.clone(),
            problem: subject.problem.clone().unwrap_or_default(),
            item: subject.item.clone().unwrap_or_default(),
            ..SheetLine::default()
        };
        lines.push(with_marks(line, row));
    }
    group_by_student(lines)
}

fn with_marks(line: SheetLine, row: &MarkRow) -> SheetLine {
    let mut line = SheetLine {
        points: row.points.clone(),
        comment: row.comment.clone(),
        ..line
    };
    if !row.points.is_empty() {
        line.version = row.version.clone();
    }
    line
}

/// In the order in which the students first appear.
fn group_by_student(lines: Vec<SheetLine>) -> Vec<Vec<SheetLine>> {
    let mut groups: Vec<Vec<SheetLine>> = Vec::new();
    let mut indexes = HashMap::new();
    for line in lines {
        let index = *indexes.entry(line.student.clone()).or_insert(groups.len());
        if index == groups.len() {
            groups.push(Vec::new());
        }
        groups[index].push(line);
    }
    groups
}

/// Each sheet gets a run of students, and the runs differ in length by one at most. None is empty.
fn deal(students: Vec<Vec<SheetLine>>, sheets: usize) -> Vec<Vec<SheetLine>> {
    let count = students.len();
    let mut dealt = vec![Vec::new(); sheets.min(count)];
    let sheets = dealt.len();
    for (index, lines) in students.into_iter().enumerate() {
        dealt[index * sheets / count].extend(lines);
    }
    dealt
}
