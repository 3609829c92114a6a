//! One submission's results so far, and which test runs next.

use std::cell::{Cell, RefCell};

use crate::Exam;
use judge_model::judgement::TestResult;
use judge_model::score::Mark;
use judge_model::verdict::Verdict;

pub struct Sheet<'a> {
    exam: &'a Exam,
    pub selected: &'a [usize],
    fail_fast: bool,
    results: RefCell<Vec<Option<TestResult>>>,
    /// By test: a failure has made it needless. Worked out again only after another failure.
    needless: RefCell<Option<Vec<bool>>>,
    position: Cell<usize>,
    /// How many the progress bar has been told of.
    pub reported: Cell<usize>,
}

impl<'a> Sheet<'a> {
    pub fn new(exam: &'a Exam, selected: &'a [usize], fail_fast: bool) -> Self {
        let results = RefCell::new(vec![None; exam.problem.tests.len()]);
        Self {
            exam,
            selected,
            fail_fast,
            results,
            needless: RefCell::default(),
            position: Cell::new(0),
            reported: Cell::new(0),
        }
    }

    pub fn enter(&self, index: usize, result: TestResult) {
        if result.verdict.is_failure() {
            self.needless.take();
        }
        self.results.borrow_mut()[index] = Some(result);
    }

    fn marks(&self) -> Vec<Mark> {
        self.results
            .borrow()
            .iter()
            .map(|result| {
                result
                    .as_ref()
                    .map(|result| (result.verdict, result.credit))
            })
            .collect()
    }

    fn is_needless(&self, index: usize) -> bool {
        let work_out = || {
            let marks = self.marks();
            let mut needless = self.exam.problem.scoring.score(&marks).skipped;
            let failed = |&index: &usize| {
                !needless[index] && marks[index].is_some_and(|(verdict, _)| verdict.is_failure())
            };
            // A judge error leaves the work ungraded, so there is no point in waiting for a hung checker again.
            let broken = |&index: &usize| {
                failed(&index) && marks[index].is_some_and(|mark| mark.0 == Verdict::JudgeError)
            };
            if let Some(last) = (0..marks.len()).find(|index| {
                if self.fail_fast {
                    failed(index)
                } else {
                    broken(index)
                }
            }) {
                needless[last + 1..].fill(true);
            }
            needless
        };
        self.needless.borrow_mut().get_or_insert_with(work_out)[index]
    }

    fn is_wanted(&self, index: usize) -> bool {
        self.results.borrow()[index].is_none() && !self.is_needless(index)
    }

    pub fn left_to_run(&self) -> usize {
        self.selected
            .iter()
            .filter(|&&index| self.is_wanted(index))
            .count()
    }

    pub fn next(&self) -> Option<usize> {
        let found = (self.position.get()..self.selected.len())
            .find(|&position| self.is_wanted(self.selected[position]))?;
        self.position.set(found + 1);
        Some(self.selected[found])
    }

    /// A test that happened to start before it became needless is dropped too, so timing does not show in the result.
    pub fn finish(&self) -> (Vec<TestResult>, Vec<Mark>) {
        let (mut marks, mut tests) = (vec![None; self.exam.problem.tests.len()], Vec::new());
        let needless: Vec<bool> = self
            .selected
            .iter()
            .map(|&index| self.is_needless(index))
            .collect();
        for (&index, needless) in self.selected.iter().zip(needless) {
            let test = &self.exam.problem.tests[index];
            let result = self.results.borrow_mut()[index]
                .take()
                .filter(|_| !needless);
            marks[index] = result
                .as_ref()
                .map(|result| (result.verdict, result.credit));
            tests.push(result.unwrap_or_else(|| TestResult::not_run(&test.name, test.sample)));
        }
        (tests, marks)
    }
}
