//! The text of a report, gathered line by line before it is printed or saved.

use std::os::fd::AsFd;

use crate::style::visible_width;
use crate::table::Table;

const USUAL_COLUMNS: usize = 80;

/// The default page is for a file or a pipe. Its lines are left whole, for `grep`.
#[derive(Default)]
pub struct Page {
    text: String,
    terminal_columns: Option<usize>,
}

impl Page {
    pub fn for_terminal(columns: usize) -> Self {
        Self {
            text: String::new(),
            terminal_columns: Some(columns),
        }
    }

    /// As wide as the stream, if that is a terminal.
    pub fn for_stream(stream: impl AsFd) -> Self {
        match rustix::termios::tcgetwinsize(stream) {
            Ok(size) if size.ws_col > 0 => Self::for_terminal(size.ws_col.into()),
            _ => Self::default(),
        }
    }

    /// The page's text, with the terminal codes for its styles.
    pub fn text(&self) -> &str {
        &self.text
    }

    pub(crate) fn without_styles(&self) -> String {
        anstream::adapter::strip_str(&self.text).to_string()
    }

    pub(crate) fn is_terminal(&self) -> bool {
        self.terminal_columns.is_some()
    }

    /// The width to aim at, even off a terminal.
    pub(crate) fn columns(&self) -> usize {
        self.terminal_columns.unwrap_or(USUAL_COLUMNS)
    }

    /// The columns left on a line of which some are `taken`, but no fewer than `at_least`. Only a terminal has a limit.
    pub(crate) fn room_left(&self, taken: usize, at_least: usize) -> usize {
        match self.terminal_columns {
            Some(columns) => columns.saturating_sub(taken).max(at_least),
            None => usize::MAX,
        }
    }

    /// From now on nothing is cut or wrapped to fit a terminal.
    pub fn keep_lines_whole(&mut self) {
        self.terminal_columns = None;
    }

    /// Adds a line that is never wrapped.
    pub fn line(&mut self, text: impl AsRef<str>) {
        self.text.push_str(text.as_ref().trim_end());
        self.text.push('\n');
    }

    /// Adds one empty line, unless the page is empty or has just had one.
    pub(crate) fn gap(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
    }

    /// Adds rows of plain cells, lined up.
    pub fn columns_of(&mut self, rows: impl IntoIterator<Item = Vec<String>>) {
        let mut table = Table::default();
        for row in rows {
            table.add_row(row);
        }
        self.table("", &table);
    }

    pub(crate) fn table(&mut self, indent: &str, table: &Table) {
        for line in table.lines() {
            self.line(format!("{indent}{line}"));
        }
    }

    /// Adds prose, wrapped to fit a terminal.
    pub(crate) fn paragraph(&mut self, text: &str) {
        self.paragraph_after("", text);
    }

    /// Adds prose after a `prefix`, such as a bullet or a label. Further lines line up with the prose.
    pub(crate) fn paragraph_after(&mut self, prefix: &str, text: &str) {
        let columns = self.terminal_columns.unwrap_or(usize::MAX);
        for line in wrap(prefix, text, columns) {
            self.line(line);
        }
    }
}

/// Breaks `text` at spaces, into lines of at most `columns`. The first line starts with `prefix`, and the others with
/// a margin as wide. A word that is too long gets a line of its own.
pub(crate) fn wrap(prefix: &str, text: &str, columns: usize) -> Vec<String> {
    let margin = " ".repeat(visible_width(prefix));
    let mut lines = Vec::new();
    for given_line in text.split('\n') {
        let mut words = given_line.split(' ');
        let first_word = words.next().unwrap_or_default();
        let start = if lines.is_empty() { prefix } else { &margin };
        let mut line = format!("{start}{first_word}");
        let mut used = margin.len() + visible_width(first_word);
        for word in words {
            let width = visible_width(word);
            if used + 1 + width > columns {
                lines.push(line);
                line = margin.clone();
                used = margin.len();
            } else {
                line.push(' ');
                used += 1;
            }
            line.push_str(word);
            used += width;
        }
        lines.push(line);
    }
    lines
}
