//! `gradebook.csv`: a row for each student and a column for each problem.

use std::io::{self, Write};

use judge_model::grades::{GradeStatus, Grades, StudentGrades};
use judge_model::lateness::Lateness;

use crate::spreadsheet::{text_cell, write_rows};
use crate::wording::{InWords, score_or};

pub fn write(out: &mut dyn Write, grades: &Grades) -> io::Result<()> {
    let students = grades
        .students
        .iter()
        .map(|student| student_row(grades, student));
    write_rows(out, [headings(grades)].into_iter().chain(students))
}

fn headings(grades: &Grades) -> Vec<String> {
    let mut row = vec!["id".to_owned(), "name".to_owned()];
    for problem in &grades.problems {
        row.push(text_cell(&problem.id));
    }
    row.extend(["total", "late", "notes"].map(String::from));
    row
}

fn student_row(grades: &Grades, student: &StudentGrades) -> Vec<String> {
    let mut row = vec![text_cell(&student.id), text_cell(&student.name)];
    for grade in &student.problems {
        row.push(score_or(grade.score, ""));
    }
    row.push(score_or(student.total, ""));
    row.push(late_cell(student).to_owned());
    row.push(text_cell(&notes(grades, student).join(" | ")));
    row
}

fn late_cell(student: &StudentGrades) -> &'static str {
    match student.hand_in.lateness {
        Lateness::Unknown(_) => "unknown",
        Lateness::Late(_) | Lateness::AfterClosing(_) => "yes",
        Lateness::OnTime | Lateness::WithinGrace(_) => "no",
    }
}

fn notes(grades: &Grades, student: &StudentGrades) -> Vec<String> {
    let mut notes = Vec::new();
    let ungraded = problems_with_status(student, GradeStatus::Ungraded);
    if !ungraded.is_empty() {
        notes.push(format!("ungraded: {}", ungraded.join(" ")));
    }
    let mut missing = problems_with_status(student, GradeStatus::Missing);
    missing.retain(|problem| grades.was_set(problem));
    if !missing.is_empty() {
        notes.push(format!("missing: {}", missing.join(" ")));
    }
    for grade in &student.problems {
        for adjustment in &grade.adjustments {
            notes.push(format!(
                "{} changed to {}: {}",
                grade.problem,
                adjustment.to,
                adjustment.reason.in_words()
            ));
        }
    }
    for grade in &student.problems {
        if grade.marks.iter().any(|mark| mark.sources_changed) {
            notes.push(format!("{} has changed since it was marked", grade.problem));
        }
    }
    for unmatched in &student.unmatched {
        notes.push(format!("unmatched: {}", unmatched.file));
    }
    notes
}

fn problems_with_status(student: &StudentGrades, status: GradeStatus) -> Vec<&str> {
    let mut ids = Vec::new();
    for grade in &student.problems {
        if grade.status == status {
            ids.push(grade.problem.as_str());
        }
    }
    ids
}
