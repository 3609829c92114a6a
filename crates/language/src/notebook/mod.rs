//! Turns a Jupyter notebook into the Python program that its code cells make.

mod magics;

use judge_model::fault::{NotebookFault, UnclearProgram};
use judge_model::submission::{SourceFile, extension, folder, stem};
use serde::{Deserialize, Serialize};

use self::magics::without_magics;
use crate::LanguageFamily;
use crate::syntax::code_only;

/// IPython has `display` without an import.
const DISPLAY: &str = "display = print\n";

#[derive(Deserialize)]
struct Notebook {
    cells: Vec<Cell>,
    #[serde(default)]
    metadata: Metadata,
}

#[derive(Deserialize)]
struct Cell {
    cell_type: String,
    source: Option<CellSource>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum CellSource {
    Whole(String),
    Lines(Vec<String>),
}

#[derive(Default, Deserialize)]
struct Metadata {
    kernelspec: Option<Kernel>,
}

#[derive(Deserialize)]
struct Kernel {
    language: Option<String>,
}

/// The code of a notebook. Within a cell, no line has moved.
pub(crate) struct NotebookCode {
    pub python: String,
    pub cells: CellStarts,
}

/// For each code cell, its first line in the program and its place among all the cells. Both count from 1.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct CellStarts(Vec<(usize, usize)>);

/// `sum.py` for `sum.ipynb`: its code cells in order, without magics and without their outputs.
pub fn notebook_as_python(notebook: &SourceFile) -> Result<SourceFile, UnclearProgram> {
    let path = format!("{}{}.py", folder(&notebook.path), stem(&notebook.path));
    let code = NotebookCode::read(notebook)?;
    Ok(SourceFile::new(path, code.python.as_bytes()))
}

/// A file as people read it: the code of a notebook, and any other file as it is.
pub fn code_of(file: SourceFile) -> SourceFile {
    if extension(&file.path) != "ipynb" {
        return file;
    }
    notebook_as_python(&file).unwrap_or(file)
}

impl NotebookCode {
    pub fn read(file: &SourceFile) -> Result<Self, UnclearProgram> {
        let unreadable = |fault| UnclearProgram::UnreadableNotebook {
            path: file.path.clone(),
            fault,
        };
        let notebook: Notebook = serde_json::from_str(&file.text())
            .map_err(|error| unreadable(NotebookFault::Damaged(error.to_string())))?;
        let kernel = notebook.metadata.kernelspec;
        if let Some(language) = kernel.and_then(|kernel| kernel.language)
            && !language.is_empty()
            && !language.to_lowercase().contains("python")
        {
            return Err(unreadable(NotebookFault::OtherLanguage(language)));
        }
        Ok(Self::of_cells(&notebook.cells))
    }

    fn of_cells(cells: &[Cell]) -> Self {
        // IPython takes a `__future__` import in any cell. In a program, nothing may stand before one.
        let mut python = String::new();
        let mut codes = Vec::new();
        for (index, cell) in cells.iter().enumerate() {
            if cell.cell_type == "code" {
                let (imports, code) = split_off_future_imports(&without_magics(&cell.text()));
                python.push_str(&imports);
                codes.push((index + 1, code));
            }
        }
        if codes.iter().any(|(_, code)| code.contains("display(")) {
            python.push_str(DISPLAY);
        }
        let mut line = python.lines().count() + 1;
        let mut starts = Vec::new();
        for (number, code) in &codes {
            starts.push((line, *number));
            line += code.lines().count();
            python.push_str(code);
        }
        let cells = CellStarts(starts);
        Self { python, cells }
    }
}

/// A cell's `__future__` imports, and the cell with empty lines in their place.
fn split_off_future_imports(cell: &str) -> (String, String) {
    let (mut imports, mut rest) = (String::new(), String::new());
    let (mut is_in_brackets, mut goes_on) = (false, false);
    let code = code_only(LanguageFamily::Python, cell);
    for (line, code) in cell.lines().zip(code.lines()) {
        if goes_on || code.starts_with("from __future__ ") {
            is_in_brackets = (is_in_brackets || code.contains('(')) && !code.contains(')');
            goes_on = is_in_brackets || code.ends_with('\\');
            imports.push_str(line);
            imports.push('\n');
        } else {
            rest.push_str(line);
        }
        rest.push('\n');
    }
    (imports, rest)
}

impl Cell {
    fn text(&self) -> String {
        let text = match &self.source {
            Some(CellSource::Whole(text)) => text.clone(),
            Some(CellSource::Lines(lines)) => lines.concat(),
            None => String::new(),
        };
        text.replace("\r\n", "\n").replace('\r', "\n")
    }
}

impl CellStarts {
    /// Puts `cell 3, line 2` for `line 17` in the lines of Python's message that are about `file_name`.
    pub fn name_cells_in(&self, message: &str, file_name: &str) -> String {
        let mut named = String::new();
        for line in message.split_inclusive('\n') {
            let is_about_file = line.contains(file_name)
                || line.starts_with("SyntaxError")
                || line.starts_with("IndentationError");
            match line.rsplit_once(" line ") {
                Some((before, after)) if is_about_file => {
                    let place = self.place_of(after).unwrap_or(format!("line {after}"));
                    named.push_str(&format!("{before} {place}"));
                }
                _ => named.push_str(line),
            }
        }
        named
    }

    /// `text` starts with a line's number in the program. The rest of it is kept.
    fn place_of(&self, text: &str) -> Option<String> {
        let rest = text.trim_start_matches(|letter: char| letter.is_ascii_digit());
        let line: usize = text[..text.len() - rest.len()].parse().ok()?;
        let (start, cell) = self.0.iter().rfind(|(start, _)| *start <= line)?;
        Some(format!("cell {cell}, line {}{rest}", line - start + 1))
    }
}
