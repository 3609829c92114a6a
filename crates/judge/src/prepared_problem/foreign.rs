//! Completes a package in another judge's format without writing to it. The files that it lacks go in the cache.

use std::fs::File;
use std::path::PathBuf;

use futures_util::{StreamExt, TryStreamExt, stream};
use judge_engine::read_program;
use judge_language::LanguageFamily;
use judge_model::digest::Digest;
use judge_model::error::{Error, Result};
use judge_model::fault::Fault;
use judge_model::package::ProblemPackage;
use judge_model::problem::{GeneratorCall, Problem, Program, Role, Test, TestFileMode};
use judge_model::submission::SourceFile;
use judge_model::units::Time;
use judge_model::verdict::Verdict;
use judge_report::wording::test_message;

use super::time_limit::derive_time_limit;
use crate::authoring_tools::AuthoringTools;
use crate::authoring_tools::content::content_hash;
use crate::authoring_tools::stamp::fingerprint_as_built;
use crate::course_engine::{CourseEngine, as_error};

/// Polygon's label for the solution that gives the answers.
const MAIN_SOLUTION_LABEL: &str = "main";

pub async fn complete(engine: &CourseEngine, package: &mut ProblemPackage) -> Result<()> {
    leave_out_unknown_languages(engine, package).await;
    choose_reference(engine, package);
    package.problem.tests = tests_with_files(AuthoringTools::new(engine, package)).await?;
    if let Some(rule) = package.time_rule.take() {
        package.measured_under = Some(package.problem.limits);
        package.problem.limits.time = derive_time_limit(engine, package, rule).await?;
    }
    Ok(())
}

/// Drops the solutions and validators that we cannot run, with a warning. No verdict depends on them, and real packages
/// are full of languages that we lack.
async fn leave_out_unknown_languages(engine: &CourseEngine, package: &mut ProblemPackage) {
    let solutions = package.solutions.iter().map(|solution| &solution.program);
    let mut unknown = Vec::new();
    for program in solutions.chain(&package.validators) {
        if !can_run(engine, program).await {
            unknown.push(program.clone());
        }
    }
    let mut left_out = Vec::new();
    let solutions = &mut package.solutions;
    for solution in solutions.extract_if(.., |solution| unknown.contains(&solution.program)) {
        left_out.push(solution.program.name());
    }
    let validators = &mut package.validators;
    for validator in validators.extract_if(.., |validator| unknown.contains(validator)) {
        left_out.push(validator.name());
    }
    if !left_out.is_empty() {
        package.warnings.push(format!(
            "left out, as not one program in a language that we have: {}",
            left_out.join(", ")
        ));
    }
}

async fn can_run(engine: &CourseEngine, program: &Program) -> bool {
    let Ok(submission) = read_program(program) else {
        return false;
    };
    let Ok(plan) = engine.first_plan(&submission) else {
        return false;
    };
    // A script for some other interpreter looks like a ready executable.
    if plan.language.family == LanguageFamily::Executable {
        return plan.sources.files.iter().any(is_shell_script);
    }
    !plan.language.is_secondary()
        || engine
            .inner
            .builder
            .is_installed(&engine.language_set, plan.language)
            .await
}

/// Few machines have every secondary language, so a package's answers and its time limit rest on one only if they must.
pub fn is_in_secondary_language(engine: &CourseEngine, program: &Program) -> bool {
    let Ok(submission) = read_program(program) else {
        return false;
    };
    engine
        .first_plan(&submission)
        .is_ok_and(|plan| plan.language.is_secondary())
}

fn is_shell_script(file: &SourceFile) -> bool {
    let text = file.text();
    let first_line = text.lines().next().unwrap_or_default();
    first_line.trim_end().ends_with("sh")
}

/// Makes the accepted solution that starts quickest the reference, unless the package has a main solution that we can
/// run.
fn choose_reference(engine: &CourseEngine, package: &mut ProblemPackage) {
    if let Some(first) = package.solutions.first()
        && first.expectation.label == MAIN_SOLUTION_LABEL
        && !is_in_secondary_language(engine, &first.program)
    {
        return;
    }
    let accepted = package
        .solutions
        .iter()
        .filter(|solution| solution.expectation.is_accepted());
    let quickest = accepted.min_by_key(|solution| {
        let program = &solution.program;
        (
            is_in_secondary_language(engine, program),
            start_up_time(engine, program),
        )
    });
    package.reference = quickest.map(|solution| solution.program.clone());
}

fn start_up_time(engine: &CourseEngine, program: &Program) -> Time {
    match engine.languages().of_file(&program.name()) {
        Some(language) => language.allowance().extra_time,
        // A folder's name does not tell its language, so it ranks just behind the compiled ones.
        None => Time::millis(1),
    }
}

async fn tests_with_files(tools: AuthoringTools<'_>) -> Result<Vec<Test>> {
    // With the checker gone, an interactor's own file is what a run leaves. Polygon takes that for the answer.
    let without_checker = Problem {
        checkers: Vec::new(),
        ..tools.problem.clone()
    };
    stream::iter(&tools.problem.tests)
        .map(|test| test_with_files(tools, &without_checker, test.clone()))
        .buffered(tools.engine.parallel_runs())
        .try_collect()
        .await
}

async fn test_with_files(
    tools: AuthoringTools<'_>,
    without_checker: &Problem,
    mut test: Test,
) -> Result<Test> {
    if let Some(call) = test.generator_call.take() {
        test.input = cached_input(tools, &call).await?;
    }
    let lacks_answer = test.answer.take_if(|path| !path.exists()).is_some();
    if lacks_answer {
        test.answer = Some(cached_answer(tools, without_checker, &test).await?);
    }
    Ok(test)
}

async fn cached_input(tools: AuthoringTools<'_>, call: &GeneratorCall) -> Result<PathBuf> {
    let generator = fingerprint_as_built(tools, &call.generator, &call.args)?;
    let key = Digest::of(&("input", generator));
    let generate = tools.run_generator(&call.generator, &call.args);
    tools.engine.inner.cache.file(key, generate).await
}

async fn cached_answer(
    tools: AuthoringTools<'_>,
    without_checker: &Problem,
    test: &Test,
) -> Result<PathBuf> {
    let reference = tools.reference()?;
    let mut interactor = None;
    if let Some(checker) = &tools.problem.interactor {
        interactor = Some(fingerprint_as_built(tools, &checker.program, &[])?);
    }
    let input_hash = content_hash(&test.input, TestFileMode::Cleaned)?;
    let reference_hash = fingerprint_as_built(tools, reference, &[])?;
    let key = Digest::of(&("answer", reference_hash, interactor, input_hash));
    let answer = async {
        let output = match interactor {
            None => tools.run_reference(test).await?,
            Some(_) => interactor_output(tools.engine, without_checker, test, reference).await?,
        };
        if content_hash(&test.input, TestFileMode::Cleaned)? != input_hash {
            let path = test.input.display().to_string();
            return Err(as_error(Fault::TestFileChanged { path }));
        }
        Ok(output)
    };
    tools.engine.inner.cache.file(key, answer).await
}

/// What the interactor writes when it talks to the reference.
async fn interactor_output(
    engine: &CourseEngine,
    without_checker: &Problem,
    test: &Test,
    reference: &Program,
) -> Result<File> {
    let program = engine
        .build_solution(without_checker, reference, Role::Reference)
        .await?;
    let outcome = engine.run_test(without_checker, test, &program).await;
    match outcome.output {
        Some(output) if outcome.result.verdict == Verdict::Accepted => Ok(output),
        _ => Err(Error::check(format!(
            "the reference gets {} on the test {}: {}",
            outcome.result.verdict,
            test.name,
            test_message(&outcome.result)
        ))),
    }
}
