//! Finds the students who fail a test in the same way, and says whether the test may be to blame.

use std::collections::HashSet;

use judge_model::digest::Digest;
use judge_model::insight::{Finding, Insight, SharedFailure};
use judge_model::judgement::{Judgement, TestReason, TestResult};
use judge_model::problem::Problem;
use judge_model::run::RunFailure;
use judge_model::verdict::Verdict;

use super::{
    GradedProblem, JudgedStudent, died_after_right_output, groups_of_two_or_more, insight,
};

/// A test is suspect when at least this many students, and this share of those who ran it, fail it in one way.
const SUSPECT_STUDENTS: usize = 3;
const SUSPECT_SHARE: f64 = 0.8;
/// So many different programs clear a test by passing it. One is not enough, since it may have given the answer.
const PROGRAMS_THAT_CLEAR: usize = 2;
/// Two groups share one mistake if this share of all their students is in both.
const SAME_GROUP_SHARE: f64 = 0.75;

/// Equal for students who fail a test in the same way.
#[derive(PartialEq, Eq, Hash)]
enum WayOfFailing {
    Output(Verdict, Digest),
    Crash(String),
    Other(Verdict),
}

/// Students who fail one test alike.
struct FailingGroup<'a> {
    test_index: usize,
    students: Vec<JudgedStudent<'a>>,
    students_who_ran_it: usize,
}

pub(super) fn doubt_a_test(judged: &[JudgedStudent<'_>], problem: &Problem) -> bool {
    let judged = with_present_tests(judged, problem);
    let witnesses: Vec<&Judgement> = judged.iter().map(|one| one.judgement).collect();
    let groups = failing_groups(&judged);
    groups
        .iter()
        .any(|group| group.casts_doubt_on_test(&witnesses))
}

pub(super) fn find(judged: &[JudgedStudent<'_>], graded: &GradedProblem<'_>) -> Vec<Insight> {
    let judged = with_present_tests(judged, graded.problem);
    let groups = failing_groups(&judged);
    let mut witnesses: Vec<&Judgement> = judged.iter().map(|one| one.judgement).collect();
    witnesses.extend(&graded.solutions);

    let mut insights = Vec::new();
    for group in &groups {
        if group.casts_doubt_on_test(&witnesses) {
            add_suspect_test(&mut insights, group);
        } else if group.is_nearly_everyone()
            || !matches!(group.failure(), SharedFailure::Verdict(_))
        {
            // A few who merely time out have no mistake in common that we know of.
            add_shared_mistake(&mut insights, group);
        }
    }
    insights
}

/// The server also holds judgements from before a test was added or removed.
fn with_present_tests<'a>(
    judged: &[JudgedStudent<'a>],
    problem: &Problem,
) -> Vec<JudgedStudent<'a>> {
    let present = problem.tests.iter().map(|test| &test.name);
    let mut kept = judged.to_vec();
    kept.retain(|one| {
        present
            .clone()
            .eq(one.judgement.tests.iter().map(|test| &test.name))
    });
    kept
}

fn failing_groups<'a>(judged: &[JudgedStudent<'a>]) -> Vec<FailingGroup<'a>> {
    let Some(first) = judged.first() else {
        return Vec::new();
    };
    let mut groups = Vec::new();
    for test_index in 0..first.judgement.tests.len() {
        let result_of = |one: &JudgedStudent<'a>| &one.judgement.tests[test_index];
        let students_who_ran_it = judged
            .iter()
            .filter(|one| result_of(one).verdict != Verdict::Skipped)
            .count();
        for students in groups_of_two_or_more(judged, |one| way_of_failing(result_of(one))) {
            groups.push(FailingGroup {
                test_index,
                students,
                students_who_ran_it,
            });
        }
    }
    groups
}

fn way_of_failing(test: &TestResult) -> Option<WayOfFailing> {
    // Right output casts no doubt on the test, and has a finding of its own.
    if test.failed_only_for_exit_code() || died_after_right_output(test) {
        return None;
    }
    if let Some(crash) = crash_of(test) {
        return Some(WayOfFailing::Crash(crash));
    }
    match test.verdict {
        Verdict::Accepted | Verdict::Skipped | Verdict::JudgeError => None,
        Verdict::WrongAnswer | Verdict::Partial => {
            Some(WayOfFailing::Output(test.verdict, test.output_hash?))
        }
        verdict => Some(WayOfFailing::Other(verdict)),
    }
}

/// What tells one crash from another: the runtime's last words, or else the signal or the exit code.
fn crash_of(test: &TestResult) -> Option<String> {
    if test.verdict != Verdict::RuntimeError {
        return None;
    }
    match test.reason.as_ref()? {
        TestReason::RunFailed(RunFailure::BadExit {
            crash: Some(words), ..
        }) => Some(without_digits(words)),
        TestReason::RunFailed(RunFailure::BadExit { exit, .. }) => Some(format!("{exit:?}")),
        TestReason::Suite(failure) => failure.report()?.message.lines().next().map(without_digits),
        _ => None,
    }
}

/// Addresses and line numbers differ from one program to the next.
fn without_digits(words: &str) -> String {
    words.replace(char::is_numeric, "")
}

impl FailingGroup<'_> {
    fn result(&self) -> &TestResult {
        &self.students[0].judgement.tests[self.test_index]
    }

    fn is_nearly_everyone(&self) -> bool {
        let alike = self.students.len();
        alike >= SUSPECT_STUDENTS && alike as f64 >= SUSPECT_SHARE * self.students_who_ran_it as f64
    }

    fn casts_doubt_on_test(&self, witnesses: &[&Judgement]) -> bool {
        if !self.is_nearly_everyone() {
            return false;
        }
        let mut passing = HashSet::new();
        for witness in witnesses {
            let result = witness.tests.get(self.test_index);
            if result.is_some_and(|result| result.verdict == Verdict::Accepted) {
                passing.insert(witness.source_hash);
            }
        }
        passing.len() < PROGRAMS_THAT_CLEAR
    }

    fn failure(&self) -> SharedFailure {
        let result = self.result();
        if let Some(reason) = &result.reason
            && crash_of(result).is_some()
        {
            return SharedFailure::Crash(Box::new(reason.clone()));
        }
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
}

/// A problem has one such finding, however many of its tests are suspect.
fn add_suspect_test(insights: &mut Vec<Insight>, group: &FailingGroup<'_>) {
    let test = group.result().name.clone();
    for known in insights.iter_mut() {
        if let Finding::SuspectTest { further_tests, .. } = &mut known.finding {
            further_tests.push(test);
            return;
        }
    }
    let finding = Finding::SuspectTest {
        test,
        failure: group.failure(),
        students_who_ran_it: group.students_who_ran_it,
        further_tests: Vec::new(),
    };
    insights.push(insight(&group.students, finding));
}

/// If much the same students already share a mistake on another test, this one is counted into that finding.
fn add_shared_mistake(insights: &mut Vec<Insight>, group: &FailingGroup<'_>) {
    let finding = Finding::SameMistake {
        test: group.result().name.clone(),
        failure: group.failure(),
        further_tests: 0,
        has_exceptions: false,
    };
    let new = insight(&group.students, finding);
    let ids: HashSet<&String> = new.students.iter().collect();
    for known in insights
        .iter_mut()
        .filter(|known| known.kind() == new.kind())
    {
        let in_both = known.students.iter().filter(|id| ids.contains(id)).count();
        let in_either = known.students.len() + ids.len() - in_both;
        if in_both as f64 >= SAME_GROUP_SHARE * in_either as f64
            && let Finding::SameMistake {
                further_tests,
                has_exceptions,
                ..
            } = &mut known.finding
        {
            *further_tests += 1;
            *has_exceptions |= in_both < known.students.len();
            return;
        }
    }
    insights.push(new);
}
