//! `judge import`: turns packages of any format into native problems.

mod assignments;
mod conversion;
mod labels;
mod solutions;
mod source;
mod trial;
mod unused_files;

use std::path::Path;

use judge_course::Course;
use judge_course::autograders::read_assignments;
use judge_model::error::{Error, Result};
use judge_model::package::ProblemPackage;
use judge_model::submission::file_name;
use judge_model::transfer::TransferredProblem;

use crate::cli::Exit;
use crate::cli::args::Global;
use crate::course_engine::CourseEngine;
use crate::package_writing::file_names::safe_name;
use crate::package_writing::{FileTree, print_written};
use crate::prepared_problem::PreparedProblem;
use crate::session::Session;

const CHOOSE_ANOTHER_ID: &str = "give another id with --id, such as week-1/two-sum";

/// `id` may have folders before it, as for `judge new`.
pub async fn command(global: &Global, source: &Path, id: Option<&str>) -> Result<Exit> {
    let session = Session::open(global, None)?;
    let problems = import_all(&session, source, id)
        .await
        .map_err(|error| session.course.error_naming_zips(error))?;
    session.close();
    let ids: Vec<&str> = problems.iter().map(|problem| problem.id.as_str()).collect();
    let next_step = format!("judge verify {}", ids.join(" "));
    print_written(global, "Imported", &problems, &next_step)?;
    Ok(Exit::Success)
}

/// Writes all the problems or none.
async fn import_all(
    session: &Session,
    source: &Path,
    id: Option<&str>,
) -> Result<Vec<TransferredProblem>> {
    let course = &session.course;
    let found = read_assignments(source)?;
    if !found.is_empty() {
        return assignments::import(course, found, source, id);
    }
    let packages = source::read_packages(course, source)?;
    if id.is_some() && packages.len() > 1 {
        return Err(too_many_for_one_id(source, packages.len()));
    }
    let names = Vec::from_iter(
        packages
            .iter()
            .map(|package| name_for(&package.problem.id, id)),
    );
    check_names_are_free(course, &names)?;
    let secrets = vec![source.to_owned()];
    let engine = session.start_engine(&packages, secrets).await?;
    let mut tree = FileTree::default();
    let mut imported = Vec::new();
    for (package, name) in packages.into_iter().zip(&names) {
        imported.push(add_problem(&mut tree, course, &engine, package, name).await?);
    }
    write_problems(&tree, course, &names)?;
    Ok(imported)
}

fn too_many_for_one_id(source: &Path, count: usize) -> Error {
    let message = format!("there are {count} problems here, and --id names one");
    Error::in_file(source, message).help("leave --id out, or import them one at a time")
}

/// A problem's path under `problems`.
fn name_for(own_name: &str, id: Option<&str>) -> String {
    match id {
        Some(id) => id.to_owned(),
        None => safe_name(own_name, char::is_alphanumeric),
    }
}

fn check_names_are_free(course: &Course, names: &[String]) -> Result<()> {
    for (index, name) in names.iter().enumerate() {
        let dir = course
            .place_for(name)
            .map_err(|error| error.help(CHOOSE_ANOTHER_ID))?;
        if names[..index].contains(name) {
            return Err(Error::in_file(&dir, "this problem already exists").help(CHOOSE_ANOTHER_ID));
        }
    }
    Ok(())
}

/// Only `--id` can put folders in a name, so all the problems go in the same folder.
fn write_problems(tree: &FileTree, course: &Course, names: &[String]) -> Result<()> {
    let first_path = course.problems_dir().join(&names[0]);
    tree.write_to_folder(first_path.parent().unwrap_or(&first_path))
}

/// Converts a package, tries the result, and adds it to the tree in a folder named after its new id.
async fn add_problem(
    tree: &mut FileTree,
    course: &Course,
    engine: &CourseEngine,
    original: ProblemPackage,
    name: &str,
) -> Result<TransferredProblem> {
    let mut notes = Vec::new();
    let mut package = prepare(engine, original, &mut notes).await?;
    package.problem.id = file_name(name).to_owned();
    let mut native = conversion::to_native(engine, &package, &mut notes)?;
    notes.extend(trial::try_and_add_solutions(&mut native, course).await?);
    tree.add_folder(&package.problem.id, native.to_tree());
    for note in &mut notes {
        *note = course.naming_zips(note);
    }
    let path = course.problems_dir().join(name);
    Ok(TransferredProblem::new(&package, &path, notes))
}

/// Makes the package's missing tests and time limit, and notes that they will not be made again.
async fn prepare(
    engine: &CourseEngine,
    package: ProblemPackage,
    notes: &mut Vec<String>,
) -> Result<ProblemPackage> {
    let derives_time_limit = package.time_rule.is_some();
    let mut tests = package.problem.tests.iter();
    let generates_tests = tests.any(|test| test.generator_call.is_some());
    let package = PreparedProblem::for_judging(engine, package).await?.package;
    notes.extend_from_slice(&package.warnings);
    if derives_time_limit {
        notes.push(format!(
            "the time limit, {}, was derived on this machine and is now fixed",
            package.problem.limits.time
        ));
    }
    if generates_tests {
        notes.push(
            "the generator calls are left out; the tests that they make are stored as files"
                .to_owned(),
        );
    }
    Ok(package)
}
