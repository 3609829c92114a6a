//! A spreadsheet's own file, such as `.xlsx` or `.ods`.

use std::io::Cursor;
use std::path::Path;

use calamine::{Data, Range, Reader, open_workbook_auto_from_rs};
use judge_model::error::{Error, Result};

use super::row::SheetRow;

pub const WORKBOOK_EXTENSIONS: [&str; 5] = ["xlsx", "xlsm", "xlsb", "xls", "ods"];

/// The rows of each tab that are not blank.
pub fn read_tabs(path: &Path, bytes: &[u8]) -> Result<Vec<Vec<SheetRow>>> {
    let unreadable = |error: calamine::Error| {
        Error::in_file(
            path,
            format!("this is not a readable spreadsheet ({error})"),
        )
        .help("save it again, as CSV UTF-8")
    };
    let mut workbook = open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(unreadable)?;
    let mut tabs = Vec::new();
    for name in workbook.sheet_names() {
        tabs.push(rows_of(
            &workbook.worksheet_range(&name).map_err(unreadable)?,
        ));
    }
    Ok(tabs)
}

fn rows_of(tab: &Range<Data>) -> Vec<SheetRow> {
    let (rows_above, _) = tab.start().unwrap_or_default();
    let mut rows = Vec::new();
    for (index, cells) in tab.rows().enumerate() {
        let mut row = SheetRow::starting_on(rows_above as usize + index + 1);
        row.cells = cells.iter().map(text_of).collect();
        if !row.is_blank() {
            rows.push(row);
        }
    }
    rows
}

fn text_of(cell: &Data) -> String {
    match cell {
        // A date is stored as a count of days, which must not pass for a number.
        Data::DateTime(_) => "a date".to_owned(),
        other => other.to_string().trim().to_owned(),
    }
}
