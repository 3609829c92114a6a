//! Reads Moodle's offline grading worksheet. Its headers are translated, so columns are also known by their place and
//! their content.
//!
//! Its columns are the identifier, the name, details such as the status and the team, the grade, the maximum, and
//! then more details, among them the time of the submission.

use jiff::civil::DateTime;
use judge_model::error::Result;

use super::columns::GradeColumn;
use super::numbers::parse_number;
use super::person::Person;
use super::row::SheetRow;
use super::sheet::{CellPosition, RosterSheet};
use super::{ROWS_SEARCHED_FOR_HEADER, RosterContents};
use crate::class::LayoutKind;
use crate::class::dates::parse_date;

/// Identifier, name, status, grade, maximum, and at least one more.
const FEWEST_COLUMNS: usize = 6;
const EARLIEST_MAXIMUM_COLUMN: usize = 4;
const USUAL_NAME_COLUMN: usize = 1;
/// A student's row has at least an identifier, a status and a maximum.
const FEWEST_CELLS_OF_STUDENT: usize = 3;
/// In bytes. What stands before a student number such as `S1001` is too short to be a word.
const SHORTEST_PARTICIPANT_WORD: usize = 5;

/// How a status such as `Submitted for grading - 2 hours late` says so, in several languages.
const LATE_WORDS: [&str; 11] = [
    "late",
    "spät",
    "retard",
    "retraso",
    "tarde",
    "después",
    "ritardo",
    "atras",
    "te laat",
    "опозд",
    "закъсн",
];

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
    let mut people = Vec::new();
    for &row in &worksheet.student_rows {
        people.push(worksheet.person(row, columns));
    }
    let column = GradeColumn {
        index: columns.grade,
        title: worksheet.header.cell(columns.grade).to_owned(),
        maximum_cell: Some(CellPosition {
            row: worksheet.student_rows[0],
            column: columns.maximum,
        }),
    };
    Ok(Some(RosterContents {
        site: Some(LayoutKind::Moodle),
        people,
        columns: vec![column],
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

    fn person(&self, index: usize, columns: GradeAndMaximum) -> Person {
        let row = &self.sheet.rows[index];
        let identifier = row.cell(self.identifier_column);
        let name = match row.cell(self.name_column) {
            "" => identifier,
            name => name,
        };
        let details = self.details(row, columns);
        let remarks = remarks_on_time(&details);
        // After an extension, the common deadline says nothing.
        let submitted = if remarks.iter().any(|remark| remark.contains("extension")) {
            None
        } else {
            submission_time(row, columns)
        };
        let mut other_ids = details.clone();
        other_ids.retain(|cell| !cell.contains(' '));
        Person {
            row: index,
            id: participant_id(identifier).unwrap_or_default().to_owned(),
            name: name.to_owned(),
            other_ids,
            late: says_late(&remarks),
            submitted,
            has_submitted: details
                .iter()
                .any(|cell| cell.starts_with("Submitted for grading")),
            teams: details,
        }
    }

    /// The other cells before the grade. Nothing says which is the status, the address or the team.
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
    if header.column_labelled("status") == Some(USUAL_NAME_COLUMN) {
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

/// What follows a dash in a status and has a number in it, such as `2 hours late`, in lower case.
fn remarks_on_time(details: &[String]) -> Vec<String> {
    let mut remarks = Vec::new();
    for cell in details {
        // An address or a login may have a dash too, but no space.
        if !cell.contains(' ') {
            continue;
        }
        for remark in cell.split(['-', '–', '—']).skip(1) {
            if remark.contains(char::is_numeric) {
                remarks.push(remark.to_lowercase());
            }
        }
    }
    remarks
}

fn says_late(remarks: &[String]) -> bool {
    for remark in remarks {
        if LATE_WORDS.iter().any(|word| remark.contains(word)) {
            return true;
        }
    }
    false
}

/// When the work was handed in: the first time after the maximum, where `-` stands for none. The time after that one is
/// when it was graded.
fn submission_time(row: &SheetRow, columns: GradeAndMaximum) -> Option<DateTime> {
    for cell in row.cells.iter().skip(columns.maximum + 1) {
        if cell == "-" || cell.contains(char::is_numeric) {
            return parse_date(cell);
        }
    }
    None
}
