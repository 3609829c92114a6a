//! Reads Moodle's offline grading worksheet. Its headers are translated, so columns are also known by their place and
//! their content.
//!
//! Its columns are the identifier, the name, other ids, the status, perhaps three dates and the team, the grade, the
//! maximum, and then more details, among them the time of the submission.

use std::collections::HashSet;

use judge_model::error::Result;
use judge_model::lateness::{Deadline, OwnDeadline};
use judge_model::names::simplify_name;

use super::columns::GradeColumn;
use super::moodle_comments::CommentColumn;
use super::moodle_status::{MoodleStatus, remarks};
use super::person::Person;
use super::sheet::{CellPosition, RosterSheet};
use super::{ROWS_SEARCHED_FOR_HEADER, RosterContents};
use crate::class::LayoutKind;
use crate::class::dates::{has_year, parse_date};
use crate::spreadsheet::numbers::parse_number;
use crate::spreadsheet::row::SheetRow;

/// Identifier, name, status, grade, maximum, and at least one more.
const FEWEST_COLUMNS: usize = 6;
const EARLIEST_MAXIMUM_COLUMN: usize = 4;
const USUAL_NAME_COLUMN: usize = 1;
/// A student's row has at least an identifier, a status and a maximum.
const FEWEST_CELLS_OF_STUDENT: usize = 3;
/// In bytes. What stands before a student number such as `S1001` is too short to be a word.
const SHORTEST_PARTICIPANT_WORD: usize = 5;

const STATUS_LABELS: [&str; 8] = [
    "status",
    "statut",
    "estado",
    "estat",
    "stato",
    "durum",
    "статус",
    "состояние",
];
/// How the English statuses start that promise work.
const STATUSES_WITH_WORK: [&str; 2] = ["submittedforgrading", "reopened"];

/// Reads the people and the grade column, if the sheet is from Moodle.
pub fn read(sheet: &RosterSheet) -> Result<Option<RosterContents>> {
    let Some(worksheet) = MoodleWorksheet::find(sheet) else {
        return Ok(None);
    };
    let Some(columns) = worksheet.find_grade_columns() else {
        if worksheet.is_surely_from_moodle() {
            let message = "this Moodle worksheet has no numeric grade and maximum to fill";
            let help = "set the assignment's grade type to Point, and download the worksheet again";
            return Err(sheet.error(worksheet.header, message).help(help));
        }
        return Ok(None);
    };
    let time_columns = worksheet.find_time_columns(columns);
    let id_columns =
        worksheet.find_lasting_id_columns(time_columns.status.unwrap_or(columns.grade));
    let mut people = Vec::new();
    for &row in &worksheet.student_rows {
        people.push(Person {
            lasting_ids: sheet.rows[row].filled_ids(id_columns.iter().copied()),
            ..worksheet.person(row, columns, time_columns)
        });
    }
    let column = GradeColumn {
        index: columns.grade,
        title: worksheet.header.cell(columns.grade).to_owned(),
        maximum_cell: Some(CellPosition {
            row: worksheet.first_row_with(columns.maximum),
            column: columns.maximum,
        }),
        may_hold_notes: false,
    };
    Ok(Some(RosterContents {
        site: Some(LayoutKind::Moodle),
        people,
        columns: vec![column],
        canvas_frame: None,
        comment_column: worksheet.find_comment_column(columns),
    }))
}

struct MoodleWorksheet<'a> {
    sheet: &'a RosterSheet,
    header: &'a SheetRow,
    identifier_column: usize,
    name_column: usize,
    /// Indexes into the sheet's rows. There is at least one.
    student_rows: Vec<usize>,
}

#[derive(Clone, Copy)]
struct GradeAndMaximum {
    grade: usize,
    maximum: usize,
}

/// The columns that say whether work is late.
#[derive(Clone, Copy)]
struct TimeColumns {
    status: Option<usize>,
    due_date: Option<usize>,
}

impl<'a> MoodleWorksheet<'a> {
    fn find(sheet: &'a RosterSheet) -> Option<Self> {
        let identifier_column = identifier_column(&sheet.rows);
        let header_row = header_row(&sheet.rows, identifier_column)?;
        let mut student_rows = Vec::new();
        for (index, row) in sheet.rows.iter().enumerate().skip(header_row + 1) {
            if participant_id(row.cell(identifier_column)).is_some() {
                student_rows.push(index);
            }
        }
        let header = &sheet.rows[header_row];
        Some(Self {
            sheet,
            header,
            identifier_column,
            name_column: name_column(header, identifier_column),
            student_rows,
        })
    }

    /// Finds the two columns by their English headings. Failing that, the maximum is the last column that has the same
    /// number for every student and has room for grades just before it.
    fn find_grade_columns(&self) -> Option<GradeAndMaximum> {
        if let Some(grade) = self.header.column_labelled("grade")
            && let Some(maximum) = self.header.column_labelled("maximumgrade")
        {
            return Some(GradeAndMaximum { grade, maximum });
        }
        let last_column = self.header.cells.len() - 1;
        for maximum in (EARLIEST_MAXIMUM_COLUMN..last_column).rev() {
            let grade = maximum - 1;
            if self.has_one_number_throughout(maximum) && self.could_hold_grades(grade) {
                return Some(GradeAndMaximum { grade, maximum });
            }
        }
        None
    }

    /// Each student's cell in one column.
    fn cells(&self, column: usize) -> impl Iterator<Item = &str> {
        self.student_rows
            .iter()
            .map(move |&row| self.sheet.rows[row].cell(column))
    }

    /// The first student's row that has something in the column, or else the first of all.
    fn first_row_with(&self, column: usize) -> usize {
        let filled = self.cells(column).position(|cell| !cell.is_empty());
        self.student_rows[filled.unwrap_or(0)]
    }

    fn has_one_number_throughout(&self, column: usize) -> bool {
        let mut numbers = self.cells(column).map(parse_number);
        let first = numbers.next().flatten();
        first.is_some() && numbers.all(|number| number == first)
    }

    fn could_hold_grades(&self, column: usize) -> bool {
        self.cells(column)
            .all(|cell| cell.is_empty() || parse_number(cell).is_some())
    }

    /// Whether the sheet cannot be a plain list. Such a list may have ids like `student12` too, but it is narrower, or
    /// its ids have no space or slash.
    fn is_surely_from_moodle(&self) -> bool {
        if self.header.has_label("scale") {
            return true;
        }
        let mut identifiers = self.cells(self.identifier_column);
        self.header.filled_count() > FEWEST_COLUMNS + 1
            && identifiers.all(|identifier| identifier.contains([' ', '/']))
    }

    /// Where the worksheet has dates, they follow the status: from when work is taken, when it is due, and until when
    /// it is taken.
    fn find_time_columns(&self, columns: GradeAndMaximum) -> TimeColumns {
        let labelled = TimeColumns {
            status: status_column(self.header),
            due_date: self.header.column_labelled("duedate"),
        };
        if labelled.due_date.is_some() {
            return labelled;
        }
        for status in 1..columns.grade {
            let [from, due, until] = [status + 1, status + 2, status + 3];
            if labelled.status.unwrap_or(status) == status
                && until < columns.grade
                && self.hold_dates([from, due, until])
            {
                return TimeColumns {
                    status: Some(status),
                    due_date: Some(due),
                };
            }
        }
        labelled
    }

    /// The site chooses which fields stand between the name and the status. Those that tell everybody apart are ids.
    fn find_lasting_id_columns(&self, status: usize) -> Vec<usize> {
        let mut columns = Vec::new();
        for column in self.name_column + 1..status {
            let filled: Vec<&str> = self.cells(column).filter(|cell| !cell.is_empty()).collect();
            let distinct: HashSet<&str> = filled.iter().copied().collect();
            let are_addresses = filled.iter().all(|cell| cell.contains('@'));
            let are_words = filled.iter().all(|cell| !cell.contains(' '));
            let most_have_one = filled.len() * 2 > self.student_rows.len();
            if are_addresses || (are_words && most_have_one && distinct.len() == filled.len()) {
                columns.push(column);
            }
        }
        // A teacher may have moved it.
        let addresses = self.header.column_labelled("emailaddress");
        columns.extend(addresses.filter(|column| !columns.contains(column)));
        columns
    }

    /// In any language, it follows the two columns of times.
    fn find_comment_column(&self, columns: GradeAndMaximum) -> Option<CommentColumn> {
        let index = if self.header.has_label("maximumgrade") {
            self.header.column_labelled("feedbackcomments")?
        } else {
            let mut times = columns.maximum + 1..self.header.cells.len();
            times.find(|&column| self.holds_times(column))?;
            times.find(|&column| self.holds_times(column))? + 1
        };
        let title = self.header.cell(index).to_owned();
        // Each marker's own comments have a numbered column.
        if title.is_empty() || title.contains(char::is_numeric) {
            return None;
        }
        Some(CommentColumn { index, title })
    }

    fn holds_times(&self, column: usize) -> bool {
        self.cells(column).all(|cell| cell == "-" || has_year(cell))
    }

    /// Whether the columns have a date in them, and nothing else.
    fn hold_dates(&self, columns: [usize; 3]) -> bool {
        let mut cells = Vec::new();
        for column in columns {
            cells.extend(self.cells(column).filter(|cell| !is_no_date(cell)));
        }
        !cells.is_empty() && cells.into_iter().all(looks_like_date)
    }

    fn person(&self, index: usize, columns: GradeAndMaximum, times: TimeColumns) -> Person {
        let row = &self.sheet.rows[index];
        let identifier = row.cell(self.identifier_column);
        let name = match row.cell(self.name_column) {
            "" => identifier,
            name => name,
        };
        let details = self.details(row, columns);
        let status = match times.status {
            Some(column) => MoodleStatus::read(&row.filled_cells([column])),
            None => MoodleStatus::read(&details),
        };
        let due_date = times.due_date.and_then(|column| due_date(row.cell(column)));
        let submission_time = self.submission_time(row, columns);
        let mut other_ids = details.clone();
        other_ids.retain(|cell| !cell.contains(' '));
        Person {
            row: index,
            id: participant_id(identifier).unwrap_or_default().to_owned(),
            name: name.to_owned(),
            other_ids,
            late: status.is_late,
            submitted: parse_date(submission_time),
            own_deadline: status.extension.or(due_date),
            unread_status: status.unread,
            has_submitted: self.promises_work(&details, submission_time),
            is_locked: self.is_locked(row),
            teams: details,
            ..Person::default()
        }
    }

    /// The first time after the maximum. The time after that one is when the work was graded.
    fn submission_time<'r>(&self, row: &'r SheetRow, columns: GradeAndMaximum) -> &'r str {
        if let Some(column) = self.header.column_labelled("lastmodifiedsubmission") {
            return row.cell(column);
        }
        for cell in row.cells.iter().skip(columns.maximum + 1) {
            if cell == "-" || cell.contains(char::is_numeric) {
                return cell;
            }
        }
        ""
    }

    /// An English status says whether there is work. In another language, only the time does.
    fn promises_work(&self, details: &[String], submission_time: &str) -> bool {
        for cell in details {
            let cell = simplify_name(cell);
            if STATUSES_WITH_WORK
                .iter()
                .any(|start| cell.starts_with(start))
            {
                return true;
            }
        }
        !self.header.has_label("maximumgrade") && has_year(submission_time)
    }

    fn is_locked(&self, row: &SheetRow) -> bool {
        let column = self.header.column_labelled("gradecanbechanged");
        column.is_some_and(|column| row.cell(column).eq_ignore_ascii_case("no"))
    }

    /// The other cells before the grade. Nothing says which is the address or the team.
    fn details(&self, row: &SheetRow, columns: GradeAndMaximum) -> Vec<String> {
        let known = [self.identifier_column, self.name_column];
        row.filled_cells((0..columns.grade).filter(|column| !known.contains(column)))
    }
}

fn identifier_column(rows: &[SheetRow]) -> usize {
    for row in rows.iter().take(ROWS_SEARCHED_FOR_HEADER) {
        if let Some(column) = row.column_labelled("identifier") {
            return column;
        }
    }
    0
}

/// The last wide row above the first student.
fn header_row(rows: &[SheetRow], identifier_column: usize) -> Option<usize> {
    let mut header = None;
    for (index, row) in rows.iter().enumerate() {
        let identifier = row.cell(identifier_column);
        if participant_id(identifier).is_some() && row.filled_count() >= FEWEST_CELLS_OF_STUDENT {
            return header;
        }
        if !identifier.is_empty() && row.filled_count() >= FEWEST_COLUMNS {
            header = Some(index);
        }
    }
    None
}

fn name_column(header: &SheetRow, identifier_column: usize) -> usize {
    if let Some(column) = header.column_labelled("fullname") {
        return column;
    }
    // With blind marking there is no name.
    if status_column(header) == Some(USUAL_NAME_COLUMN) {
        return identifier_column;
    }
    USUAL_NAME_COLUMN
}

/// The number in `Participant 5531` or `Teilnehmer/in5531`.
fn participant_id(identifier: &str) -> Option<&str> {
    let first_digit = identifier.find(|letter: char| letter.is_ascii_digit())?;
    let (word, id) = identifier.split_at(first_digit);
    if word.len() < SHORTEST_PARTICIPANT_WORD || !id.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    Some(id)
}

fn status_column(header: &SheetRow) -> Option<usize> {
    STATUS_LABELS
        .iter()
        .find_map(|label| header.column_labelled(label))
}

fn is_no_date(cell: &str) -> bool {
    matches!(cell, "" | "-")
}

/// It may be in a language or a form that we cannot read.
fn looks_like_date(cell: &str) -> bool {
    has_year(cell) && cell.contains(' ') && remarks(cell).is_empty()
}

fn due_date(cell: &str) -> Option<OwnDeadline> {
    if is_no_date(cell) {
        return None;
    }
    match parse_date(cell) {
        Some(time) => Some(OwnDeadline::DueDate(Deadline::through_minute_of(time))),
        None => Some(OwnDeadline::Unreadable),
    }
}
