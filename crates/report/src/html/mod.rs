//! `report.html`: a graded class as one page that needs nothing else.
//!
//! The page's data is a list of records, one JSON value a line, and a record refers to earlier ones by their line
//! numbers. So the data is written as it is made, what repeats is stored once, and the page parses only what is opened.

mod record_writer;
mod records;

use std::io::{self, Write};

use judge_model::error::Result;
use judge_model::grades::Grades;
use judge_model::job::HashedFile;
use judge_model::submission::SourceFile;

use self::record_writer::RecordWriter;

/// Gives the contents of a file that a grade names.
pub type LoadFile<'a> = &'a dyn Fn(&HashedFile) -> Result<SourceFile>;

const TEMPLATE: &str = include_str!("../../assets/report/page.html");
const STYLES: [&str; 5] = [
    include_str!("../../assets/report/base.css"),
    include_str!("../../assets/report/overview.css"),
    include_str!("../../assets/report/grid.css"),
    include_str!("../../assets/report/dialog.css"),
    include_str!("../../assets/report/print.css"),
];
/// They share one scope, and run in this order.
const SCRIPTS: [&str; 14] = [
    include_str!("../../assets/report/data.js"),
    include_str!("../../assets/report/words.js"),
    include_str!("../../assets/report/elements.js"),
    include_str!("../../assets/report/syntaxes.js"),
    include_str!("../../assets/report/highlight.js"),
    include_str!("../../assets/report/test-results.js"),
    include_str!("../../assets/report/submission.js"),
    include_str!("../../assets/report/dialog.js"),
    include_str!("../../assets/report/grid.js"),
    include_str!("../../assets/report/grid-controls.js"),
    include_str!("../../assets/report/overview.js"),
    include_str!("../../assets/report/findings.js"),
    include_str!("../../assets/report/pass-rates.js"),
    include_str!("../../assets/report/main.js"),
];

pub fn write(out: &mut dyn Write, grades: &Grades, load: LoadFile<'_>) -> io::Result<()> {
    let page = TEMPLATE
        .replace("/* style */", &STYLES.join("\n"))
        .replace("/* scripts */", &SCRIPTS.join("\n"));
    let (before_data, after_data) = page
        .split_once("/* data */")
        .expect("the template has a place for the data");
    out.write_all(before_data.as_bytes())?;
    RecordWriter::new(out, load).write_class(grades)?;
    out.write_all(after_data.as_bytes())
}
