//! `gradebook.csv`: a row for each student and a column for each problem.

use std::io::{self, Write};

use judge_model::encoding::UTF8_BYTE_ORDER_MARK;
use judge_model::grades::{GradeStatus, Grades, StudentGrades};
use judge_model::text::escape_line;

use crate::wording::{InWords, score_or};

pub fn write(out: &mut dyn Write, grades: &Grades) -> io::Result<()> {
    // Without the mark, Excel reads the file in the system's code page.
    out.write_all(UTF8_BYTE_ORDER_MARK)?;
    let mut csv = csv::WriterBuilder::new()
        .terminator(csv::Terminator::CRLF)
        .from_writer(out);
    csv.write_record(headings(grades))?;
    for student in &grades.students {
        csv.write_record(student_row(student))?;
    }
    csv.flush()
}

fn headings(grades: &Grades) -> Vec<String> {
    let mut row = vec!["id".to_owned(), "name".to_owned()];
    for problem in &grades.problems {
        row.push(text_cell(&problem.id));
    }
    row.extend(["total", "late", "notes"].map(String::from));
    row
}

fn student_row(student: &StudentGrades) -> Vec<String> {
    let mut row = vec![text_cell(&student.id), text_cell(&student.name)];
    for grade in &student.problems {
        row.push(score_or(grade.score, ""));
    }
    row.push(score_or(student.total, ""));
    row.push(late_cell(student).to_owned());
    row.push(text_cell(&notes(student).join(" | ")));
    row
}

fn late_cell(student: &StudentGrades) -> &'static str {
    if student.unread_status.is_some() {
        return "unknown";
    }
    if student.late { "yes" } else { "no" }
}

fn notes(student: &StudentGrades) -> Vec<String> {
    let mut notes = Vec::new();
    let ungraded = problems_with_status(student, GradeStatus::Ungraded);
    if !ungraded.is_empty() {
        notes.push(format!("ungraded: {}", ungraded.join(" ")));
    }
    let missing = problems_with_status(student, GradeStatus::Missing);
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

/// Keeps a spreadsheet from running a student's text as a formula.
fn text_cell(text: &str) -> String {
    let text = escape_line(text);
    if text.trim_start().starts_with(['=', '+', '-', '@']) {
        return format!("'{text}");
    }
    text
}
