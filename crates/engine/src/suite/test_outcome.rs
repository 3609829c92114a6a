//! What became of one of a suite's tests, and the result that this makes.

use std::sync::Arc;

use judge_language::Framework;
use judge_model::comparison::{CompareMode, Comparison};
use judge_model::digest::Digest;
use judge_model::evidence::{Diff, Evidence, EvidenceSize, Excerpt, WHOLE_TEXT_BYTES};
use judge_model::judgement::{RepeatReason, TestReason, TestResult};
use judge_model::problem::Test;
use judge_model::run::RunFailure;
use judge_model::score::Credit;
use judge_model::suite::{FailureReport, SuiteFailure};
use judge_model::text::{escape_line, escape_text, shorten};
use judge_model::verdict::Verdict;

use super::process::Usage;
use super::readers::{Complaint, FailureKind};
use crate::compare::compare;

const MESSAGE_LINES: usize = 12;
const MESSAGE_COLUMNS: usize = 240;
const OUTPUT_LINES: usize = 6;

#[derive(Clone, Default)]
pub struct SuiteTestOutcome {
    pub cause: Cause,
    pub usage: Usage,
    pub repeated: Option<RepeatReason>,
    /// What a sanitizer reported as the process ended, after this test. It is for `[checks.memory]`.
    pub leak_report: Option<Excerpt>,
}

#[derive(Clone, Default)]
pub enum Cause {
    Passed,
    Skipped,
    Failed(FailureKind, Complaint),
    /// The process ended or passed a limit. Without a failure, it exited with 0.
    Stopped {
        failure: Option<RunFailure>,
        stderr: Excerpt,
    },
    /// A command ended well, and wrote no report of this name.
    NoReport {
        name: String,
        stderr: Excerpt,
    },
    #[default]
    NotRun,
}

impl SuiteTestOutcome {
    pub fn has_passed(&self) -> bool {
        matches!(self.cause, Cause::Passed)
    }

    /// What the framework or the runtime said, in which the names may stand that the work lacks.
    pub fn words(&self) -> String {
        match &self.cause {
            Cause::Failed(_, complaint) => complaint.message.clone(),
            Cause::Stopped { stderr, .. } | Cause::NoReport { stderr, .. } => {
                stderr.lines.join("\n")
            }
            Cause::Passed | Cause::Skipped | Cause::NotRun => String::new(),
        }
    }

    pub fn result(&self, test: &Test, size: EvidenceSize) -> TestResult {
        let mut result = TestResult {
            verdict: Verdict::Accepted,
            cpu_ms: self.usage.cpu.as_micros() as f64 / 1000.0,
            wall_ms: self.usage.wall.as_micros() as f64 / 1000.0,
            memory_bytes: self.usage.memory.0,
            repeated: self.repeated,
            ..TestResult::skipped(test)
        };
        let mut evidence = Evidence::default();
        let failure = match &self.cause {
            Cause::Passed => {
                let report = self
                    .leak_report
                    .clone()
                    .map(|stderr| Evidence { stderr, ..evidence });
                return TestResult {
                    credit: Credit::Share(1.0),
                    evidence: report.map(Arc::new),
                    ..result
                };
            }
            Cause::Skipped => SuiteFailure::Skipped,
            Cause::NotRun => SuiteFailure::NotRun,
            Cause::NoReport { name, stderr } => {
                evidence.stderr = stderr.clone();
                SuiteFailure::NoReport(escape_line(name))
            }
            Cause::Failed(kind, complaint) => {
                let output = complaint.output.as_bytes();
                evidence.output = match size {
                    EvidenceSize::Brief | EvidenceSize::WithOutput => {
                        Excerpt::head(output, OUTPUT_LINES)
                    }
                    EvidenceSize::Whole => Excerpt::of_start(output, WHOLE_TEXT_BYTES),
                };
                evidence.diff = complaint.values.as_ref().and_then(diff_of);
                if *kind == FailureKind::Assertion {
                    result.output_hash = Some(Digest::of_bytes(complaint.message.as_bytes()));
                }
                reported_failure(*kind, complaint)
            }
            Cause::Stopped { failure, stderr } => {
                evidence.stderr = stderr.clone();
                if let Some(failure) = failure {
                    result.verdict = failure.verdict();
                    result.reason = Some(TestReason::RunFailed(failure.clone()));
                }
                SuiteFailure::EndedEarly
            }
        };
        if result.reason.is_none() {
            result.verdict = failure.verdict();
            result.reason = Some(TestReason::Suite(Box::new(failure)));
        }
        TestResult {
            evidence: Some(Arc::new(evidence)),
            ..result
        }
    }
}

impl Complaint {
    /// Takes the values from the message, unless the driver has sent them.
    pub fn find_values(&mut self, framework: &Framework) {
        if self.values.is_none() {
            self.values = framework.values_in(self.message.trim());
        }
    }
}

fn reported_failure(kind: FailureKind, complaint: &Complaint) -> SuiteFailure {
    let mut lines = complaint
        .message
        .lines()
        .filter(|line| !line.trim().is_empty());
    let mut shown: Vec<String> = lines
        .by_ref()
        .take(MESSAGE_LINES)
        .map(|line| shorten(&escape_text(line), MESSAGE_COLUMNS))
        .collect();
    shown.extend(lines.next().map(|_more| "…".to_owned()));
    let report = FailureReport {
        message: shown.join("\n").trim().to_owned(),
        place: complaint
            .place
            .as_ref()
            .map(|place| shorten(&escape_line(place), MESSAGE_COLUMNS)),
    };
    match kind {
        FailureKind::Assertion => SuiteFailure::Assertion(report),
        FailureKind::Exception => SuiteFailure::Exception(report),
        FailureKind::Timeout => SuiteFailure::TimedOut(report),
        FailureKind::SetUp => SuiteFailure::SetUp(report),
    }
}

/// Nothing if the two values are written alike, as two objects may be that are not equal.
fn diff_of((expected, actual): &(String, String)) -> Option<Diff> {
    let rules = Comparison {
        layout: CompareMode::Exact,
        ..Comparison::default()
    };
    let [expected, actual] = [expected, actual].map(|value| format!("{value}\n"));
    let difference = compare(&expected.as_bytes(), &actual.as_bytes(), &rules).ok()??;
    Some(difference.diff)
}
