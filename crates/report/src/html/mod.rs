//! `report.html`: a graded class as one page that needs nothing else.
//!
//! The page's data is a list of records, one JSON value a line, and a record refers to earlier ones by their line
//! numbers. So the data is written as it is made, what repeats is stored once, and the page parses only what is opened.

mod class_records;
mod record_writer;
mod records;

use std::io::{self, Write};
use std::path::Path;

use judge_model::error::Result;
use judge_model::grades::Grades;
use judge_model::job::HashedFile;
use judge_model::submission::SourceFile;

use self::record_writer::RecordWriter;

/// This much is shown of the input of each test that somebody failed.
pub const SHOWN_INPUT_BYTES: usize = 8 * 1024;

/// What the page shows beside the grades.
pub struct ReportSources<'a> {
    /// The class's download, for the commands that the page gives.
    pub class: &'a Path,
    /// Gives the contents of a file that a grade names.
    pub load_file: &'a dyn Fn(&HashedFile) -> Result<SourceFile>,
    pub load_input: LoadInput<'a>,
}

/// Gives the start of an input, by its problem's index and its test's name.
type LoadInput<'a> = &'a dyn Fn(usize, &str) -> Option<Vec<u8>>;

const TEMPLATE: &str = include_str!("../../assets/report/page.html");
const STYLES: [&str; 6] = [
    include_str!("../../assets/report/base.css"),
    include_str!("../../assets/report/overview.css"),
    include_str!("../../assets/report/grid.css"),
    include_str!("../../assets/report/dialog.css"),
    include_str!("../../assets/report/narrow.css"),
    include_str!("../../assets/report/print.css"),
];
/// They share one scope, and run in this order.
const SCRIPTS: [&str; 20] = [
    include_str!("../../assets/report/data.js"),
    include_str!("../../assets/report/words.js"),
    include_str!("../../assets/report/elements.js"),
    include_str!("../../assets/report/syntaxes.js"),
    include_str!("../../assets/report/highlight.js"),
    include_str!("../../assets/report/evidence.js"),
    include_str!("../../assets/report/test-results.js"),
    include_str!("../../assets/report/submission.js"),
    include_str!("../../assets/report/student-view.js"),
    include_str!("../../assets/report/test-view.js"),
    include_str!("../../assets/report/dialog.js"),
    include_str!("../../assets/report/search.js"),
    include_str!("../../assets/report/grid.js"),
    include_str!("../../assets/report/grid-controls.js"),
    include_str!("../../assets/report/overview.js"),
    include_str!("../../assets/report/to-do.js"),
    include_str!("../../assets/report/findings.js"),
    include_str!("../../assets/report/decisions.js"),
    include_str!("../../assets/report/pass-rates.js"),
    include_str!("../../assets/report/main.js"),
];

pub fn write(out: &mut dyn Write, grades: &Grades, sources: &ReportSources<'_>) -> io::Result<()> {
    let page = TEMPLATE
        .replace("/* style */", &STYLES.join("\n"))
        .replace("/* scripts */", &SCRIPTS.join("\n"));
    let (before_data, after_data) = page
        .split_once("/* data */")
        .expect("the template has a place for the data");
    out.write_all(before_data.as_bytes())?;
    RecordWriter::new(out, sources).write_class(grades)?;
    out.write_all(after_data.as_bytes())
}
