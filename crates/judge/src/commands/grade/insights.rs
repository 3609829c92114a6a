//! Finds what a class got wrong together, and who handed in the same source.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::hash::Hash;

use judge_model::digest::Digest;
use judge_model::grades::StudentGrades;
use judge_model::insight::{Finding, Insight, SharedFailure};
use judge_model::judgement::{Judgement, TestResult};
use judge_model::mismatch::Hint;
use judge_model::package::{PackageFormat, ProblemPackage};
use judge_model::verdict::Verdict;

/// A test is suspect when at least this many students, and this share of those who ran it, fail it in one way.
const SUSPECT_STUDENTS: usize = 3;
const SUSPECT_SHARE: f64 = 0.8;

/// A student who has work on the problem at hand.
#[derive(Clone, Copy)]
struct JudgedStudent<'a> {
    student: &'a StudentGrades,
    judgement: &'a Judgement,
}

/// Equal for students who fail a test in the same way.
#[derive(PartialEq, Eq, Hash)]
struct WayOfFailing {
    verdict: Verdict,
    /// The hash of the output, where the output is what was wrong.
    output_hash: Option<Digest>,
}

/// `packages` are the graded problems, in the order of each student's grades.
pub fn find(students: &[StudentGrades], packages: &[ProblemPackage]) -> Vec<Insight> {
    let mut insights = Vec::new();
    for (problem_index, package) in packages.iter().enumerate() {
        let judged = students_with_work(students, problem_index);
        insights.extend(right_output_wrong_exit(&judged, package.format));
        insights.extend(right_output_then_signal(&judged));
        insights.extend(shared_failures(&judged));
        insights.extend(identical_sources(&judged));
    }
    insights.sort_by_key(|insight| (insight.kind(), Reverse(insight.students.len())));
    insights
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

fn shared_failures(judged: &[JudgedStudent<'_>]) -> Vec<Insight> {
    let Some(first) = judged.first() else {
        return Vec::new();
    };
    let mut insights = Vec::new();
    for index in 0..first.judgement.tests.len() {
        let students_who_ran_it = judged
            .iter()
            .filter(|one| one.judgement.tests[index].verdict != Verdict::Skipped)
            .count();
        let groups =
            groups_of_two_or_more(judged, |one| way_of_failing(&one.judgement.tests[index]));
        for alike in groups {
            let test = &alike[0].judgement.tests[index];
            if let Some(finding) = finding_on_test(test, alike.len(), students_who_ran_it) {
                add_or_merge(&mut insights, insight(&alike, finding));
            }
        }
    }
    insights
}

fn way_of_failing(test: &TestResult) -> Option<WayOfFailing> {
    // Right output casts no doubt on the test, and has a finding of its own.
    if test.failed_only_for_exit_code() || died_after_right_output(test) {
        return None;
    }
    let output_hash = match test.verdict {
        Verdict::Accepted | Verdict::Skipped | Verdict::JudgeError => return None,
        Verdict::WrongAnswer | Verdict::Partial => Some(test.output_hash?),
        _ => None,
    };
    Some(WayOfFailing {
        verdict: test.verdict,
        output_hash,
    })
}

/// What it means that `students_alike` failed a test as `result` did. If that is nearly everyone, the test is suspect.
/// Otherwise they share a mistake only if they share an output, so a few who merely time out give no finding.
fn finding_on_test(
    result: &TestResult,
    students_alike: usize,
    students_who_ran_it: usize,
) -> Option<Finding> {
    let test = result.name.clone();
    let failure = shared_failure(result);
    let is_nearly_everyone = students_alike >= SUSPECT_STUDENTS
        && students_alike as f64 >= SUSPECT_SHARE * students_who_ran_it as f64;
    if is_nearly_everyone {
        return Some(Finding::SuspectTest {
            test,
            failure,
            students_who_ran_it,
        });
    }
    if result.output_hash.is_some() {
        return Some(Finding::SameMistake {
            test,
            failure,
            further_tests: 0,
        });
    }
    None
}

fn shared_failure(result: &TestResult) -> SharedFailure {
    if let Some(evidence) = &result.evidence
        && let Some(diff) = &evidence.diff
    {
        return SharedFailure::Difference {
            line: diff.line,
            expected: diff.expected.clone(),
            actual: diff.actual.clone(),
        };
    }
    if result.output_hash.is_some() {
        return SharedFailure::SameOutput;
    }
    SharedFailure::Verdict(result.verdict)
}

/// Adds an insight. If the same students already share a mistake on another test, it is counted into that insight.
fn add_or_merge(insights: &mut Vec<Insight>, new: Insight) {
    if matches!(new.finding, Finding::SameMistake { .. }) {
        for known in insights.iter_mut() {
            if let Finding::SameMistake { further_tests, .. } = &mut known.finding
                && known.students == new.students
            {
                *further_tests += 1;
                return;
            }
        }
    }
    insights.push(new);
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
