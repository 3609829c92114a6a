//! The records of students and their work in `report.html`, which `data.js` reads. Each is made with its texts escaped.
//!
//! A class has very many of some records. Those are tuple structs, which become arrays with no field names.

use judge_model::digest::Digest;
use judge_model::grades::{Adjustment, AdjustmentReason, Grade, GradeStatus};
use judge_model::isolation::IsolationLevel;
use judge_model::judgement::{Judgement, TestResult};
use judge_model::limits::Limits;
use judge_model::marks::ItemMark;
use judge_model::packaging::UnmatchedFile;
use judge_model::score::{GroupScore, Number};
use judge_model::submission::SourceFile;
use judge_model::text::{escape_line, escape_text};
use judge_model::verdict::Verdict;
use serde::Serialize;

use crate::json::EvidenceJson;
use crate::wording::{InWords, each_in_words, judgement_message, test_message};

/// Where another record is.
#[derive(Clone, Copy, Serialize)]
pub struct RecordLine(pub usize);

#[derive(Serialize)]
pub struct StudentRecord {
    pub id: String,
    pub name: String,
    /// Their id in the download, as it is typed in a shell.
    pub submitter: Option<String>,
    pub total: Option<Number>,
    pub cells: Vec<CellRecord>,
    /// The line of their `CircumstancesRecord`.
    pub about: RecordLine,
}

/// What is said of all of a student's work. Most students have the same.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct CircumstancesRecord {
    pub late: bool,
    /// When the work was due, and when it came.
    pub timing: Vec<String>,
    pub has_extension: bool,
    pub is_lateness_overridden: bool,
    pub unmatched: Vec<UnmatchedRecord>,
    pub repairs: Vec<String>,
    pub comments: Vec<String>,
}

/// What the grid shows of one grade, and the line of its `WorkRecord`.
#[derive(Serialize)]
pub struct CellRecord(
    GradeStatus,
    Option<Number>,
    Option<Verdict>,
    Vec<GradeFlag>,
    RecordLine,
);

impl CellRecord {
    pub fn new(grade: &Grade, work: RecordLine) -> Self {
        let mut flags: Vec<GradeFlag> = grade.adjustments.iter().map(GradeFlag::of).collect();
        if grade.marks.iter().any(|mark| mark.sources_changed) {
            flags.push(GradeFlag::Changed);
        }
        Self(
            grade.status,
            grade.score,
            grade.shown_verdict(),
            flags,
            work,
        )
    }
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum GradeFlag {
    Late,
    Closed,
    Override,
    /// The sources have changed since they were marked.
    Changed,
}

impl GradeFlag {
    fn of(adjustment: &Adjustment) -> Self {
        match adjustment.reason {
            AdjustmentReason::Late { .. } => Self::Late,
            AdjustmentReason::Closed => Self::Closed,
            AdjustmentReason::Override(_) => Self::Override,
        }
    }
}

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
    /// Its `ScoringRecord`.
    pub RecordLine,
    /// Each file's path and its `SourceRecord`.
    pub Vec<(String, RecordLine)>,
    /// Its `JudgementRecord`.
    pub Option<RecordLine>,
);

/// How a grade's score came about, or why there is none.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ScoringRecord {
    ungraded_reason: Option<String>,
    tests_score: Option<Number>,
    marks: Vec<MarkRecord>,
    adjustments: Vec<AdjustmentRecord>,
    comments: Vec<String>,
    /// A sentence for each commit that was judged.
    commits: Vec<String>,
    /// The one that counts, if there was a choice.
    commit: Option<String>,
}

impl ScoringRecord {
    pub fn new(grade: &Grade) -> Self {
        let reason = grade.reason.as_ref().map(InWords::in_words);
        Self {
            ungraded_reason: reason.as_deref().map(escape_text),
            tests_score: grade
                .judgement
                .as_ref()
                .and_then(|judgement| judgement.score),
            marks: grade.marks.iter().map(MarkRecord::new).collect(),
            adjustments: grade
                .adjustments
                .iter()
                .map(AdjustmentRecord::new)
                .collect(),
            comments: escape_texts(&grade.comments),
            commits: each_in_words(&grade.versions),
            commit: counted_commit(grade),
        }
    }
}

fn counted_commit(grade: &Grade) -> Option<String> {
    let counted = grade.versions.iter().find(|version| version.counts)?;
    let commit = counted.hand_in.commit.as_ref()?;
    if commit.has_uncommitted_changes {
        return None;
    }
    Some(commit.id.clone())
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct MarkRecord {
    item: String,
    score: Option<Number>,
    max: Number,
    comments: Vec<String>,
    sources_changed: bool,
}

impl MarkRecord {
    fn new(mark: &ItemMark) -> Self {
        Self {
            item: escape_line(&mark.item),
            score: mark.score,
            max: mark.max_score,
            comments: escape_texts(&mark.comments),
            sources_changed: mark.sources_changed,
        }
    }
}

#[derive(Serialize)]
struct AdjustmentRecord {
    flag: GradeFlag,
    from: Option<Number>,
    to: Number,
    reason: String,
}

impl AdjustmentRecord {
    fn new(adjustment: &Adjustment) -> Self {
        Self {
            flag: GradeFlag::of(adjustment),
            from: adjustment.from,
            to: adjustment.to,
            reason: escape_text(&adjustment.reason.in_words()),
        }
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
        let (text, is_cut) = file.text_to_read();
        Self(escape_text(&text), is_cut)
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

/// Like `escape_each`, for texts of several lines.
pub fn escape_texts(texts: &[String]) -> Vec<String> {
    texts.iter().map(|text| escape_text(text)).collect()
}
