//! One row of a CSV file.

use std::ops::Range;

use judge_model::names::simplify_name;

#[derive(Default)]
pub struct SheetRow {
    /// The line on which it starts, counting from 1.
    pub line: usize,
    /// Unquoted and trimmed.
    pub cells: Vec<String>,
    /// Where each cell lies in the file's text, with its quotes and spaces.
    pub spans: Vec<Range<usize>>,
}

impl SheetRow {
    pub fn starting_on(line: usize) -> Self {
        Self {
            line,
            ..Self::default()
        }
    }

    /// Empty if the row stops short of this column.
    pub fn cell(&self, column: usize) -> &str {
        match self.cells.get(column) {
            Some(cell) => cell,
            None => "",
        }
    }

    /// The cell as an id. A program that takes ids for numbers saves 4821 as `4821.0`, and Brightspace saves it as
    /// `#4821`. Both are undone.
    pub fn id(&self, column: usize) -> &str {
        let cell = self.cell(column).trim_start_matches('#');
        match cell.strip_suffix(".0") {
            Some(whole) if whole.parse::<u64>().is_ok() => whole,
            _ => cell,
        }
    }

    /// The cells in these columns that are not empty.
    pub fn filled_cells(&self, columns: impl IntoIterator<Item = usize>) -> Vec<String> {
        let mut cells = Vec::new();
        for column in columns {
            if !self.cell(column).is_empty() {
                cells.push(self.cell(column).to_owned());
            }
        }
        cells
    }

    /// The ids in these columns that are not empty.
    pub fn filled_ids(&self, columns: impl IntoIterator<Item = usize>) -> Vec<String> {
        let mut ids = Vec::new();
        for column in columns {
            if !self.id(column).is_empty() {
                ids.push(self.id(column).to_owned());
            }
        }
        ids
    }

    /// Spreadsheets pad a title with empty cells, so the row's length says little.
    pub fn filled_count(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }

    /// Whether it is empty, or a rule such as `---`.
    pub fn is_blank(&self) -> bool {
        !self
            .cells
            .iter()
            .any(|cell| cell.contains(char::is_alphanumeric))
    }

    /// The first column with this heading. `label` is in lower case, without spaces or punctuation.
    pub fn column_labelled(&self, label: &str) -> Option<usize> {
        self.cells
            .iter()
            .position(|cell| simplify_name(cell) == label)
    }

    pub fn has_label(&self, label: &str) -> bool {
        self.column_labelled(label).is_some()
    }
}
