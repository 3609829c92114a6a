//! Splits a job into the parts that are built apart, and joins their judgements into one.

use std::sync::Arc;

use judge_model::digest::Digest;
use judge_model::fault::BuildError;
use judge_model::job::{Job, TestSelection};
use judge_model::judgement::{CompileError, Judgement, TestReason, TestResult};
use judge_model::problem::{Test, TestKind};
use judge_model::verdict::Verdict;

use super::pending_results::PendingResults;

/// What a test needs in order to run.
#[derive(Clone, PartialEq)]
pub enum Part {
    /// The submission's program.
    Program,
    /// The submission's files, for the teacher's shell lines.
    ShellCases,

    /// The submission's code, in the suite's build with this index.
    Suite(usize),
    Checks,
}

/// A part, and the job with only that part's tests selected.
pub struct PartJob {
    pub part: Part,
    pub job: Job,
}

impl Part {
    fn of(test: &Test) -> Self {
        match test.kind {
            TestKind::Case if test.has_shell_lines() => Self::ShellCases,
            TestKind::Case => Self::Program,
            TestKind::Suite => Self::Suite(test.suite_test.as_ref().map_or(0, |test| test.build)),
            TestKind::Check => Self::Checks,
        }
    }
}

/// At least one part, in the order of their first tests.
pub fn split(job: &Job) -> Vec<PartJob> {
    let mut tests_by_part: Vec<(Part, Vec<usize>)> = Vec::new();
    for index in job.selected_tests() {
        let part = Part::of(&job.problem.tests[index]);
        match tests_by_part.iter_mut().find(|(known, _)| *known == part) {
            Some((_, indexes)) => indexes.push(index),
            None => tests_by_part.push((part, vec![index])),
        }
    }
    if tests_by_part.is_empty() {
        tests_by_part.push((Part::Program, Vec::new()));
    }
    let part_job = |(part, indexes)| PartJob {
        part,
        job: Job {
            tests: TestSelection::Only(indexes),
            ..job.clone()
        },
    };
    tests_by_part.into_iter().map(part_job).collect()
}

/// The judgement of `job`, from those of its parts. The first part speaks for the language, the limits and the files.
pub fn join(job: &Job, mut parts: Vec<(&Job, Judgement)>) -> Judgement {
    if parts.len() == 1 {
        return parts.remove(0).1;
    }
    let results = PendingResults::new(job);
    for (part_job, judgement) in &parts {
        enter_results(part_job, judgement, &results);
    }
    let judgements: Vec<Judgement> = parts.into_iter().map(|(_, judgement)| judgement).collect();
    let mut whole = judgements[0].clone();
    for judgement in &judgements[1..] {
        add_details(&mut whole, judgement);
    }
    let hashes: Option<Vec<Digest>> = judgements.iter().map(|part| part.tests_hash).collect();
    whole.tests_hash = hashes.map(|hashes| Digest::of(&hashes));
    whole.unselected_tests = job.problem.tests.len() - results.selected().len();

    let build_error = build_error_of_whole(&judgements);
    match build_error {
        Some(BuildError::Source(_)) => PendingResults::new(job).conclude(&mut whole, build_error),
        _ => results.conclude(&mut whole, build_error),
    }
    if let Some(doubt) = judgements.into_iter().find_map(|part| part.doubt) {
        whole.put_in_doubt(*doubt);
    }
    whole
}

/// A part that did not build fails each of its tests.
fn enter_results(part_job: &Job, judgement: &Judgement, results: &PendingResults<'_>) {
    let error = judgement.compile_error().cloned().map(Arc::new);
    for (index, result) in part_job.selected_tests().into_iter().zip(&judgement.tests) {
        if let Some(error) = &error {
            results.enter(index, not_built(result, error));
        } else if result.verdict != Verdict::Skipped || result.kind == TestKind::Check {
            results.enter(index, result.clone());
        }
    }
}

fn not_built(skipped: &TestResult, error: &Arc<CompileError>) -> TestResult {
    TestResult {
        verdict: Verdict::CompileError,
        reason: Some(TestReason::NotBuilt(error.clone())),
        ..skipped.clone()
    }
}

fn add_details(whole: &mut Judgement, part: &Judgement) {
    whole.language = whole.language.take().or(part.language.clone());
    whole.toolchain = whole.toolchain.take().or(part.toolchain.clone());
    for repair in &part.repairs {
        if !whole.repairs.contains(repair) {
            whole.repairs.push(repair.clone());
        }
    }
    for path in &part.files.built {
        if !whole.files.built.contains(path) {
            whole.files.built.push(path.clone());
        }
    }
    let built = &whole.files.built;
    whole.files.available.retain(|path| !built.contains(path));
}

/// Our fault in any part, or else the first compile error if no part built.
fn build_error_of_whole(parts: &[Judgement]) -> Option<BuildError> {
    let mut errors = parts.iter().filter_map(|part| part.build_error.as_ref());
    if let Some(fault) = errors.find(|error| matches!(error, BuildError::Judge(_))) {
        return Some(fault.clone());
    }
    if parts.iter().all(|part| part.build_error.is_some()) {
        return parts[0].build_error.clone();
    }
    None
}
