//! What `add-test`, `gen` and `stress` report.

use serde::Serialize;

use crate::evidence::Excerpt;
use crate::isolation::IsolationLevel;
use crate::judgement::TestResult;

/// Field names are the JSON interface.
#[derive(Debug, Serialize)]
pub struct AddedTest {
    pub name: String,
    pub path: String,
    /// The start of the answer.
    pub answer: Excerpt,
    /// The solutions that are not labelled accepted, and fail this test.
    pub catches: Vec<String>,
    /// The solutions that are not labelled accepted, and pass it.
    pub misses: Vec<String>,
}

/// Field names are the JSON interface.
#[derive(Debug, Serialize)]
pub struct GeneratedTest {
    pub problem: String,
    pub name: String,
    /// It was missing or out of date.
    pub made: bool,
}

#[derive(Debug)]
pub struct StressReport {
    /// The generator's first seed.
    pub seed: u64,
    pub runs: u64,
    /// How many variations of generated inputs were tried as well.
    pub varied_runs: u64,
    pub isolation: IsolationLevel,
    /// For a class, the students with full marks. They alone are stressed.
    pub stressed: Option<Vec<String>>,
    /// The fewest inputs that between them catch every program found to be wrong.
    pub counterexamples: Vec<Counterexample>,
    pub saved: Vec<AddedTest>,
}

#[derive(Debug)]
pub struct Counterexample {
    /// Exactly as the programs got it, which need not be UTF-8.
    pub input: Vec<u8>,
    pub expected: String,
    /// What the first of `catches` printed.
    pub actual: String,
    /// How that was judged.
    pub result: TestResult,
    /// Those whose programs fail on it.
    pub catches: Vec<String>,
    /// The generator's arguments for the input before it was varied or shrunk.
    pub seed: u64,
    pub size: u64,
    pub varied: bool,
    pub shrunk: bool,
}

impl StressReport {
    pub fn found(&self) -> bool {
        !self.counterexamples.is_empty()
    }
}
