//! A student's score on one problem, and how it came about.

use judge_model::fault::Fault;
use judge_model::grades::{Grade, GradeStatus, UngradedReason};
use judge_model::marks::{RubricItem, points_of_rubric};
use judge_model::score::Number;
use judge_model::settings::CountingRule;
use judge_model::student_view::FeedbackPolicy;
use judge_model::text::count;
use judge_report::feedback::describe_adjustment;
use judge_report::wording::{InWords, reason_for_student};

use super::words::{Tone, out_of, sentence};
use crate::course::ServedProblem;
use crate::database::users::User;
use crate::gradebook::{Gradebook, ProblemStanding};

pub struct StandingView {
    /// Such as "80 / 100" or "Not started".
    pub score: String,
    pub tone: Tone,
    pub sentences: Vec<String>,
    pub marks: Vec<MarkView>,
    pub comments: Vec<String>,
}

pub struct MarkView {
    pub item: String,
    pub description: String,
    pub score: String,
    pub comments: Vec<String>,
}

impl StandingView {
    /// `policy` is the owner's.
    pub fn for_its_owner(
        gradebook: &Gradebook<'_>,
        owner: &User,
        served: &ServedProblem,
        standing: &ProblemStanding,
        policy: FeedbackPolicy,
    ) -> Self {
        if policy == FeedbackPolicy::Samples {
            return Self::of_samples(gradebook, owner, standing);
        }
        let grade = &standing.shown_grade;
        let mut view = Self::of_grade(gradebook, standing, grade);
        if let Some(reason) = &grade.reason {
            view.sentences.insert(
                0,
                format!("Waiting for your teacher: {}.", reason_for_student(reason)),
            );
        }
        let rubric = &served.package.rubric;
        if gradebook.rules.marks.is_some() && !gradebook.rules.is_released && !rubric.is_empty() {
            let points = Number::points(points_of_rubric(rubric));
            view.sentences.push(format!(
                "Up to {points} more points come from marking, once the marks are released."
            ));
        }
        view.marks = marks_of(grade, rubric);
        view.comments.clone_from(&grade.comments);
        view
    }

    pub fn for_staff(gradebook: &Gradebook<'_>, standing: &ProblemStanding) -> Self {
        let mut view = Self::of_grade(gradebook, standing, &standing.grade);
        if let Some(reason) = &standing.grade.reason {
            view.sentences
                .insert(0, sentence(&reason_for_staff(reason)));
        }
        view
    }

    fn of_grade(gradebook: &Gradebook<'_>, standing: &ProblemStanding, grade: &Grade) -> Self {
        let (score, tone) = match (grade.status, grade.score) {
            (GradeStatus::Missing, _) if standing.waiting_count > 0 => {
                ("Being judged".to_owned(), Tone::Open)
            }
            (GradeStatus::Missing, _) => ("Nothing handed in".to_owned(), Tone::None),
            (_, Some(score)) => (
                out_of(score, grade.max_score),
                Tone::of_score(score, grade.max_score),
            ),
            (_, None) => ("Not graded yet".to_owned(), Tone::Open),
        };
        let mut sentences = Vec::from_iter(why_it_counts(gradebook, standing));
        sentences.extend(
            grade
                .adjustments
                .iter()
                .map(|adjustment| sentence(&describe_adjustment(adjustment))),
        );
        sentences.extend(attempts(gradebook, standing));
        Self::new(score, tone, sentences)
    }

    /// Even which submission is the best would tell something of the hidden tests.
    fn of_samples(gradebook: &Gradebook<'_>, owner: &User, standing: &ProblemStanding) -> Self {
        let end = match gradebook.schedule_of(owner).closes {
            Some(_) => "the assignment closes",
            None => "the marks are released",
        };
        let mut sentences = vec![format!("Until {end}, you see only how the samples went.")];
        sentences.extend(attempts(gradebook, standing));
        let Some(latest) = &standing.latest else {
            return Self::new("Nothing handed in".to_owned(), Tone::None, sentences);
        };
        let summary = latest.summary(FeedbackPolicy::Samples);
        match summary.and_then(|summary| Some((summary.score?, summary.max_score))) {
            Some((passed, all)) if all.0 > 0.0 => Self::new(
                format!("Last: {passed} of {all} samples"),
                Tone::of_score(passed, all),
                sentences,
            ),
            _ => Self::new("Handed in".to_owned(), Tone::Open, sentences),
        }
    }

    fn new(score: String, tone: Tone, sentences: Vec<String>) -> Self {
        Self {
            score,
            tone,
            sentences,
            marks: Vec::new(),
            comments: Vec::new(),
        }
    }
}

/// The remedy for a missing mark is on the page itself.
pub fn reason_for_staff(reason: &UngradedReason) -> String {
    match reason {
        UngradedReason::Unmarked(_) => reason_for_student(reason),
        UngradedReason::JudgeError(fault) if let Fault::UnclearProgram(unclear) = &**fault => {
            format!(
                "{}; the student can hand in again, or you can override the score",
                unclear.in_words()
            )
        }
        _ => reason.in_words(),
    }
}

fn why_it_counts(gradebook: &Gradebook<'_>, standing: &ProblemStanding) -> Option<String> {
    let counted = standing.counted.as_ref()?;
    let is_scored = counted
        .on_all_tests
        .is_some_and(|summary| summary.score.is_some());
    let has_penalty = gradebook.assignment.late_rules.penalty.is_some();
    let reason = match gradebook.assignment.counts() {
        _ if !is_scored => {
            return Some(format!(
                "Submission {} has no score, and might be the one that counts.",
                counted.id
            ));
        }
        _ if standing.submission_count == 1 => "it is the only one",
        CountingRule::Best if has_penalty => "no other scores more, after late penalties",
        CountingRule::Best => "no other scores more",
        CountingRule::Last
            if standing
                .latest
                .as_ref()
                .is_some_and(|latest| latest.id == counted.id) =>
        {
            "it is the last"
        }
        CountingRule::Last => "it is the last that has compiled and got a score",
    };
    Some(format!("Submission {} counts, since {reason}.", counted.id))
}

fn attempts(gradebook: &Gradebook<'_>, standing: &ProblemStanding) -> Option<String> {
    let most = gradebook.assignment.max_submissions()?;
    let left = most.saturating_sub(standing.attempts_used);
    Some(format!(
        "{left} of {} left. A compile error uses none.",
        count(most, "attempt")
    ))
}

fn marks_of(grade: &Grade, rubric: &[RubricItem]) -> Vec<MarkView> {
    let mut marks = Vec::new();
    for (item, mark) in rubric.iter().zip(&grade.marks) {
        marks.push(MarkView {
            item: item.name.clone(),
            description: item.description.clone(),
            score: mark.score.map_or("not marked".to_owned(), |score| {
                out_of(score, mark.max_score)
            }),
            comments: mark.comments.clone(),
        });
    }
    marks
}
