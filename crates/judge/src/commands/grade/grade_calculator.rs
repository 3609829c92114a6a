//! Gets from what the tests gave to what goes in the gradebook: marks first, then lateness, and then the teacher's
//! overrides.

use judge_course::overrides::Overrides;
use judge_model::event::Events;
use judge_model::grades::{
    AdjustmentReason, Grade, GradeStatus, StudentGrades, StudentNote, UngradedReason,
};
use judge_model::lateness::{HandIn, Penalty};
use judge_model::marks::ItemMark;
use judge_model::problem::Problem;
use judge_model::score::Number;

use super::best_version::{GradedVersion, choose};
use super::doubts;
use super::marking::Marking;
use super::student_work::{HandedInWork, StudentWork};
use crate::prepared_problem::PreparedProblem;

pub struct GradeCalculator<'a> {
    pub problems: &'a [PreparedProblem],
    pub overrides: &'a Overrides,
    pub late_penalty: Option<Penalty>,
    /// Only an assignment has marks.
    pub marking: Option<&'a Marking<'a>>,
    pub events: &'a Events,
}

impl GradeCalculator<'_> {
    pub fn grade(&self, mut work: HandedInWork) -> StudentGrades {
        let mut grades = Vec::with_capacity(self.problems.len());
        for prepared in self.problems {
            grades.push(self.grade_problem(&mut work, prepared));
        }
        let hand_in = latest_that_counts(&work, &grades);
        let student = work.latest.student;
        let mut notes = Vec::new();
        notes.extend(student.repairs.into_iter().map(StudentNote::Packaging));
        notes.extend(student.unreadable.into_iter().map(StudentNote::Unreadable));
        StudentGrades {
            comments: self
                .marking
                .map(|marking| marking.comments_on(&student.id, None))
                .unwrap_or_default(),
            id: student.id,
            name: student.name,
            lasting_ids: student.lasting_ids,
            submitter_id: student.submitter_id,
            hand_in,
            feedback_address: student.feedback_address,
            upload: student.upload,
            total: Number::sum(grades.iter().map(|grade| grade.score)),
            kept_on_site: None,
            problems: grades,
            unmatched: work.latest.unmatched,
            notes,
        }
    }

    fn grade_problem(&self, work: &mut HandedInWork, prepared: &PreparedProblem) -> Grade {
        let mut versions = Vec::new();
        for version in work.versions_mut() {
            versions.push(GradedVersion {
                grade: grade_from_tests(version, &prepared.problem),
                hand_in: version.hand_in.clone(),
            });
        }
        let GradedVersion { mut grade, hand_in } = choose(versions, self.late_penalty);
        let student = &work.latest.student.id;
        if let Some(marking) = self.marking {
            marking.apply(
                &mut grade,
                student,
                &prepared.package.rubric,
                &hand_in.lateness,
            );
        }
        grade.apply_lateness(&hand_in.lateness, self.late_penalty);
        self.apply_override(&mut grade, student);
        grade
    }

    /// The teacher's score stands whatever came before, even on work that was missing or ungraded.
    fn apply_override(&self, grade: &mut Grade, student: &str) {
        let Some(decision) = self.overrides.on_score_of(student, &grade.problem) else {
            return;
        };
        let Some(score) = decision.score else {
            return;
        };
        if score > grade.max_score.0 {
            self.events.warning(format!(
                "{student} gets {score} of {} on {} by an override",
                grade.max_score, grade.problem
            ));
        }
        grade.adjust(score, AdjustmentReason::Override(decision.reason.clone()));
        grade.status = GradeStatus::Graded;
        grade.reason = None;
        if grade.marks.iter().all(ItemMark::is_blank) {
            grade.marks.clear();
        }
    }
}

/// A student is not late for a commit that counts for nothing.
fn latest_that_counts(work: &HandedInWork, grades: &[Grade]) -> HandIn {
    let counted: Vec<&HandIn> = grades
        .iter()
        .filter_map(Grade::counted_commit)
        .map(|one| &one.hand_in)
        .collect();
    let latest = counted.into_iter().max_by_key(|hand_in| &hand_in.time);
    latest.unwrap_or(&work.latest.hand_in).clone()
}

/// The grade before marks, lateness and overrides. It is ungraded if anything puts it in doubt. The problem's files and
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
    if let Some(fault) = &work.student.clone_fault {
        ungraded_reason = Some(UngradedReason::BrokenClone(fault.clone()));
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
        marks: Vec::new(),
        comments: Vec::new(),
        commits: Vec::new(),
    }
}
