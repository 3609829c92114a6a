//! A term's gradebook, on a terminal and as `term.csv`.

use std::io::{self, Write};
use std::path::Path;

use judge_model::term::{
    IdentityQuestion, StudentInAssignment, TermGrades, TermScore, TermStudent,
};
use judge_model::text::{count, escape_line, shorten};

use crate::class::{name_cell, show_section, toml_string};
use crate::page::Page;
use crate::spreadsheet::{text_cell, write_rows};
use crate::style::{BOLD, DIM, paint};
use crate::table::{Align, Table};
use crate::wording::{InWords, each_in_words, score_or};

const ID_COLUMNS: usize = 32;

pub fn write_csv(out: &mut dyn Write, term: &TermGrades) -> io::Result<()> {
    let mut headings = vec!["id".to_owned(), "name".to_owned()];
    headings.extend(term.assignments.iter().map(|one| text_cell(&one.id)));
    headings.extend(["total", "notes"].map(String::from));
    let students = term.students.iter().map(|student| csv_row(term, student));
    write_rows(out, [headings].into_iter().chain(students))
}

fn csv_row(term: &TermGrades, student: &TermStudent) -> Vec<String> {
    let mut row = vec![text_cell(&student.id), text_cell(&student.name)];
    let mut notes = Vec::new();
    for (assignment, score) in term.assignments.iter().zip(&student.scores) {
        row.push(score_or(score.points(), ""));
        if !matches!(score, TermScore::Graded(_)) {
            notes.push(format!("{}: {}", assignment.id, score.in_words()));
        }
    }
    row.push(score_or(student.total(), ""));
    row.push(text_cell(&notes.join(" | ")));
    row
}

/// `file` is where the table has been written.
pub fn show_term(page: &mut Page, term: &TermGrades, file: &Path) {
    page.table("", &table_of(term));
    show_section(page, "Who is who", &each_in_words(&term.questions));
    if let Some(question) = term.questions.first() {
        show_example_identity(page, question);
    }
    show_section(page, "Ungraded", &ungraded_lines(term));

    let without_total = term
        .students
        .iter()
        .filter(|student| student.total().is_none());
    page.gap();
    page.paragraph(&format!(
        "{} · {}, out of {} · {} without a total",
        paint(BOLD, count(term.students.len(), "student")),
        count(term.assignments.len(), "assignment"),
        term.max_total(),
        without_total.count()
    ));
    page.paragraph(&format!("In {}", escape_line(file.display().to_string())));
}

fn table_of(term: &TermGrades) -> Table {
    let mut alignments = vec![Align::Left; 2];
    alignments.resize(2 + term.assignments.len() + 1, Align::Right);
    let mut table = Table::new(&alignments);
    let mut headings = vec![paint(BOLD, "student"), paint(BOLD, "id")];
    headings.extend(
        term.assignments
            .iter()
            .map(|one| paint(BOLD, escape_line(&one.id))),
    );
    headings.push(paint(BOLD, "total"));
    table.add_row(headings);
    for student in &term.students {
        let mut row = vec![
            name_cell(&student.name),
            shorten(&escape_line(&student.id), ID_COLUMNS),
        ];
        for score in &student.scores {
            row.push(match score {
                TermScore::Absent => paint(DIM, "-"),
                _ => score_or(score.points(), "?"),
            });
        }
        row.push(paint(BOLD, score_or(student.total(), "?")));
        table.add_row(row);
    }
    table
}

fn ungraded_lines(term: &TermGrades) -> Vec<String> {
    let mut lines = Vec::new();
    for (index, assignment) in term.assignments.iter().enumerate() {
        let students = term.students.iter();
        let ungraded = students
            .filter(|student| student.scores[index] == TermScore::Ungraded)
            .count();
        if ungraded > 0 {
            let students = count(ungraded, "student");
            lines.push(format!(
                "{}: {students}; its report says why",
                assignment.id
            ));
        }
    }
    lines
}

fn show_example_identity(page: &mut Page, question: &IdentityQuestion) {
    let entry = |page: &mut Page, student: &StudentInAssignment, id: Option<&String>| {
        page.line("    [[identity]]");
        page.line(format!("    student = {}", toml_string(&student.id)));
        page.line(format!(
            "    assignment = {}",
            toml_string(&student.assignment)
        ));
        let id = id.map_or("their login, address or number", String::as_str);
        page.line(format!("    id = {}", toml_string(id)));
    };
    page.paragraph_after("  ", "To say who somebody is, put this in overrides.toml:");
    match question {
        IdentityQuestion::NoLastingId(students) => entry(page, &students[0], None),
        IdentityQuestion::MayBeSame(one, other) => {
            entry(page, other, one.lasting_id.as_ref());
            page.paragraph_after(
                "  ",
                "If they are two people, give each such an entry with an id of their own.",
            );
        }
    }
}
