//! The JSON of a graded class.

use judge_model::digest::Digest;
use judge_model::grades::{
    Adjustment, AdjustmentKind, Grade, GradeStatus, Grades, ScoreChange, StudentGrades, StudentNote,
};
use judge_model::handout::ProblemSummary;
use judge_model::insight::{Insight, InsightKind};
use judge_model::isolation::IsolationLevel;
use judge_model::judgement::Judgement;
use judge_model::limits::Limits;
use judge_model::marks::{ItemMark, WorkVersion};
use judge_model::packaging::UnmatchedFile;
use judge_model::score::{GroupScore, Number};
use judge_model::verdict::Verdict;
use serde::{Serialize, Serializer};

use super::hand_in::{AssignmentJson, CommitJson, HandInJson};
use super::judgement::{FileFatesJson, TestJson};
use super::similarity::SimilarityJson;
use crate::wording::{InWords, each_in_words, judgement_message, lateness_note};

/// What `judge grade` prints, and writes to `results.json`.
pub fn grades(grades: &Grades) -> impl Serialize {
    GradesJson {
        judge_version: grades.judge_version,
        isolation: grades.isolation,
        graded_at: &grades.graded_at,
        layout: grades.layout,
        assignment: grades.assignment.as_ref().map(AssignmentJson::new),
        max_total: grades.max_total(),
        problems: &grades.problems,
        unset_problems: &grades.unset_problems,
        students: &grades.students,
        insights: grades.insights.iter().map(InsightJson::new).collect(),
        similarity: SimilarityJson::new(&grades.similarity),
        changes: &grades.changes,
        warnings: &grades.warnings,
    }
}

#[derive(Serialize)]
struct GradesJson<'a> {
    judge_version: &'a str,
    isolation: IsolationLevel,
    graded_at: &'a str,
    layout: &'a str,
    assignment: Option<AssignmentJson<'a>>,
    max_total: Number,
    problems: &'a [ProblemSummary],
    unset_problems: &'a [String],
    #[serde(serialize_with = "write_students")]
    students: &'a [StudentGrades],
    insights: Vec<InsightJson<'a>>,
    similarity: SimilarityJson<'a>,
    changes: &'a [ScoreChange],
    warnings: &'a [String],
}

/// Each student's view is made, written and dropped in turn, so a large class is never held twice.
fn write_students<S: Serializer>(students: &[StudentGrades], out: S) -> Result<S::Ok, S::Error> {
    out.collect_seq(students.iter().map(StudentJson::new))
}

#[derive(Serialize)]
struct StudentJson<'a> {
    id: &'a str,
    name: &'a str,
    lasting_ids: &'a [String],
    late: bool,
    #[serde(flatten)]
    hand_in: HandInJson<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    late_reason: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    unread_status: Option<&'a str>,
    total: Option<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    kept_on_site: Option<&'a str>,
    #[serde(serialize_with = "write_by_problem_id")]
    problems: &'a [Grade],
    unmatched: Vec<UnmatchedJson<'a>>,
    repairs: Vec<String>,
    left_out: Vec<&'a String>,
    comments: &'a [String],
}

impl<'a> StudentJson<'a> {
    fn new(student: &'a StudentGrades) -> Self {
        let mut repairs = each_in_words(&student.notes);
        repairs.extend(lateness_note(&student.hand_in));
        Self {
            id: &student.id,
            name: &student.name,
            lasting_ids: &student.lasting_ids,
            late: student.is_late(),
            hand_in: HandInJson::new(&student.hand_in),
            late_reason: student.hand_in.overridden.as_deref(),
            unread_status: student.hand_in.lateness.unread_status(),
            total: student.total,
            kept_on_site: student.kept_on_site.as_deref(),
            problems: &student.problems,
            unmatched: student.unmatched.iter().map(UnmatchedJson::new).collect(),
            repairs,
            comments: &student.comments,
            left_out: student
                .notes
                .iter()
                .flat_map(StudentNote::left_out)
                .collect(),
        }
    }
}

fn write_by_problem_id<S: Serializer>(grades: &[Grade], out: S) -> Result<S::Ok, S::Error> {
    let entries = grades
        .iter()
        .map(|grade| (&grade.problem, GradeJson::new(grade)));
    out.collect_map(entries)
}

#[derive(Serialize)]
struct GradeJson<'a> {
    status: GradeStatus,
    verdict: Option<Verdict>,
    score: Option<Number>,
    max_score: Number,
    reason: Option<String>,
    adjustments: Vec<AdjustmentJson>,
    marks: &'a [ItemMark],
    comments: &'a [String],
    #[serde(skip_serializing_if = "Vec::is_empty")]
    commits: Vec<CommitJson<'a>>,
    files: Vec<&'a str>,
    version: WorkVersion,
    #[serde(flatten)]
    judged: Option<JudgedWorkJson<'a>>,
    tests: Vec<TestJson<'a>>,
}

impl<'a> GradeJson<'a> {
    fn new(grade: &'a Grade) -> Self {
        Self {
            status: grade.status,
            verdict: grade.verdict(),
            score: grade.score,
            max_score: grade.max_score,
            reason: grade.reason.as_ref().map(InWords::in_words),
            adjustments: grade.adjustments.iter().map(AdjustmentJson::new).collect(),
            marks: &grade.marks,
            comments: &grade.comments,
            commits: grade.versions.iter().map(CommitJson::new).collect(),
            version: WorkVersion::of(&grade.files),
            files: grade.files.iter().map(|file| file.path.as_str()).collect(),
            judged: grade.judgement.as_deref().map(JudgedWorkJson::new),
            tests: grade.tests().iter().map(TestJson::new).collect(),
        }
    }
}

/// The fields that a grade has only if some work was judged for it.
#[derive(Serialize)]
struct JudgedWorkJson<'a> {
    /// Before marks, penalties and overrides.
    tests_score: Option<Number>,
    message: String,
    language: Option<&'a str>,
    toolchain: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    worker: Option<&'a str>,
    isolation: IsolationLevel,
    limits: Limits,
    source_hash: Digest,
    tests_hash: Option<Digest>,
    repairs: Vec<String>,
    #[serde(flatten)]
    fates: FileFatesJson<'a>,
    compiler_messages: &'a str,
    groups: &'a [GroupScore],
}

impl<'a> JudgedWorkJson<'a> {
    fn new(judgement: &'a Judgement) -> Self {
        Self {
            tests_score: judgement.score,
            message: judgement_message(judgement),
            language: judgement.language.as_deref(),
            toolchain: judgement.toolchain.as_deref(),
            worker: judgement.worker.as_deref(),
            isolation: judgement.isolation,
            limits: judgement.limits,
            source_hash: judgement.source_hash,
            tests_hash: judgement.tests_hash,
            repairs: each_in_words(&judgement.repairs),
            fates: FileFatesJson::new(judgement),
            compiler_messages: judgement.compiler_messages(),
            groups: &judgement.groups,
        }
    }
}

#[derive(Serialize)]
struct AdjustmentJson {
    kind: AdjustmentKind,
    from: Option<Number>,
    to: Number,
    reason: String,
}

impl AdjustmentJson {
    fn new(adjustment: &Adjustment) -> Self {
        Self {
            kind: adjustment.kind(),
            from: adjustment.from,
            to: adjustment.to,
            reason: adjustment.reason.in_words(),
        }
    }
}

#[derive(Serialize)]
struct UnmatchedJson<'a> {
    file: &'a str,
    reason: String,
    suggestions: &'a [String],
}

impl<'a> UnmatchedJson<'a> {
    fn new(unmatched: &'a UnmatchedFile) -> Self {
        Self {
            file: &unmatched.file,
            reason: unmatched.reason.in_words(),
            suggestions: &unmatched.suggestions,
        }
    }
}

#[derive(Serialize)]
struct InsightJson<'a> {
    kind: InsightKind,
    problem: &'a str,
    test: Option<&'a str>,
    students: &'a [String],
    message: String,
}

impl<'a> InsightJson<'a> {
    fn new(insight: &'a Insight) -> Self {
        Self {
            kind: insight.kind(),
            problem: &insight.problem,
            test: insight.test(),
            students: &insight.students,
            message: insight.in_words(),
        }
    }
}
