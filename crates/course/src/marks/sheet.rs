//! Reads the sheets in an assignment's folder of marks, however a spreadsheet has saved them.

use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};

use judge_model::digest::Digest;
use judge_model::encoding::decode_file;
use judge_model::error::{Error, FileContext, Result};
use judge_model::names::simplify_name;

use crate::class::ZIP_SIGNATURE;
use crate::files::{has_extension, list_folder};
use crate::spreadsheet::row::SheetRow;
use crate::spreadsheet::splitter::split_at;
use crate::spreadsheet::workbook::{CONVERTED_CELL, WORKBOOK_EXTENSIONS, read_tabs};

const LARGEST_SHEET_MIB: u64 = 32;
const DELIMITERS: [u8; 4] = *b",;\t|";
const TABLE_EXTENSIONS: [&str; 2] = ["csv", "tsv"];
/// Excel gives this to its text formats. Such a file may also be a marker's notes.
const TEXT_EXTENSION: &str = "txt";
/// These may hold marks that we cannot read, or not tell from percentages.
const OTHER_SPREADSHEETS: [&str; 7] = ["xls", "xlsb", "numbers", "fods", "gnumeric", "xml", "prn"];
/// A spreadsheet takes a cell that starts with one of these for a formula, unless an apostrophe comes first.
const FORMULA_STARTS: [char; 4] = ['=', '+', '-', '@'];

pub struct MarkSheet {
    pub path: PathBuf,
    pub rows: Vec<MarkRow>,
}

/// The cells as they were written. Those of a column that the sheet lacks are empty.
#[derive(Clone, Default)]
pub struct MarkRow {
    pub line: usize,
    pub student: String,
    pub problem: String,
    pub item: String,
    pub points: String,
    pub comment: String,
    pub version: String,
}

struct MarkColumns {
    student: usize,
    problem: Option<usize>,
    item: Option<usize>,
    points: Option<usize>,
    out_of: Option<usize>,
    comment: Option<usize>,
    version: Option<usize>,
    count: usize,
}

/// In the order of their names. A folder that does not exist has none.
pub fn read_sheets(folder: &Path) -> Result<Vec<MarkSheet>> {
    let mut sheets = Vec::new();
    for entry in list_folder(folder)? {
        let path = entry.path;
        if !path.is_dir()
            && let Some(rows) = read_rows(&path)?
        {
            sheets.push(MarkSheet { path, rows });
        }
    }
    Ok(sheets)
}

/// Of the points in the sheets, wherever they stand.
pub fn hash_of_points(sheets: &[MarkSheet]) -> Digest {
    let mut marks = Vec::new();
    for row in sheets.iter().flat_map(|sheet| &sheet.rows) {
        if !row.points.is_empty() {
            marks.push((&row.student, &row.problem, &row.item, &row.points));
        }
    }
    marks.sort();
    marks.dedup();
    Digest::of(&marks)
}

impl MarkSheet {
    pub fn error(&self, row: &MarkRow, message: impl Display) -> Error {
        Error::at_line(&self.path, row.line, message)
    }
}

impl MarkRow {
    pub fn is_filled(&self) -> bool {
        !self.points.is_empty() || !self.comment.is_empty()
    }
}

/// Nothing for a file that is no sheet of marks.
fn read_rows(path: &Path) -> Result<Option<Vec<MarkRow>>> {
    if has_extension(path, &OTHER_SPREADSHEETS) {
        let error = Error::in_file(path, "marks cannot be read from this kind of file");
        return Err(error.help("save it as CSV UTF-8, .xlsx or .ods, and move this one away"));
    }
    let is_workbook = has_extension(path, &WORKBOOK_EXTENSIONS);
    let may_be_notes = has_extension(path, &[TEXT_EXTENSION]);
    if !is_workbook && !may_be_notes && !has_extension(path, &TABLE_EXTENSIONS) {
        return Ok(None);
    }
    if fs::metadata(path).reading(path)?.len() > LARGEST_SHEET_MIB << 20 {
        let error = Error::in_file(path, format!("this is larger than {LARGEST_SHEET_MIB} MiB"));
        return Err(error.help("keep only sheets of marks in this folder"));
    }
    let bytes = fs::read(path).reading(path)?;
    let rows = if is_workbook || bytes.starts_with(ZIP_SIGNATURE) {
        rows_of_workbook(path, &bytes)?
    } else {
        rows_of_text(path, &decode_file(path, &bytes)?.text)?
    };
    if rows.is_none() && !may_be_notes {
        let error = Error::in_file(path, "this has no header that names the columns of marks");
        return Err(error
            .help("head them student, problem, item, points and comment, or move the file away"));
    }
    Ok(rows)
}

fn rows_of_workbook(path: &Path, bytes: &[u8]) -> Result<Option<Vec<MarkRow>>> {
    let mut all = None;
    for tab in read_tabs(path, bytes)? {
        let Some((columns, body)) = split_at_header(&tab) else {
            continue;
        };
        let marks = all.get_or_insert(Vec::new());
        for row in body {
            let mark = columns.read(row);
            if [&mark.student, &mark.points, &mark.comment].contains(&&CONVERTED_CELL.to_owned()) {
                let message =
                    "the spreadsheet has made a date, a percentage or a formula of a cell here";
                return Err(Error::at_line(path, row.line, message)
                    .help("format it as text, and type it again"));
            }
            marks.push(mark);
        }
    }
    Ok(all)
}

/// The delimiter is the one that gives a header.
fn rows_of_text(path: &Path, text: &str) -> Result<Option<Vec<MarkRow>>> {
    for delimiter in DELIMITERS {
        let split = split_at(delimiter, text);
        let Some((columns, body)) = split_at_header(&split.rows) else {
            continue;
        };
        if let Some(line) = split.open_quote_line {
            return Err(Error::at_line(path, line, "a quote is not closed").help("close it"));
        }
        let mut rows = Vec::new();
        for row in body {
            rows.push(columns.read_typed(path, row, text, delimiter)?);
        }
        return Ok(Some(rows));
    }
    Ok(None)
}

/// The rows below the header, without its repeats in sheets that were pasted together.
fn split_at_header(rows: &[SheetRow]) -> Option<(MarkColumns, Vec<&SheetRow>)> {
    for (index, header) in rows.iter().enumerate() {
        if let Some(columns) = MarkColumns::in_header(header) {
            let body = rows[index + 1..]
                .iter()
                .filter(|row| row.cells != header.cells);
            return Some((columns, body.collect()));
        }
    }
    None
}

impl MarkColumns {
    fn in_header(header: &SheetRow) -> Option<Self> {
        let column = |labels: &[&str]| {
            labels
                .iter()
                .find_map(|label| header.column_labelled(label))
        };
        let columns = Self {
            student: column(&["student", "studentid", "id"])?,
            problem: column(&["problem"]),
            item: column(&["item"]),
            points: column(&["points", "mark", "marks", "score"]),
            out_of: column(&["outof"]),
            comment: column(&["comment", "comments"]),
            version: column(&["version"]),
            count: header
                .cells
                .iter()
                .rposition(|cell| !simplify_name(cell).is_empty())?
                + 1,
        };
        // A sheet may have comments alone. One with items and no points has more likely misspelt that heading.
        let is_for_comments = columns.comment.is_some() && columns.item.is_none();
        if columns.points.is_none() && !is_for_comments {
            return None;
        }
        Some(columns)
    }

    fn read(&self, row: &SheetRow) -> MarkRow {
        let cell = |column: Option<usize>| match column {
            Some(column) => without_formula_guard(row.cell(column)).to_owned(),
            None => String::new(),
        };
        MarkRow {
            line: row.line,
            student: row.id(self.student).trim_start_matches('\'').to_owned(),
            problem: cell(self.problem),
            item: cell(self.item),
            points: cell(self.points),
            comment: cell(self.comment).replace("\r\n", "\n").replace('\r', "\n"),
            version: cell(self.version),
        }
    }

    /// In a row that was typed without quotes, a delimiter in a comment or a decimal comma makes a cell too many.
    fn read_typed(
        &self,
        path: &Path,
        row: &SheetRow,
        text: &str,
        delimiter: u8,
    ) -> Result<MarkRow> {
        let mut mark = self.read(row);
        if delimiter == b','
            && let Some((whole, fraction)) = self.split_decimal(row)
        {
            let message = format!("`{whole},{fraction}` may be one number, or two cells");
            let help =
                format!("if it is one, write {whole}.{fraction}; a comment needs words in it");
            return Err(Error::at_line(path, row.line, message).help(help));
        }
        let last_filled = row.cells.iter().rposition(|cell| !cell.is_empty());
        let Some(last) = last_filled.filter(|&last| last >= self.count) else {
            return Ok(mark);
        };
        if self.comment != Some(self.count - 1) {
            let error = Error::at_line(path, row.line, "this row has more cells than the header");
            return Err(error.help(
                "give each column a heading, and put text with a separator in it in quotes",
            ));
        }
        let whole_comment = row.spans[self.count - 1].start..row.spans[last].end;
        mark.comment = text[whole_comment].trim().to_owned();
        Ok(mark)
    }

    /// The points and the digits after them, if those are the comment or have pushed the row past its header.
    fn split_decimal<'r>(&self, row: &'r SheetRow) -> Option<(&'r str, &'r str)> {
        let column = self.points?;
        let (whole, fraction) = (row.cell(column), row.cell(column + 1));
        let is_suspect = self.comment == Some(column + 1) || !row.cell(self.count).is_empty();
        let are_digits = whole.parse::<u32>().is_ok() && fraction.parse::<u32>().is_ok();
        let is_maximum =
            self.out_of == Some(column + 1) && row.cell(column + 2).parse::<f64>().is_err();
        (is_suspect && are_digits && !is_maximum).then_some((whole, fraction))
    }
}

fn without_formula_guard(cell: &str) -> &str {
    match cell.strip_prefix('\'') {
        Some(text) if text.starts_with(FORMULA_STARTS) => text,
        _ => cell,
    }
}
