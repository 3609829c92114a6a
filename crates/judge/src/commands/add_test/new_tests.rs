//! Checks new tests with the validator and the solutions, and writes them only if all of them pass.

use std::fs::File;

use judge_course::Course;
use judge_engine::Rereadable;
use judge_model::authoring::{AddedTest, Counterexample};
use judge_model::digest::Digest;
use judge_model::error::{Error, FileContext, Result};
use judge_model::evidence::Excerpt;
use judge_model::package::ProblemPackage;
use judge_model::problem::{GeneratorCall, Problem, Test};

use super::answer::give_answer;
use super::as_case;
use super::groups::{
    as_member_of, candidate_groups, choose_group, groups_that_accept, review_groups,
};
use super::placement::{Placement, free_name};
use super::solution_trials::{WrongSolutions, try_solutions};
use super::writing::{TestToWrite, write_all};
use crate::authoring_tools::content::{
    has_empty_answer, hash_of_what_is_given, warn_of_empty_answer, warn_of_legacy_encoding,
};
use crate::authoring_tools::draft_test::DraftTest;
use crate::authoring_tools::{AuthoringTools, generated_tests};
use crate::course_engine::CourseEngine;
use crate::input_search::COUNTEREXAMPLE_LABEL;
use crate::prepared_problem::PreparedProblem;

const ANSWER_LINES_SHOWN: usize = 10;

/// A test that the teacher wants to add.
pub struct NewTest {
    pub input: NewInput,
    /// The answer that the teacher expects.
    pub expected: Option<LabelledText>,
}

pub enum NewInput {
    Text(LabelledText),
    /// What the generator prints when it is given these arguments.
    Generated(Vec<String>),
}

pub struct LabelledText {
    /// What to call it in messages: its file's name, if it has one.
    pub label: String,
    pub bytes: Vec<u8>,
}

/// One of the problem's tests, or one that is about to be.
struct KnownTest {
    name: String,
    input_hash: Digest,
}

/// A new test that has passed every check.
struct CheckedTest {
    group: String,
    draft: DraftTest,
    input_hash: Digest,
    wrong_solutions: WrongSolutions,
}

impl From<&Counterexample> for NewTest {
    fn from(counterexample: &Counterexample) -> Self {
        Self {
            input: NewInput::Text(LabelledText {
                label: COUNTEREXAMPLE_LABEL.to_owned(),
                bytes: counterexample.input.clone(),
            }),
            expected: None,
        }
    }
}

/// Adds all of the tests or none. The caller has checked the reference.
pub async fn add_all(
    engine: &CourseEngine,
    course: &Course,
    prepared: &PreparedProblem,
    new_tests: Vec<NewTest>,
    placement: &Placement,
) -> Result<Vec<AddedTest>> {
    let tools = AuthoringTools::new(engine, &prepared.package);
    let mut known = known_tests(tools.problem)?;
    warn_of_missing_validator(tools);

    let mut to_write = Vec::new();
    let mut added = Vec::new();
    for (index, new_test) in new_tests.into_iter().enumerate() {
        let CheckedTest {
            group,
            draft,
            input_hash,
            wrong_solutions,
        } = check_and_place(engine, prepared, &new_test, &known, placement).await?;
        let taken: Vec<&str> = known.iter().map(|test| test.name.as_str()).collect();
        let name = free_name(&group, placement.name_at(index).as_deref(), &taken)?;
        let test = test_in_package(tools.package, &name, &draft);
        known.push(KnownTest { name, input_hash });
        added.push(describe(&test, &draft, wrong_solutions)?);
        to_write.push(TestToWrite { draft, test });
    }

    write_all(tools, &to_write)?;
    review_groups(&engine.events, course, tools.package, &added);
    Ok(added)
}

fn known_tests(problem: &Problem) -> Result<Vec<KnownTest>> {
    let mut known = Vec::new();
    for test in &problem.tests {
        known.push(KnownTest {
            name: test.name.clone(),
            input_hash: hash_of_what_is_given(problem, test)?,
        });
    }
    Ok(known)
}

fn warn_of_missing_validator(tools: AuthoringTools<'_>) {
    if tools.package.validators.is_empty() {
        tools.engine.events.warning(format!(
            "{} has no validator, so nothing checks the input's form",
            tools.problem.id
        ));
    }
}

/// Fails unless the input is new and valid in its group, and every accepted solution agrees with its answer.
async fn check_and_place(
    engine: &CourseEngine,
    prepared: &PreparedProblem,
    new_test: &NewTest,
    known: &[KnownTest],
    placement: &Placement,
) -> Result<CheckedTest> {
    let tools = AuthoringTools::new(engine, &prepared.package);
    let (mut draft, label) = make_draft(tools, &new_test.input).await?;
    warn_of_legacy_encoding(tools, &draft.test.input, label)?;

    let input_hash = hash_of_what_is_given(tools.problem, &draft.test)?;
    if let Some(same) = known.iter().find(|test| test.input_hash == input_hash) {
        let message = format!("{label} is a duplicate of the test {}", same.name);
        return Err(Error::check(message).help("nothing was added"));
    }
    let candidates = candidate_groups(tools.problem, placement.group.as_deref());
    let accepting = groups_that_accept(tools, &candidates, &draft.test, label).await?;

    // The choice of a group rests on how the solutions fare, so they are first tried in any that would do.
    let mut group = accepting[0];
    draft.test = as_member_of(tools.package, group, &draft.test);
    let mut wrong_solutions = answer_and_try(tools, &mut draft, new_test, label).await?;
    if candidates.len() > 1 {
        group = choose_group(engine, prepared, &accepting, &wrong_solutions.caught).await?;
    }
    let member = as_member_of(tools.package, group, &draft.test);
    if member.checker_args != draft.test.checker_args || member.full_score != draft.test.full_score
    {
        draft.test = member;
        wrong_solutions = answer_and_try(tools, &mut draft, new_test, label).await?;
    }
    Ok(CheckedTest {
        group: group.to_owned(),
        draft,
        input_hash,
        wrong_solutions,
    })
}

/// Returns the draft, and what to call its input in messages.
async fn make_draft<'a>(
    tools: AuthoringTools<'_>,
    input: &'a NewInput,
) -> Result<(DraftTest, &'a str)> {
    match input {
        NewInput::Text(LabelledText { label, bytes }) => {
            Ok((DraftTest::from_bytes(tools, bytes, label)?, label))
        }
        NewInput::Generated(args) => {
            Ok((generate_draft(tools, args).await?, "the generated input"))
        }
    }
}

async fn generate_draft(tools: AuthoringTools<'_>, args: &[String]) -> Result<DraftTest> {
    let call = GeneratorCall {
        generator: tools.generator()?.clone(),
        args: args.to_vec(),
    };
    let template = Test {
        generator_call: Some(call.clone()),
        ..tools.package.blank_test.clone()
    };
    generated_tests::generate_reproducibly(tools, &call, &template).await
}

/// Gives the draft its answer, and runs every solution on it.
async fn answer_and_try(
    tools: AuthoringTools<'_>,
    draft: &mut DraftTest,
    new_test: &NewTest,
    label: &str,
) -> Result<WrongSolutions> {
    as_case::adopt_exit_code(tools, &mut draft.test).await?;
    give_answer(tools, draft, new_test.expected.as_ref(), label).await?;
    refuse_if_work_is_no_program(tools.problem, &draft.test, label)?;
    warn_of_empty_answer(tools, &draft.test, label)?;
    try_solutions(tools, &draft.test, label).await
}

/// Work for a suite usually only defines things. Everybody would pass a test of what that prints.
fn refuse_if_work_is_no_program(problem: &Problem, test: &Test, label: &str) -> Result<()> {
    let has_only_suite = problem.suite.is_some() && problem.cases().next().is_none();
    if has_only_suite && has_empty_answer(test)? {
        let message =
            format!("the answer to {label} is empty, and this problem has only unit tests");
        return Err(
            Error::check(message).help("add the test to a file in suite/; nothing was added")
        );
    }
    Ok(())
}

/// The draft's test under this name, with the paths that it will be written to.
fn test_in_package(package: &ProblemPackage, name: &str, draft: &DraftTest) -> Test {
    let folder = package.dir.join("tests");
    let mut test = draft.test.clone();
    test.name = name.to_owned();
    if as_case::is_needed_for(&test) {
        test.input = as_case::file_for(package, name);
        return test;
    }
    test.input = folder.join(format!("{name}.in"));
    if test.answer.is_some() {
        test.answer = Some(folder.join(format!("{name}.out")));
    }
    test
}

/// What the teacher is told about a new test.
fn describe(test: &Test, draft: &DraftTest, wrong_solutions: WrongSolutions) -> Result<AddedTest> {
    let mut answer = Excerpt::default();
    if let Some(path) = &draft.test.answer {
        let file = File::open(path).reading(path)?;
        answer = file.first_lines(ANSWER_LINES_SHOWN).reading(path)?;
    }
    Ok(AddedTest {
        name: test.name.clone(),
        path: test.input.display().to_string(),
        answer,
        catches: wrong_solutions.caught,
        misses: wrong_solutions.missed,
    })
}
