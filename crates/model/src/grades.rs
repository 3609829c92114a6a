//! A graded class.

use std::sync::Arc;

use jiff::civil::DateTime;
use serde::Serialize;

use crate::fault::Fault;
use crate::handout::ProblemSummary;
use crate::insight::Insight;
use crate::isolation::IsolationLevel;
use crate::job::HashedFile;
use crate::judgement::{Judgement, TestResult};
use crate::lateness::Penalty;
use crate::packaging::{PackagingRepair, UnmatchedFile, UnreadableFile};
use crate::score::Number;
use crate::verdict::Verdict;

#[derive(Debug)]
pub struct Grades {
    pub judge_version: &'static str,
    pub isolation: IsolationLevel,
    /// RFC 3339, in local time.
    pub graded_at: String,
    /// The kind of download that was recognised, such as `Canvas`.
    pub layout: &'static str,
    pub problems: Vec<ProblemSummary>,
    pub students: Vec<StudentGrades>,
    pub insights: Vec<Insight>,
    /// Against the results that these replace.
    pub changes: Vec<ScoreChange>,
    /// What the teacher was warned of during the grading.
    pub warnings: Vec<String>,
}

/// A score that a regrade has moved. Field names are the JSON interface.
#[derive(Debug, Serialize)]
pub struct ScoreChange {
    pub student: String,
    pub name: String,
    pub problem: String,
    /// On either side, nothing means ungraded.
    pub from: Option<Number>,
    pub to: Option<Number>,
}

#[derive(Debug)]
pub struct StudentGrades {
    pub id: String,
    pub name: String,
    pub late: bool,
    /// The teacher's reason, where an override decided `late`.
    pub late_reason: Option<String>,
    /// The site's status or time, where only that could say whether the work is late and it cannot be read.
    pub unread_status: Option<String>,
    /// Which of the download's uploads this is. The members of a team have the same.
    pub upload: Option<usize>,
    /// Nothing while any of their problems is ungraded.
    pub total: Option<Number>,
    /// In the order of the class's problems.
    pub problems: Vec<Grade>,
    pub unmatched: Vec<UnmatchedFile>,
    pub notes: Vec<StudentNote>,
}

/// Something about all that a student handed in, rather than about one problem.
#[derive(Debug)]
pub enum StudentNote {
    Packaging(PackagingRepair),
    Unreadable(UnreadableFile),
    /// An override decided whether the work counts as late.
    LatenessOverridden {
        late: bool,
        reason: String,
    },
    AfterDeadline {
        handed_in: DateTime,
        due: DateTime,
    },
}

impl StudentNote {
    /// The paths of the files that this says are in no work.
    pub fn left_out(&self) -> &[String] {
        match self {
            Self::Packaging(repair) => repair.left_out(),
            Self::Unreadable(file) => std::slice::from_ref(&file.path),
            _ => &[],
        }
    }
}

/// One student on one problem.
#[derive(Debug)]
pub struct Grade {
    /// The problem's id.
    pub problem: String,
    pub status: GradeStatus,
    /// What goes in the gradebook: nothing if ungraded, zero if missing.
    pub score: Option<Number>,
    pub max_score: Number,
    /// Why it is ungraded, if it is.
    pub reason: Option<UngradedReason>,
    /// In the order applied.
    pub adjustments: Vec<Adjustment>,
    /// As handed in.
    pub files: Vec<HashedFile>,
    /// Shared by the students who handed in the same work.
    pub judgement: Option<Arc<Judgement>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum GradeStatus {
    Graded,
    Missing,
    Ungraded,
}

/// Why any score, zero included, would be a guess.
#[derive(Clone, Debug, PartialEq)]
pub enum UngradedReason {
    JudgeError(Box<Fault>),
    /// The work may be in something that cannot be read.
    Unreadable(UnreadableFile),
    /// The student's last attempt lacks work that an earlier one had.
    OnlyInEarlierAttempt {
        files: String,
    },
    /// This file matches no single problem, and may be the work on this one.
    MayBeMeant {
        path: String,
    },
    /// This file is named after the problem, but is no source.
    NotASource {
        path: String,
    },
    /// A late penalty would change the score, and this status or time on the site cannot be read.
    LatenessUnknown {
        status: String,
    },
}

/// A step from what the tests gave to the score in the gradebook.
#[derive(Clone, Debug)]
pub struct Adjustment {
    pub from: Option<Number>,
    pub to: Number,
    pub reason: AdjustmentReason,
}

#[derive(Clone, Debug)]
pub enum AdjustmentReason {
    Late(Penalty),
    /// With the teacher's reason.
    Override(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum AdjustmentKind {
    Late,
    Override,
}

impl Adjustment {
    pub fn kind(&self) -> AdjustmentKind {
        match self.reason {
            AdjustmentReason::Late(_) => AdjustmentKind::Late,
            AdjustmentReason::Override(_) => AdjustmentKind::Override,
        }
    }
}

impl Grade {
    pub fn verdict(&self) -> Option<Verdict> {
        self.judgement.as_ref().map(|judgement| judgement.verdict)
    }

    /// The tests' results. The list is empty if no work was judged.
    pub fn tests(&self) -> &[TestResult] {
        match &self.judgement {
            Some(judgement) => &judgement.tests,
            None => &[],
        }
    }

    /// Changes the score, and records why.
    pub fn adjust(&mut self, score: f64, reason: AdjustmentReason) {
        let to = Number::points(score);
        self.adjustments.push(Adjustment {
            from: self.score,
            to,
            reason,
        });
        self.score = Some(to);
    }
}

impl StudentGrades {
    /// The name, with the id that overrides need.
    pub fn name_and_id(&self) -> String {
        if self.name == self.id {
            return self.id.clone();
        }
        format!("{} ({})", self.name, self.id)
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
