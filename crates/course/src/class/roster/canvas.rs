//! Reads the Canvas gradebook export.
//!
//! Its columns are the student's name in one or two, `ID`, other ids, `Section`, and then the assignments.
//! Between the header and the students, one row gives each assignment's maximum.

use judge_model::error::Result;
use judge_model::names::simplify_name;

use super::RosterContents;
use super::columns::GradeColumn;
use super::person::Person;
use super::row::SheetRow;
use super::sheet::{CellPosition, RosterSheet};
use crate::class::LayoutKind;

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
    let rows = gradebook.read_rows()?;
    Ok(Some(RosterContents {
        site: Some(LayoutKind::Canvas),
        columns: gradebook.assignment_columns(rows.maximum_row)?,
        people: rows.people,
    }))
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
            let other_ids = row.filled_cells(self.id_column + 1..self.section_column);
            if let Some(id) = self.id_in(row, &other_ids) {
                people.push(Person {
                    row: index,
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
            let column = GradeColumn {
                index,
                title: header.cells[index].clone(),
                maximum_cell: maximum_row.map(|row| CellPosition { row, column: index }),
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
        let is_computed = COMPUTED_TITLES
            .iter()
            .any(|computed| title.contains(computed));
        !column.title.is_empty() && !is_computed && title != "notes"
    }
}
