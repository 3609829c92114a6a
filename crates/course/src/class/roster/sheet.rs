//! A CSV file in which some cells can be changed while every other byte is kept.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::Range;
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};
use judge_model::encoding::decode_file;
use judge_model::error::{Error, Result};

use crate::class::archive::ZIP_SIGNATURE;
use crate::spreadsheet::row::SheetRow;
use crate::spreadsheet::splitter::split_rows;

const BYTE_ORDER_MARK: char = '\u{feff}';

pub struct RosterSheet {
    pub path: PathBuf,
    /// The rows that are not blank.
    pub rows: Vec<SheetRow>,
    text: String,
    delimiter: char,
    encoding: &'static Encoding,
    /// Empty if the file has none.
    byte_order_mark: Vec<u8>,
}

/// Positions sort in the order of the file.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct CellPosition {
    /// An index into the sheet's rows.
    pub row: usize,
    pub column: usize,
}

/// The new value of each cell that changes.
pub type CellChanges = BTreeMap<CellPosition, String>;

impl RosterSheet {
    pub fn parse(path: &Path, bytes: &[u8]) -> Result<Self> {
        let decoded = decode_file(path, bytes)?;
        // A spreadsheet's own format is a zip, or an older binary one.
        if bytes.starts_with(ZIP_SIGNATURE) || decoded.text.contains('\0') {
            return Err(
                Error::in_file(path, "this is not a CSV file").help("save the sheet as CSV UTF-8")
            );
        }
        let split = split_rows(&decoded.text);
        if let Some(line) = split.open_quote_line {
            return Err(Error::at_line(path, line, "a quote is not closed")
                .help("close it, or download the file again"));
        }
        let byte_order_mark = match Encoding::for_bom(bytes) {
            Some((_, length)) => bytes[..length].to_vec(),
            None => Vec::new(),
        };
        Ok(Self {
            path: path.to_owned(),
            rows: split.rows,
            text: decoded.text.into_owned(),
            delimiter: char::from(split.delimiter),
            encoding: decoded.encoding,
            byte_order_mark,
        })
    }

    pub fn cell(&self, position: CellPosition) -> &str {
        self.rows[position.row].cell(position.column)
    }

    pub fn error(&self, row: &SheetRow, message: impl Display) -> Error {
        Error::at_line(&self.path, row.line, message)
    }

    /// The file with these changes, in the encoding that it came in.
    pub fn to_bytes(&self, changes: &CellChanges) -> Vec<u8> {
        let text = self.changed_text(changes);
        let mut bytes = self.byte_order_mark.clone();
        // `encoding_rs` reads UTF-16, but does not write it.
        if self.encoding == UTF_16LE {
            bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes));
        } else if self.encoding == UTF_16BE {
            bytes.extend(text.encode_utf16().flat_map(u16::to_be_bytes));
        } else {
            bytes.extend_from_slice(&self.encoding.encode(&text).0);
        }
        bytes
    }

    /// Only these rows and columns, with the changes. It is UTF-8 with commas or semicolons, whatever the file was.
    pub fn extract(&self, rows: &[usize], columns: &[usize], changes: &CellChanges) -> Vec<u8> {
        let delimiter = if self.delimiter == ';' { ";" } else { "," };
        let line_end = if self.text.contains("\r\n") {
            "\r\n"
        } else {
            "\n"
        };
        let mut text = String::new();
        if !self.byte_order_mark.is_empty() {
            text.push(BYTE_ORDER_MARK);
        }
        for &row in rows {
            let mut cells = Vec::new();
            for &column in columns {
                let position = CellPosition { row, column };
                let written = &self.text[self.span_of(position)];
                cells.push(match changes.get(&position) {
                    Some(value) => quoted_if_needed(value, written, delimiter),
                    None if written.trim_start().starts_with('"') => written.trim().to_owned(),
                    None => quoted_if_needed(written, "", delimiter),
                });
            }
            text += &cells.join(delimiter);
            text += line_end;
        }
        text.into_bytes()
    }

    /// Copies the text from one changed cell to the next, and puts each new value in the place of the old.
    fn changed_text(&self, changes: &CellChanges) -> String {
        let mut text = String::new();
        let mut copied_up_to = 0;
        let mut previous_change = None;
        let delimiter = self.delimiter.to_string();
        for (&position, value) in changes {
            let span = self.span_of(position);
            text += &self.text[copied_up_to..span.start];
            text += &self.missing_delimiters(position, previous_change);
            text += &quoted_if_needed(value, &self.text[span.clone()], &delimiter);
            copied_up_to = span.end;
            previous_change = Some(position);
        }
        text + &self.text[copied_up_to..]
    }

    /// Where the cell stands in the text. A cell that its row stops short of has no length, and is at the row's end.
    fn span_of(&self, position: CellPosition) -> Range<usize> {
        let spans = &self.rows[position.row].spans;
        if let Some(span) = spans.get(position.column) {
            return span.clone();
        }
        let row_end = spans[spans.len() - 1].end;
        row_end..row_end
    }

    /// The delimiters that a short row lacks before this cell. A row of three cells needs two before its fifth, or one
    /// if its fourth has just been written.
    fn missing_delimiters(
        &self,
        position: CellPosition,
        previous_change: Option<CellPosition>,
    ) -> String {
        let mut last_column = self.rows[position.row].cells.len() - 1;
        if let Some(previous) = previous_change
            && previous.row == position.row
        {
            last_column = last_column.max(previous.column);
        }
        let missing = position.column.saturating_sub(last_column);
        self.delimiter.to_string().repeat(missing)
    }
}

/// Quotes the value if the old cell was quoted, or if it holds a quote or the delimiter, as a score with a decimal comma
/// may. A line break in `value` must come from the old cell.
fn quoted_if_needed(value: &str, old_cell: &str, delimiter: &str) -> String {
    if old_cell.starts_with('"') || value.contains(delimiter) || value.contains('"') {
        return format!("\"{}\"", value.replace('"', "\"\""));
    }
    value.to_owned()
}
