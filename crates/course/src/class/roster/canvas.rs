//! Reads the Canvas gradebook export.
//!
//! Its columns are the student's name in one or two, `ID`, other ids, `Section`, and then the assignments.
//! Between the header and the students, one row gives each assignment's maximum.

use std::ops::Range;

use judge_model::error::Result;
use judge_model::names::simplify_name;

use super::RosterContents;
use super::columns::GradeColumn;
use super::person::Person;
use super::sheet::{CellPosition, RosterSheet};
use crate::class::LayoutKind;
use crate::spreadsheet::row::SheetRow;

const MOST_NAME_COLUMNS: usize = 2;

/// Canvas works out the columns with these in their titles itself, and its import drops them.
const COMPUTED_TITLES: [&str; 6] = [
    "currentscore",
    "currentpoints",
    "currentgrade",
    "finalscore",
    "finalpoints",
    "finalgrade",
];

/// These change a student's grade for the whole course.
const OVERRIDE_TITLES: [&str; 3] = ["overridescore", "overridegrade", "overridestatus"];

const TEST_STUDENT_NAME: &str = "teststudent";
/// In hexadecimal digits. Unlike its name, the test student's login is the same in every language.
const TEST_STUDENT_LOGIN_LENGTH: usize = 40;

/// What a gradebook has around its students' grades.
pub struct CanvasFrame {
    /// The header, and the rows between it and the students.
    pub heading_rows: Range<usize>,
    /// The names, the ids and the section.
    pub identity_columns: Range<usize>,
    /// The account with which a teacher sees the course as a student does.
    pub test_student: Option<Person>,
}

/// The rows below the header.
struct GradebookRows {
    people: Vec<Person>,
    /// The index of the row that gives the maximums.
    maximum_row: Option<usize>,
}

/// `Diagonals` for `Diagonals (88213)`. Nothing if the title does not end in an assignment's id.
pub fn title_without_id(title: &str) -> Option<&str> {
    let (rest, id) = title.strip_suffix(')')?.rsplit_once('(')?;
    if id.parse::<u64>().is_err() {
        return None;
    }
    Some(rest.trim_end())
}

/// Reads the people and the assignment columns, if the sheet is from Canvas.
pub fn read(sheet: &RosterSheet) -> Result<Option<RosterContents>> {
    let Some(header_row) = sheet.rows.iter().position(is_header) else {
        return Ok(None);
    };
    let gradebook = CanvasGradebook::new(sheet, header_row)?;
    let mut rows = gradebook.read_rows()?;
    let first_student_row = rows.people.first().map_or(header_row, |person| person.row);
    let test_student = find_test_student(&rows.people).map(|index| rows.people.remove(index));
    Ok(Some(RosterContents {
        site: Some(LayoutKind::Canvas),
        columns: gradebook.assignment_columns(rows.maximum_row)?,
        people: rows.people,
        comment_column: None,
        canvas_frame: Some(CanvasFrame {
            heading_rows: header_row..first_student_row,
            identity_columns: 0..gradebook.section_column + 1,
            test_student,
        }),
    }))
}

/// Whether Canvas's import takes the column for one of its own totals, and drops it.
pub fn is_computed_title(title: &str) -> bool {
    let title = simplify_name(title);
    COMPUTED_TITLES
        .iter()
        .any(|computed| title.contains(computed))
}

fn find_test_student(people: &[Person]) -> Option<usize> {
    let mut hashed = Vec::new();
    for (index, person) in people.iter().enumerate() {
        if person.other_ids.iter().any(|id| is_hash(id)) {
            hashed.push(index);
        }
    }
    // A school may give all its students such logins.
    if let [only] = hashed[..] {
        return Some(only);
    }
    people
        .iter()
        .rposition(|person| person.is_called(TEST_STUDENT_NAME))
}

fn is_hash(id: &str) -> bool {
    id.len() == TEST_STUDENT_LOGIN_LENGTH && id.bytes().all(|byte| byte.is_ascii_hexdigit())
}

fn is_header(row: &SheetRow) -> bool {
    if matches!(row.column_labelled("id"), None | Some(0)) {
        return false;
    }
    let has_name = row.has_label("student") || row.has_label("lastname");
    (has_name && row.has_label("section")) || first_assignment(row).is_some()
}

fn first_assignment(header: &SheetRow) -> Option<usize> {
    let mut titles = header.cells.iter();
    titles.position(|title| title_without_id(title).is_some())
}

struct CanvasGradebook<'a> {
    sheet: &'a RosterSheet,
    header_row: usize,
    id_column: usize,
    /// The last column before the assignments.
    section_column: usize,
}

impl<'a> CanvasGradebook<'a> {
    fn new(sheet: &'a RosterSheet, header_row: usize) -> Result<Self> {
        let header = &sheet.rows[header_row];
        let id_column = header.column_labelled("id").expect("`is_header` found it");
        let student_column = header.column_labelled("student").unwrap_or(0);
        if id_column > MOST_NAME_COLUMNS || student_column > id_column {
            return Err(sheet
                .error(
                    header,
                    "Canvas needs its columns to start with Student and ID",
                )
                .help("put them back in that order"));
        }
        let section_column = match header.column_labelled("section") {
            Some(column) => column,
            None => first_assignment(header).unwrap_or(0).saturating_sub(1),
        };
        Ok(Self {
            sheet,
            header_row,
            id_column,
            section_column: section_column.max(id_column),
        })
    }

    fn read_rows(&self) -> Result<GradebookRows> {
        let mut people = Vec::new();
        let mut maximum_row = None;
        for index in self.header_row + 1..self.sheet.rows.len() {
            let row = &self.sheet.rows[index];
            let name = row.filled_cells(0..self.id_column).join(", ");
            let other_ids = row.filled_ids(self.id_column + 1..self.section_column);
            if let Some(id) = self.id_in(row, &other_ids) {
                people.push(Person {
                    row: index,
                    lasting_ids: [vec![id.clone()], other_ids.clone()].concat(),
                    id,
                    name,
                    other_ids,
                    ..Person::default()
                });
                continue;
            }
            if name.is_empty() {
                continue;
            }
            // The row of maximums comes before the students, and its label may be translated.
            let is_first = people.is_empty() && maximum_row.is_none();
            if !is_first && simplify_name(&name) != "pointspossible" {
                return Err(self
                    .sheet
                    .error(row, format!("{name} has no ID"))
                    .help("fill it in, or remove the row"));
            }
            maximum_row = Some(index);
        }
        Ok(GradebookRows {
            people,
            maximum_row,
        })
    }

    fn id_in(&self, row: &SheetRow, other_ids: &[String]) -> Option<String> {
        match row.id(self.id_column) {
            "" => other_ids.first().cloned(),
            id => Some(id.to_owned()),
        }
    }

    fn assignment_columns(&self, maximum_row: Option<usize>) -> Result<Vec<GradeColumn>> {
        let header = &self.sheet.rows[self.header_row];
        let mut columns = Vec::new();
        for index in self.section_column + 1..header.cells.len() {
            let maximum_cell = maximum_row.map(|row| CellPosition { row, column: index });
            let has_maximum = maximum_cell.is_some_and(|cell| !self.sheet.cell(cell).is_empty());
            let column = GradeColumn {
                index,
                title: header.cells[index].clone(),
                maximum_cell,
                may_hold_notes: !has_maximum && Some(index) < first_assignment(header),
            };
            if self.is_assignment(&column) {
                columns.push(column);
            }
        }
        if columns.is_empty() {
            return Err(self
                .sheet
                .error(header, "this Canvas gradebook has no assignment column")
                .help("publish the assignment and export again, or add a column with its title"));
        }
        Ok(columns)
    }

    /// Whether grades may go in the column. One that the teacher added by hand counts too, though it has no id yet.
    fn is_assignment(&self, column: &GradeColumn) -> bool {
        if title_without_id(&column.title).is_some() {
            return true;
        }
        // In place of a maximum, Canvas writes `(read only)` or its translation.
        if let Some(position) = column.maximum_cell
            && self.sheet.cell(position).starts_with('(')
        {
            return false;
        }
        let title = simplify_name(&column.title);
        let is_own = is_computed_title(&title)
            || OVERRIDE_TITLES.iter().any(|own| title.starts_with(own))
            || title == "notes";
        !column.title.is_empty() && !is_own
    }
}
