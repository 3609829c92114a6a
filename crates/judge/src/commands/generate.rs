//! `judge gen`: makes the generated tests that are missing or out of date.

use futures_util::{StreamExt, TryStreamExt, stream};
use judge_model::authoring::GeneratedTest;
use judge_model::error::Result;
use judge_model::package::{PackageFormat, ProblemPackage};
use judge_model::problem::{GeneratorCall, Test};
use serde_json::json;

use crate::authoring_tools::reference_check::{TrustedTests, check_reference};
use crate::authoring_tools::{AuthoringTools, generated_tests};
use crate::cli::args::Global;
use crate::cli::{Exit, output};
use crate::session::Session;

struct TestToMake<'a> {
    tools: AuthoringTools<'a>,
    test: &'a Test,
    call: &'a GeneratorCall,
}

pub async fn command(global: &Global, problems: &[String]) -> Result<Exit> {
    let session = Session::open(global, problems.first())?;
    let tests = generate_all(&session, problems).await?;
    session.close();
    output::print(global, &json!({ "tests": tests }), |page| {
        judge_report::authoring::show_generated_tests(page, &tests)
    })?;
    Ok(Exit::Success)
}

/// Returns every generated test of these problems, whether or not it had to be made.
async fn generate_all(session: &Session, names: &[String]) -> Result<Vec<GeneratedTest>> {
    let mut packages = session.problems(names)?;
    packages.retain(may_be_written_to);
    let engine = session.start_engine(&packages, Vec::new()).await?;

    let mut listed = Vec::new();
    let mut to_make = Vec::new();
    for package in &packages {
        let tools = AuthoringTools::new(&engine, package);
        let mut needs_new_answers = false;
        for test in &package.problem.tests {
            let Some(call) = &test.generator_call else {
                continue;
            };
            let is_up_to_date = generated_tests::is_up_to_date(package, test)?;
            listed.push(GeneratedTest {
                problem: package.problem.id.clone(),
                name: test.name.clone(),
                made: !is_up_to_date,
            });
            if !is_up_to_date {
                to_make.push(TestToMake { tools, test, call });
                needs_new_answers = true;
            }
        }
        if needs_new_answers {
            check_reference(tools, TrustedTests::WrittenByHand).await?;
        }
    }
    make_all(to_make, engine.parallel_runs()).await?;
    Ok(listed)
}

fn may_be_written_to(package: &ProblemPackage) -> bool {
    package.format == PackageFormat::Native && package.zip.is_none()
}

async fn make_all(tests: Vec<TestToMake<'_>>, parallel_runs: usize) -> Result<()> {
    stream::iter(tests)
        .map(|TestToMake { tools, test, call }| generated_tests::make(tools, test, call))
        .buffered(parallel_runs)
        .try_collect()
        .await
}
