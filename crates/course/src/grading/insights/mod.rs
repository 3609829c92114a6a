//! Finds what a class got wrong together, and who handed in the same source.

mod shared_failures;

use std::cmp::Reverse;
use std::collections::HashMap;
use std::hash::Hash;

use judge_model::grades::StudentGrades;
use judge_model::insight::{Finding, Insight};
use judge_model::judgement::{Judgement, TestResult};
use judge_model::mismatch::Hint;
use judge_model::package::PackageFormat;
use judge_model::problem::Problem;

/// One of the problems that the students' grades are for.
pub struct GradedProblem<'a> {
    pub problem: &'a Problem,
    pub format: PackageFormat,
    /// Of the teacher's right solutions. Passing a test, they speak for it.
    pub solutions: Vec<Judgement>,
}

/// A student who has work on the problem at hand.
#[derive(Clone, Copy)]
struct JudgedStudent<'a> {
    student: &'a StudentGrades,
    judgement: &'a Judgement,
}

/// `problems` are in the order of each student's grades.
pub fn find(students: &[StudentGrades], problems: &[GradedProblem<'_>]) -> Vec<Insight> {
    let mut insights = Vec::new();
    for (problem_index, graded) in problems.iter().enumerate() {
        let judged = students_with_work(students, problem_index);
        insights.extend(right_output_wrong_exit(&judged, graded.format));
        insights.extend(right_output_then_signal(&judged));
        insights.extend(shared_failures::find(&judged, graded));
        insights.extend(identical_sources(&judged));
    }
    insights.sort_by_key(|insight| (insight.kind(), Reverse(insight.students.len())));
    insights
}

/// Whether it is worth judging the teacher's solutions for `find`.
pub fn doubt_a_test(students: &[StudentGrades], problem_index: usize, problem: &Problem) -> bool {
    shared_failures::doubt_a_test(&students_with_work(students, problem_index), problem)
}

fn students_with_work(students: &[StudentGrades], problem_index: usize) -> Vec<JudgedStudent<'_>> {
    let mut judged = Vec::new();
    for student in students {
        if let Some(judgement) = &student.problems[problem_index].judgement {
            judged.push(JudgedStudent { student, judgement });
        }
    }
    judged
}

fn right_output_wrong_exit(judged: &[JudgedStudent<'_>], format: PackageFormat) -> Option<Insight> {
    insight_on_any_test(
        judged,
        TestResult::failed_only_for_exit_code,
        |student_names| Finding::RightOutputWrongExit {
            student_names,
            format,
        },
    )
}

fn right_output_then_signal(judged: &[JudgedStudent<'_>]) -> Option<Insight> {
    insight_on_any_test(judged, died_after_right_output, |student_names| {
        Finding::RightOutputThenSignal { student_names }
    })
}

/// A finding about the students who have such a test, if there are any. `finding` is given their names.
fn insight_on_any_test(
    judged: &[JudgedStudent<'_>],
    is_such_a_test: fn(&TestResult) -> bool,
    finding: impl FnOnce(Vec<String>) -> Finding,
) -> Option<Insight> {
    let mut affected = judged.to_vec();
    affected.retain(|one| one.judgement.tests.iter().any(is_such_a_test));
    if affected.is_empty() {
        return None;
    }
    let names = affected.iter().map(|one| one.student.name_and_id());
    Some(insight(&affected, finding(names.collect())))
}

fn died_after_right_output(test: &TestResult) -> bool {
    let Some(evidence) = &test.evidence else {
        return false;
    };
    evidence.hint == Some(Hint::RightOutputThenFailed) && !test.failed_only_for_exit_code()
}

fn identical_sources(judged: &[JudgedStudent<'_>]) -> Vec<Insight> {
    let mut insights = Vec::new();
    for alike in groups_of_two_or_more(judged, |one| Some(one.judgement.source_hash)) {
        let first_upload = alike[0].student.upload;
        let is_one_team = alike.iter().all(|one| one.student.upload == first_upload);
        if !is_one_team {
            let student_names = alike.iter().map(|one| one.student.name.clone()).collect();
            insights.push(insight(&alike, Finding::IdenticalSources { student_names }));
        }
    }
    insights
}

fn insight(alike: &[JudgedStudent<'_>], finding: Finding) -> Insight {
    Insight {
        problem: alike[0].judgement.problem.clone(),
        students: alike.iter().map(|one| one.student.id.clone()).collect(),
        finding,
    }
}

/// The students with equal keys, in order of first appearance. Those without a key are in no group.
fn groups_of_two_or_more<'a, Key: Eq + Hash>(
    judged: &[JudgedStudent<'a>],
    key_of: impl Fn(&JudgedStudent<'a>) -> Option<Key>,
) -> Vec<Vec<JudgedStudent<'a>>> {
    let mut groups: Vec<Vec<JudgedStudent<'a>>> = Vec::new();
    let mut group_indexes = HashMap::new();
    for one in judged {
        let Some(key) = key_of(one) else {
            continue;
        };
        let index = *group_indexes.entry(key).or_insert(groups.len());
        if index == groups.len() {
            groups.push(Vec::new());
        }
        groups[index].push(*one);
    }
    groups.retain(|group| group.len() > 1);
    groups
}
