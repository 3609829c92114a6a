//! The reports of `list` and `show`.

use crate::terminal::{ACCENT, BOLD, DIM, Page, paint};
use crate::{markdown, run};
use judge_model::handout::{Handout, ProblemSummary};
use judge_model::text::{escape_line, escape_text, list as in_words, shorten};

const SAMPLE_LINES: usize = 60;

pub fn list(page: &mut Page, problems: &[ProblemSummary]) {
    let longest_id = problems
        .iter()
        .map(|problem| problem.id.len())
        .max()
        .unwrap_or(0);
    let title_room = if page.is_terminal() {
        page.columns().saturating_sub(longest_id + 39).max(10)
    } else {
        usize::MAX
    };
    let mut rows = vec![
        ["problem", "title", "tests", "time", "memory", "points"]
            .map(|title| paint(BOLD, title))
            .to_vec(),
    ];
    rows.extend(problems.iter().map(|problem| {
        vec![
            escape_line(&problem.id),
            shorten(&escape_line(&problem.title), title_room),
            problem.test_count.to_string(),
            problem.time_limit(),
            problem.limits.memory.to_string(),
            problem.max_score.to_string(),
        ]
    }));
    page.table("", &rows, |column| column >= 2);
}

/// The limits and rules, as labelled lines.
pub fn rules(handout: &Handout) -> Vec<(&'static str, String)> {
    let ProblemSummary {
        limits,
        max_score,
        groups,
        check,
        ..
    } = &handout.summary;
    let mut points = max_score.to_string();
    if groups.len() > 1 {
        points += &format!(
            " ({})",
            in_words(
                groups.iter().map(|group| format!(
                    "{} {}",
                    escape_line(&group.name),
                    group.max_score
                )),
                12
            )
        );
    }
    let sizes = format!(
        "{} CPU time, {} of memory, {} of output, {} of source",
        handout.summary.time_limit()
            + if handout.summary.time_limit_derived {
                ""
            } else {
                " of"
            },
        limits.memory,
        limits.output,
        limits.source
    );
    let mut rules = vec![("Limits", sizes)];
    if !handout.language_limits.is_empty() {
        let each = handout
            .language_limits
            .iter()
            .map(|(title, limits)| format!("{title} {}", run::limits(limits)));
        rules.push(("Runtimes", each.collect::<Vec<_>>().join("; ")));
    }
    if handout.input_file.is_some() || handout.output_file.is_some() {
        let place = |file: &Option<String>, stream: &str| {
            file.as_ref().map_or_else(
                || format!("standard {stream}"),
                |name| format!("the file {}", escape_line(name)),
            )
        };
        let (input, output) = (
            place(&handout.input_file, "input"),
            place(&handout.output_file, "output"),
        );
        rules.push(("Files", format!("read from {input}, and write to {output}")));
    }
    rules.extend([("Checked", check.clone()), ("Points", points)]);
    rules
}

pub fn show(page: &mut Page, handout: &Handout) {
    let statement = handout
        .statement
        .as_deref()
        .unwrap_or("This problem has no statement.")
        .trim_start();
    if !statement.starts_with("# ") {
        page.line(paint(ACCENT.bold(), escape_line(&handout.summary.title)));
    }
    markdown::render(page, statement);
    page.gap();
    for (label, text) in rules(handout) {
        page.wrap(&format!("{} ", paint(BOLD, format!("{label:<9}"))), &text);
    }
    for sample in &handout.samples {
        page.gap();
        page.line(paint(ACCENT.bold(), escape_line(&sample.name)));
        for (title, text) in [
            ("input", Some(&sample.input)),
            ("output", sample.answer.as_ref()),
        ] {
            let Some(text) = text.map(|text| escape_text(text)) else {
                continue;
            };
            page.line(format!("  {}", paint(DIM, title)));
            text.lines()
                .take(SAMPLE_LINES)
                .for_each(|line| page.line(format!("    {line}")));
            if text.lines().count() > SAMPLE_LINES {
                page.line("    …");
            }
        }
    }
}
