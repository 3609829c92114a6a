//! The report of `verify`: for each problem, a table of solutions by tests and then what is wrong.

use anstyle::Style;
use judge_model::text::{count, escape_line, escape_text, shorten};
use judge_model::units::{Time, measured_time};
use judge_model::verdict::Verdict;
use judge_model::verification::{Shortfall, SolutionCheck, Verification, VerificationStatus};

use crate::evidence::show_evidence;
use crate::mutants::show_mutants;
use crate::page::Page;
use crate::style::{BAD, BOLD, CAUTION, DIM, GOOD, paint, paint_verdict};
use crate::table::{Align, Table};
use crate::verdict_marks::{MOST_MARKS, paint_marks};
use crate::wording::{score_or, shortfall_message};

const LEGEND: &str =
    "Each column is a test: ✓ passed, - not run, or the first letter of its verdict.";
/// What a solution's row takes beside its name and its marks.
const COLUMNS_FOR_FIGURES: usize = 30;
const NARROWEST_NAME: usize = 20;
const MOST_COMPILER_LINES: usize = 10;

pub fn show_verifications(page: &mut Page, problems: &[Verification]) {
    for problem in problems {
        show_problem(page, problem);
        page.gap();
    }
    page.paragraph(&paint(DIM, LEGEND));
    page.paragraph(&paint(BOLD, summary(problems)));
}

fn summary(problems: &[Verification]) -> String {
    let verified = count_with_status(problems, VerificationStatus::Verified);
    let failed = count_with_status(problems, VerificationStatus::Failed);
    let incomplete = count_with_status(problems, VerificationStatus::Incomplete);
    let warnings: usize = problems.iter().map(|problem| problem.warnings.len()).sum();

    let all = count(problems.len(), "problem");
    let mut parts = vec![format!("{verified} of {all} verified")];
    if failed > 0 {
        parts.push(format!("{failed} failed"));
    }
    if incomplete > 0 {
        parts.push(format!("{incomplete} could not be fully checked"));
    }
    if warnings > 0 {
        parts.push(count(warnings, "warning"));
    }
    let mutants = problems.iter().flat_map(|problem| &problem.mutants);
    let survivors: usize = mutants.map(|report| report.survivors.len()).sum();
    if survivors > 0 {
        parts.push(count(survivors, "surviving mutant"));
    }
    let mut solutions = problems.iter().flat_map(|problem| &problem.solutions);
    if let Some(first) = solutions.next() {
        parts.push(format!("isolation: {}", first.judgement.isolation));
    }
    parts.join(" · ")
}

fn count_with_status(problems: &[Verification], status: VerificationStatus) -> usize {
    problems
        .iter()
        .filter(|problem| problem.status() == status)
        .count()
}

fn show_problem(page: &mut Page, problem: &Verification) {
    page.line(format!(
        "{} · {} · {}",
        paint(BOLD, escape_line(&problem.id)),
        count(problem.tests.len(), "test"),
        paint_status(problem.status())
    ));
    show_solutions(page, problem);
    if let Some(limit) = problem.time_limit_ms
        && let Some(suggested) = problem.suggested_time_limit_ms
    {
        let limit = Time::millis(limit as u64);
        let suggested = Time::millis(suggested as u64);
        let line = format!("  time limit {limit}; suggested: at least {suggested}");
        page.line(paint(DIM, line));
    }
    for error in &problem.errors {
        show_error(page, error);
    }
    for unchecked in &problem.unchecked {
        show_unchecked(page, unchecked);
    }
    for solution in &problem.solutions {
        show_shortfall(page, solution);
    }
    for warning in &problem.warnings {
        show_labelled(page, CAUTION, "warning:", warning);
    }
    if let Some(mutants) = &problem.mutants {
        show_mutants(page, mutants);
    }
}

fn paint_status(status: VerificationStatus) -> String {
    match status {
        VerificationStatus::Verified => paint(GOOD, "ok"),
        VerificationStatus::Incomplete => paint(CAUTION, "not checked"),
        VerificationStatus::Failed => paint(BAD.bold(), "FAILED"),
    }
}

fn show_solutions(page: &mut Page, problem: &Verification) {
    use Align::{Left, Right};

    let taken = COLUMNS_FOR_FIGURES + problem.tests.len().min(MOST_MARKS);
    let room_for_name = page.room_left(taken, NARROWEST_NAME);
    let mut table = Table::new(&[Left, Left, Left, Right, Right, Left]);
    for solution in &problem.solutions {
        let judgement = &solution.judgement;
        let verdicts: Vec<Verdict> = judgement.tests.iter().map(|test| test.verdict).collect();
        table.add_row(vec![
            shorten(&escape_line(&solution.name), room_for_name),
            paint_marks(&verdicts),
            paint_verdict(judgement.verdict),
            score_or(judgement.score, ""),
            measured_time(judgement.slowest_ms()),
            paint_status(solution.status),
        ]);
    }
    page.table("  ", &table);
}

fn show_shortfall(page: &mut Page, solution: &SolutionCheck) {
    let Some(message) = shortfall_message(solution) else {
        return;
    };
    // A judgement's own message is a whole sentence. The others continue from the solution's name.
    let text = match solution.shortfall {
        Some(Shortfall::NotJudged) => format!("{}: {message}", solution.name),
        _ => format!("{} {message}", solution.name),
    };
    if solution.status == VerificationStatus::Failed {
        show_error(page, &text);
    } else {
        show_unchecked(page, &text);
    }
    if let Some(error) = solution.judgement.compile_error() {
        for line in error.messages.lines().take(MOST_COMPILER_LINES) {
            page.line(format!("    {line}"));
        }
    }
    if let Some(Shortfall::ForbiddenVerdict(test)) = &solution.shortfall
        && let Some(evidence) = &test.evidence
    {
        show_evidence(page, evidence);
    }
}

fn show_error(page: &mut Page, text: &str) {
    show_labelled(page, BAD.bold(), "error:", text);
}

fn show_unchecked(page: &mut Page, text: &str) {
    show_labelled(page, CAUTION.bold(), "not checked:", text);
}

fn show_labelled(page: &mut Page, style: Style, label: &str, text: &str) {
    let prefix = format!("  {} ", paint(style, label));
    page.paragraph_after(&prefix, &escape_text(text));
}
