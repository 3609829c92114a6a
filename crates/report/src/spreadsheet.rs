//! CSV files that open rightly in a spreadsheet.

use std::io::{self, Write};

use judge_model::encoding::UTF8_BYTE_ORDER_MARK;
use judge_model::text::escape_line;

pub fn write_rows(
    out: &mut dyn Write,
    rows: impl IntoIterator<Item = Vec<String>>,
) -> io::Result<()> {
    // Without the mark, Excel reads the file in the system's code page.
    out.write_all(UTF8_BYTE_ORDER_MARK)?;
    let mut csv = csv::WriterBuilder::new()
        .terminator(csv::Terminator::CRLF)
        .from_writer(out);
    for row in rows {
        csv.write_record(row)?;
    }
    csv.flush()
}

/// A student's text, on one line.
pub fn text_cell(text: &str) -> String {
    not_a_formula(escape_line(text))
}

/// Keeps a spreadsheet from running the text.
pub fn not_a_formula(text: String) -> String {
    if text.trim_start().starts_with(['=', '+', '-', '@']) {
        return format!("'{text}");
    }
    text
}
