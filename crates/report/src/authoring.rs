//! The reports of `init`, `new`, `add-test`, `gen` and `stress`.

use std::collections::HashSet;
use std::path::PathBuf;

use judge_model::authoring::{AddedTest, Counterexample, GeneratedTest, StressReport};
use judge_model::evidence::{Evidence, Excerpt};
use judge_model::text::{count, escape_line, escape_text, list};

use crate::evidence::{ExcerptOf, show_evidence, show_excerpt};
use crate::page::Page;
use crate::style::{BAD, BOLD, DIM, GOOD, paint};
use crate::wording::test_message;

const COUNTEREXAMPLE_LINES: usize = 40;
const MOST_NAMES: usize = 12;

pub fn show_created_files(page: &mut Page, files: &[PathBuf], next_step: &str) {
    for path in files {
        page.line(paint(DIM, escape_line(path.as_os_str().as_encoded_bytes())));
    }
    page.gap();
    let next_step = paint(BOLD, escape_line(next_step));
    let files = count(files.len(), "file");
    page.line(format!("Wrote {files}. Next: {next_step}"));
}

pub fn show_added_tests(page: &mut Page, tests: &[AddedTest]) {
    for test in tests {
        page.gap();
        page.paragraph(&format!(
            "{} {} as {}",
            paint(GOOD.bold(), "Added"),
            paint(BOLD, escape_line(&test.name)),
            escape_line(&test.path)
        ));
        show_excerpt(page, "answer", &test.answer, ExcerptOf::Start);
        show_solution_names(page, "catches:", &test.catches);
        show_solution_names(page, "misses: ", &test.misses);
    }
}

fn show_solution_names(page: &mut Page, label: &str, names: &[String]) {
    if !names.is_empty() {
        let prefix = format!("  {} ", paint(DIM, label));
        page.paragraph_after(&prefix, &list_names(names));
    }
}

fn list_names(names: &[String]) -> String {
    list(names.iter().map(escape_line), MOST_NAMES)
}

pub fn show_generated_tests(page: &mut Page, tests: &[GeneratedTest]) {
    if tests.is_empty() {
        page.line("No test is listed under [generated] in problem.toml.");
        return;
    }
    let mut made = 0;
    for test in tests {
        if test.made {
            made += 1;
            page.line(escape_line(format!("made {}: {}", test.problem, test.name)));
        }
    }
    let up_to_date = tests.len() - made;
    let made = count(made, "test");
    page.line(format!("{made} made, {up_to_date} up to date"));
}

pub fn show_stress(page: &mut Page, report: &StressReport) {
    match &report.stressed {
        Some(students) => page.paragraph(&headline_for_class(report, students)),
        None => page.paragraph(&headline_for_one_program(report)),
    }
    for example in &report.counterexamples {
        page.gap();
        page.line(describe_origin(example));
        if report.stressed.is_some() {
            page.paragraph_after("  catches ", &list_names(&example.catches));
        }
        page.paragraph_after("  ", &escape_text(&test_message(&example.result)));
        show_evidence(page, &evidence_with_longer_input(example));
    }
    show_added_tests(page, &report.saved);
    if report.found() && report.saved.is_empty() {
        page.gap();
        let advice = "Run again with --save to add this to the tests.";
        page.line(paint(DIM, advice));
    }
}

fn headline_for_one_program(report: &StressReport) -> String {
    let runs = describe_runs(report);
    if report.found() {
        let outcome = paint(BAD.bold(), "Found a counterexample");
        format!("{outcome} after {runs}.")
    } else {
        let outcome = paint(GOOD.bold(), "No difference");
        format!("{outcome} in {runs}.")
    }
}

fn headline_for_class(report: &StressReport, students: &[String]) -> String {
    let runs = describe_runs(report);
    let students = count(students.len(), "student");
    if !report.found() {
        let outcome = paint(GOOD.bold(), "No difference");
        return format!("{outcome} in {runs} of the {students} with full marks.");
    }
    let mut caught: HashSet<&String> = HashSet::new();
    for example in &report.counterexamples {
        caught.extend(&example.catches);
    }
    let outcome = paint(BAD.bold(), format!("Found {} wrong", caught.len()));
    let tests = count(report.counterexamples.len(), "new test");
    format!("{outcome} of the {students} with full marks, in {runs}. {tests} would catch them all.")
}

fn describe_runs(report: &StressReport) -> String {
    let runs = count(report.runs as usize, "run");
    let generated = format!("{runs} from seed {}", report.seed);
    match report.varied_runs as usize {
        0 => generated,
        varied => format!("{generated} and {}", count(varied, "variation")),
    }
}

fn describe_origin(example: &Counterexample) -> String {
    let varied = if example.varied { ", varied" } else { "" };
    let shrunk = if example.shrunk { ", shrunk" } else { "" };
    format!(
        "{} on the generator's seed {} and size {}{varied}{shrunk}",
        paint(BAD.bold(), example.result.verdict),
        example.seed,
        example.size
    )
}

/// The example's evidence with more of its input than usual. The teacher came for that input, and it is in no file yet.
fn evidence_with_longer_input(example: &Counterexample) -> Evidence {
    let usual = example.result.evidence.as_deref();
    Evidence {
        input: Excerpt::head(&example.input, COUNTEREXAMPLE_LINES),
        ..usual.cloned().unwrap_or_default()
    }
}
