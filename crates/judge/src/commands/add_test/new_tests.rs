//! Checks new tests with the validator and the solutions, and writes them only if all of them pass.

use std::fs::{self, File};

use judge_course::{Course, edit};
use judge_engine::Rereadable;
use judge_model::authoring::AddedTest;
use judge_model::digest::Digest;
use judge_model::error::{Error, FileContext, Result};
use judge_model::evidence::Excerpt;
use judge_model::package::ProblemPackage;
use judge_model::problem::{GeneratorCall, Problem, Test};
use judge_report::wording::InWords;

use super::answer::give_answer;
use super::groups::{choose_group, review_groups};
use super::placement::{Placement, free_name};
use super::solution_trials::{WrongSolutions, try_solutions};
use crate::authoring_tools::content::{
    content_hash, warn_of_empty_answer, warn_of_legacy_encoding,
};
use crate::authoring_tools::draft_test::DraftTest;
use crate::authoring_tools::validation::why_invalid;
use crate::authoring_tools::{AuthoringTools, generated_tests};
use crate::course_engine::CourseEngine;
use crate::files::{create_all, write_atomically};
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
    draft: DraftTest,
    input_hash: Digest,
    wrong_solutions: WrongSolutions,
}

/// A draft, and the test that it is to become, whose files do not exist yet.
struct TestToWrite {
    draft: DraftTest,
    test: Test,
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
    for new_test in new_tests {
        let CheckedTest {
            draft,
            input_hash,
            wrong_solutions,
        } = check(tools, new_test, &known).await?;
        let group = match &placement.group {
            Some(group) => group.clone(),
            None => choose_group(engine, prepared, &wrong_solutions.caught).await?,
        };
        let taken: Vec<&str> = known.iter().map(|test| test.name.as_str()).collect();
        let name = free_name(&group, placement.name.as_deref(), &taken)?;
        let test = test_in_package(tools.package, &name, &draft);
        known.push(KnownTest { name, input_hash });
        added.push(describe(&test, &draft, wrong_solutions)?);
        to_write.push(TestToWrite { draft, test });
    }

    write_all(tools.package, &to_write)?;
    review_groups(&engine.events, course, tools.package, &added);
    Ok(added)
}

fn known_tests(problem: &Problem) -> Result<Vec<KnownTest>> {
    let mut known = Vec::new();
    for test in &problem.tests {
        known.push(KnownTest {
            name: test.name.clone(),
            input_hash: content_hash(&test.input, problem.test_file_mode)?,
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

/// Fails unless the input is new and valid, and every accepted solution agrees with its answer.
async fn check(
    tools: AuthoringTools<'_>,
    new_test: NewTest,
    known: &[KnownTest],
) -> Result<CheckedTest> {
    let (mut draft, label) = match new_test.input {
        NewInput::Text(LabelledText { label, bytes }) => {
            (DraftTest::from_bytes(tools, &bytes, &label)?, label)
        }
        NewInput::Generated(args) => (
            generate_draft(tools, args).await?,
            "the generated input".to_owned(),
        ),
    };
    warn_of_legacy_encoding(tools, &draft.test.input, &label)?;

    let input_hash = content_hash(&draft.test.input, tools.problem.test_file_mode)?;
    if let Some(same) = known.iter().find(|test| test.input_hash == input_hash) {
        let message = format!("{label} is a duplicate of the test {}", same.name);
        return Err(Error::check(message).help("nothing was added"));
    }
    if let Some(reason) = why_invalid(tools, &draft.test).await? {
        let message = format!("the validator rejects {label}: {}", reason.in_words());
        return Err(Error::check(message).help("nothing was added"));
    }

    give_answer(tools, &mut draft, new_test.expected.as_ref(), &label).await?;
    warn_of_empty_answer(tools, &draft.test, &label)?;
    let wrong_solutions = try_solutions(tools, &draft.test, &label).await?;
    Ok(CheckedTest {
        draft,
        input_hash,
        wrong_solutions,
    })
}

async fn generate_draft(tools: AuthoringTools<'_>, args: Vec<String>) -> Result<DraftTest> {
    let call = GeneratorCall {
        generator: tools.generator()?.clone(),
        args,
    };
    let template = Test {
        generator_call: Some(call.clone()),
        ..tools.package.blank_test.clone()
    };
    generated_tests::generate_reproducibly(tools, &call, &template).await
}

/// The draft's test under this name, with the paths that its files will have.
fn test_in_package(package: &ProblemPackage, name: &str, draft: &DraftTest) -> Test {
    let folder = package.dir.join("tests");
    let mut test = draft.test.clone();
    test.name = name.to_owned();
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

fn write_all(package: &ProblemPackage, tests: &[TestToWrite]) -> Result<()> {
    let mut files = Vec::new();
    for TestToWrite { draft, test } in tests {
        if let Some(call) = &test.generator_call {
            // The test is listed first. If writing its files then fails, they are made when next needed.
            list_in_settings(package, &test.name, call)?;
            generated_tests::write_files(package, test, call, draft)?;
            continue;
        }
        let drafted = draft.test.input_and_answer();
        for (from, to) in drafted.into_iter().zip(test.input_and_answer()) {
            files.push((to.to_owned(), fs::read(from).reading(from)?));
        }
    }
    create_all(&files)
}

fn list_in_settings(package: &ProblemPackage, name: &str, call: &GeneratorCall) -> Result<()> {
    let path = package.dir.join("problem.toml");
    let settings = edit::with_generated_test(&path, name, &call.args)?;
    write_atomically(&path, |out| out.write_all(settings.as_bytes()))
}
