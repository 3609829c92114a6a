//! Judges one program in each way that there is to build it, until one is good enough. The best result counts.

use std::cell::Cell;

use judge_language::{BuildPlan, BuildPlans, Candidate, Purpose};
use judge_model::fault::Fault;
use judge_model::job::Job;
use judge_model::judgement::Judgement;
use judge_model::repair::Repair;
use judge_model::score::Number;
use judge_model::verdict::Verdict;

use super::guessed_encoding;
use super::judging_attempt::JudgingAttempt;
use crate::{Engine, LanguageSet};

pub struct CandidateJudge<'a> {
    engine: &'a Engine,
    job: &'a Job,
    set: &'a LanguageSet,
    /// The job's tests are on the progress bar once. Each further attempt adds them again.
    has_attempted: Cell<bool>,
}

impl<'a> CandidateJudge<'a> {
    pub fn new(engine: &'a Engine, job: &'a Job, set: &'a LanguageSet) -> Self {
        Self {
            engine,
            job,
            set,
            has_attempted: Cell::new(false),
        }
    }

    pub async fn judge(&self, candidate: &Candidate<'_>) -> Judgement {
        let languages = &self.set.languages;
        let mut plans = match BuildPlans::new(languages, candidate, Purpose::Judging) {
            Ok(plans) => plans,
            Err(fault) => return self.give_up(fault),
        };
        let mut best = self.judge_first_that_builds(&mut plans).await;
        if is_settled(&best) {
            return best;
        }
        for mut second_try in plans.second_tries(languages, &best) {
            let judgement = Box::pin(self.judge_first_that_builds(&mut second_try)).await;
            if is_settled(&judgement) {
                return judgement;
            }
            if merit(&judgement) > merit(&best) {
                best = judgement;
            }
        }
        let sources = plans.first().sources;
        if let Some(doubt) = guessed_encoding::doubt_about(&best, &sources, &self.job.problem) {
            best.put_in_doubt(doubt);
        }
        best
    }

    /// The judgement, `JE`, of a program that is not to be tried.
    pub fn give_up(&self, fault: Fault) -> Judgement {
        self.new_attempt().give_up(fault.into())
    }

    /// If no plan builds, this is the compile error of the work as it was handed in.
    async fn judge_first_that_builds(&self, plans: &mut BuildPlans<'_>) -> Judgement {
        let mut shown = self.judge_plan(plans.first()).await;
        let mut last_error = shown.compile_error().cloned();
        while let Some(error) = &last_error
            && let Some(plan) = plans.next_after(error)
        {
            let judgement = Box::pin(self.judge_plan(plan)).await;
            last_error = judgement.compile_error().cloned();
            if last_error.is_none() || plans.has_helpful_messages() {
                shown = judgement;
            }
        }
        shown
    }

    async fn judge_plan(&self, plan: BuildPlan<'_>) -> Judgement {
        self.new_attempt().judge_with_plan(self.set, plan).await
    }

    fn new_attempt(&self) -> JudgingAttempt<'a> {
        if self.has_attempted.replace(true) {
            self.engine.events.planned(self.job.selected_tests().len());
        }
        JudgingAttempt::new(self.engine, self.job)
    }
}

/// Whether no further try could give a better grade, or any grade at all.
fn is_settled(judgement: &Judgement) -> bool {
    judgement.is_unbeatable() || judgement.verdict == Verdict::JudgeError
}

/// Compares field by field. Output in UTF-8 is preferred for showing what is really wrong with it.
fn merit(judgement: &Judgement) -> (Option<Number>, usize, bool, usize) {
    let is_conversion = |repair: &&Repair| matches!(repair, Repair::ConvertedToUtf8 { .. });
    let converted = judgement.repairs.iter().filter(is_conversion).count();
    let was_built = judgement.build_error.is_none();
    (judgement.score, judgement.passed(), was_built, converted)
}
