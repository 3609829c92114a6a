//! One submission on one problem: build it, run the tests side by side, and score it.

use std::collections::HashMap;
use std::time::Duration;

use futures_util::future::join_all;

use crate::build::{self, Note};
use crate::sheet::Sheet;
use crate::trial::Trial;
use crate::{BuildError, Engine, Exam};
use judge_model::digest::Digest;
use judge_model::event::Event;
use judge_model::judgement::{Judgement, TestResult};
use judge_model::limits::Limits;
use judge_model::score::Number;
use judge_model::submission::Submission;
use judge_model::verdict::Verdict;

#[derive(Clone, Default)]
pub struct Plan {
    /// Indexes of the tests to run; all of them unless given.
    pub only: Option<Vec<usize>>,
    pub fail_fast: bool,
    /// Take test results from the cache, and put new ones in it.
    pub remember: bool,
    /// Replaces the problem's limits, allowance included.
    pub limits: Option<Limits>,
}

impl Engine {
    /// A rough guess, good only for putting work in order.
    pub fn expected_cost(&self, exam: &Exam, submission: &Submission) -> Duration {
        let languages = submission
            .files
            .iter()
            .filter_map(|file| self.languages.of_file(&file.path));
        let tests = exam.problem.tests.len() as u32;
        languages
            .map(|language| language.usual_build.0 + language.allowance().extra_time.0 / 3 * tests)
            .max()
            .unwrap_or_default()
    }

    /// A scratch file that nothing uses is no reason for a compile error, nor for passing the source limit.
    pub async fn judge(&self, exam: &Exam, submission: &Submission, plan: &Plan) -> Judgement {
        let whole = self.judge_as_it_is(exam, submission, plan).await;
        let trimmed = (whole.verdict == Verdict::CompileError)
            .then(|| self.languages.without_spare_files(submission));
        let Some(trimmed) = trimmed.flatten() else {
            return whole;
        };
        (self.events)(Event::Planned(whole.tests.len()));
        match Box::pin(self.judge_as_it_is(exam, &trimmed, plan)).await {
            second if second.verdict == Verdict::CompileError => whole,
            second => Judgement {
                source_hash: whole.source_hash,
                ..second
            },
        }
    }

    async fn judge_as_it_is(&self, exam: &Exam, submission: &Submission, plan: &Plan) -> Judgement {
        let problem = &exam.problem;
        let selected = plan
            .only
            .clone()
            .unwrap_or_else(|| (0..problem.tests.len()).collect());
        let mut judgement = Judgement {
            problem: problem.id.clone(),
            language: None,
            isolation: self.level().name(),
            verdict: Verdict::Accepted,
            score: None,
            max_score: Number::points(problem.max_score()),
            message: String::new(),
            compiler_messages: String::new(),
            repairs: submission.repairs.clone(),
            toolchain: None,
            limits: problem.limits,
            source_hash: submission.digest(),
            tests_hash: None,
            groups: Vec::new(),
            tests: Vec::new(),
            left_out: problem.tests.len() - selected.len(),
        };
        let sheet = Sheet::new(exam, &selected, plan.fail_fast);
        let outcome = self
            .examine(exam, submission, plan, &sheet, &mut judgement)
            .await;
        (self.events)(Event::Finished(selected.len() - sheet.reported.get()));
        let (tests, marks) = sheet.finish();
        let scores = problem.scoring.score(&marks);
        judgement.verdict = Verdict::overall(tests.iter().map(|test| test.verdict));
        (judgement.tests, judgement.groups) = (tests, scores.groups);
        match outcome {
            Ok(()) if judgement.verdict == Verdict::JudgeError => {
                judgement.message = judgement
                    .first_failure()
                    .map(|test| test.message.clone())
                    .unwrap_or_default();
            }
            Ok(()) => {}
            Err(BuildError::Judge(reason)) => {
                (judgement.verdict, judgement.message) = (Verdict::JudgeError, reason)
            }
            Err(BuildError::Compile { reason, messages }) => {
                judgement.verdict = Verdict::CompileError;
                (judgement.message, judgement.compiler_messages) =
                    (format!("the program {reason}"), messages);
            }
        }
        match judgement.verdict {
            Verdict::JudgeError => judgement.groups.clear(),
            _ => judgement.score = Some(scores.score),
        }
        judgement
    }

    async fn examine(
        &self,
        exam: &Exam,
        submission: &Submission,
        plan: &Plan,
        sheet: &Sheet<'_>,
        judgement: &mut Judgement,
    ) -> Result<(), BuildError> {
        let (language, source) = self
            .languages
            .prepare(&self.with_included(&exam.problem, submission)?)?;
        judgement.language = Some(language.name.clone());
        judgement.repairs.extend(source.repairs.iter().cloned());
        judgement.limits = plan
            .limits
            .unwrap_or_else(|| exam.problem.limits_with(language.allowance()));
        let limits = judgement.limits;
        let installed = self.installed(language).await.map_err(BuildError::Judge)?;
        judgement.toolchain =
            Some(installed.toolchain.version.clone()).filter(|version| !version.is_empty());
        let digests = if plan.remember {
            self.digests(exam).await?
        } else {
            &[]
        };
        judgement.tests_hash = plan.remember.then(|| Digest::of(&digests));
        if source.size > limits.source.0 {
            let reason = format!(
                "is {} bytes long; the source limit is {}",
                source.size, limits.source
            );
            return Err(BuildError::Compile {
                reason,
                messages: String::new(),
            });
        }

        let build_key = build::key(&installed, &source);
        let journal = self.store.journal(Digest::of(&(
            build_key,
            limits,
            &exam.problem.id,
            &source.disguises,
        )));
        let known: HashMap<Digest, TestResult> = if plan.remember {
            journal.read().into_iter().collect()
        } else {
            HashMap::new()
        };
        for &index in sheet.selected {
            if let Some(result) = digests.get(index).and_then(|digest| known.get(digest)) {
                let test = &exam.problem.tests[index];
                sheet.enter(
                    index,
                    TestResult {
                        name: test.name.clone(),
                        sample: test.sample,
                        cached: true,
                        ..result.clone()
                    },
                );
            }
        }
        let runs = sheet.left_to_run();
        if runs == 0
            && let Some(Note {
                failure: None,
                messages,
            }) = self.store.artifact_note(build_key)
        {
            judgement.compiler_messages = source.undisguise(&messages);
            return Ok(());
        }

        let (program, referees, ()) = tokio::join!(biased; self.build_source(installed, source), self.referees(exam), self.pool.expect(runs));
        let (program, _) = (program?, referees?);
        judgement.compiler_messages = program.messages();
        // One lane more than there are jobs: while one test is checked, the next is already waiting for its turn.
        let lanes = (0..=self.jobs()).map(|_| async {
            while let Some(index) = sheet.next() {
                let trial = Trial {
                    exam,
                    test: &exam.problem.tests[index],
                    program: &program,
                    limits,
                };
                let result = self.try_test(&trial).await.result;
                if let Some(digest) = digests
                    .get(index)
                    .filter(|_| result.verdict != Verdict::JudgeError)
                {
                    journal.append(&(digest, &result));
                }
                sheet.enter(index, result);
                sheet.reported.update(|count| count + 1);
                (self.events)(Event::Finished(1));
            }
        });
        join_all(lanes).await;
        self.discard(program);
        Ok(())
    }
}
