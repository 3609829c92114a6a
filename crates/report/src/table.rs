//! Rows of painted text, lined up in columns.

use crate::style::visible_width;

const COLUMN_GAP: &str = "  ";

#[derive(Clone, Copy, PartialEq)]
pub enum Align {
    Left,
    Right,
}

/// Rows may differ in length.
#[derive(Default)]
pub struct Table {
    /// For the first columns. Any further ones are aligned to the left.
    alignments: Vec<Align>,
    rows: Vec<Vec<String>>,
}

impl Table {
    pub fn new(alignments: &[Align]) -> Self {
        Self {
            alignments: alignments.to_vec(),
            rows: Vec::new(),
        }
    }

    pub fn add_row(&mut self, cells: Vec<String>) {
        self.rows.push(cells);
    }

    /// How many columns of a terminal it takes.
    pub fn width(&self) -> usize {
        let widths = self.column_widths();
        let gaps = widths.len().saturating_sub(1);
        widths.iter().sum::<usize>() + gaps * COLUMN_GAP.len()
    }

    pub fn lines(&self) -> Vec<String> {
        let widths = self.column_widths();
        let mut lines = Vec::new();
        for row in &self.rows {
            let mut cells = Vec::new();
            for (column, cell) in row.iter().enumerate() {
                let padding = " ".repeat(widths[column] - visible_width(cell));
                if self.alignments.get(column) == Some(&Align::Right) {
                    cells.push(format!("{padding}{cell}"));
                } else {
                    cells.push(format!("{cell}{padding}"));
                }
            }
            lines.push(cells.join(COLUMN_GAP));
        }
        lines
    }

    fn column_widths(&self) -> Vec<usize> {
        let columns = self.rows.iter().map(Vec::len).max().unwrap_or(0);
        let mut widths = vec![0; columns];
        for row in &self.rows {
            for (width, cell) in widths.iter_mut().zip(row) {
                *width = visible_width(cell).max(*width);
            }
        }
        widths
    }
}
