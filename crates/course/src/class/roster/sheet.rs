//! A CSV file that remembers where each cell lies, so that one can be changed and every other byte kept.
//! The `csv` crate gives the positions of records only.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

use judge_model::encoding::{Decoded, decode};
use judge_model::error::{Error, Result};

pub struct Sheet {
    pub path: PathBuf,
    /// Without blank ones and rules such as `---`.
    pub rows: Vec<Row>,
    text: String,
    delimiter: u8,
    encoding: &'static Encoding,
    bom: Vec<u8>,
}

#[derive(Default)]
pub struct Row {
    pub line: usize,
    /// Unquoted and trimmed.
    pub cells: Vec<String>,
    spans: Vec<Range<usize>>,
}

impl Row {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    /// A program that takes ids for numbers saves 4821 as `4821.0`, and Brightspace as `#4821`.
    pub fn id(&self, column: usize) -> &str {
        let cell = self.cell(column).trim_start_matches('#');
        cell.strip_suffix(".0")
            .filter(|whole| whole.parse::<u64>().is_ok())
            .unwrap_or(cell)
    }

    /// Spreadsheets pad a title with empty cells.
    pub fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }
}

/// The rows, and the line of a quote that is never closed.
fn split(text: &str, delimiter: u8) -> (Vec<Row>, Option<usize>) {
    let bytes = text.as_bytes();
    let (mut rows, mut row) = (
        Vec::new(),
        Row {
            line: 1,
            ..Row::default()
        },
    );
    let (mut start, mut line, mut in_quotes) = (0, 1, false);
    for (at, &byte) in bytes.iter().chain(b"\n").enumerate() {
        let is_break = byte == b'\n' || byte == b'\r';
        line += usize::from(byte == b'\n' || (byte == b'\r' && bytes.get(at + 1) != Some(&b'\n')));
        if byte == b'"' && text[start..].trim_start_matches(' ').starts_with('"') {
            in_quotes = !in_quotes;
        } else if !in_quotes && (byte == delimiter || is_break) {
            let raw = text[start..at].trim();
            let quoted = raw
                .strip_prefix('"')
                .and_then(|rest| rest.strip_suffix('"'));
            let cell = quoted.map_or_else(
                || raw.to_owned(),
                |inside| inside.trim().replace("\"\"", "\""),
            );
            row.cells.push(cell.replace('\u{a0}', " "));
            row.spans.push(start..at);
            start = at + 1;
            if is_break {
                rows.push(std::mem::replace(
                    &mut row,
                    Row {
                        line,
                        ..Row::default()
                    },
                ));
            }
        }
    }
    rows.retain(|row| {
        row.cells
            .iter()
            .any(|cell| cell.contains(char::is_alphanumeric))
    });
    (rows, in_quotes.then_some(row.line))
}

/// How many rows agree on a number of columns.
fn regularity(rows: &[Row]) -> usize {
    let mut widths: BTreeMap<usize, usize> = BTreeMap::new();
    for row in rows.iter().filter(|row| row.cells.len() > 1) {
        *widths.entry(row.cells.len()).or_default() += 1;
    }
    widths.into_values().max().unwrap_or(0)
}

impl Sheet {
    pub fn parse(path: &Path, bytes: &[u8]) -> Result<Self> {
        let Decoded { text, encoding } = decode(bytes);
        if bytes.starts_with(b"PK\x03\x04") || text.contains('\0') {
            return Err(
                Error::in_file(path, "this is not a CSV file").help("save the sheet as CSV UTF-8")
            );
        }
        // The last wins a tie, since names and numbers hold commas more often than the others.
        let readings = b",;\t".map(|delimiter| (delimiter, split(&text, delimiter)));
        let best =
            readings
                .into_iter()
                .max_by_key(|(delimiter, (rows, _))| match regularity(rows) {
                    0 => (0, *delimiter == b','),
                    agreeing => (agreeing, false),
                });
        let (delimiter, (rows, open_quote)) = best.unwrap_or_default();
        if let Some(line) = open_quote {
            return Err(Error::at_line(path, line, "a quote is not closed")
                .help("close it, or download the file again"));
        }
        let bom = bytes[..Encoding::for_bom(bytes).map_or(0, |(_, length)| length)].to_vec();
        Ok(Self {
            path: path.to_owned(),
            rows,
            text: text.into_owned(),
            delimiter,
            encoding,
            bom,
        })
    }

    pub fn error(&self, row: &Row, message: impl std::fmt::Display) -> Error {
        Error::at_line(&self.path, row.line, message)
    }

    /// The file with new values in some cells, given by row and column.
    pub fn with(&self, values: &BTreeMap<(usize, usize), String>) -> Vec<u8> {
        let (mut text, mut copied, mut padded) = (String::new(), 0, (usize::MAX, 0));
        let delimiter = char::from(self.delimiter);
        for (&(row, column), value) in values {
            let spans = &self.rows[row].spans;
            let end = spans.last().map_or(copied, |span| span.end);
            let span = spans.get(column).cloned().unwrap_or(end..end);
            text += &self.text[copied..span.start];
            if column >= spans.len() {
                // The row stops short of this column.
                let last = if padded.0 == row {
                    padded.1
                } else {
                    spans.len() - 1
                };
                text.extend(std::iter::repeat_n(delimiter, column - last));
                padded = (row, column);
            }
            let quote = if self.text[span.clone()].starts_with('"') || value.contains(delimiter) {
                "\""
            } else {
                ""
            };
            text += &format!("{quote}{value}{quote}");
            copied = span.end;
        }
        text += &self.text[copied..];
        let body = match self.encoding {
            encoding if encoding == UTF_16LE => {
                text.encode_utf16().flat_map(u16::to_le_bytes).collect()
            }
            encoding if encoding == UTF_16BE => {
                text.encode_utf16().flat_map(u16::to_be_bytes).collect()
            }
            encoding => encoding.encode(&text).0.into_owned(),
        };
        [self.bom.clone(), body].concat()
    }
}

/// The last `.` or `,` is the decimal mark.
pub fn number(cell: &str) -> Option<f64> {
    let (whole, fraction) = cell.rsplit_once(['.', ',']).unwrap_or((cell, "0"));
    let whole = whole.replace(['.', ',', ' ', '\u{202f}'], "");
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    format!("{whole}.{fraction}")
        .parse()
        .ok()
        .filter(|_| is_digits(&whole) && is_digits(fraction))
}

/// An assignment's maximum. A wrong one would scale every grade, so nothing is guessed.
pub fn maximum(sheet: &Sheet, row: &Row, column: usize) -> Result<Option<f64>> {
    let cell = row.cell(column);
    let unclear = |why: &str| {
        Err(sheet
            .error(row, format!("the maximum grade `{cell}` {why}"))
            .help("write it like 1000.00"))
    };
    match (
        number(cell),
        &cell.split(['.', ',']).collect::<Vec<_>>()[..],
    ) {
        _ if cell.is_empty() => Ok(None),
        (None, _) => unclear("is not a number"),
        (_, [whole, fraction]) if fraction.len() == 3 && whole.len() < 3 => {
            unclear("may have thousands or decimals")
        }
        (number, _) => Ok(number),
    }
}
