//! Gets from what the tests gave to what goes in the gradebook: lateness first, and then the teacher's overrides.

use judge_course::overrides::{Decision, Overrides};
use judge_model::event::Events;
use judge_model::grades::{
    AdjustmentReason, Grade, GradeStatus, StudentGrades, StudentNote, UngradedReason,
};
use judge_model::lateness::Penalty;
use judge_model::problem::Problem;
use judge_model::score::Number;

use super::doubts;
use super::lateness::Deadlines;
use super::student_work::StudentWork;
use crate::prepared_problem::PreparedProblem;

pub struct GradeCalculator<'a> {
    pub problems: &'a [PreparedProblem],
    pub overrides: &'a Overrides,
    pub late_penalty: Option<Penalty>,
    pub deadlines: Deadlines,
    pub events: &'a Events,
}

impl GradeCalculator<'_> {
    pub fn grade(&self, mut work: StudentWork) -> StudentGrades {
        let mut decisions: Vec<&Decision> = self.overrides.decisions.iter().collect();
        decisions.retain(|decision| decision.student == work.student.id);
        let lateness = self.deadlines.lateness(&work.student, &decisions);
        let mut grades = Vec::with_capacity(self.problems.len());
        for prepared in self.problems {
            let mut grade = grade_from_tests(&mut work, &prepared.problem);
            if lateness.is_late {
                self.apply_late_penalty(&mut grade);
            } else if let Some(status) = &lateness.unread_status {
                self.withhold_if_lateness_matters(&mut grade, status);
            }
            self.apply_override(&mut grade, &decisions);
            grades.push(grade);
        }
        let student = work.student;
        let mut notes = Vec::new();
        notes.extend(student.repairs.into_iter().map(StudentNote::Packaging));
        notes.extend(lateness.note);
        notes.extend(student.unreadable.into_iter().map(StudentNote::Unreadable));
        StudentGrades {
            id: student.id,
            name: student.name,
            late: lateness.is_late,
            late_reason: lateness.reason,
            unread_status: lateness.unread_status,
            upload: student.upload,
            total: total(&grades),
            problems: grades,
            unmatched: work.unmatched,
            notes,
        }
    }

    fn withhold_if_lateness_matters(&self, grade: &mut Grade, status: &str) {
        if let (Some(penalty), Some(Number(score))) = (self.late_penalty, grade.score)
            && penalty.apply(score) < score
        {
            let status = status.to_owned();
            grade.status = GradeStatus::Ungraded;
            grade.score = None;
            grade.reason = Some(UngradedReason::LatenessUnknown { status });
        }
    }

    fn apply_late_penalty(&self, grade: &mut Grade) {
        if let (Some(penalty), Some(Number(score))) = (self.late_penalty, grade.score)
            && score > 0.0
        {
            grade.adjust(penalty.apply(score), AdjustmentReason::Late(penalty));
        }
    }

    /// The teacher's score stands whatever came before, even on work that was missing or ungraded.
    fn apply_override(&self, grade: &mut Grade, decisions: &[&Decision]) {
        let about_problem = decisions
            .iter()
            .find(|decision| decision.problem.as_ref() == Some(&grade.problem));
        let Some(decision) = about_problem else {
            return;
        };
        let Some(score) = decision.score else {
            return;
        };
        if score > grade.max_score.0 {
            self.events.warning(format!(
                "{} gets {score} of {} on {} by an override",
                decision.student, grade.max_score, grade.problem
            ));
        }
        grade.adjust(score, AdjustmentReason::Override(decision.reason.clone()));
        grade.status = GradeStatus::Graded;
        grade.reason = None;
    }
}

/// The grade before lateness and overrides. It is ungraded if anything puts it in doubt. The problem's files and
/// judgement are taken out of `work`.
fn grade_from_tests(work: &mut StudentWork, problem: &Problem) -> Grade {
    let mut grade = missing_grade(problem);
    let mut ungraded_reason = match work.problems.remove(&problem.id) {
        Some(handed_in) => {
            let reason = handed_in.ungraded_reason();
            grade.status = GradeStatus::Graded;
            grade.score = handed_in.judgement.as_ref().and_then(|judged| judged.score);
            grade.files = handed_in.submission.files;
            grade.judgement = handed_in.judgement;
            reason
        }
        None => work.doubts.about(&problem.id),
    };
    if let Some(judgement) = &grade.judgement
        && let Some(folder) = doubts::unread_folder(&work.student, judgement)
    {
        ungraded_reason = Some(UngradedReason::Unreadable(folder.clone()));
    }
    // A garbled file name can cast doubt on a score, and also on work that seems to be missing.
    if let Some(file) = work.garbled.casting_doubt_on(&grade) {
        ungraded_reason = Some(UngradedReason::Unreadable(file.clone()));
    }
    if ungraded_reason.is_none() && grade.score.is_some() {
        return grade;
    }
    Grade {
        status: GradeStatus::Ungraded,
        score: None,
        reason: ungraded_reason,
        ..grade
    }
}

fn missing_grade(problem: &Problem) -> Grade {
    Grade {
        problem: problem.id.clone(),
        status: GradeStatus::Missing,
        score: Some(Number(0.0)),
        max_score: Number::points(problem.max_score()),
        reason: None,
        adjustments: Vec::new(),
        files: Vec::new(),
        judgement: None,
    }
}

/// The sum of the scores. There is none while any problem is ungraded.
fn total(grades: &[Grade]) -> Option<Number> {
    let mut total = 0.0;
    for grade in grades {
        total += grade.score?.0;
    }
    Some(Number::points(total))
}
