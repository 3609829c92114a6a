//! The sheets that markers fill in.

use std::io::{self, Write};
use std::path::PathBuf;

use judge_model::score::Number;
use judge_model::text::{count, escape_line};
use serde::Serialize;

use crate::page::Page;
use crate::spreadsheet::{not_a_formula, text_cell, write_rows};
use crate::table::{Align, Table};
use crate::wording::score_or;

/// What markers fill in comes early, so that it is in sight.
const HEADINGS: [&str; 10] = [
    "student",
    "name",
    "problem",
    "item",
    "points",
    "out of",
    "comment",
    "description",
    "files",
    "version",
];

#[derive(Clone, Default)]
pub struct SheetLine {
    pub student: String,
    pub name: String,
    pub problem: String,
    pub item: String,
    /// As a marker wrote them, if one has.
    pub points: String,
    pub out_of: Option<Number>,
    pub comment: String,
    pub description: String,
    pub files: String,
    pub version: String,
}

/// What `judge marks` did. Field names are the JSON interface.
#[derive(Serialize)]
pub struct MarkingSummary {
    pub assignment: String,
    /// Every sheet that is there now.
    pub sheets: Vec<SheetSummary>,
    /// The copies of filled sheets that were dealt out anew.
    pub backups: Vec<PathBuf>,
    /// How many marks the work needs, and how many of them it has.
    pub needed: usize,
    pub given: usize,
}

#[derive(Serialize)]
pub struct SheetSummary {
    pub path: PathBuf,
    pub students: usize,
    pub written: bool,
}

pub fn write(out: &mut dyn Write, lines: &[SheetLine]) -> io::Result<()> {
    let headings = HEADINGS.map(String::from).to_vec();
    write_rows(out, [headings].into_iter().chain(lines.iter().map(cells)))
}

fn cells(line: &SheetLine) -> Vec<String> {
    vec![
        // It has to read back as it is.
        not_a_formula(line.student.clone()),
        text_cell(&line.name),
        not_a_formula(line.problem.clone()),
        not_a_formula(line.item.clone()),
        not_a_formula(line.points.clone()),
        score_or(line.out_of, ""),
        not_a_formula(line.comment.clone()),
        text_cell(&line.description),
        text_cell(&line.files),
        text_cell(&line.version),
    ]
}

pub fn show_summary(page: &mut Page, summary: &MarkingSummary) {
    let mut table = Table::new(&[Align::Left, Align::Right, Align::Left]);
    for sheet in &summary.sheets {
        let fate = if sheet.written {
            "written"
        } else {
            "left as it is"
        };
        let path = escape_line(sheet.path.display().to_string());
        table.add_row(vec![
            path,
            count(sheet.students, "student"),
            fate.to_owned(),
        ]);
    }
    page.table("", &table);
    page.gap();
    for backup in &summary.backups {
        let path = escape_line(backup.display().to_string());
        page.paragraph(&format!(
            "The earlier sheet, with any columns that were added to it, is kept as {path}."
        ));
    }
    if summary.sheets.is_empty() {
        page.paragraph("Nobody has work to mark.");
    } else if summary.needed == 0 {
        page.paragraph(
            "No problem has a rubric. Fill in `comment` where you like, and grade again.",
        );
    } else {
        let next = if summary.given < summary.needed {
            "Fill in `points` and `comment`, and grade"
        } else {
            "Grade"
        };
        page.paragraph(&format!(
            "{} of {} given. {next} again.",
            summary.given,
            count(summary.needed, "mark")
        ));
    }
}
