//! The JSON of what `stress` found.

use std::borrow::Cow;

use judge_model::authoring::{AddedTest, Counterexample, StressReport};
use judge_model::isolation::IsolationLevel;
use serde::Serialize;

use super::judgement::TestJson;

/// What `judge stress` prints.
pub fn stress(report: &StressReport) -> impl Serialize {
    let counterexamples = &report.counterexamples;
    let mut json = StressJson {
        found: report.found(),
        input: None,
        expected: None,
        actual: None,
        seed: report.seed,
        runs: report.runs,
        varied_runs: report.varied_runs,
        isolation: report.isolation,
        stressed: report.stressed.as_deref(),
        counterexamples: counterexamples
            .iter()
            .map(CounterexampleJson::new)
            .collect(),
        saved: &report.saved,
    };
    if let Some(first) = counterexamples.first() {
        json.input = Some(String::from_utf8_lossy(&first.input));
        json.expected = Some(&first.expected);
        json.actual = Some(&first.actual);
    }
    json
}

#[derive(Serialize)]
struct StressJson<'a> {
    found: bool,
    /// The first counterexample's texts are repeated here, for scripts that stress one submission.
    input: Option<Cow<'a, str>>,
    expected: Option<&'a str>,
    actual: Option<&'a str>,
    seed: u64,
    runs: u64,
    varied_runs: u64,
    isolation: IsolationLevel,
    stressed: Option<&'a [String]>,
    counterexamples: Vec<CounterexampleJson<'a>>,
    saved: &'a [AddedTest],
}

#[derive(Serialize)]
struct CounterexampleJson<'a> {
    input: Cow<'a, str>,
    expected: &'a str,
    actual: &'a str,
    result: TestJson<'a>,
    catches: &'a [String],
    seed: u64,
    size: u64,
    varied: bool,
    shrunk: bool,
}

impl<'a> CounterexampleJson<'a> {
    fn new(example: &'a Counterexample) -> Self {
        Self {
            input: String::from_utf8_lossy(&example.input),
            expected: &example.expected,
            actual: &example.actual,
            result: TestJson::new(&example.result),
            catches: &example.catches,
            seed: example.seed,
            size: example.size,
            varied: example.varied,
            shrunk: example.shrunk,
        }
    }
}
