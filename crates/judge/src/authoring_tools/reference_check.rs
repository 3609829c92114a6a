//! Checks that the reference can be trusted to give new answers, by judging it on the tests that exist.

use judge_model::error::{Error, Result};
use judge_model::judgement::TestResult;
use judge_model::package::ProblemPackage;
use judge_model::problem::{Program, Role, Test};
use judge_model::score::Group;
use judge_model::verdict::Verdict;
use judge_report::wording::{InWords, judgement_message, test_message};

use super::AuthoringTools;
use super::stamp::check_if_outdated;
use crate::course_engine::JobOptions;
use crate::prepared_problem::PreparedProblem;

/// The tests whose answers the reference must agree with.
#[derive(Clone, Copy, PartialEq)]
pub enum TrustedTests {
    All,
    /// Generated tests are left out, since the reference is about to replace their answers.
    WrittenByHand,
}

/// Fails if the reference answers a trusted test wrongly. One that is only slow may still give answers.
pub async fn check_reference(tools: AuthoringTools<'_>, trusted: TrustedTests) -> Result<()> {
    let Some(reference) = &tools.package.reference else {
        return Ok(());
    };
    let mut tests = tools.problem.tests.clone();
    if trusted == TrustedTests::WrittenByHand {
        tests.retain(|test| test.generator_call.is_none());
    }
    // In an interactive problem the reference gives no answers.
    if tools.problem.interactor.is_some() || tests.is_empty() {
        return Ok(());
    }

    let engine = tools.engine;
    engine
        .build_solution(tools.problem, reference, Role::Reference)
        .await?;
    engine.events.planned(tests.len());
    let prepared = with_only_these_tests(tools.package, tests);
    let options = JobOptions::cached();
    let judgement = Box::pin(engine.judge_program(&prepared, reference, &options)).await?;

    for (test, result) in prepared.problem.tests.iter().zip(&judgement.tests) {
        if matches!(result.verdict, Verdict::WrongAnswer | Verdict::Partial) {
            let help = advice_on_failed_test(tools.package, test)?;
            return Err(wrong_reference(reference, test, result).help(help));
        }
    }
    if judgement.verdict == Verdict::JudgeError {
        let cause = judgement_message(&judgement);
        let warning = format!("the reference could not be checked: {cause}");
        engine.events.warning(warning);
    }
    Ok(())
}

fn with_only_these_tests(package: &ProblemPackage, tests: Vec<Test>) -> PreparedProblem {
    let mut package = package.clone();
    package.problem.tests = tests;
    // Without groups, no test is skipped for another's failure.
    package.problem.scoring = Group::default();
    PreparedProblem::as_it_is(package)
}

fn wrong_reference(reference: &Program, test: &Test, result: &TestResult) -> Error {
    Error::check(format!(
        "the reference {} gets {} on the test {}: {}",
        reference.path.display(),
        result.verdict,
        test.name,
        test_message(result)
    ))
}

fn advice_on_failed_test(package: &ProblemPackage, test: &Test) -> Result<String> {
    let remedy = match check_if_outdated(package, test)? {
        Some(outdated) => format!(
            "correct it if it is wrong; otherwise, {}",
            outdated.in_words()
        ),
        None => format!(
            "correct it or that test's answer; `judge verify {}` shows more",
            package.problem.id
        ),
    };
    Ok(format!(
        "no answer is taken from a reference that fails a test: {remedy}"
    ))
}
