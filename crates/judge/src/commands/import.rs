//! Turns packages of any format into native problems.

mod leftovers;
mod solutions;

use std::path::{Path, PathBuf};

use super::export::naming::plain;
use super::export::native::Native;
use super::export::tree::Tree;
use super::export::{programs, statement};
use crate::cli::Exit;
use crate::cli::args::Global;
use crate::course_engine::CourseEngine;
use crate::prepared_problem::PreparedProblem;
use crate::session::Session;
use judge_course::{Course, Listing, SETTINGS_FILE, is_archive};
use judge_model::error::{Error, FileContext, Result};
use judge_model::names::{is_junk, natural_order};
use judge_model::package::ProblemPackage;
use judge_model::problem::Role;
use judge_model::submission::file_name;
use judge_model::transfer::TransferredProblem;

pub async fn command(global: &Global, source: &Path, id: Option<&str>) -> Result<Exit> {
    let session = Session::open(global, None)?;
    let problems = import(&session, source, id).await?;
    session.close();
    let ids: Vec<&str> = problems.iter().map(|problem| problem.id.as_str()).collect();
    super::export::print(
        global,
        "Imported",
        &problems,
        &format!("judge verify {}", ids.join(" ")),
    )
}

/// `id` may have folders before it, as for `judge new`.
pub async fn import(
    session: &Session,
    source: &Path,
    id: Option<&str>,
) -> Result<Vec<TransferredProblem>> {
    import_all(session, source, id)
        .await
        .map_err(|error| session.course.error_naming_zips(error))
}

async fn import_all(
    session: &Session,
    source: &Path,
    id: Option<&str>,
) -> Result<Vec<TransferredProblem>> {
    let course = &session.course;
    let problems = read_source(course, source)?;
    if id.is_some() && problems.len() > 1 {
        return Err(Error::in_file(
            source,
            format!(
                "there are {} problems here, and --id names one",
                problems.len()
            ),
        )
        .help("leave --id out, or import them one at a time"));
    }
    let mut names: Vec<String> = Vec::new();
    for package in &problems {
        names.push(free_name(
            course,
            id.map_or_else(
                || plain(&package.problem.id, char::is_alphanumeric),
                str::to_owned,
            ),
            &names,
        )?);
    }
    let engine = session
        .start_engine(&problems, vec![source.to_owned()])
        .await?;
    let (mut tree, mut imported, mut folder) = (Tree::default(), Vec::new(), course.problems_dir());
    for (package, name) in problems.into_iter().zip(&names) {
        let derives_time = package.time_rule.is_some();
        let generates = package
            .problem
            .tests
            .iter()
            .any(|test| test.generator_call.is_some());
        let mut package = PreparedProblem::for_judging(&engine, package)
            .await?
            .package;
        package.problem.id = file_name(name).to_owned();
        let mut notes = package.warnings.clone();
        if derives_time {
            notes.push(format!(
                "the time limit, {}, was derived on this machine and is now fixed",
                package.problem.limits.time
            ));
        }
        if generates {
            notes.push(
                "the generator calls are left out; the tests that they make are stored as files"
                    .to_owned(),
            );
        }
        tree.graft(
            &package.problem.id,
            convert(course, &engine, &package, &mut notes).await?,
        );
        let path = course.problems_dir().join(name);
        folder = path.parent().map_or(folder, Path::to_owned);
        let notes = notes.iter().map(|note| course.naming_zips(note)).collect();
        imported.push(TransferredProblem::new(&package, &path, notes));
    }
    tree.add_to_folder(&folder)?;
    Ok(imported)
}

/// One package, or each in a folder of them.
fn read_source(course: &Course, source: &Path) -> Result<Vec<ProblemPackage>> {
    let real = source.canonicalize().reading(source)?;
    let mut packages: Vec<PathBuf> = Vec::new();
    if real.is_dir() {
        packages.extend(
            Course::open(&real)?
                .discover()?
                .into_iter()
                .filter_map(|found| found.dir.canonicalize().ok()),
        );
        if !packages.contains(&real) {
            let entries = real
                .read_dir()
                .reading(source)?
                .flatten()
                .map(|entry| entry.path());
            packages.extend(
                entries.filter(|path| is_archive(path) && !is_junk(&programs::name_of(path))),
            );
        }
    }
    if packages.is_empty() {
        packages.push(real);
    }
    packages
        .sort_by(|left, right| natural_order(&left.to_string_lossy(), &right.to_string_lossy()));
    packages.dedup();
    packages
        .iter()
        .map(|path| course.problem(&path.to_string_lossy()))
        .collect()
}

fn free_name(course: &Course, name: String, chosen: &[String]) -> Result<String> {
    let help = "give another id with --id, such as week-1/two-sum";
    let dir = course.place_for(&name).map_err(|error| error.help(help))?;
    if chosen.contains(&name) {
        Err(Error::in_file(&dir, "this problem already exists").help(help))
    } else {
        Ok(name)
    }
}

async fn convert(
    course: &Course,
    engine: &CourseEngine,
    package: &ProblemPackage,
    notes: &mut Vec<String>,
) -> Result<Tree> {
    let mut native = Native::new(engine, package, false)?;
    notes.extend_from_slice(&native.differences);
    let statement = statement::read(package)?;
    native.add_statement(&statement, notes);
    if let Some((path, kind)) = package
        .statement
        .as_ref()
        .zip(statement.converted_from.as_ref())
    {
        native
            .tree
            .copy(&format!("original.{kind}"), path, &package.dir)?;
        notes.push(format!(
            "the statement was not Markdown; check statement.md against original.{kind}"
        ));
    }
    if let Some((first, others)) = package.validators.split_first() {
        match native.add_arguments(package, "validator-args", |test| &test.validator_args) {
            true => native.add_helper(engine, package, "validator", first)?,
            false => notes.push(format!(
                "left out the validator {}: its arguments differ within a group",
                first.name()
            )),
        }
        notes.extend(
            others
                .iter()
                .map(|other| format!("left out the validator {}: a problem has one", other.name())),
        );
    }
    if let Some(generator) = &package.generator {
        native.add_helper(engine, package, "generator", generator)?;
    }
    notes.extend(leftovers::note(package, &statement));

    // Solutions get their labels on the problem as it will be read, which may run tests that the package skipped.
    let trial = engine.inner.workspace.new_folder()?;
    native.finished().write_in(trial.path())?;
    // That folder is gone before anybody reads of it.
    let without_trial = |text: &str| text.replace(&format!("{}/", trial.path().display()), "");
    let unusable = |error: Error| {
        let message = format!(
            "{} is not imported: {}",
            package.dir.display(),
            without_trial(&error.message)
        );
        Error { message, ..error }
    };
    let written = course
        .read(&Listing {
            id: package.problem.id.clone(),
            dir: trial.path().to_owned(),
        })
        .map_err(unusable)?;
    if written.blank_test.comparison != native.comparison {
        return Err(Error::in_file(
            &course.root.join(SETTINGS_FILE),
            format!(
                "[defaults] would change how {} is compared",
                package.problem.id
            ),
        )
        .help("move the comparison's keys into the problems that need them"));
    }
    let exam = PreparedProblem::as_it_is(written);
    engine
        .build_checkers(&exam.problem)
        .await
        .map_err(unusable)?;
    let mut remarks = solutions::add(&mut native, engine, package, &exam)
        .await
        .map_err(unusable)?;
    for validator in &exam.package.validators {
        // No verdict depends on it, so it does not stop the import.
        if engine
            .build_program(validator, Role::Validator)
            .await
            .is_err()
        {
            remarks.push("the validator does not build here; `judge verify` says why".to_owned());
        }
    }
    notes.extend(remarks.iter().map(|remark| without_trial(remark)));
    Ok(native.finished())
}
