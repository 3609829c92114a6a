//! A graded class.

use std::sync::Arc;

use serde::Serialize;

use crate::digest::Digest;
use crate::fault::Fault;
use crate::handout::ProblemSummary;
use crate::insight::Insight;
use crate::isolation::IsolationLevel;
use crate::job::HashedFile;
use crate::judgement::{Judgement, TestResult};
use crate::lateness::{HandIn, Lateness, LatenessDoubt, Penalty, Schedule};
use crate::marks::ItemMark;
use crate::packaging::{
    CloneFault, FeedbackAddress, PackagingRepair, UnmatchedFile, UnreadableFile,
};
use crate::problem::Problem;
use crate::score::Number;
use crate::similarity::ProblemSimilarity;
use crate::verdict::Verdict;

#[derive(Debug)]
pub struct Grades {
    pub judge_version: &'static str,
    pub isolation: IsolationLevel,
    /// RFC 3339, in local time.
    pub graded_at: String,
    /// The kind of download that was recognised, such as `Canvas`.
    pub layout: &'static str,
    pub assignment: Option<GradedAssignment>,
    pub problems: Vec<ProblemSummary>,
    /// The ids of the problems that nobody handed in, if the teacher did not say which were set. They count for nothing.
    pub unset_problems: Vec<String>,
    pub students: Vec<StudentGrades>,
    pub insights: Vec<Insight>,
    /// For staff only.
    pub similarity: Vec<ProblemSimilarity>,
    /// Against the results that these replace.
    pub changes: Vec<ScoreChange>,
    /// What the teacher was warned of during the grading.
    pub warnings: Vec<String>,
}

#[derive(Debug)]
pub struct GradedAssignment {
    pub id: String,
    pub title: String,
    /// The whole class's.
    pub schedule: Schedule,
    pub late_penalty: Option<Penalty>,
    /// Of its rules, overrides and marks. It tells whether results are out of date.
    pub decisions_hash: Digest,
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
    /// Those that hold from one assignment to the next, such as a login or an address.
    pub lasting_ids: Vec<String>,
    /// The id of their work in the download, which for a team is the team's.
    pub submitter_id: Option<String>,
    /// Of the latest work that counts.
    pub hand_in: HandIn,
    pub feedback_address: Option<FeedbackAddress>,
    /// Which of the download's uploads this is. The members of a team have the same.
    pub upload: Option<usize>,
    /// Nothing while any of their problems is ungraded.
    pub total: Option<Number>,
    /// What the site's gradebook keeps instead, such as `EX` or a grade for work that came another way.
    pub kept_on_site: Option<String>,
    /// In the order of the class's problems.
    pub problems: Vec<Grade>,
    pub unmatched: Vec<UnmatchedFile>,
    pub notes: Vec<StudentNote>,
    /// The markers' comments on no one problem.
    pub comments: Vec<String>,
}

/// Something about all that a student handed in, rather than about one problem.
#[derive(Debug)]
pub enum StudentNote {
    Packaging(PackagingRepair),
    Unreadable(UnreadableFile),
}

impl StudentNote {
    /// The paths of the files that this says are in no work.
    pub fn left_out(&self) -> &[String] {
        match self {
            Self::Packaging(repair) => repair.left_out(),
            Self::Unreadable(file) => std::slice::from_ref(&file.path),
        }
    }
}

/// One student on one problem.
#[derive(Clone, Debug)]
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
    /// One for each item of the rubric, unless there is nothing to mark.
    pub marks: Vec<ItemMark>,
    /// The markers' comments on no one item.
    pub comments: Vec<String>,
    /// The commits or submissions that could count, latest first, if there was more than one.
    pub versions: Vec<JudgedVersion>,
}

/// One of a clone's commits, or one submission to the server, that could count for a problem.
#[derive(Clone, Debug)]
pub struct JudgedVersion {
    pub hand_in: HandIn,
    /// What the tests gave, less any penalty. Nothing if that is not known.
    pub score: Option<Number>,
    pub counts: bool,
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
    /// A late penalty would change the score, and the work may be late.
    LatenessUnknown(LatenessDoubt),
    /// The work is late, but not by any known time, on which the penalty depends.
    DelayUnknown(Penalty),
    BrokenClone(CloneFault),
    /// These items of the rubric have no mark.
    Unmarked(Vec<String>),
    /// A submission that could count still waits in the server's queue.
    NotYetJudged,
    /// A submission that could count was judged while the problem had these points, and now it has others.
    JudgedOutOf(Number),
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
    /// The penalty's deduction was taken this many times.
    Late { penalty: Penalty, times: u32 },
    /// The work came after the assignment had closed.
    Closed,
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
            AdjustmentReason::Late { .. } | AdjustmentReason::Closed => AdjustmentKind::Late,
            AdjustmentReason::Override(_) => AdjustmentKind::Override,
        }
    }
}

impl Grade {
    /// Zero, for a problem on which nothing was handed in.
    pub fn missing(problem: &Problem) -> Self {
        Self {
            problem: problem.id.clone(),
            status: GradeStatus::Missing,
            score: Some(Number(0.0)),
            max_score: Number::points(problem.max_score()),
            reason: None,
            adjustments: Vec::new(),
            files: Vec::new(),
            judgement: None,
            marks: Vec::new(),
            comments: Vec::new(),
            versions: Vec::new(),
        }
    }

    pub fn verdict(&self) -> Option<Verdict> {
        self.judgement.as_ref().map(|judgement| judgement.verdict)
    }

    /// Files that make no one program are a question for the teacher, and no error of the judge's.
    pub fn shown_verdict(&self) -> Option<Verdict> {
        let judgement = self.judgement.as_ref()?;
        match judgement.fault() {
            Some(Fault::UnclearProgram(_)) => None,
            _ => Some(judgement.verdict),
        }
    }

    /// The tests' results. The list is empty if no work was judged.
    pub fn tests(&self) -> &[TestResult] {
        match &self.judgement {
            Some(judgement) => &judgement.tests,
            None => &[],
        }
    }

    /// Takes off what lateness costs. The work is ungraded if that cannot be known.
    pub fn apply_lateness(&mut self, lateness: &Lateness, penalty: Option<Penalty>) {
        let Some(Number(score)) = self.score else {
            return;
        };
        if score <= 0.0 {
            return;
        }
        let costs_something = |penalty: &Penalty| penalty.deduction.apply(score) < score;
        match (lateness, penalty.filter(costs_something)) {
            (Lateness::AfterClosing(_), _) => self.adjust(0.0, AdjustmentReason::Closed),
            (Lateness::Late(delay), Some(penalty)) => match penalty.times(*delay) {
                Some(times) => {
                    let left = penalty.in_all(times).apply(score);
                    self.adjust(left, AdjustmentReason::Late { penalty, times });
                }
                None => self.leave_ungraded(UngradedReason::DelayUnknown(penalty)),
            },
            (Lateness::Unknown(doubt), Some(_)) => {
                self.leave_ungraded(UngradedReason::LatenessUnknown(doubt.clone()));
            }
            _ => {}
        }
    }

    pub fn leave_ungraded(&mut self, reason: UngradedReason) {
        self.status = GradeStatus::Ungraded;
        self.score = None;
        self.reason = Some(reason);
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
    pub fn is_late(&self) -> bool {
        self.hand_in.lateness.is_late()
    }

    /// The name, with the id that overrides need.
    pub fn name_and_id(&self) -> String {
        if self.name == self.id {
            return self.id.clone();
        }
        format!("{} ({})", self.name, self.id)
    }
}

impl Grades {
    /// Of the problems that were set.
    pub fn max_total(&self) -> Number {
        let mut total = 0.0;
        for problem in &self.problems {
            if self.was_set(&problem.id) {
                total += problem.max_score.0;
            }
        }
        Number::points(total)
    }

    pub fn max_total_with_unset(&self) -> Number {
        let scores = self.problems.iter().map(|problem| problem.max_score.0);
        Number::points(scores.sum())
    }

    pub fn was_set(&self, problem: &str) -> bool {
        !self.unset_problems.iter().any(|id| id == problem)
    }

    /// Whether everything handed in was graded.
    pub fn is_complete(&self) -> bool {
        self.students
            .iter()
            .all(|student| student.total.is_some() && student.unmatched.is_empty())
    }
}
