//! The whole class's grades, as `judge grade` gives them. Work that still waits, and could count, leaves a grade open.

use std::sync::Arc;

use jiff::Timestamp;
use judge_course::class::LayoutKind;
use judge_course::grading::insights::{self, GradedProblem};
use judge_course::grading::{GradeCalculator, latest_with_work};
use judge_model::error::Error;
use judge_model::event::Events;
use judge_model::grades::{Grades, StudentGrades};
use judge_model::handout::ProblemSummary;
use judge_model::job::HashedFile;
use judge_model::score::Number;
use judge_model::submission::SourceFile;
use judge_model::text::count;
use judge_report::json::in_rfc_3339;
use judge_similarity::{PairChoice, WorkComparer, compare_graded_class};

use super::Gradebook;
use crate::course::ServedProblem;
use crate::database::users::{self, User};
use crate::database::{results, submissions, uploads};
use crate::failure::{Failure, Outcome};

/// Each has all that the one before has, and takes longer.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Detail {
    Scores,
    /// With the results of the tests, and what the class got wrong together.
    Judgements,
    SimilarPairs,
}

impl Gradebook<'_> {
    pub fn class_grades(&self, detail: Detail) -> Outcome<Grades> {
        if let Some(error) = &self.rules.error {
            return Err(Failure::conflict(format!(
                "The grades cannot be worked out until this is put right: {error}"
            )));
        }
        let mut events = Events::new(drop);
        let warning_log = events.log_warnings();
        for warning in self.warnings()? {
            events.warning(warning);
        }
        let marking = self.marking(&events);
        let calculator = self.calculator(marking.as_ref(), &events);
        let mut students = Vec::new();
        for (index, user) in users::students(self.db)?.into_iter().enumerate() {
            students.push(self.student_grades(&calculator, user, index, detail)?);
        }
        let stated = self.assignment.stated.as_ref();
        let mut grades = Grades {
            judge_version: self.course.judge_version,
            isolation: self.course.isolation,
            graded_at: in_rfc_3339(&self.course.on_clock(Timestamp::now())),
            layout: LayoutKind::Server.name(),
            assignment: stated.map(|stated| {
                stated.as_graded(
                    stated.decisions_hash(&self.course.overrides, &self.assignment.sheets),
                )
            }),
            problems: self
                .assignment
                .problems
                .iter()
                .map(|served| self.summary_of(served))
                .collect(),
            unset_problems: Vec::new(),
            students,
            insights: Vec::new(),
            similarity: Vec::new(),
            changes: Vec::new(),
            warnings: Vec::new(),
        };
        self.add_findings(&mut grades, detail, &events);
        grades.warnings = warning_log.so_far();
        Ok(grades)
    }

    /// What staff should know before they rely on the grades.
    pub fn warnings(&self) -> Outcome<Vec<String>> {
        let mut warnings = self.rules.warnings.clone();
        for (id, outdated) in self.changed_problems()? {
            let submissions = count(outdated as usize, "submission");
            warnings.push(format!("{id} has changed since it judged {submissions}; a rejudge brings the results up to date"));
        }
        Ok(warnings)
    }

    /// Their ids, each with how many submissions have a result from another version.
    pub(super) fn changed_problems(&self) -> Outcome<Vec<(&str, u32)>> {
        let mut changed = Vec::new();
        for served in &self.assignment.problems {
            let outdated = submissions::count_outdated(self.db, served.id(), served.version)?;
            if outdated > 0 {
                changed.push((served.id(), outdated));
            }
        }
        Ok(changed)
    }

    pub fn summary_of(&self, served: &ServedProblem) -> ProblemSummary {
        let summary = ProblemSummary::new(&served.package, &served.problem);
        if self.assignment.stated.is_none() {
            return summary;
        }
        summary.with_points_of_rubric()
    }

    fn student_grades(
        &self,
        calculator: &GradeCalculator<'_>,
        user: User,
        index: usize,
        detail: Detail,
    ) -> Outcome<StudentGrades> {
        let mut chosen = Vec::new();
        for served in &self.assignment.problems {
            let submissions = self.submissions_of(&user, served)?;
            let mut version = self.choose(calculator, &user, served, &submissions)?;
            let counted = submissions
                .iter()
                .find(|one| Some(one.id) == version.hand_in.submission);
            if detail >= Detail::Judgements
                && let Some(counted) = counted
                && let Some(mut judgement) = results::judgement_of(self.db, counted)?
            {
                judgement.shorten_later_failures();
                version.grade.judgement = Some(Arc::new(judgement));
            }
            chosen.push(version);
        }
        let hand_in = latest_with_work(&chosen).unwrap_or_else(|| self.terms_of(&user));
        let mut problems = Vec::new();
        for (version, served) in chosen.into_iter().zip(&self.assignment.problems) {
            problems.push(calculator.complete(version, &user.login, &served.package.rubric));
        }
        Ok(StudentGrades {
            comments: calculator.comments_for(&user.login),
            lasting_ids: user.login_and_lasting_ids(),
            submitter_id: Some(user.login.clone()),
            id: user.login,
            name: user.name,
            hand_in,
            feedback_address: None,
            upload: Some(index),
            total: Number::sum(problems.iter().map(|grade| grade.score)),
            kept_on_site: None,
            problems,
            unmatched: Vec::new(),
            notes: Vec::new(),
        })
    }

    fn add_findings(&self, grades: &mut Grades, detail: Detail, events: &Events) {
        if detail < Detail::Judgements {
            return;
        }
        let mut problems = Vec::new();
        for served in &self.assignment.problems {
            problems.push(GradedProblem {
                problem: &served.problem,
                format: served.package.format,
                solutions: Vec::new(),
            });
        }
        grades.insights = insights::find(&grades.students, &problems);
        if detail < Detail::SimilarPairs {
            return;
        }
        let comparer = WorkComparer {
            languages: &self.course.languages,
            load: &|file| self.load_file(file),
            choice: PairChoice::StandingOut,
        };
        let packages = self
            .assignment
            .problems
            .iter()
            .map(|served| &served.package);
        grades.similarity = compare_graded_class(&comparer, &grades.students, packages, events);
    }

    pub fn load_file(&self, file: &HashedFile) -> Result<SourceFile, Error> {
        uploads::load(self.db, file).map_err(Error::judge)
    }
}
