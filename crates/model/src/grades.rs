//! A graded class. Field names are the interface of `results.json`.

use std::sync::Arc;

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use crate::handout::ProblemSummary;
use crate::judgement::Judgement;
use crate::score::Number;
use crate::submission::SourceFile;
use crate::verdict::Verdict;

#[derive(Debug, Serialize)]
pub struct Grades {
    pub judge_version: &'static str,
    pub isolation: &'static str,
    /// RFC 3339, in local time.
    pub graded_at: String,
    /// The kind of download that was recognised, such as `Canvas`.
    pub layout: &'static str,
    pub problems: Vec<ProblemSummary>,
    pub students: Vec<StudentGrades>,
    pub insights: Vec<Insight>,
    /// Against the results that these replace.
    pub changes: Vec<ScoreChange>,
}

/// Something about the class as a whole that the teacher should know.
#[derive(Debug, Serialize)]
pub struct Insight {
    pub kind: InsightKind,
    pub problem: String,
    pub test: Option<String>,
    /// Their ids.
    pub students: Vec<String>,
    /// Such as "9 students print -15 for 15 on hidden/3".
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum InsightKind {
    /// Nearly everyone fails it in the same way, so the test may be what is wrong.
    SuspectTest,
    SameMistake,
    IdenticalSources,
}

#[derive(Debug, Serialize)]
pub struct ScoreChange {
    pub student: String,
    pub name: String,
    pub problem: String,
    /// Nothing means ungraded.
    pub from: Option<Number>,
    pub to: Option<Number>,
}

/// Why a score is not simply what the tests gave.
#[derive(Clone, Debug, Serialize)]
pub struct Adjustment {
    pub kind: AdjustmentKind,
    pub from: Option<Number>,
    pub to: Number,
    pub reason: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum AdjustmentKind {
    Late,
    Override,
}

#[derive(Debug, Serialize)]
pub struct StudentGrades {
    pub id: String,
    pub name: String,
    pub late: bool,
    /// The teacher's reason, where an override decided `late`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub late_reason: Option<String>,
    /// The members of a team have the same.
    #[serde(skip)]
    pub upload: Option<usize>,
    /// Nothing while any of their problems is ungraded.
    pub total: Option<Number>,
    /// In the order of the class's problems.
    #[serde(serialize_with = "by_problem")]
    pub problems: Vec<Grade>,
    pub unmatched: Vec<UnmatchedFile>,
    /// What was done to the packaging as a whole.
    pub repairs: Vec<String>,
}

/// Work that fits no problem, or more than one.
#[derive(Clone, Debug, Serialize)]
pub struct UnmatchedFile {
    pub file: String,
    pub reason: String,
    /// The problems that it may be meant for.
    pub suggestions: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum GradeStatus {
    Graded,
    Missing,
    Ungraded,
}

/// One student on one problem.
#[derive(Debug)]
pub struct Grade {
    pub problem: String,
    pub status: GradeStatus,
    /// What goes in the gradebook: nothing if ungraded, zero if missing.
    pub score: Option<Number>,
    pub max_score: Number,
    /// Why it is ungraded.
    pub reason: Option<String>,
    /// In the order applied.
    pub adjustments: Vec<Adjustment>,
    /// As handed in.
    pub files: Vec<SourceFile>,
    pub judgement: Option<Arc<Judgement>>,
}

impl Grade {
    pub fn verdict(&self) -> Option<Verdict> {
        self.judgement.as_ref().map(|judgement| judgement.verdict)
    }
}

impl StudentGrades {
    /// With the id that overrides need.
    pub fn name_and_id(&self) -> String {
        if self.name == self.id {
            self.id.clone()
        } else {
            format!("{} ({})", self.name, self.id)
        }
    }
}

impl Grades {
    pub fn max_total(&self) -> Number {
        Number::points(
            self.problems
                .iter()
                .map(|problem| problem.max_score.0)
                .sum(),
        )
    }

    /// Whether everything handed in was graded.
    pub fn is_complete(&self) -> bool {
        self.students
            .iter()
            .all(|student| student.total.is_some() && student.unmatched.is_empty())
    }
}

fn by_problem<S: Serializer>(grades: &[Grade], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(grades.iter().map(|grade| (&grade.problem, grade)))
}

/// The judgement's own fields, with the grade's laid over them.
impl Serialize for Grade {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("status", &self.status)?;
        map.serialize_entry("verdict", &self.verdict())?;
        map.serialize_entry("score", &self.score)?;
        map.serialize_entry("max_score", &self.max_score)?;
        map.serialize_entry("reason", &self.reason)?;
        map.serialize_entry("adjustments", &self.adjustments)?;
        map.serialize_entry(
            "files",
            &self.files.iter().map(|file| &file.path).collect::<Vec<_>>(),
        )?;
        if let Some(judgement) = &self.judgement {
            map.serialize_entry("message", &judgement.message)?;
            map.serialize_entry("language", &judgement.language)?;
            map.serialize_entry("toolchain", &judgement.toolchain)?;
            map.serialize_entry("isolation", judgement.isolation)?;
            map.serialize_entry("limits", &judgement.limits)?;
            map.serialize_entry("source_hash", &judgement.source_hash)?;
            map.serialize_entry("tests_hash", &judgement.tests_hash)?;
            map.serialize_entry("repairs", &judgement.repairs)?;
            map.serialize_entry("compiler_messages", &judgement.compiler_messages)?;
            map.serialize_entry("groups", &judgement.groups)?;
        }
        map.serialize_entry(
            "tests",
            self.judgement
                .as_ref()
                .map_or(&[][..], |judgement| &judgement.tests),
        )?;
        map.end()
    }
}
