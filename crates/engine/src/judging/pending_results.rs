//! One job's results so far, and which test runs next.

use std::cell::{Cell, RefCell};

use judge_model::job::{AfterFailure, Job};
use judge_model::judgement::TestResult;
use judge_model::score::{Scores, TestScore};
use judge_model::verdict::Verdict;

/// Several lanes share it, each running one test at a time.
pub struct PendingResults<'a> {
    job: &'a Job,
    /// Indexes into the problem's tests, in the order that they run.
    selected: Vec<usize>,
    /// How far into `selected` tests have been handed out.
    position: Cell<usize>,
    /// For each of the problem's tests.
    results: RefCell<Vec<Option<TestResult>>>,
    /// For each of the problem's tests, whether a failure has made it needless. Worked out again after each failure.
    needless: RefCell<Option<Vec<bool>>>,
}

impl<'a> PendingResults<'a> {
    pub fn new(job: &'a Job) -> Self {
        Self {
            job,
            selected: job.selected_tests(),
            position: Cell::new(0),
            results: RefCell::new(vec![None; job.problem.tests.len()]),
            needless: RefCell::default(),
        }
    }

    pub fn selected(&self) -> &[usize] {
        &self.selected
    }

    pub fn enter(&self, index: usize, result: TestResult) {
        if result.verdict.is_failure() {
            self.needless.take();
        }
        self.results.borrow_mut()[index] = Some(result);
    }

    pub fn left_to_run(&self) -> usize {
        self.selected
            .iter()
            .filter(|&&index| self.is_wanted(index))
            .count()
    }

    /// The index of a test that should run, and that no lane has taken yet.
    pub fn take_next_test(&self) -> Option<usize> {
        for position in self.position.get()..self.selected.len() {
            let index = self.selected[position];
            if self.is_wanted(index) {
                self.position.set(position + 1);
                return Some(index);
            }
        }
        None
    }

    /// The selected tests' results, and the scores that they add up to.
    pub fn finish(self) -> (Vec<TestResult>, Scores) {
        // A test that happened to start before it became needless is dropped too, so timing does not show in the result.
        let needless = self.find_needless();
        let mut results = self.results.into_inner();
        for (index, result) in results.iter_mut().enumerate() {
            if needless[index] {
                *result = None;
            }
        }
        let problem = &self.job.problem;
        let scores = problem.scoring.score(&test_scores(&results));
        // A class's results are all held at once, so spare room adds up.
        let mut tests = Vec::with_capacity(self.selected.len());
        for index in self.selected {
            tests.push(match results[index].take() {
                Some(result) => result,
                None => TestResult::skipped(&problem.tests[index]),
            });
        }
        (tests, scores)
    }

    /// Whether the test has no result yet, and no failure has made it needless.
    fn is_wanted(&self, index: usize) -> bool {
        if self.results.borrow()[index].is_some() {
            return false;
        }
        let mut needless = self.needless.borrow_mut();
        !needless.get_or_insert_with(|| self.find_needless())[index]
    }

    /// For each test, whether the scoring rules skip it, or an earlier test's verdict ends the job.
    fn find_needless(&self) -> Vec<bool> {
        let scores = test_scores(&self.results.borrow());
        let mut needless = self.job.problem.scoring.score(&scores).skipped;
        for (index, score) in scores.iter().enumerate() {
            if let Some(score) = score
                && !needless[index]
                && self.ends_the_job(score.verdict)
            {
                needless[index + 1..].fill(true);
                break;
            }
        }
        needless
    }

    fn ends_the_job(&self, verdict: Verdict) -> bool {
        match self.job.after_failure {
            AfterFailure::Stop => verdict.is_failure(),
            // A judge error leaves the work ungraded, so there is no point in waiting for a hung checker again.
            AfterFailure::Continue => verdict == Verdict::JudgeError,
        }
    }
}

fn test_scores(results: &[Option<TestResult>]) -> Vec<Option<TestScore>> {
    results
        .iter()
        .map(|result| result.as_ref().map(TestResult::score))
        .collect()
}
