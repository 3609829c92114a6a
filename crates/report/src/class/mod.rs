//! The report of `grade` on a terminal: the table of scores, what the teacher should know, and a summary.

mod score_table;
mod unfinished;

use std::path::Path;

use judge_model::grades::{AdjustmentKind, Grade, GradeStatus, Grades};
use judge_model::insight::{Insight, InsightKind};
use judge_model::text::{count, escape_line, escape_text};
use judge_model::verdict::Verdict;

pub use self::score_table::about_unset_problems;
pub(crate) use self::score_table::name_cell;
pub(crate) use self::unfinished::toml_string;
use crate::page::Page;
use crate::similarity::cluster_lines;
use crate::style::{BOLD, paint};
use crate::wording::{InWords, date_and_time, lateness_note, score_or};

/// The list of insights has room for this many, and for up to `MOST_EXTRA_INSIGHTS` more.
const USUAL_INSIGHTS: usize = 6;
const MOST_EXTRA_INSIGHTS: usize = 6;
const MOST_CLUSTERS: usize = 5;

/// `written` names the files that the grading left in the folder `out`.
pub fn show_grades(page: &mut Page, grades: &Grades, out: &Path, written: &[String]) {
    score_table::show_scores(page, grades);
    show_section(page, "Overridden (marked *)", &override_lines(grades));
    show_section(
        page,
        "Changed since it was marked",
        &changed_source_lines(grades),
    );
    show_insights(page, grades);
    show_similar_work(page, grades);
    show_section(
        page,
        "Changed since the last grading",
        &change_lines(grades),
    );
    unfinished::show_ungraded(page, grades);
    unfinished::show_unmatched(page, grades);

    page.gap();
    page.paragraph(&summarise_students(grades));
    page.paragraph(&summarise_tests(grades));
    let out = escape_line(out.as_os_str().as_encoded_bytes());
    page.paragraph(&format!("In {out}: {}", escape_line(written.join(", "))));
}

/// A title and a list. A section with no lines is left out.
pub(crate) fn show_section(page: &mut Page, title: &str, lines: &[String]) {
    if lines.is_empty() {
        return;
    }
    page.gap();
    page.line(paint(BOLD, title));
    for line in lines {
        page.paragraph_after("  - ", &escape_text(line));
    }
}

/// First the scores that the teacher set, and then the decisions on lateness.
fn override_lines(grades: &Grades) -> Vec<String> {
    let mut lines = Vec::new();
    for student in &grades.students {
        for grade in &student.problems {
            if let Some(last) = grade.adjustments.last()
                && last.kind() == AdjustmentKind::Override
            {
                lines.push(format!(
                    "{}, {}: {} → {}: {}",
                    student.name,
                    grade.problem,
                    score_or(last.from, "ungraded"),
                    last.to,
                    last.reason.in_words()
                ));
            }
        }
    }
    for student in &grades.students {
        let hand_in = &student.hand_in;
        if let (Some(reason), Some(due)) = (&hand_in.extension, &hand_in.schedule.due) {
            let line = format!(
                "{}: extension to {}: {reason}",
                student.name,
                date_and_time(due)
            );
            lines.push(line.trim_end_matches([':', ' ']).to_owned());
        }
        if hand_in.overridden.is_some() {
            lines.extend(lateness_note(hand_in).map(|note| format!("{}: {note}", student.name)));
        }
    }
    lines
}

fn changed_source_lines(grades: &Grades) -> Vec<String> {
    let mut lines = Vec::new();
    for student in &grades.students {
        for grade in &student.problems {
            let changed = grade.marks.iter().filter(|mark| mark.sources_changed);
            let items: Vec<&str> = changed.map(|mark| mark.item.as_str()).collect();
            if !items.is_empty() {
                lines.push(format!(
                    "{}, {}: {}",
                    student.name_and_id(),
                    grade.problem,
                    items.join(", ")
                ));
            }
        }
    }
    lines
}

fn show_insights(page: &mut Page, grades: &Grades) {
    // These may change grades, so none is left out for lack of room.
    let (wrong_exits, insights): (Vec<&Insight>, Vec<&Insight>) = grades
        .insights
        .iter()
        .partition(|insight| insight.kind() == InsightKind::RightOutputWrongExit);
    show_section(
        page,
        "Right output, wrong exit",
        &insight_lines(&wrong_exits),
    );
    // Suspect tests and identical sources may call for action, so each makes the list one longer.
    let serious = insights
        .iter()
        .filter(|insight| {
            matches!(
                insight.kind(),
                InsightKind::SuspectTest | InsightKind::IdenticalSources
            )
        })
        .count();
    let most = USUAL_INSIGHTS + serious.min(MOST_EXTRA_INSIGHTS);
    let lines = insight_lines(&insights[..most.min(insights.len())]);
    show_section(page, "Across the class", &lines);
    if insights.len() > most {
        let left_out = insights.len() - most;
        page.line(format!("  and {left_out} more, in the report"));
    }
}

fn show_similar_work(page: &mut Page, grades: &Grades) {
    let mut lines = cluster_lines(&grades.similarity);
    let left_out = lines.len().saturating_sub(MOST_CLUSTERS);
    lines.truncate(MOST_CLUSTERS);
    show_section(page, "Similar (side by side in the report)", &lines);
    if left_out > 0 {
        page.line(format!("  and {left_out} more"));
    }
}

fn insight_lines(insights: &[&Insight]) -> Vec<String> {
    let mut lines = Vec::new();
    for insight in insights {
        lines.push(format!("{}: {}", insight.problem, insight.in_words()));
    }
    lines
}

fn change_lines(grades: &Grades) -> Vec<String> {
    let mut lines = Vec::new();
    for change in &grades.changes {
        lines.push(format!(
            "{}, {}: {} → {}",
            change.name,
            change.problem,
            score_or(change.from, "ungraded"),
            score_or(change.to, "ungraded")
        ));
    }
    lines
}

fn every_grade(grades: &Grades) -> impl Iterator<Item = &Grade> {
    grades.students.iter().flat_map(|student| &student.problems)
}

fn summarise_students(grades: &Grades) -> String {
    let mut graded = 0;
    let mut missing = 0;
    let mut ungraded = 0;
    for grade in every_grade(grades).filter(|grade| grades.was_set(&grade.problem)) {
        match grade.status {
            GradeStatus::Graded => graded += 1,
            GradeStatus::Missing => missing += 1,
            GradeStatus::Ungraded => ungraded += 1,
        }
    }
    format!(
        "{} ({}) · {graded} graded, {missing} missing, {ungraded} ungraded · isolation: {}",
        paint(BOLD, count(grades.students.len(), "student")),
        grades.layout,
        grades.isolation
    )
}

fn summarise_tests(grades: &Grades) -> String {
    let mut run = 0;
    let mut cached = 0;
    let mut repeated = 0;
    for test in every_grade(grades).flat_map(Grade::tests) {
        if test.verdict == Verdict::Skipped {
            continue;
        }
        if test.cached {
            cached += 1;
        } else {
            run += 1;
        }
        if test.repeated.is_some() {
            repeated += 1;
        }
    }
    let mut summary = format!("{} run, {cached} from the cache", count(run, "test"));
    if repeated > 0 {
        summary += &format!(", {repeated} repeated alone");
    }
    summary
}
