//! Tries a converted problem in a temporary folder, before it joins the course.

use std::path::Path;

use judge_course::{Course, Listing, SETTINGS_FILE};
use judge_model::error::{Error, Result};
use judge_model::package::ProblemPackage;
use judge_model::problem::Role;

use super::solutions;
use crate::package_writing::NativePackage;
use crate::prepared_problem::PreparedProblem;

/// Solutions get their labels on the problem as it will be read, which may run tests that the package skipped.
///
/// Returns notes. It fails if the problem would not grade as the package does.
pub async fn try_and_add_solutions(
    native: &mut NativePackage<'_>,
    course: &Course,
) -> Result<Vec<String>> {
    let original = native.programs.package;
    let temporary = native.programs.engine.inner.workspace.new_folder()?;
    let folder = temporary.path();
    native.to_tree().write_to_temporary_folder(folder)?;
    let listing = Listing {
        id: original.problem.id.clone(),
        dir: folder.to_owned(),
    };
    let read_back = course
        .read(&listing)
        .map_err(|error| not_imported(original, folder, error))?;
    if read_back.blank_test.comparison != native.comparison {
        return Err(defaults_change_comparison(course, &listing.id));
    }
    let mut converted = PreparedProblem::as_it_is(read_back);
    if converted.problem.has_suite_or_checks() {
        converted = PreparedProblem::new(native.programs.engine, converted.package)
            .await
            .map_err(|error| not_imported(original, folder, error))?;
    }
    let mut notes = run_programs(native, &converted)
        .await
        .map_err(|error| not_imported(original, folder, error))?;
    for note in &mut notes {
        *note = without_folder(note, folder);
    }
    Ok(notes)
}

/// Builds the helpers, and adds the solutions under the labels that they earn. Returns notes.
async fn run_programs(
    native: &mut NativePackage<'_>,
    converted: &PreparedProblem,
) -> Result<Vec<String>> {
    let engine = native.programs.engine;
    engine.build_checkers(&converted.problem).await?;
    let mut notes = solutions::add(native, converted).await?;
    for validator in &converted.package.validators {
        // No verdict depends on it, so it does not stop the import.
        let built = engine.build_program(validator, Role::Validator).await;
        if built.is_err() {
            notes.push("the validator does not build here; `judge verify` says why".to_owned());
        }
    }
    Ok(notes)
}

pub fn defaults_change_comparison(course: &Course, id: &str) -> Error {
    Error::in_file(
        &course.root.join(SETTINGS_FILE),
        format!("[defaults] would change how {id} is compared"),
    )
    .help("move the comparison's keys into the problems that need them")
}

fn not_imported(original: &ProblemPackage, temporary_folder: &Path, cause: Error) -> Error {
    let message = format!(
        "{} is not imported: {}",
        original.dir.display(),
        without_folder(&cause.message, temporary_folder)
    );
    Error { message, ..cause }
}

/// The temporary folder is gone before anybody reads of it, so messages must not name it.
pub fn without_folder(text: &str, temporary_folder: &Path) -> String {
    text.replace(&format!("{}/", temporary_folder.display()), "")
}
