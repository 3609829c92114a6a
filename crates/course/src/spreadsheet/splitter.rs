//! Splits CSV text into rows, and notes where each cell lies. The `csv` crate gives the positions of records only.

use std::collections::BTreeMap;

use super::row::SheetRow;

const NO_BREAK_SPACE: char = '\u{a0}';

pub struct SplitText {
    pub delimiter: u8,
    /// The rows that are not blank.
    pub rows: Vec<SheetRow>,
    /// The line of the row in which a quote opens that is never closed.
    pub open_quote_line: Option<usize>,
}

/// Splits at commas, semicolons or tabs: whichever gives the most rows of one width.
pub fn split_rows(text: &str) -> SplitText {
    let mut best = split_at(b',', text);
    for delimiter in [b';', b'\t'] {
        let split = split_at(delimiter, text);
        let agreeing = rows_of_commonest_width(&split.rows);
        // The later wins a tie, since names and numbers hold commas more often than the others.
        if agreeing > 0 && agreeing >= rows_of_commonest_width(&best.rows) {
            best = split;
        }
    }
    best
}

/// How many rows have the commonest number of cells. Rows of a single cell do not count.
fn rows_of_commonest_width(rows: &[SheetRow]) -> usize {
    let mut rows_by_width: BTreeMap<usize, usize> = BTreeMap::new();
    for row in rows {
        if row.cells.len() > 1 {
            *rows_by_width.entry(row.cells.len()).or_default() += 1;
        }
    }
    rows_by_width.into_values().max().unwrap_or(0)
}

pub fn split_at(delimiter: u8, text: &str) -> SplitText {
    let bytes = text.as_bytes();
    let mut rows = Vec::new();
    let mut line = 1;
    let mut row = SheetRow::starting_on(line);
    let mut cell_start = 0;
    let mut in_quotes = false;
    // The added line break ends the last row.
    for (position, &byte) in bytes.iter().chain(b"\n").enumerate() {
        let is_line_break = byte == b'\n' || byte == b'\r';
        let starts_crlf = byte == b'\r' && bytes.get(position + 1) == Some(&b'\n');
        if is_line_break && !starts_crlf {
            line += 1;
        }
        // A quote is an ordinary character, unless its cell starts with one.
        if byte == b'"' && text[cell_start..].trim_start_matches(' ').starts_with('"') {
            in_quotes = !in_quotes;
        } else if !in_quotes && (byte == delimiter || is_line_break) {
            row.cells.push(cell_value(&text[cell_start..position]));
            row.spans.push(cell_start..position);
            cell_start = position + 1;
            if is_line_break {
                rows.push(std::mem::replace(&mut row, SheetRow::starting_on(line)));
            }
        }
    }
    rows.retain(|row| !row.is_blank());
    SplitText {
        delimiter,
        rows,
        open_quote_line: if in_quotes { Some(row.line) } else { None },
    }
}

fn cell_value(written: &str) -> String {
    let written = written.trim();
    let value = match between_quotes(written) {
        Some(inside) => inside.trim().replace("\"\"", "\""),
        None => written.to_owned(),
    };
    value.replace(NO_BREAK_SPACE, " ")
}

fn between_quotes(cell: &str) -> Option<&str> {
    cell.strip_prefix('"')?.strip_suffix('"')
}
