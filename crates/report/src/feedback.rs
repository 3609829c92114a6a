//! The file that goes back to each student.

use std::collections::HashSet;

use crate::evidence;
use crate::terminal::Page;
use judge_model::grades::{Grade, GradeStatus, Grades, StudentGrades};
use judge_model::judgement::{Judgement, TestResult};
use judge_model::score::Number;
use judge_model::text::{escape_line, escape_text, list};
use judge_model::verdict::Verdict;

/// A name for each student's file that is safe and unique on any file system.
pub fn file_names(grades: &Grades) -> Vec<String> {
    let mut taken = HashSet::new();
    let name = |student: &StudentGrades| {
        let whole = if student.name == student.id {
            student.id.clone()
        } else {
            format!("{} {}", student.id, student.name)
        };
        let words = whole
            .split(|letter: char| !letter.is_alphanumeric() && letter != '_')
            .filter(|word| !word.is_empty());
        let stem: String = words
            .collect::<Vec<_>>()
            .join("-")
            .chars()
            .take(60)
            .collect();
        let stem = if stem.is_empty() {
            "student".to_owned()
        } else {
            stem
        };
        let mut choices = (1..).map(|number| {
            if number == 1 {
                format!("{stem}.txt")
            } else {
                format!("{stem}.{number}.txt")
            }
        });
        choices
            .find(|name| taken.insert(name.to_lowercase()))
            .unwrap_or_default()
    };
    grades.students.iter().map(name).collect()
}

/// Of a hidden test it gives the verdict alone unless `reveal` is set: a program can echo its input through its
/// output, its standard error and even its exit code.
pub fn letter(grades: &Grades, student: &StudentGrades, reveal: bool) -> String {
    let mut page = Page::new(None);
    let out_of = |score: Option<Number>, max| {
        score.map_or("not graded yet".to_owned(), |score| {
            format!("{score} / {max}")
        })
    };
    page.line(escape_line(student.name_and_id()));
    page.line(format!(
        "Total: {}{}",
        out_of(student.total, grades.max_total()),
        if student.late { " (late)" } else { "" }
    ));
    student
        .repairs
        .iter()
        .for_each(|repair| page.line(format!("Note: {}", escape_line(repair))));
    student.unmatched.iter().for_each(|stray| {
        page.line(escape_line(format!(
            "Note: {} {}",
            stray.file, stray.reason
        )))
    });
    for (problem, grade) in grades.problems.iter().zip(&student.problems) {
        if grade.status != GradeStatus::Missing {
            page.gap();
            page.line(format!(
                "== {}: {} ==",
                escape_line(&problem.title),
                out_of(grade.score, grade.max_score)
            ));
            section(&mut page, grade, reveal);
        }
    }
    let missing = grades
        .problems
        .iter()
        .zip(&student.problems)
        .filter(|(_, grade)| grade.status == GradeStatus::Missing);
    let missing = list(missing.map(|(problem, _)| escape_line(&problem.title)), 50);
    if !missing.is_empty() {
        page.gap();
        page.line(format!("Nothing was handed in for {missing}."));
    }
    anstream::adapter::strip_str(&page.text).to_string()
}

fn section(page: &mut Page, grade: &Grade, reveal: bool) {
    for change in &grade.adjustments {
        let from = change
            .from
            .map(|from| format!(" from {from}"))
            .unwrap_or_default();
        page.line(format!(
            "Changed{from} to {}: {}",
            change.to,
            escape_text(&change.reason)
        ));
    }
    // The reason for a judge error is the teacher's business, and a checker's words may give an answer away.
    let Some(judgement) = grade
        .judgement
        .as_deref()
        .filter(|judgement| judgement.verdict != Verdict::JudgeError)
    else {
        return;
    };
    page.line(format!(
        "Files: {}",
        list(grade.files.iter().map(|file| escape_line(&file.path)), 8)
    ));
    page.line(format!(
        "Verdict: {} ({})",
        judgement.verdict,
        judgement.verdict.in_words()
    ));
    page.line(format!("Limits: {}", crate::run::limits(&judgement.limits)));
    judgement
        .repairs
        .iter()
        .for_each(|repair| page.line(format!("Repaired: {}", escape_line(repair))));
    for group in judgement
        .groups
        .iter()
        .filter(|_| judgement.groups.len() > 1)
    {
        let needs = group
            .blocked_by
            .as_ref()
            .map(|needed| format!(" (needs {})", escape_line(needed)))
            .unwrap_or_default();
        page.line(format!(
            "Group {}: {} / {}{needs}",
            escape_line(&group.name),
            group.score,
            group.max_score
        ));
    }
    for (title, text) in [
        ("", &judgement.message),
        ("Compiler messages:\n", &judgement.compiler_messages),
    ] {
        if !text.is_empty() {
            page.gap();
            page.line(format!("{title}{}", escape_text(text)));
        }
    }
    if judgement.verdict != Verdict::CompileError {
        tests(page, judgement, reveal);
    }
}

fn tests(page: &mut Page, judgement: &Judgement, reveal: bool) {
    page.gap();
    let row = |test: &TestResult| {
        vec![
            escape_line(&test.name),
            test.verdict.to_string(),
            if test.verdict.is_failure() {
                test.verdict.in_words()
            } else {
                ""
            }
            .to_owned(),
        ]
    };
    page.table(
        "  ",
        &judgement.tests.iter().map(row).collect::<Vec<_>>(),
        |_| false,
    );
    for test in judgement
        .tests
        .iter()
        .filter(|test| test.verdict.is_failure() && (test.sample || reveal))
    {
        page.gap();
        evidence::failure(page, test);
    }
}
