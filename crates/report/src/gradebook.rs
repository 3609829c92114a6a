//! `gradebook.csv`: a row for each student and a column for each problem.

use std::io::{self, Write};

use crate::wording::InWords;
use judge_model::grades::{GradeStatus, Grades};
use judge_model::score::Number;
use judge_model::text::escape_line;

/// Keeps a spreadsheet from running a student's text as a formula.
pub fn inert(text: &str) -> String {
    let text = escape_line(text);
    if text.trim_start().starts_with(['=', '+', '-', '@']) {
        format!("'{text}")
    } else {
        text
    }
}

pub fn write(out: &mut dyn Write, grades: &Grades) -> io::Result<()> {
    // Without the mark, Excel reads the file in the system's code page.
    out.write_all("\u{feff}".as_bytes())?;
    let mut csv = csv::WriterBuilder::new()
        .terminator(csv::Terminator::CRLF)
        .from_writer(out);
    let ids = grades.problems.iter().map(|problem| inert(&problem.id));
    csv.write_record(
        ["id", "name"]
            .map(String::from)
            .into_iter()
            .chain(ids)
            .chain(["total", "late", "notes"].map(String::from)),
    )?;
    let cell = |score: Option<Number>| score.map(|score| score.to_string()).unwrap_or_default();
    for student in &grades.students {
        let mut notes = Vec::new();
        for (status, word) in [
            (GradeStatus::Ungraded, "ungraded"),
            (GradeStatus::Missing, "missing"),
        ] {
            let ids: Vec<&str> = student
                .problems
                .iter()
                .filter(|grade| grade.status == status)
                .map(|grade| grade.problem.as_str())
                .collect();
            notes.extend((!ids.is_empty()).then(|| format!("{word}: {}", ids.join(" "))));
        }
        for grade in &student.problems {
            notes.extend(grade.adjustments.iter().map(|change| {
                format!(
                    "{} changed to {}: {}",
                    grade.problem,
                    change.to,
                    change.reason.in_words()
                )
            }));
        }
        notes.extend(
            student
                .unmatched
                .iter()
                .map(|stray| format!("unmatched: {}", stray.file)),
        );
        let scores = student.problems.iter().map(|grade| cell(grade.score));
        let end = [
            cell(student.total),
            if student.late { "yes" } else { "no" }.to_owned(),
            inert(&notes.join(" | ")),
        ];
        csv.write_record(
            [inert(&student.id), inert(&student.name)]
                .into_iter()
                .chain(scores)
                .chain(end),
        )?;
    }
    csv.flush()
}
