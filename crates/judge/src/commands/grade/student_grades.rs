//! Turns one student's judged work into their grades.

use judge_course::grading::{GradeCalculator, GradedVersion, latest_with_work};
use judge_model::grades::{Grade, GradeStatus, StudentGrades, StudentNote, UngradedReason};
use judge_model::problem::Problem;
use judge_model::score::Number;

use super::doubts;
use super::student_work::{HandedInWork, StudentWork};
use crate::prepared_problem::PreparedProblem;

pub fn grade(
    mut work: HandedInWork,
    problems: &[PreparedProblem],
    calculator: &GradeCalculator<'_>,
) -> StudentGrades {
    let mut chosen = Vec::new();
    for prepared in problems {
        chosen.push(calculator.choose(graded_versions(&mut work, &prepared.problem)));
    }
    let hand_in = latest_with_work(&chosen).unwrap_or(work.latest.hand_in);
    let student = work.latest.student;
    let mut grades = Vec::with_capacity(problems.len());
    for (version, prepared) in chosen.into_iter().zip(problems) {
        grades.push(calculator.complete(version, &student.id, &prepared.package.rubric));
    }
    let mut notes = Vec::new();
    notes.extend(student.repairs.into_iter().map(StudentNote::Packaging));
    notes.extend(student.unreadable.into_iter().map(StudentNote::Unreadable));
    StudentGrades {
        comments: calculator.comments_for(&student.id),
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

fn graded_versions(work: &mut HandedInWork, problem: &Problem) -> Vec<GradedVersion> {
    let mut versions = Vec::new();
    for version in work.versions_mut() {
        let grade = grade_from_tests(version, problem);
        versions.push(GradedVersion {
            verdict: grade.verdict(),
            hand_in: version.hand_in.clone(),
            grade,
        });
    }
    versions
}

/// The grade before marks, lateness and overrides. It is ungraded if anything puts it in doubt. The problem's files and
/// judgement are taken out of `work`.
fn grade_from_tests(work: &mut StudentWork, problem: &Problem) -> Grade {
    let mut grade = Grade::missing(problem);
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
