//! What `add-test`, `gen` and `stress` report. Field names are the JSON interface.

use serde::Serialize;

use crate::evidence::Excerpt;
use crate::judgement::TestResult;

#[derive(Debug, Serialize)]
pub struct AddedTest {
    pub name: String,
    pub path: String,
    /// Its start.
    pub answer: Excerpt,
    /// The solutions that are not labelled accepted: those that fail it, and those that pass.
    pub catches: Vec<String>,
    pub misses: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct GeneratedTest {
    pub problem: String,
    pub name: String,
    /// It was missing or out of date.
    pub made: bool,
}

#[derive(Debug, Default, Serialize)]
pub struct StressReport {
    pub found: bool,
    /// The first counterexample's texts, for scripts that stress one submission.
    pub input: Option<String>,
    pub expected: Option<String>,
    pub actual: Option<String>,
    pub seed: u64,
    pub runs: u64,
    pub isolation: &'static str,
    /// For a class, the students with full marks; they alone are stressed.
    pub stressed: Option<Vec<String>>,
    /// The fewest inputs that between them catch every program found to be wrong.
    pub counterexamples: Vec<Counterexample>,
    pub saved: Vec<AddedTest>,
}

#[derive(Debug, Serialize)]
pub struct Counterexample {
    pub input: String,
    pub expected: String,
    /// What the first of `catches` printed, and how it was judged.
    pub actual: String,
    pub result: TestResult,
    pub catches: Vec<String>,
    /// The generator's arguments for the input before it was shrunk.
    pub seed: u64,
    pub size: u64,
    pub shrunk: bool,
}
