//! The report of `verify`: a matrix of solutions by tests for each problem, then what is wrong.

use crate::terminal::{BAD, BOLD, CAUTION, DIM, GOOD, Page, paint, style_of};
use crate::{evidence, run};
use judge_model::text::{count, escape_line, escape_text, shorten};
use judge_model::units::{Time, measured_time};
use judge_model::verdict::Verdict;
use judge_model::verification::{Shortfall, SolutionCheck, Verification, VerificationStatus};

pub fn verifications(page: &mut Page, reports: &[Verification]) {
    for report in reports {
        problem(page, report);
        page.gap();
    }
    page.wrap(
        "",
        &paint(
            DIM,
            "Each column is a test: ✓ passed, - not run, or the first letter of its verdict.",
        ),
    );
    let with = |status| {
        reports
            .iter()
            .filter(|report| report.status() == status)
            .count()
    };
    let mut parts = vec![format!(
        "{} of {} verified",
        with(VerificationStatus::Verified),
        count(reports.len(), "problem")
    )];
    parts.extend(
        (with(VerificationStatus::Failed) > 0)
            .then(|| format!("{} failed", with(VerificationStatus::Failed))),
    );
    parts.extend((with(VerificationStatus::Incomplete) > 0).then(|| {
        format!(
            "{} could not be fully checked",
            with(VerificationStatus::Incomplete)
        )
    }));
    let warnings: usize = reports.iter().map(|report| report.warnings.len()).sum();
    parts.extend((warnings > 0).then(|| count(warnings, "warning")));
    let isolation = reports.iter().flat_map(|report| &report.solutions).next();
    parts.extend(isolation.map(|solution| format!("isolation: {}", solution.judgement.isolation)));
    page.wrap("", &paint(BOLD, parts.join(" · ")));
}

fn status(status: VerificationStatus) -> String {
    match status {
        VerificationStatus::Verified => paint(GOOD, "ok"),
        VerificationStatus::Incomplete => paint(CAUTION, "not checked"),
        VerificationStatus::Failed => paint(BAD.bold(), "FAILED"),
    }
}

fn problem(page: &mut Page, report: &Verification) {
    page.line(format!(
        "{} · {} · {}",
        paint(BOLD, escape_line(&report.id)),
        count(report.tests.len(), "test"),
        status(report.status())
    ));
    let name_room = if page.is_terminal() {
        page.columns()
            .saturating_sub(30 + report.tests.len().min(40))
            .max(20)
    } else {
        usize::MAX
    };
    let row = |solution: &SolutionCheck| {
        let judgement = &solution.judgement;
        vec![
            shorten(&escape_line(&solution.name), name_room),
            run::marks(&judgement.tests.iter().collect::<Vec<_>>()),
            paint(style_of(judgement.verdict), judgement.verdict),
            judgement
                .score
                .map(|score| score.to_string())
                .unwrap_or_default(),
            measured_time(judgement.slowest_ms()),
            status(solution.status),
        ]
    };
    page.table(
        "  ",
        &report.solutions.iter().map(row).collect::<Vec<_>>(),
        |column| matches!(column, 3 | 4),
    );
    if let Some((limit, suggested)) = report.time_limit_ms.zip(report.suggested_time_limit_ms) {
        let [limit, suggested] = [limit, suggested].map(|time| Time::millis(time as u64));
        page.line(paint(
            DIM,
            format!("  time limit {limit}; suggested: at least {suggested}"),
        ));
    }
    let lead = |style, word: &str| format!("  {} ", paint(style, word));
    report
        .errors
        .iter()
        .for_each(|error| page.wrap(&lead(BAD.bold(), "error:"), &escape_text(error)));
    report
        .unchecked
        .iter()
        .for_each(|error| page.wrap(&lead(CAUTION.bold(), "not checked:"), &escape_text(error)));
    for solution in &report.solutions {
        let (Some(complaint), judgement) = (
            crate::wording::shortfall_message(solution),
            &solution.judgement,
        ) else {
            continue;
        };
        let word = if solution.status == VerificationStatus::Failed {
            lead(BAD.bold(), "error:")
        } else {
            lead(CAUTION.bold(), "not checked:")
        };
        let joint = if !matches!(solution.shortfall, Some(Shortfall::NotJudged)) {
            " "
        } else {
            ": "
        };
        page.wrap(
            &word,
            &escape_text(&format!("{}{joint}{complaint}", solution.name)),
        );
        if judgement.verdict == Verdict::CompileError {
            judgement
                .compiler_messages()
                .lines()
                .take(10)
                .for_each(|line| page.line(format!("    {line}")));
        }
        if let Some(Shortfall::ForbiddenVerdict(test)) = &solution.shortfall
            && let Some(found) = &test.evidence
        {
            evidence::evidence(page, found);
        }
    }
    report
        .warnings
        .iter()
        .for_each(|warning| page.wrap(&lead(CAUTION, "warning:"), &escape_text(warning)));
}
