//! The file that goes back to each student. All that it says of a judgement comes from `student_view`.

use judge_model::grades::{
    Adjustment, Grade, GradeStatus, Grades, JudgedVersion, StudentGrades, StudentNote,
};
use judge_model::handout::ProblemSummary;
use judge_model::marks::points_of_rubric;
use judge_model::packaging::UnreadableReason;
use judge_model::score::{GroupScore, Number};
use judge_model::student_view::{
    FeedbackPolicy, StudentJudgement, StudentTest, StudentView, student_view,
};
use judge_model::text::{escape_line, escape_text, list};
use judge_model::verdict::Verdict;

use crate::evidence::{show_evidence, show_failure_to_student};
use crate::page::Page;
use crate::statement::escape_html;
use crate::table::Table;
use crate::wording::{
    CHECK_NOT_EARNED, InWords, compile_failure_message, hand_in_sentences, reason_for_student,
    skipped_after_timeouts, verdict_of_student_test,
};

const MOST_MISSING_TITLES: usize = 50;
const MOST_FILES: usize = 8;
const MOST_VERSIONS: usize = 5;
/// In bytes, before escaping. A spreadsheet's cell holds 32,767 characters.
const LONGEST_HTML_LETTER: usize = 5000;

/// The text of one student's file.
pub fn letter(grades: &Grades, student: &StudentGrades, policy: FeedbackPolicy) -> String {
    let heading = escape_line(student.name_and_id());
    format!("{heading}\n{}", letter_body(grades, student, policy))
}

/// On one line, for a site that shows it beside the student's name.
pub fn letter_as_html(grades: &Grades, student: &StudentGrades, policy: FeedbackPolicy) -> String {
    let mut text = letter_body(grades, student, policy);
    if text.len() > LONGEST_HTML_LETTER {
        text.truncate(text.floor_char_boundary(LONGEST_HTML_LETTER));
        text += "…\nThe rest is in the file of feedback.";
    }
    let lines: Vec<String> = text.lines().map(escape_html).collect();
    format!("<pre>{}</pre>", lines.join("<br>"))
}

/// All but the student's name.
pub(super) fn letter_body(
    grades: &Grades,
    student: &StudentGrades,
    policy: FeedbackPolicy,
) -> String {
    let mut page = Page::default();
    if let Some(assignment) = &grades.assignment {
        page.line(format!("Assignment: {}", escape_line(&assignment.title)));
    }
    show_total_and_notes(&mut page, student, grades.max_total());
    let mut missing_titles = Vec::new();
    for (problem, grade) in grades.problems.iter().zip(&student.problems) {
        if grade.status != GradeStatus::Missing
            || !grade.comments.is_empty()
            || !grade.marks.is_empty()
        {
            show_problem(&mut page, problem, grade, policy);
        }
        if grade.status == GradeStatus::Missing && grades.was_set(&problem.id) {
            missing_titles.push(escape_line(&problem.title));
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
    let late = if student.is_late() { " (late)" } else { "" };
    page.line(format!("Total: {}{late}", out_of(student.total, max_total)));
    for sentence in hand_in_sentences(&student.hand_in) {
        page.line(escape_text(&sentence));
    }
    for note in student.notes.iter().filter(|note| !is_about_roster(note)) {
        page.line(format!("Note: {}", escape_line(note.in_words())));
    }
    for unmatched in &student.unmatched {
        page.line(format!("Note: {}", escape_line(unmatched.in_words())));
    }
    show_comments(page, "Comment: ", &student.comments);
}

/// Those are for the teacher, and may name other students.
fn is_about_roster(note: &StudentNote) -> bool {
    matches!(note, StudentNote::Unreadable(file) if matches!(file.reason, UnreadableReason::Roster(_)))
}

/// A comment's later lines stand under its first.
fn show_comments(page: &mut Page, label: &str, comments: &[String]) {
    let line_break = format!("\n{}", " ".repeat(label.len()));
    for comment in comments {
        page.line(format!(
            "{label}{}",
            escape_text(comment).replace('\n', &line_break)
        ));
    }
}

fn out_of(score: Option<Number>, max: Number) -> String {
    match score {
        Some(score) => format!("{score} / {max}"),
        None => "not graded yet".to_owned(),
    }
}

fn show_problem(page: &mut Page, problem: &ProblemSummary, grade: &Grade, policy: FeedbackPolicy) {
    page.gap();
    let score = out_of(grade.score, grade.max_score);
    page.line(format!("== {}: {score} ==", escape_line(&problem.title)));
    let view = grade
        .judgement
        .as_deref()
        .map(|judgement| student_view(judgement, policy));
    if let Some(reason) = &grade.reason {
        let reason = match &view {
            Some(StudentView::Ungraded {
                unclear_program: Some(unclear),
            }) => unclear.in_words(),
            _ => reason_for_student(reason),
        };
        page.line(format!("Waiting for the teacher: {}", escape_line(reason)));
    }
    show_versions(page, &grade.versions);
    if let Some(StudentView::Graded(view)) = &view
        && !grade.marks.is_empty()
    {
        let of_tests = Number::points(grade.max_score.0 - points_of_rubric(&problem.rubric));
        page.line(format!("Tests: {} / {of_tests}", view.score));
    }
    show_marks(page, problem, grade);
    for adjustment in &grade.adjustments {
        page.line(describe_adjustment(adjustment));
    }
    show_comments(page, "Comment: ", &grade.comments);
    if let Some(StudentView::Graded(view)) = &view {
        let paths = grade.files.iter().map(|file| escape_line(&file.path));
        page.line(format!("Files: {}", list(paths, MOST_FILES)));
        show_judgement(page, view);
    }
}

/// A line for each of many would push the marker's comments out of a site's box for feedback.
fn show_versions(page: &mut Page, versions: &[JudgedVersion]) {
    let lists_all = versions.len() <= MOST_VERSIONS;
    for version in versions {
        if lists_all || version.counts {
            page.line(version.in_words());
        }
    }
    if !lists_all {
        page.line(format!("Also judged: {} others", versions.len() - 1));
    }
}

fn show_marks(page: &mut Page, problem: &ProblemSummary, grade: &Grade) {
    for (item, mark) in problem.rubric.iter().zip(&grade.marks) {
        let score = match mark.score {
            Some(score) => format!("{score} / {}", mark.max_score),
            None => "not marked".to_owned(),
        };
        let mut line = format!("{}: {score}", item.name);
        if !item.description.is_empty() {
            line += &format!(" ({})", item.description);
        }
        page.line(escape_text(&line));
        show_comments(page, "  ", &mark.comments);
    }
}

pub fn describe_adjustment(adjustment: &Adjustment) -> String {
    let to = adjustment.to;
    let reason = escape_text(&adjustment.reason.in_words());
    match adjustment.from {
        Some(from) => format!("Changed from {from} to {to}: {reason}"),
        None => format!("Changed to {to}: {reason}"),
    }
}

/// What a letter says of one judgement.
pub fn judgement_text(view: &StudentJudgement) -> String {
    let mut page = Page::default();
    show_judgement(&mut page, view);
    page.without_styles()
}

/// The same for a run on a student's own input, where no answer is right or wrong.
pub fn own_input_text(view: &StudentJudgement) -> String {
    let ([run], Verdict::Accepted) = (&view.tests[..], view.verdict) else {
        return judgement_text(view);
    };
    let mut page = Page::default();
    page.line("The program has finished. Its output was not checked.");
    if let Some(evidence) = run
        .details
        .as_ref()
        .and_then(|details| details.evidence.as_ref())
    {
        show_evidence(&mut page, evidence);
    }
    page.without_styles()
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

pub fn describe_group(group: &GroupScore) -> String {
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
        if test.details.is_some() || test.hint.is_some() {
            page.gap();
            show_failure_to_student(page, test);
        }
    }
}

fn test_row(test: &StudentTest) -> Vec<String> {
    let mut row = vec![escape_line(&test.name), test.verdict.to_string()];
    row.extend(note_on_test(test));
    row
}

/// What follows a test's verdict, where that does not say everything.
pub fn note_on_test(test: &StudentTest) -> Option<String> {
    if test.verdict.is_failure() {
        return Some(verdict_of_student_test(test));
    }
    if test.is_unearned_check {
        return Some(CHECK_NOT_EARNED.to_owned());
    }
    test.skipped_after_timeouts.map(skipped_after_timeouts)
}
