//! A spreadsheet's own file, `.xlsx` or `.ods`.

use std::error::Error as AnyError;
use std::io::{self, Cursor};
use std::path::Path;

use calamine::{Data, Ods, Range, Reader, Xlsx};
use judge_model::error::{Error, Result};
use zip::ZipArchive;

use super::row::SheetRow;

pub const WORKBOOK_EXTENSIONS: [&str; 3] = ["xlsx", "xlsm", "ods"];
/// Stands for a date, a percentage or a formula's error. Those are stored as numbers that nobody typed.
pub const CONVERTED_CELL: &str = "#CONVERTED";

type Tabs = Vec<Vec<SheetRow>>;

/// The rows of each tab that are not blank.
pub fn read_tabs(path: &Path, bytes: &[u8]) -> Result<Tabs> {
    read_either_kind(bytes).map_err(|error| {
        Error::in_file(
            path,
            format!("this is not a readable spreadsheet ({error})"),
        )
        .help("save it again, as CSV UTF-8")
    })
}

fn read_either_kind(bytes: &[u8]) -> Result<Tabs, Box<dyn AnyError>> {
    let mut zip = ZipArchive::new(Cursor::new(bytes))?;
    match zip.by_name("content.xml") {
        Ok(content) => read_ods(bytes, &io::read_to_string(content)?),
        Err(_) => read_xlsx(bytes),
    }
}

fn read_xlsx(bytes: &[u8]) -> Result<Tabs, Box<dyn AnyError>> {
    let mut workbook = Xlsx::new(Cursor::new(bytes))?;
    let mut tabs = Vec::new();
    for name in workbook.sheet_names() {
        let styles = workbook.worksheet_style(&name)?;
        let is_percentage = |place, _value| {
            let format = styles
                .get(place)
                .and_then(|style| style.number_format.as_ref());
            format.is_some_and(|format| format.format_code.contains('%'))
        };
        tabs.push(rows_of(&workbook.worksheet_range(&name)?, is_percentage));
    }
    Ok(tabs)
}

/// The library does not say which cells are percentages. Any number counts as one that some percentage equals.
fn read_ods(bytes: &[u8], content: &str) -> Result<Tabs, Box<dyn AnyError>> {
    let mut percentages: Vec<f64> = Vec::new();
    for rest in content.split(r#""percentage" office:value=""#).skip(1) {
        percentages.extend(
            rest.split('"')
                .next()
                .and_then(|value| value.parse::<f64>().ok()),
        );
    }
    let is_percentage = |_place, value| percentages.contains(&value);
    let mut workbook = Ods::new(Cursor::new(bytes))?;
    let mut tabs = Vec::new();
    for (_name, tab) in workbook.worksheets() {
        tabs.push(rows_of(&tab, is_percentage));
    }
    Ok(tabs)
}

/// `is_percentage` is given a number's row and column, and its value.
fn rows_of(tab: &Range<Data>, is_percentage: impl Fn((u32, u32), f64) -> bool) -> Vec<SheetRow> {
    let (first_row, first_column) = tab.start().unwrap_or_default();
    let mut rows = Vec::new();
    for (row_index, cells) in (first_row..).zip(tab.rows()) {
        let mut row = SheetRow::starting_on(row_index as usize + 1);
        for (column, cell) in (first_column..).zip(cells) {
            row.cells.push(match cell {
                Data::Float(value) if is_percentage((row_index, column), *value) => {
                    CONVERTED_CELL.to_owned()
                }
                Data::DateTime(_)
                | Data::DateTimeIso(_)
                | Data::DurationIso(_)
                | Data::Error(_) => CONVERTED_CELL.to_owned(),
                other => other.to_string().trim().to_owned(),
            });
        }
        if !row.is_blank() {
            rows.push(row);
        }
    }
    rows
}
