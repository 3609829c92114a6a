//! The JSON of one submission's result.

use judge_model::digest::Digest;
use judge_model::evidence::{Diff, Evidence, Excerpt};
use judge_model::isolation::IsolationLevel;
use judge_model::judgement::{Judgement, RepeatReason, TestResult};
use judge_model::limits::Limits;
use judge_model::repair::Repair;
use judge_model::score::{Credit, GroupScore, Number};
use judge_model::verdict::Verdict;
use serde::Serialize;

use crate::wording::{InWords, each_in_words, judgement_message, test_message};

/// What `judge run` prints.
pub fn judgement(judgement: &Judgement) -> impl Serialize {
    JudgementJson::new(judgement)
}

#[derive(Serialize)]
pub struct JudgementJson<'a> {
    problem: &'a str,
    language: Option<&'a str>,
    isolation: IsolationLevel,
    verdict: Verdict,
    score: Option<Number>,
    max_score: Number,
    message: String,
    compiler_messages: &'a str,
    repairs: Vec<String>,
    #[serde(flatten)]
    files: FileFatesJson<'a>,
    toolchain: Option<&'a str>,
    limits: Limits,
    source_hash: Digest,
    #[serde(skip_serializing_if = "Option::is_none")]
    tests_hash: Option<Digest>,
    groups: &'a [GroupScore],
    tests: Vec<TestJson<'a>>,
}

impl<'a> JudgementJson<'a> {
    pub fn new(judgement: &'a Judgement) -> Self {
        Self {
            problem: &judgement.problem,
            language: judgement.language.as_deref(),
            isolation: judgement.isolation,
            verdict: judgement.verdict,
            score: judgement.score,
            max_score: judgement.max_score,
            message: judgement_message(judgement),
            compiler_messages: judgement.compiler_messages(),
            repairs: each_in_words(&judgement.repairs),
            files: FileFatesJson::new(judgement),
            toolchain: judgement.toolchain.as_deref(),
            limits: judgement.limits,
            source_hash: judgement.source_hash,
            tests_hash: judgement.tests_hash,
            groups: &judgement.groups,
            tests: judgement.tests.iter().map(TestJson::new).collect(),
        }
    }
}

/// What became of each file.
#[derive(Serialize)]
pub struct FileFatesJson<'a> {
    entry: Option<&'a str>,
    built: &'a [String],
    available: &'a [String],
    left_out: Vec<&'a String>,
}

impl<'a> FileFatesJson<'a> {
    pub fn new(judgement: &'a Judgement) -> Self {
        Self {
            entry: judgement.files.entry.as_deref(),
            built: &judgement.files.built,
            available: &judgement.files.available,
            left_out: judgement
                .repairs
                .iter()
                .flat_map(Repair::left_out)
                .collect(),
        }
    }
}

#[derive(Serialize)]
pub struct TestJson<'a> {
    name: &'a str,
    sample: bool,
    verdict: Verdict,
    cpu_ms: f64,
    wall_ms: f64,
    memory_bytes: u64,
    message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    hint: Option<&'a str>,
    credit: Credit,
    #[serde(skip_serializing_if = "Option::is_none")]
    repeated: Option<RepeatReason>,
    #[serde(skip_serializing_if = "Option::is_none")]
    output_hash: Option<Digest>,
    #[serde(skip_serializing_if = "Option::is_none")]
    evidence: Option<EvidenceJson<'a>>,
    cached: bool,
}

impl<'a> TestJson<'a> {
    pub fn new(test: &'a TestResult) -> Self {
        Self {
            name: &test.name,
            sample: test.sample,
            verdict: test.verdict,
            cpu_ms: test.cpu_ms,
            wall_ms: test.wall_ms,
            memory_bytes: test.memory_bytes,
            message: test_message(test),
            hint: test.hint.as_deref(),
            credit: test.credit,
            repeated: test.repeated,
            output_hash: test.output_hash,
            evidence: test.evidence.as_deref().map(EvidenceJson::new),
            cached: test.cached,
        }
    }
}

#[derive(Serialize)]
pub struct EvidenceJson<'a> {
    #[serde(skip_serializing_if = "Excerpt::is_empty")]
    command: &'a Excerpt,
    #[serde(skip_serializing_if = "Excerpt::is_empty")]
    arguments: &'a Excerpt,
    #[serde(skip_serializing_if = "Excerpt::is_empty")]
    input: &'a Excerpt,
    #[serde(skip_serializing_if = "Excerpt::is_empty")]
    answer: &'a Excerpt,
    #[serde(skip_serializing_if = "Option::is_none")]
    diff: Option<&'a Diff>,
    #[serde(skip_serializing_if = "Excerpt::is_empty")]
    output: &'a Excerpt,
    #[serde(skip_serializing_if = "Excerpt::is_empty")]
    transcript: &'a Excerpt,
    #[serde(skip_serializing_if = "Excerpt::is_empty")]
    stderr: &'a Excerpt,
    #[serde(skip_serializing_if = "Option::is_none")]
    hint: Option<String>,
}

impl<'a> EvidenceJson<'a> {
    pub fn new(evidence: &'a Evidence) -> Self {
        Self {
            command: &evidence.command,
            arguments: &evidence.arguments,
            input: &evidence.input,
            answer: &evidence.answer,
            diff: evidence.diff.as_ref(),
            output: &evidence.output,
            transcript: &evidence.transcript,
            stderr: &evidence.stderr,
            hint: evidence.hint.as_ref().map(InWords::in_words),
        }
    }
}
