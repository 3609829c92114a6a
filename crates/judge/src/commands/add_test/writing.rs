//! Puts new tests into a problem's folder, so that a kill at any moment leaves each one whole or absent.

use std::fs;

use judge_course::edit;
use judge_course::unfinished_test::{is_left_over, waiting_path};
use judge_model::error::{FileContext, Result};
use judge_model::package::ProblemPackage;
use judge_model::problem::{GeneratorCall, Test};

use super::as_case;
use crate::authoring_tools::draft_test::DraftTest;
use crate::authoring_tools::{AuthoringTools, generated_tests};
use crate::files::{create_all, refuse_existing, wait_for_other_judges, write_atomically};

/// A draft, and the test that it is to become, whose files do not exist yet.
pub struct TestToWrite {
    pub draft: DraftTest,
    pub test: Test,
}

pub fn write_all(tools: AuthoringTools<'_>, tests: &[TestToWrite]) -> Result<()> {
    let _lock = wait_for_other_judges(&tools.package.dir)?;
    let mut waiting_files = Vec::new();
    let mut paths = Vec::new();
    for TestToWrite { draft, test } in tests {
        if as_case::is_needed_for(test) {
            as_case::write(tools.package, &test.name, &draft.test)?;
            continue;
        }
        make_way_for(test)?;
        if let Some(call) = &test.generator_call {
            // The test is listed first. If writing its files then fails, they are made when next needed.
            list_in_settings(tools.package, &test.name, call)?;
            generated_tests::write_files(tools, test, call, draft)?;
            continue;
        }
        let drafted = draft.test.input_and_answer();
        for (from, to) in drafted.into_iter().zip(test.input_and_answer()).rev() {
            waiting_files.push((waiting_path(to), fs::read(from).reading(from)?));
            paths.push(to);
        }
    }
    create_all(&waiting_files)?;
    for path in paths {
        fs::rename(waiting_path(path), path).writing(path)?;
    }
    Ok(())
}

/// Removes what a killed judge has left under this test's name. Fails if anything else is in the way.
fn make_way_for(test: &Test) -> Result<()> {
    refuse_existing(&test.input)?;
    if let Some(answer) = &test.answer {
        if is_left_over(answer) {
            let _ = fs::remove_file(answer);
        }
        refuse_existing(answer)?;
    }
    for path in test.input_and_answer() {
        let _ = fs::remove_file(waiting_path(path));
    }
    Ok(())
}

fn list_in_settings(package: &ProblemPackage, name: &str, call: &GeneratorCall) -> Result<()> {
    let path = package.dir.join("problem.toml");
    let settings = edit::with_generated_test(&path, name, &call.args)?;
    write_atomically(&path, |out| out.write_all(settings.as_bytes()))
}
