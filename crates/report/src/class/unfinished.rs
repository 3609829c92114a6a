//! What stands between the teacher and a finished gradebook: ungraded work and unmatched files.

use judge_model::grades::{GradeStatus, Grades, StudentGrades, UngradedReason};
use judge_model::packaging::UnmatchedFile;
use judge_model::text::{escape_line, list};

use super::show_section;
use crate::page::Page;
use crate::wording::InWords;

const MOST_PROBLEMS: usize = 3;
const MOST_STUDENTS: usize = 4;

/// A reason, with the problems or the students that it holds for.
struct SharedReason<'a> {
    reason: &'a UngradedReason,
    names: Vec<String>,
}

/// Each reason is given once, with everyone whom it concerns.
pub fn show_ungraded(page: &mut Page, grades: &Grades) {
    let mut students_by_reason = Vec::new();
    for student in &grades.students {
        for shared in problems_by_reason(student) {
            let problems = list(shared.names, MOST_PROBLEMS);
            let who = escape_line(format!("{} on {problems}", student.name_and_id()));
            add_under_reason(&mut students_by_reason, shared.reason, who);
        }
    }
    let mut lines = Vec::new();
    for shared in students_by_reason {
        let everyone = list(shared.names, MOST_STUDENTS);
        lines.push(format!("{everyone}: {}", shared.reason.in_words()));
    }
    show_section(page, "Ungraded", &lines);
}

/// One student's ungraded problems, grouped by reason. The reasons are in alphabetical order.
fn problems_by_reason(student: &StudentGrades) -> Vec<SharedReason<'_>> {
    let mut reasons = Vec::new();
    for grade in &student.problems {
        if let Some(reason) = &grade.reason {
            add_under_reason(&mut reasons, reason, grade.problem.clone());
        }
    }
    reasons.sort_by_cached_key(|shared| shared.reason.in_words());
    reasons
}

fn add_under_reason<'a>(
    reasons: &mut Vec<SharedReason<'a>>,
    reason: &'a UngradedReason,
    name: String,
) {
    if let Some(shared) = reasons.iter_mut().find(|shared| shared.reason == reason) {
        shared.names.push(name);
    } else {
        let names = vec![name];
        reasons.push(SharedReason { reason, names });
    }
}

/// Lists the files, and shows how to settle the first.
pub fn show_unmatched(page: &mut Page, grades: &Grades) {
    let mut lines = Vec::new();
    for student in &grades.students {
        for unmatched in &student.unmatched {
            lines.push(describe_unmatched(student, unmatched));
        }
    }
    show_section(page, "Unmatched", &lines);
    for student in &grades.students {
        if let Some(unmatched) = student.unmatched.first() {
            show_example_decision(page, grades, student, unmatched);
            return;
        }
    }
}

fn describe_unmatched(student: &StudentGrades, unmatched: &UnmatchedFile) -> String {
    let mut line = format!("{}: {}", student.name_and_id(), unmatched.in_words());
    if !unmatched.suggestions.is_empty() {
        line += &format!("; perhaps {}", unmatched.suggestions.join(" or "));
    }
    escape_line(line)
}

fn show_example_decision(
    page: &mut Page,
    grades: &Grades,
    student: &StudentGrades,
    unmatched: &UnmatchedFile,
) {
    page.paragraph_after(
        "  ",
        "To settle one, add an alias to its problem.toml, or put this in overrides.toml:",
    );
    page.line("    [[assign]]");
    page.line(format!("    student = {}", toml_string(&student.id)));
    if let Some(assignment) = &grades.assignment {
        page.line(format!("    assignment = {}", toml_string(&assignment.id)));
    }
    page.line(format!("    file = {}", toml_string(&unmatched.file)));
    if let Some(problem) = problem_to_assign(student, unmatched) {
        let problem = toml_string(problem);
        page.line(format!("    problem = {problem}  # or: ignore = true"));
    } else {
        page.line("    ignore = true");
    }
}

/// The problem for the example: a suggested one that has no grade, or else the first that has none. On a graded
/// problem, the unmatched file would replace the real work.
fn problem_to_assign<'a>(student: &'a StudentGrades, unmatched: &UnmatchedFile) -> Option<&'a str> {
    let mut without_grade = Vec::new();
    for grade in &student.problems {
        if grade.status == GradeStatus::Graded {
            continue;
        }
        if unmatched.suggestions.contains(&grade.problem) {
            return Some(&grade.problem);
        }
        without_grade.push(grade.problem.as_str());
    }
    without_grade.first().copied()
}

pub(crate) fn toml_string(text: &str) -> String {
    escape_line(toml::Value::from(text).to_string())
}
