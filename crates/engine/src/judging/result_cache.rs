//! The results that one build has had on a problem's tests, so that a regrade runs only what has changed.

use std::collections::HashMap;
use std::path::Path;

use judge_language::BuildPlan;
use judge_model::case::{Case, DataFile};
use judge_model::digest::Digest;
use judge_model::error::{Error, Result};
use judge_model::job::FileHashes;
use judge_model::judgement::TestResult;
use judge_model::limits::Limits;
use judge_model::problem::{Problem, Test, TestFileMode, TestKind};
use judge_model::verdict::Verdict;

use super::pending_results::PendingResults;
use crate::build::{InstalledToolchain, build_key};
use crate::cache::Journal;
use crate::{BuiltProgram, Checkers};

pub struct ResultCache {
    /// Holds pairs of a test's key and its result.
    journal: Journal,
    /// For each test, a hash of everything on the problem's side that can change its result, limits aside.
    test_keys: Vec<Digest>,
}

impl ResultCache {
    /// The key of this build's journal. It covers what the tests' keys do not: the build and the limits.
    pub fn journal_key(
        toolchain: &InstalledToolchain,
        plan: &BuildPlan<'_>,
        problem: &Problem,
        limits: Limits,
    ) -> Digest {
        // A result's evidence shows the author's own name for the main file.
        let file_name = &plan.sources.renamed_main;
        // This also decides whether what a program says to an interactor is limited.
        let as_written = problem.limits_as_written;
        Digest::of(&(
            build_key(toolchain, plan),
            limits,
            as_written,
            &problem.id,
            file_name,
            plan.sources.working_folder(),
        ))
    }

    pub fn new(
        journal: Journal,
        problem: &Problem,
        hashes: &FileHashes,
        checkers: &Checkers,
    ) -> Result<Self> {
        let problem_key = problem_key(problem, checkers);
        let data = named_hashes(&problem.data_files, hashes)?;
        let mut test_keys: Vec<Digest> = Vec::new();
        for test in &problem.tests {
            let mut key = match &test.case {
                Some(case) => case_key(problem_key, test, case, test_keys.last(), hashes)?,
                None => test_key(problem_key, test, hashes)?,
            };
            if !data.is_empty() {
                key = Digest::of(&(key, &data));
            }
            test_keys.push(key);
        }
        Ok(Self { journal, test_keys })
    }

    pub fn tests_hash(&self) -> Digest {
        Digest::of(&self.test_keys)
    }

    pub fn enter_known_results(&self, problem: &Problem, results: &PendingResults<'_>) {
        let known: HashMap<Digest, TestResult> = self.journal.read().into_iter().collect();
        for &index in results.selected() {
            let Some(result) = known.get(&self.test_keys[index]) else {
                continue;
            };
            // The test may have been renamed or moved since.
            let test = &problem.tests[index];
            let result = TestResult {
                name: test.name.clone(),
                sample: test.sample,
                cached: true,
                ..result.clone()
            };
            results.enter(index, result);
        }
    }

    /// Stores a test's result, unless its cause may be ours and gone next time. That goes for a judge error, and for
    /// any failure in a language without a self-test.
    pub fn add(&self, test_index: usize, result: &TestResult, program: &BuiltProgram) {
        let is_doubtful = result.verdict.is_failure() && program.toolchain.language.is_untested();
        if !is_doubtful {
            self.add_unless_ungraded(test_index, result);
        }
    }

    pub fn add_unless_ungraded(&self, test_index: usize, result: &TestResult) {
        if result.verdict != Verdict::JudgeError {
            self.journal.append(&(self.test_keys[test_index], result));
        }
    }
}

/// Covers what all of a problem's tests have in common.
fn problem_key(problem: &Problem, checkers: &Checkers) -> Digest {
    let mut checker_keys = Vec::new();
    for checker in checkers.all() {
        let settings = &checker.settings;
        let build = checker.program.folder.key;
        checker_keys.push((settings.convention, settings.part_scores, build));
    }
    let checking = (
        checker_keys,
        problem.interactor.is_some(),
        problem.test_file_mode == TestFileMode::Raw,
        problem.helper_time,
        &problem.exit_codes,
    );
    Digest::of(&(checking, &problem.input_file, &problem.output_file))
}

fn test_key(problem_key: Digest, test: &Test, hashes: &FileHashes) -> Result<Digest> {
    // Such a test is all in its name and in the build.
    if test.kind != TestKind::Case {
        return Ok(Digest::of(&(test.kind, &test.name)));
    }
    let mut answer = None;
    if let Some(path) = &test.answer {
        answer = Some(hash_of(path, hashes)?);
    }
    let mut files = Vec::new();
    if let Some(folder) = &test.files {
        files.push(hash_of(folder, hashes)?);
    }
    Ok(Digest::of(&(
        problem_key,
        hash_of(&test.input, hashes)?,
        answer,
        test.comparison,
        &test.checker_args,
        &test.args,
        files,
        (test.full_score, test.score_rule),
    )))
}

/// `previous` is the key of the test before it.
fn case_key(
    problem_key: Digest,
    test: &Test,
    case: &Case,
    previous: Option<&Digest>,
    hashes: &FileHashes,
) -> Result<Digest> {
    let without_paths = Case {
        output_files: Vec::new(),
        ..case.clone()
    };
    Ok(Digest::of(&(
        problem_key,
        without_paths,
        named_hashes(&test.data_files, hashes)?,
        named_hashes(&case.output_files, hashes)?,
        if case.same_folder { previous } else { None },
        (&test.args, &test.exit_codes, &test.checker_args),
        (test.full_score, test.score_rule),
    )))
}

fn named_hashes<'a>(files: &'a [DataFile], hashes: &FileHashes) -> Result<Vec<(&'a str, Digest)>> {
    let mut named = Vec::new();
    for file in files {
        named.push((file.name.as_str(), hash_of(&file.path, hashes)?));
    }
    Ok(named)
}

fn hash_of(path: &Path, hashes: &FileHashes) -> Result<Digest> {
    match hashes.get(path) {
        Some(hash) => Ok(*hash),
        None => Err(Error::judge(format!(
            "the hash of {} did not come with the job",
            path.display()
        ))),
    }
}
