//! Where one student stands in one assignment.

use judge_course::grading::{GradeCalculator, GradedVersion, Marking};
use judge_course::overrides::Overrides;
use judge_model::event::Events;
use judge_model::grades::{Grade, GradeStatus, UngradedReason};
use judge_model::score::Number;

use super::{Gradebook, Rules};
use crate::course::ServedProblem;
use crate::database::submissions::{self, Filter, StoredSubmission, Summary};
use crate::database::users::User;
use crate::database::{results, uploads};
use crate::failure::Outcome;

pub struct Standing {
    /// The rules' revision and the user's activity, when it was worked out.
    basis: (i64, i64),
    /// In the assignment's order.
    pub problems: Vec<ProblemStanding>,
    /// The markers' comments on no one problem.
    pub comments: Vec<String>,
}

pub struct ProblemStanding {
    /// What goes in the gradebook. It has no judgement.
    pub grade: Grade,
    /// What the student is shown: without marks and comments until they are released.
    pub shown_grade: Grade,
    pub counted: Option<StoredSubmission>,
    pub is_late: bool,
    pub latest: Option<StoredSubmission>,
    pub submission_count: usize,
    pub attempts_used: usize,
    pub waiting_count: usize,
}

impl Standing {
    pub(super) fn work_out(gradebook: &Gradebook<'_>, user: &User) -> Outcome<Self> {
        let events = Events::new(drop);
        let marking = gradebook.marking(&events);
        let calculator = gradebook.calculator(marking.as_ref(), &events);
        let mut problems = Vec::new();
        for served in &gradebook.assignment.problems {
            problems.push(ProblemStanding::work_out(
                gradebook,
                &calculator,
                user,
                served,
            )?);
        }
        Ok(Self {
            basis: (gradebook.rules.revision, user.activity),
            problems,
            comments: calculator.comments_for(&user.login),
        })
    }

    pub(super) fn is_current(&self, rules: &Rules, user: &User) -> bool {
        self.basis == (rules.revision, user.activity)
    }

    /// Nothing while any problem is ungraded.
    pub fn total(&self) -> Option<Number> {
        Number::sum(self.problems.iter().map(|problem| problem.grade.score))
    }
}

impl ProblemStanding {
    fn work_out(
        gradebook: &Gradebook<'_>,
        calculator: &GradeCalculator<'_>,
        user: &User,
        served: &ServedProblem,
    ) -> Outcome<Self> {
        let all = gradebook.submissions_of(user, served)?;
        let mut judged = all.clone();
        judged.retain(|submission| submission.result.is_some());
        let mut chosen = gradebook.choose(calculator, user, served, &judged)?;
        chosen.grade.versions = Vec::new();

        let rubric = &served.package.rubric;
        let grade = calculator.complete(chosen.clone(), &user.login, rubric);
        let mut shown_grade = grade.clone();
        if !gradebook.rules.is_released && calculator.marking.is_some() {
            let no_overrides = Overrides::default();
            let before_release = GradeCalculator {
                marking: None,
                // An override of a marked problem holds its marks.
                overrides: if rubric.is_empty() {
                    calculator.overrides
                } else {
                    &no_overrides
                },
                ..*calculator
            };
            shown_grade = before_release.complete(chosen.clone(), &user.login, rubric);
        }
        Ok(Self {
            grade,
            shown_grade,
            is_late: chosen.hand_in.submission.is_some() && chosen.hand_in.lateness.is_late(),
            waiting_count: all.len() - judged.len(),
            counted: judged
                .into_iter()
                .find(|submission| Some(submission.id) == chosen.hand_in.submission),
            submission_count: all.len(),
            attempts_used: all
                .iter()
                .filter(|submission| submission.uses_an_attempt())
                .count(),
            latest: all.into_iter().next(),
        })
    }
}

impl Gradebook<'_> {
    pub(super) fn marking<'m>(&'m self, events: &'m Events) -> Option<Marking<'m>> {
        Some(Marking::new(self.rules.marks.as_ref()?, None, events))
    }

    pub(super) fn calculator<'c>(
        &'c self,
        marking: Option<&'c Marking<'c>>,
        events: &'c Events,
    ) -> GradeCalculator<'c> {
        GradeCalculator {
            overrides: &self.rules.overrides,
            late_penalty: self.assignment.late_rules.penalty,
            counts: self.assignment.counts(),
            marking,
            events,
        }
    }

    /// The latest comes first.
    pub fn submissions_of(
        &self,
        user: &User,
        served: &ServedProblem,
    ) -> Outcome<Vec<StoredSubmission>> {
        let filter = Filter {
            user: Some(user.id),
            problem: Some(served.id()),
            assignment: Some(self.assignment.stored_id()),
            ..Filter::default()
        };
        let mut all = submissions::list(self.db, &filter)?;
        // Two uploads may be stored in another order than they were complete in.
        all.sort_by_key(|submission| std::cmp::Reverse(submission.submitted_at));
        Ok(all)
    }

    /// What the student would have with just these submissions, after lateness and overrides.
    pub fn score_without_marks(
        &self,
        user: &User,
        served: &ServedProblem,
        submissions: &[StoredSubmission],
    ) -> Outcome<Option<Number>> {
        let events = Events::new(drop);
        let calculator = self.calculator(None, &events);
        let chosen = self.choose(&calculator, user, served, submissions)?;
        Ok(calculator.complete(chosen, &user.login, &[]).score)
    }

    /// The submission that counts, with its files. It is missing work if there are none.
    pub(super) fn choose(
        &self,
        calculator: &GradeCalculator<'_>,
        user: &User,
        served: &ServedProblem,
        submissions: &[StoredSubmission],
    ) -> Outcome<GradedVersion> {
        let missing = Grade::missing(&served.problem);
        let mut versions = vec![GradedVersion {
            grade: missing.clone(),
            verdict: None,
            hand_in: self.terms_of(user),
        }];
        for submission in submissions {
            versions.push(GradedVersion {
                grade: self.grade_from_tests(submission, missing.clone())?,
                verdict: submission.on_all_tests.map(|summary| summary.verdict),
                hand_in: self.hand_in_of(user, submission),
            });
        }
        let mut chosen = calculator.choose(versions);
        if let Some(id) = chosen.hand_in.submission {
            chosen.grade.files = uploads::of_submission(self.db, id)?.unpacked.files;
        }
        Ok(chosen)
    }

    fn grade_from_tests(&self, submission: &StoredSubmission, mut grade: Grade) -> Outcome<Grade> {
        if let Some(Summary {
            score: Some(score),
            max_score,
            ..
        }) = submission.on_all_tests
        {
            if max_score == grade.max_score {
                grade.status = GradeStatus::Graded;
                grade.score = Some(score);
            } else {
                grade.leave_ungraded(UngradedReason::JudgedOutOf(max_score));
            }
            return Ok(grade);
        }
        let judgement = results::judgement_of(self.db, submission)?;
        grade.leave_ungraded(
            match judgement.as_ref().and_then(|judgement| judgement.fault()) {
                Some(fault) => UngradedReason::JudgeError(Box::new(fault.clone())),
                None => UngradedReason::NotYetJudged,
            },
        );
        Ok(grade)
    }
}
