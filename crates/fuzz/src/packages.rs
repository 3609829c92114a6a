//! One file of a small problem package, or a roster, holds any bytes. Reading it may fail, but must not panic.

use std::fs;
use std::path::Path;

use judge_course::class::{ColumnChoice, Roster};
use judge_course::{Course, statement};
use judge_model::handout::markup::without_comments;
use judge_model::handout::{Handout, ProblemSummary};
use judge_model::package::ProblemPackage;
use judge_model::problem::Problem;
use judge_report::{page::Page, problems};

const FILE_NAMES: [&str; 10] = [
    "problem.yaml",
    "problem.xml",
    "problem.toml",
    "domjudge-problem.ini",
    "data/testdata.yaml",
    "data/secret/test_group.yaml",
    "submissions/submissions.yaml",
    "problem.tex",
    "problem.md",
    "roster.csv",
];
/// The choice's lower bits give the file, and this one gives the version of the package format.
const NEW_FORMAT_BIT: usize = 16;
const TERMINAL_COLUMNS: usize = 40;

pub fn try_file(choice: usize, contents: &[u8]) {
    let temporary = tempfile::tempdir().unwrap();
    let folder = temporary.path();
    write_valid_package(folder, choice);
    let name = FILE_NAMES[choice % NEW_FORMAT_BIT % FILE_NAMES.len()];
    let path = folder.join(name);
    write_file(&path, contents);

    let course = Course::open(folder).unwrap();
    if name == "roster.csv" {
        let _ = Roster::read(&path, ColumnChoice::Unstated);
    } else if name == "problem.tex" {
        let _ = statement::read(&path);
    } else if let Ok(package) = course.problem(&folder.to_string_lossy()) {
        assert_score_is_finite(&package.problem);
        if name == "problem.md" {
            show_statement(&package, &String::from_utf8_lossy(contents));
        }
    }
}

fn write_valid_package(folder: &Path, choice: usize) {
    let settings = if choice & NEW_FORMAT_BIT == 0 {
        "type: scoring"
    } else {
        "type: scoring\nproblem_format_version: 2025-09"
    };
    write_file(&folder.join("problem.yaml"), settings.as_bytes());
    for name in [
        "data/secret/1.in",
        "data/secret/1.ans",
        "submissions/accepted/a.c",
    ] {
        write_file(&folder.join(name), b"");
    }
}

fn write_file(path: &Path, contents: &[u8]) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, contents).unwrap();
}

fn assert_score_is_finite(problem: &Problem) {
    let nothing_run = vec![None; problem.tests.len()];
    let total = problem.scoring.score(&nothing_run).score;
    assert!(total.0.is_finite());
}

fn show_statement(package: &ProblemPackage, markdown: &str) {
    let handout = Handout {
        files: Vec::new(),
        summary: ProblemSummary::new(package, &package.problem),
        statement: Some(without_comments(markdown)),
        input_file: None,
        output_file: None,
        exit_code: package.problem.exit_codes.clone(),
        languages: Vec::new(),
        submit: Vec::new(),
        entry: None,
        flags: package.problem.flags.clone(),
        checks: Vec::new(),
        language_limits: Vec::new(),
        samples: Vec::new(),
    };
    problems::show_handout(&mut Page::for_terminal(TERMINAL_COLUMNS), &handout);
}
