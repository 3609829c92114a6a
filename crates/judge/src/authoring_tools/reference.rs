//! Whether the reference can be trusted to give new answers.

use super::AuthoringTools;
use crate::course_engine::JobOptions;
use crate::prepared_problem::PreparedProblem;
use judge_engine::read_program;
use judge_model::error::{Error, Result};
use judge_model::package::ProblemPackage;
use judge_model::problem::Role;
use judge_model::problem::{Problem, Test};
use judge_model::score::Group;
use judge_model::verdict::Verdict;
use judge_report::wording::judgement_message;
use judge_report::wording::test_message;

impl AuthoringTools<'_> {
    /// Fails if the reference answers one of the chosen tests wrongly. One that is only slow may still give answers.
    pub async fn check_reference(&self, chosen: impl Fn(&Test) -> bool) -> Result<()> {
        let Self {
            engine,
            package,
            problem,
        } = *self;
        let tests: Vec<Test> = problem
            .tests
            .iter()
            .filter(|test| chosen(test))
            .cloned()
            .collect();
        let gives_answers = problem.interactor.is_none() && !tests.is_empty();
        let Some(reference) = package.reference.as_ref().filter(|_| gives_answers) else {
            return Ok(());
        };
        engine.build_program(reference, Role::Reference).await?;
        engine.events.planned(tests.len());
        // Without groups, no test is skipped for another's failure.
        let exam = PreparedProblem::as_it_is(ProblemPackage {
            problem: Problem {
                tests,
                scoring: Group::default(),
                ..problem.clone()
            },
            ..package.clone()
        });
        let (submission, plan) = (read_program(reference)?, JobOptions::cached());
        let judgement = Box::pin(engine.judge(&exam, &submission, &plan)).await;
        let mut results = exam.problem.tests.iter().zip(&judgement.tests);
        let wrong = results
            .find(|(_, result)| matches!(result.verdict, Verdict::WrongAnswer | Verdict::Partial));
        let Some((test, result)) = wrong else {
            if judgement.verdict == Verdict::JudgeError {
                engine.events.warning(format!(
                    "the reference could not be checked: {}",
                    judgement_message(&judgement)
                ));
            }
            return Ok(());
        };
        let remedy = match self.outdated(test)? {
            Some(reason) => format!("correct it if it is wrong; otherwise, {reason}"),
            None => format!(
                "correct it or that test's answer; `judge verify {}` shows more",
                problem.id
            ),
        };
        let message = format!(
            "the reference {} gets {} on the test {}: {}",
            reference.path.display(),
            result.verdict,
            test.name,
            test_message(result)
        );
        Err(Error::check(message).help(format!(
            "no answer is taken from a reference that fails a test: {remedy}"
        )))
    }
}
