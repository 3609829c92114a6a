//! One job's results so far, and which test runs next.

use std::cell::{Cell, RefCell};
use std::time::Duration;

use judge_model::event::{Event, Events, FinishedTest, Timeout};
use judge_model::fault::{BuildError, Fault};
use judge_model::job::{AfterFailure, Job};
use judge_model::judgement::{Judgement, TestReason, TestResult};
use judge_model::score::{Credit, Scores, TestScore};
use judge_model::verdict::Verdict;

use super::timeouts::tests_after_timeouts;

/// A test that is skipped after timeouts scores as one more of them, whatever a run that had already started gave.
const ASSUMED_TIMEOUT: TestScore = TestScore {
    verdict: Verdict::TimeLimit,
    credit: Credit::Share(0.0),
};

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
    needs: RefCell<Option<Vec<TestNeed>>>,
}

#[derive(Clone, Copy, PartialEq)]
enum TestNeed {
    Needed,
    /// The scoring rules skip it, or an earlier test's verdict ends the job.
    Needless,
    /// Only `stop-after-timeouts` skips it.
    AfterTimeouts,
}

impl<'a> PendingResults<'a> {
    pub fn new(job: &'a Job) -> Self {
        Self {
            job,
            selected: job.selected_tests(),
            position: Cell::new(0),
            results: RefCell::new(vec![None; job.problem.tests.len()]),
            needs: RefCell::default(),
        }
    }

    pub fn selected(&self) -> &[usize] {
        &self.selected
    }

    pub fn result(&self, index: usize) -> Option<TestResult> {
        self.results.borrow()[index].clone()
    }

    pub fn has_failure(&self) -> bool {
        let results = self.results.borrow();
        let mut known = results.iter().flatten();
        known.any(|result| result.verdict.is_failure())
    }

    pub fn enter(&self, index: usize, result: TestResult) {
        if result.verdict.is_failure() {
            self.needs.take();
        }
        self.results.borrow_mut()[index] = Some(result);
    }

    /// Tells whoever follows the job of a result that has been entered.
    pub fn announce(&self, index: usize, events: &Events) {
        if let Some(progress_id) = self.job.progress_id
            && let Some(result) = self.result(index)
        {
            events.send(Event::TestFinished(Box::new(FinishedTest {
                progress_id,
                index,
                result,
            })));
        }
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

    /// What to tell the command of this test's result, if it is a timeout and the problem has no rule for those.
    pub fn timeout_on(&self, index: usize, parallel_runs: usize) -> Option<Timeout> {
        let results = self.results.borrow();
        let result = results[index].as_ref()?;
        let problem = &self.job.problem;
        if result.verdict != Verdict::TimeLimit || problem.stop_after_timeouts.is_some() {
            return None;
        }
        let scores = test_scores(&results);
        let mut avoidable = self.tests_after_timeouts(&scores, Timeout::SUGGESTED_LIMIT);
        avoidable.retain(|&index| self.is_wanted(index));
        Some(Timeout {
            problem: problem.id.clone(),
            delay: Duration::from_secs_f64(result.wall_ms / 1000.0 / parallel_runs as f64),
            avoidable_tests: avoidable.len() as u32,
        })
    }

    /// Gives the judgement its tests, its verdict and its score.
    pub fn conclude(self, judgement: &mut Judgement, build_error: Option<BuildError>) {
        let (tests, scores) = self.finish();
        let excess = scores.excess.map(Fault::ScoreTooHigh);
        judgement.build_error = build_error.or(excess.map(BuildError::Judge));
        judgement.verdict = match &judgement.build_error {
            Some(BuildError::Source(_)) => Verdict::CompileError,
            Some(BuildError::Judge(_)) => Verdict::JudgeError,
            None => Verdict::overall(tests.iter().map(|test| test.verdict)),
        };
        judgement.tests = tests;
        (judgement.score, judgement.groups) = match judgement.verdict {
            Verdict::JudgeError => (None, Vec::new()),
            _ => (Some(scores.score), scores.groups),
        };
        judgement.enforce_required_checks();
    }

    /// The selected tests' results, and the scores that they add up to.
    fn finish(self) -> (Vec<TestResult>, Scores) {
        // A test that happened to start before it became needless is dropped too, so timing does not show in the result.
        let needs = self.find_needs();
        let problem = &self.job.problem;
        let mut results = self.results.into_inner();
        let mut scores = test_scores(&results);
        for (index, need) in needs.into_iter().enumerate() {
            match need {
                TestNeed::Needed => {}
                TestNeed::Needless => {
                    results[index] = None;
                    scores[index] = None;
                }
                TestNeed::AfterTimeouts => {
                    results[index] = Some(TestResult {
                        reason: problem.stop_after_timeouts.map(TestReason::AfterTimeouts),
                        ..TestResult::skipped(&problem.tests[index])
                    });
                    scores[index] = Some(ASSUMED_TIMEOUT);
                }
            }
        }
        let scores = problem.scoring.score(&scores);
        // A class's results are all held at once, so spare room adds up.
        let mut tests = Vec::with_capacity(self.selected.len());
        for index in self.selected {
            let test = &problem.tests[index];
            let mut result = results[index]
                .take()
                .unwrap_or_else(|| TestResult::skipped(test));
            // It is added here, so that a new hint needs no new run.
            if result.verdict.is_failure() && result.verdict != Verdict::JudgeError {
                result.hint.clone_from(&test.hint);
            }
            tests.push(result);
        }
        (tests, scores)
    }

    /// Whether the test has no result yet, and no failure has made it needless.
    pub fn is_wanted(&self, index: usize) -> bool {
        if self.results.borrow()[index].is_some() {
            return false;
        }
        let mut needs = self.needs.borrow_mut();
        needs.get_or_insert_with(|| self.find_needs())[index] == TestNeed::Needed
    }

    fn find_needs(&self) -> Vec<TestNeed> {
        let mut scores = test_scores(&self.results.borrow());
        let mut needs = vec![TestNeed::Needed; scores.len()];
        let limit = self.job.problem.stop_after_timeouts.unwrap_or(0);
        for index in self.tests_after_timeouts(&scores, limit) {
            needs[index] = TestNeed::AfterTimeouts;
            scores[index] = Some(ASSUMED_TIMEOUT);
        }
        for (need, is_needless) in needs.iter_mut().zip(self.find_needless(&scores)) {
            if is_needless {
                *need = TestNeed::Needless;
            }
        }
        needs
    }

    fn tests_after_timeouts(&self, scores: &[Option<TestScore>], limit: u32) -> Vec<usize> {
        tests_after_timeouts(&self.job.problem.scoring, scores, &self.selected, limit)
    }

    /// For each test, whether the scoring rules skip it, or an earlier test's verdict ends the job.
    fn find_needless(&self, scores: &[Option<TestScore>]) -> Vec<bool> {
        let mut needless = self.job.problem.scoring.score(scores).skipped;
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
