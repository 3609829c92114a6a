//! A page of styled text. Colour only ever repeats what the words and marks already say.

use std::fmt::Display;
use std::os::fd::AsFd;

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use judge_model::verdict::Verdict;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();
pub const CAUTION: Style = AnsiColor::Yellow.on_default();
pub const ACCENT: Style = AnsiColor::Cyan.on_default();

const USUAL_COLUMNS: usize = 80;

pub fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

pub fn style_of(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Accepted => GOOD,
        Verdict::Partial => CAUTION,
        Verdict::JudgeError => AnsiColor::Magenta.on_default(),
        Verdict::Skipped => DIM,
        _ => BAD,
    }
}

/// One character for a test in a row of them.
pub fn mark(verdict: Verdict) -> String {
    let letter = match verdict {
        Verdict::Accepted => "✓",
        Verdict::Skipped => "-",
        other => &other.to_string()[..1],
    };
    paint(style_of(verdict), letter)
}

pub fn width(styled: &str) -> usize {
    anstream::adapter::strip_str(styled)
        .map(UnicodeWidthStr::width)
        .sum()
}

pub struct Page {
    pub text: String,
    /// Nothing when the text is not going to a terminal; then lines are left whole, for `grep`.
    columns: Option<usize>,
}

impl Page {
    pub fn new(columns: Option<usize>) -> Self {
        Self {
            text: String::new(),
            columns,
        }
    }

    /// As wide as the stream, if that is a terminal.
    pub fn for_stream(stream: impl AsFd) -> Self {
        let size = rustix::termios::tcgetwinsize(stream).ok();
        Self::new(
            size.map(|size| size.ws_col.into())
                .filter(|&columns| columns > 0),
        )
    }

    pub fn columns(&self) -> usize {
        self.columns.unwrap_or(USUAL_COLUMNS)
    }

    pub fn is_terminal(&self) -> bool {
        self.columns.is_some()
    }

    /// The text for a file, which has no colours.
    pub(crate) fn without_styles(&self) -> String {
        anstream::adapter::strip_str(&self.text).to_string()
    }

    pub fn line(&mut self, text: impl AsRef<str>) {
        self.text.push_str(text.as_ref().trim_end());
        self.text.push('\n');
    }

    /// One empty line, unless the page is empty or has just had one.
    pub fn gap(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
    }

    /// Prose after `lead`, wrapped to line up under its own start.
    pub fn wrap(&mut self, lead: &str, text: &str) {
        self.wrap_to(self.columns.unwrap_or(usize::MAX), lead, text);
    }

    pub fn wrap_to(&mut self, columns: usize, lead: &str, text: &str) {
        let margin = " ".repeat(width(lead));
        let mut line = lead.to_owned();
        for paragraph in text.split('\n') {
            let mut used = margin.len();
            for (index, word) in paragraph.split(' ').enumerate() {
                if index > 0 && used + 1 + width(word) > columns {
                    self.line(std::mem::replace(&mut line, margin.clone()));
                    used = margin.len();
                } else if index > 0 {
                    line.push(' ');
                    used += 1;
                }
                line.push_str(word);
                used += width(word);
            }
            self.line(std::mem::replace(&mut line, margin.clone()));
        }
    }

    /// `right` tells which columns are aligned to the right.
    pub fn table(&mut self, indent: &str, rows: &[Vec<String>], right: impl Fn(usize) -> bool) {
        let count = rows.iter().map(Vec::len).max().unwrap_or(0);
        let widest = |column: usize| {
            rows.iter()
                .filter_map(|row| row.get(column))
                .map(|cell| width(cell))
                .max()
                .unwrap_or(0)
        };
        let widths: Vec<usize> = (0..count).map(widest).collect();
        for row in rows {
            let cells = row.iter().enumerate().map(|(column, cell)| {
                let padding = " ".repeat(widths[column] - width(cell));
                if right(column) {
                    padding + cell
                } else {
                    format!("{cell}{padding}")
                }
            });
            self.line(format!("{indent}{}", cells.collect::<Vec<_>>().join("  ")));
        }
    }
}
