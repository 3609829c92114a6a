//! The file that goes back to each student. All that it says of a judgement comes from `student_view`.

use std::collections::HashSet;

use judge_model::grades::{Adjustment, Grade, GradeStatus, Grades, StudentGrades};
use judge_model::score::{GroupScore, Number};
use judge_model::student_view::{
    FeedbackPolicy, StudentJudgement, StudentTest, StudentView, student_view,
};
use judge_model::text::{escape_line, escape_text, list};

use crate::evidence::show_failure_to_student;
use crate::page::Page;
use crate::table::Table;
use crate::wording::{
    CHECK_NOT_EARNED, InWords, compile_failure_message, skipped_after_timeouts,
    verdict_of_student_test,
};

const LONGEST_FILE_STEM: usize = 60;
const MOST_MISSING_TITLES: usize = 50;
const MOST_FILES: usize = 8;

/// A name for each student's file that is safe and unique on any file system.
pub fn file_names(grades: &Grades) -> Vec<String> {
    let mut taken_in_lower_case = HashSet::new();
    let mut names = Vec::new();
    for student in &grades.students {
        let stem = file_stem(student);
        let mut name = format!("{stem}.txt");
        let mut number = 1;
        while !taken_in_lower_case.insert(name.to_lowercase()) {
            number += 1;
            name = format!("{stem}.{number}.txt");
        }
        names.push(name);
    }
    names
}

/// The words of the student's id and name, joined with hyphens.
fn file_stem(student: &StudentGrades) -> String {
    let mut id_and_name = student.id.clone();
    if student.name != student.id {
        id_and_name += &format!(" {}", student.name);
    }
    let mut words: Vec<&str> = id_and_name.split(separates_words).collect();
    words.retain(|word| !word.is_empty());
    if words.is_empty() {
        return "student".to_owned();
    }
    words.join("-").chars().take(LONGEST_FILE_STEM).collect()
}

fn separates_words(letter: char) -> bool {
    !letter.is_alphanumeric() && letter != '_'
}

/// The text of one student's file.
pub fn letter(grades: &Grades, student: &StudentGrades, policy: FeedbackPolicy) -> String {
    let mut page = Page::default();
    show_total_and_notes(&mut page, student, grades.max_total());
    let mut missing_titles = Vec::new();
    for (problem, grade) in grades.problems.iter().zip(&student.problems) {
        let title = escape_line(&problem.title);
        if grade.status == GradeStatus::Missing {
            missing_titles.push(title);
        } else {
            show_problem(&mut page, &title, grade, policy);
        }
    }
    let missing = list(missing_titles, MOST_MISSING_TITLES);
    if !missing.is_empty() {
        page.gap();
        page.line(format!("Nothing was handed in for {missing}."));
    }
    page.without_styles()
}

fn show_total_and_notes(page: &mut Page, student: &StudentGrades, max_total: Number) {
    page.line(escape_line(student.name_and_id()));
    let late = if student.late { " (late)" } else { "" };
    page.line(format!("Total: {}{late}", out_of(student.total, max_total)));
    for note in &student.notes {
        page.line(format!("Note: {}", escape_line(note.in_words())));
    }
    for unmatched in &student.unmatched {
        page.line(format!("Note: {}", escape_line(unmatched.in_words())));
    }
}

fn out_of(score: Option<Number>, max: Number) -> String {
    match score {
        Some(score) => format!("{score} / {max}"),
        None => "not graded yet".to_owned(),
    }
}

fn show_problem(page: &mut Page, title: &str, grade: &Grade, policy: FeedbackPolicy) {
    page.gap();
    let score = out_of(grade.score, grade.max_score);
    page.line(format!("== {title}: {score} =="));
    for adjustment in &grade.adjustments {
        page.line(describe_adjustment(adjustment));
    }
    if let Some(judgement) = &grade.judgement
        && let StudentView::Graded(view) = student_view(judgement, policy)
    {
        let paths = grade.files.iter().map(|file| escape_line(&file.path));
        page.line(format!("Files: {}", list(paths, MOST_FILES)));
        show_judgement(page, &view);
    }
}

fn describe_adjustment(adjustment: &Adjustment) -> String {
    let to = adjustment.to;
    let reason = escape_text(&adjustment.reason.in_words());
    match adjustment.from {
        Some(from) => format!("Changed from {from} to {to}: {reason}"),
        None => format!("Changed to {to}: {reason}"),
    }
}

fn show_judgement(page: &mut Page, view: &StudentJudgement) {
    let verdict = view.verdict;
    page.line(format!("Verdict: {verdict} ({})", verdict.in_words()));
    page.line(format!("Limits: {}", view.limits.in_words()));
    for repair in &view.repairs {
        page.line(format!("Repaired: {}", escape_line(repair.in_words())));
    }
    if view.groups.len() > 1 {
        for group in &view.groups {
            page.line(describe_group(group));
        }
    }
    if let Some(failure) = &view.compile_failure {
        page.gap();
        page.line(compile_failure_message(failure));
    }
    if !view.compiler_messages.is_empty() {
        page.gap();
        let messages = escape_text(&view.compiler_messages);
        page.line(format!("Compiler messages:\n{messages}"));
    }
    if view.compile_failure.is_none() {
        show_tests(page, &view.tests);
    }
}

fn describe_group(group: &GroupScore) -> String {
    let name = escape_line(&group.name);
    let mut line = format!("Group {name}: {} / {}", group.score, group.max_score);
    if let Some(required) = &group.blocked_by {
        line += &format!(" (needs {})", escape_line(required));
    }
    line
}

fn show_tests(page: &mut Page, tests: &[StudentTest]) {
    page.gap();
    let mut table = Table::default();
    for test in tests {
        table.add_row(test_row(test));
    }
    page.table("  ", &table);
    for test in tests {
        if test.failure.is_some() || test.hint.is_some() {
            page.gap();
            show_failure_to_student(page, test);
        }
    }
}

fn test_row(test: &StudentTest) -> Vec<String> {
    let mut row = vec![escape_line(&test.name), test.verdict.to_string()];
    if test.verdict.is_failure() {
        row.push(verdict_of_student_test(test));
    } else if let Some(timeouts) = test.skipped_after_timeouts {
        row.push(skipped_after_timeouts(timeouts));
    } else if test.is_unearned_check {
        row.push(CHECK_NOT_EARNED.to_owned());
    }
    row
}
