//! The reports of `list` and `show`.

use judge_model::handout::{Handout, ProblemSummary};
use judge_model::marks::points_of_rubric;
use judge_model::score::Number;
use judge_model::text::{escape_line, escape_text, shorten};

use crate::markdown::{show_markdown, starts_with_title};
use crate::page::Page;
use crate::rules::rules_of;
use crate::style::{ACCENT, BOLD, DIM, paint};
use crate::table::{Align, Table};

const HEADINGS: [&str; 6] = ["problem", "title", "tests", "time", "memory", "points"];
/// What a problem's row takes beside its id and its title.
const COLUMNS_FOR_FIGURES: usize = 39;
const NARROWEST_TITLE: usize = 10;
const RULE_LABEL_COLUMNS: usize = 9;
const MOST_SAMPLE_LINES: usize = 60;

pub fn show_list(page: &mut Page, problems: &[ProblemSummary]) {
    use Align::{Left, Right};

    let id_lengths = problems.iter().map(|problem| problem.id.len());
    let longest_id = id_lengths.max().unwrap_or(0);
    let room_for_title = page.room_left(longest_id + COLUMNS_FOR_FIGURES, NARROWEST_TITLE);
    let mut table = Table::new(&[Left, Left, Right, Right, Right, Right]);
    table.add_row(HEADINGS.map(|heading| paint(BOLD, heading)).to_vec());
    for problem in problems {
        table.add_row(vec![
            escape_line(&problem.id),
            shorten(&escape_line(&problem.title), room_for_title),
            describe_tests(problem),
            problem.time_limit(),
            problem.limits.memory.to_string(),
            describe_points(problem),
        ]);
    }
    page.table("", &table);
}

fn describe_points(problem: &ProblemSummary) -> String {
    if problem.rubric.is_empty() {
        return problem.max_score.to_string();
    }
    format!(
        "{}+{}",
        problem.max_score,
        Number::points(points_of_rubric(&problem.rubric))
    )
}

fn describe_tests(problem: &ProblemSummary) -> String {
    match (problem.test_count, &problem.suite) {
        (cases, None) => cases.to_string(),
        (0, Some(_)) => "suite".to_owned(),
        (cases, Some(_)) => format!("{cases}+suite"),
    }
}

pub fn show_handout(page: &mut Page, handout: &Handout) {
    let statement = match &handout.statement {
        Some(statement) => statement.trim_start(),
        None => "This problem has no statement.",
    };
    if !starts_with_title(statement) {
        page.line(paint(ACCENT.bold(), escape_line(&handout.summary.title)));
    }
    show_markdown(page, statement);
    page.gap();
    for rule in rules_of(handout) {
        let label = paint(BOLD, format!("{:<RULE_LABEL_COLUMNS$}", rule.label));
        page.paragraph_after(&format!("{label} "), &rule.text);
    }
    for sample in &handout.samples {
        page.gap();
        page.line(paint(ACCENT.bold(), escape_line(&sample.name)));
        for detail in &sample.details {
            show_sample_file(page, &escape_line(&detail.label), &detail.text);
        }
        if sample.shows_input() {
            show_sample_file(page, "input", &sample.input);
        }
        if let Some(answer) = &sample.answer {
            show_sample_file(page, "output", answer);
        }
    }
}

fn show_sample_file(page: &mut Page, title: &str, contents: &str) {
    page.line(format!("  {}", paint(DIM, title)));
    for (index, line) in escape_text(contents).lines().enumerate() {
        if index == MOST_SAMPLE_LINES {
            page.line("    …");
            return;
        }
        page.line(format!("    {line}"));
    }
}
