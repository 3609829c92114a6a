//! The reports of `init`, `new`, `add-test`, `gen` and `stress`.

use std::path::PathBuf;

use crate::evidence;
use crate::terminal::{BAD, BOLD, DIM, GOOD, Page, paint};
use judge_model::authoring::{AddedTest, GeneratedTest, StressReport};
use judge_model::evidence::{Evidence, Excerpt};
use judge_model::text::{count, escape_line, escape_text, list};

const INPUT_LINES: usize = 40;

pub fn created(page: &mut Page, files: &[PathBuf], next: &str) {
    files
        .iter()
        .for_each(|path| page.line(paint(DIM, escape_line(path.as_os_str().as_encoded_bytes()))));
    page.gap();
    page.line(format!(
        "Wrote {}. Next: {}",
        count(files.len(), "file"),
        paint(BOLD, escape_line(next))
    ));
}

pub fn added(page: &mut Page, tests: &[AddedTest]) {
    for test in tests {
        page.gap();
        page.wrap(
            "",
            &format!(
                "{} {} as {}",
                paint(GOOD.bold(), "Added"),
                paint(BOLD, escape_line(&test.name)),
                escape_line(&test.path)
            ),
        );
        evidence::excerpt(page, "answer", &test.answer, false);
        for (label, names) in [("catches:", &test.catches), ("misses: ", &test.misses)] {
            if !names.is_empty() {
                page.wrap(
                    &format!("  {} ", paint(DIM, label)),
                    &list(names.iter().map(escape_line), 12),
                );
            }
        }
    }
}

pub fn generated(page: &mut Page, tests: &[GeneratedTest]) {
    let made = || tests.iter().filter(|test| test.made);
    made().for_each(|test| page.line(escape_line(format!("made {}: {}", test.problem, test.name))));
    page.line(match tests.len() {
        0 => "No test is listed under [generated] in problem.toml.".to_owned(),
        total => format!(
            "{} made, {} up to date",
            count(made().count(), "test"),
            total - made().count()
        ),
    });
}

pub fn stress(page: &mut Page, stress: &StressReport) {
    let runs = format!(
        "{} from seed {}",
        count(stress.runs as usize, "run"),
        stress.seed
    );
    let caught: std::collections::BTreeSet<_> = stress
        .counterexamples
        .iter()
        .flat_map(|found| &found.catches)
        .collect();
    page.wrap(
        "",
        &match (&stress.stressed, stress.found()) {
            (None, false) => format!("{} in {runs}.", paint(GOOD.bold(), "No difference")),
            (None, true) => format!(
                "{} after {runs}.",
                paint(BAD.bold(), "Found a counterexample")
            ),
            (Some(all), false) => format!(
                "{} in {runs} of the {} with full marks.",
                paint(GOOD.bold(), "No difference"),
                count(all.len(), "student")
            ),
            (Some(all), true) => format!(
                "{} of the {} with full marks, in {runs}. {} would catch them all.",
                paint(BAD.bold(), format!("Found {} wrong", caught.len())),
                count(all.len(), "student"),
                count(stress.counterexamples.len(), "new test"),
            ),
        },
    );
    for found in &stress.counterexamples {
        page.gap();
        let shrunk = if found.shrunk { ", shrunk" } else { "" };
        page.line(format!(
            "{} on the generator's seed {} and size {}{shrunk}",
            paint(BAD.bold(), found.result.verdict),
            found.seed,
            found.size
        ));
        if stress.stressed.is_some() {
            page.wrap(
                "  catches ",
                &list(found.catches.iter().map(escape_line), 12),
            );
        }
        page.wrap(
            "  ",
            &escape_text(&crate::wording::test_message(&found.result)),
        );
        let input = Excerpt::head(found.input.as_bytes(), INPUT_LINES);
        evidence::evidence(
            page,
            &Evidence {
                input,
                ..found
                    .result
                    .evidence
                    .as_deref()
                    .cloned()
                    .unwrap_or_default()
            },
        );
    }
    added(page, &stress.saved);
    if stress.found() && stress.saved.is_empty() {
        page.gap();
        page.line(paint(
            DIM,
            "Run again with --save to add this to the tests.",
        ));
    }
}
