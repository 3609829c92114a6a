//! The records in `report.html`, which `data.js` reads. Each is made with its texts escaped.
//!
//! A class has very many of some records. Those are tuple structs, which become arrays with no field names.

use std::collections::{BTreeMap, HashMap};

use judge_model::digest::Digest;
use judge_model::encoding::decode;
use judge_model::grades::{Adjustment, AdjustmentKind, GradeStatus, Grades, ScoreChange};
use judge_model::insight::{Insight, InsightKind};
use judge_model::isolation::IsolationLevel;
use judge_model::judgement::{Judgement, TestResult};
use judge_model::limits::Limits;
use judge_model::packaging::UnmatchedFile;
use judge_model::score::{GroupScore, Number};
use judge_model::submission::SourceFile;
use judge_model::text::{escape_line, escape_text};
use judge_model::verdict::Verdict;
use serde::Serialize;

use crate::json::EvidenceJson;
use crate::wording::{InWords, each_in_words, judgement_message, test_message};

/// This much of each file is shown. Anything longer was not typed by a student.
const MOST_SOURCE_BYTES: usize = 256 * 1024;

/// Where another record is.
#[derive(Clone, Copy, Serialize)]
pub struct RecordLine(pub usize);

/// The last record, from which all others are reached.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ClassRecord<'a> {
    version: &'a str,
    isolation: IsolationLevel,
    graded_at: &'a str,
    layout: &'a str,
    max_total: Number,
    problems: Vec<ProblemRecord>,
    students: Vec<RecordLine>,
    insights: Vec<InsightRecord>,
    changes: Vec<ChangeRecord>,
}

impl<'a> ClassRecord<'a> {
    pub fn new(grades: &'a Grades, students: Vec<RecordLine>) -> Self {
        let mut problems = Vec::new();
        for (index, problem) in grades.problems.iter().enumerate() {
            problems.push(ProblemRecord {
                id: escape_line(&problem.id),
                title: escape_line(&problem.title),
                max: problem.max_score,
                tests: count_verdicts(grades, index),
            });
        }
        Self {
            version: grades.judge_version,
            isolation: grades.isolation,
            graded_at: &grades.graded_at,
            layout: grades.layout,
            max_total: grades.max_total(),
            problems,
            students,
            insights: grades.insights.iter().map(InsightRecord::new).collect(),
            changes: grades.changes.iter().map(ChangeRecord::new).collect(),
        }
    }
}

#[derive(Serialize)]
struct ProblemRecord {
    id: String,
    title: String,
    max: Number,
    /// With these, the page need not open every submission to draw pass rates.
    tests: Vec<VerdictCounts>,
}

/// A test's name, and how many students got each verdict on it.
#[derive(Serialize)]
struct VerdictCounts(String, BTreeMap<Verdict, usize>);

fn count_verdicts(grades: &Grades, problem_index: usize) -> Vec<VerdictCounts> {
    let mut tests = Vec::new();
    let mut index_by_name = HashMap::new();
    for student in &grades.students {
        for test in student.problems[problem_index].tests() {
            let index = *index_by_name.entry(&test.name).or_insert(tests.len());
            if index == tests.len() {
                tests.push(VerdictCounts(escape_line(&test.name), BTreeMap::new()));
            }
            let VerdictCounts(_, counts) = &mut tests[index];
            *counts.entry(test.verdict).or_default() += 1;
        }
    }
    tests
}

#[derive(Serialize)]
struct InsightRecord {
    kind: InsightKind,
    problem: String,
    students: Vec<String>,
    message: String,
}

impl InsightRecord {
    fn new(insight: &Insight) -> Self {
        Self {
            kind: insight.kind(),
            problem: escape_line(&insight.problem),
            students: escape_each(&insight.students),
            message: escape_text(&insight.in_words()),
        }
    }
}

#[derive(Serialize)]
struct ChangeRecord(String, String, String, Option<Number>, Option<Number>);

impl ChangeRecord {
    fn new(change: &ScoreChange) -> Self {
        Self(
            escape_line(&change.student),
            escape_line(&change.name),
            escape_line(&change.problem),
            change.from,
            change.to,
        )
    }
}

#[derive(Serialize)]
pub struct StudentRecord {
    pub id: String,
    pub name: String,
    pub late: bool,
    pub total: Option<Number>,
    pub cells: Vec<CellRecord>,
    pub unmatched: Vec<UnmatchedRecord>,
    pub repairs: Vec<String>,
}

/// What the grid shows of one grade, and the line of its `WorkRecord`.
#[derive(Serialize)]
pub struct CellRecord(
    pub GradeStatus,
    pub Option<Number>,
    pub Option<Verdict>,
    pub Vec<AdjustmentKind>,
    pub RecordLine,
);

#[derive(Serialize)]
pub struct UnmatchedRecord(String, String, Vec<String>);

impl UnmatchedRecord {
    pub fn new(unmatched: &UnmatchedFile) -> Self {
        Self(
            escape_line(&unmatched.file),
            escape_text(&unmatched.reason.in_words()),
            escape_each(&unmatched.suggestions),
        )
    }
}

/// The rest of one grade.
#[derive(Serialize)]
pub struct WorkRecord(
    /// Why it is ungraded.
    pub Option<String>,
    pub Vec<AdjustmentRecord>,
    /// Each file's path and its `SourceRecord`.
    pub Vec<(String, RecordLine)>,
    /// Its `JudgementRecord`.
    pub Option<RecordLine>,
);

#[derive(Serialize)]
pub struct AdjustmentRecord(AdjustmentKind, Option<Number>, Number, String);

impl AdjustmentRecord {
    pub fn new(adjustment: &Adjustment) -> Self {
        let reason = escape_text(&adjustment.reason.in_words());
        Self(adjustment.kind(), adjustment.from, adjustment.to, reason)
    }
}

/// A file's text, and whether some of the file is left out.
#[derive(Serialize)]
pub struct SourceRecord(String, bool);

impl SourceRecord {
    pub fn new(file: &SourceFile) -> Self {
        if file.is_native_executable() {
            return Self(String::new(), true);
        }
        let text = decode(&file.bytes).text;
        let end = text.floor_char_boundary(MOST_SOURCE_BYTES);
        Self(escape_text(&text[..end]), end < text.len())
    }
}

#[derive(Serialize)]
pub struct JudgementRecord(
    /// Its `ConditionsRecord`.
    pub RecordLine,
    /// Its `NotesRecord`.
    pub RecordLine,
    /// The hash of the source.
    pub Digest,
    pub Vec<TestRecord>,
);

/// How work was judged, which most students share.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ConditionsRecord {
    toolchain: Option<String>,
    isolation: IsolationLevel,
    limits: Limits,
    tests_hash: Option<Digest>,
}

impl ConditionsRecord {
    pub fn new(judgement: &Judgement) -> Self {
        Self {
            toolchain: judgement.toolchain.as_ref().map(escape_line),
            isolation: judgement.isolation,
            limits: judgement.limits,
            tests_hash: judgement.tests_hash,
        }
    }
}

/// What a judgement says beside its tests.
#[derive(Serialize)]
pub struct NotesRecord<'a> {
    message: String,
    compiler: String,
    repairs: Vec<String>,
    groups: &'a [GroupScore],
}

impl<'a> NotesRecord<'a> {
    pub fn new(judgement: &'a Judgement) -> Self {
        Self {
            message: escape_text(&judgement_message(judgement)),
            compiler: escape_text(judgement.compiler_messages()),
            repairs: escape_each(&each_in_words(&judgement.repairs)),
            groups: &judgement.groups,
        }
    }
}

#[derive(Serialize)]
pub struct TestRecord(RecordLine, Verdict, u64, u64, u64, RecordLine);

impl TestRecord {
    pub fn new(test: &TestResult, name: RecordLine, remarks: RecordLine) -> Self {
        let cpu_ms = test.cpu_ms.round() as u64;
        let wall_ms = test.wall_ms.round() as u64;
        let memory_kib = test.memory_bytes / 1024;
        Self(name, test.verdict, cpu_ms, wall_ms, memory_kib, remarks)
    }
}

/// What is said about one test's run. It is apart from the figures, so that students can share it.
#[derive(Serialize)]
pub struct RemarksRecord<'a>(
    String,
    Option<String>,
    Option<EvidenceJson<'a>>,
    Option<String>,
);

impl<'a> RemarksRecord<'a> {
    pub fn new(test: &'a TestResult) -> Self {
        let message = escape_text(&test_message(test));
        let repeated_because = test.repeated.as_ref().map(InWords::in_words);
        let evidence = test.evidence.as_deref().map(EvidenceJson::new);
        Self(
            message,
            repeated_because,
            evidence,
            test.hint.as_deref().map(escape_text),
        )
    }
}

pub fn escape_each(texts: &[String]) -> Vec<String> {
    texts.iter().map(escape_line).collect()
}
