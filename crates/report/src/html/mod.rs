//! `report.html` and `similarity.html`. Each is one page that needs nothing else.
//!
//! A page's data is a list of records, one JSON value a line, and a record refers to earlier ones by their line
//! numbers. So the data is written as it is made, what repeats is stored once, and the page parses only what is opened.

mod class_records;
mod record_writer;
mod records;
mod similarity_records;

use std::io::{self, Write};
use std::path::Path;

use judge_model::error::Result;
use judge_model::grades::Grades;
use judge_model::job::HashedFile;
use judge_model::similarity::ProblemSimilarity;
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

const REPORT: &str = include_str!("../../assets/report/page.html");
const SIMILARITY_PAGE: &str = include_str!("../../assets/report/similarity.html");
const HEAD: &str = include_str!("../../assets/report/head.html");
pub const DIALOG: &str = include_str!("../../assets/report/dialog.html");
/// The server's pages have these too.
pub const COLOURS: &str = include_str!("../../assets/report/colours.css");
pub const SYNTAXES: &str = include_str!("../../assets/report/syntaxes.js");
pub const HIGHLIGHTER: &str = include_str!("../../assets/report/highlight.js");

const STYLES: [&str; 8] = [
    COLOURS,
    include_str!("../../assets/report/base.css"),
    include_str!("../../assets/report/overview.css"),
    include_str!("../../assets/report/grid.css"),
    include_str!("../../assets/report/dialog.css"),
    include_str!("../../assets/report/similar-pairs.css"),
    include_str!("../../assets/report/narrow.css"),
    include_str!("../../assets/report/print.css"),
];
/// A page's scripts share one scope. These run first, in this order, and then the page's own.
const SHARED_SCRIPTS: [&str; 8] = [
    include_str!("../../assets/report/records.js"),
    include_str!("../../assets/report/words.js"),
    include_str!("../../assets/report/elements.js"),
    SYNTAXES,
    HIGHLIGHTER,
    include_str!("../../assets/report/dialog.js"),
    include_str!("../../assets/report/similar-pairs.js"),
    include_str!("../../assets/report/pair-view.js"),
];
const REPORT_SCRIPTS: [&str; 15] = [
    include_str!("../../assets/report/data.js"),
    include_str!("../../assets/report/evidence.js"),
    include_str!("../../assets/report/test-results.js"),
    include_str!("../../assets/report/submission.js"),
    include_str!("../../assets/report/student-view.js"),
    include_str!("../../assets/report/test-view.js"),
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
const SIMILARITY_SCRIPTS: [&str; 1] = [include_str!("../../assets/report/similarity-main.js")];

pub fn write(out: &mut dyn Write, grades: &Grades, sources: &ReportSources<'_>) -> io::Result<()> {
    let (before_data, after_data) = page_around_data(REPORT, &REPORT_SCRIPTS);
    out.write_all(before_data.as_bytes())?;
    RecordWriter::new(out, sources).write_class(grades)?;
    out.write_all(after_data.as_bytes())
}

pub fn write_similarity(
    out: &mut dyn Write,
    problems: &[ProblemSimilarity],
    sources: &ReportSources<'_>,
) -> io::Result<()> {
    let (before_data, after_data) = page_around_data(SIMILARITY_PAGE, &SIMILARITY_SCRIPTS);
    out.write_all(before_data.as_bytes())?;
    write_similarity_data(out, problems, sources)?;
    out.write_all(after_data.as_bytes())
}

/// The server's page of similar pairs is made of this, `DIALOG`, `style` and `similarity_script`.
pub fn write_similarity_data(
    out: &mut dyn Write,
    problems: &[ProblemSimilarity],
    sources: &ReportSources<'_>,
) -> io::Result<()> {
    similarity_records::write(&mut RecordWriter::new(out, sources), problems).map(drop)
}

pub fn style() -> String {
    STYLES.join("\n")
}

pub fn similarity_script() -> String {
    [&SHARED_SCRIPTS[..], &SIMILARITY_SCRIPTS]
        .concat()
        .join("\n")
}

fn page_around_data(template: &str, own_scripts: &[&str]) -> (String, String) {
    let page = template
        .replace("<!-- head -->\n", HEAD)
        .replace("<!-- dialog -->\n", DIALOG)
        .replace("/* style */", &style())
        .replace(
            "/* scripts */",
            &[&SHARED_SCRIPTS, own_scripts].concat().join("\n"),
        );
    let (before, after) = page
        .split_once("/* data */")
        .expect("each template has a place for the data");
    (before.to_owned(), after.to_owned())
}
