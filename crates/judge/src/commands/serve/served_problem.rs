//! Gathers what students get of a problem.

use std::path::Path;

use judge_language::read_files;
use judge_model::error::{FileContext, Result};
use judge_model::names::name_of;
use judge_model::package::{PackageFormat, ProblemPackage};
use judge_model::problem::Problem;
use judge_model::submission::SourceFile;
use judge_model::suite::{SAMPLE_GROUP, group_of_suite_folder};
use judge_server::{FileBytes, PublicFile, ServedProblem};

use super::problem_version;
use crate::commands::show;
use crate::course_engine::CourseEngine;
use crate::package_writing::StatementCopy;
use crate::prepared_problem::PreparedProblem;
use crate::session::Session;

pub async fn of(
    session: &Session,
    engine: &CourseEngine,
    prepared: &PreparedProblem,
) -> Result<ServedProblem> {
    let package = &prepared.package;
    let statement = StatementCopy::read_for_students(package)?;
    for link in &statement.left_out {
        session
            .events
            .warning(format!("{}: {}", package.problem.id, link.note()));
    }
    let mut handout = show::handout(session, package)?;
    handout.statement = statement.markdown;
    // It has been derived by now.
    handout.summary.time_limit_derived = false;
    let starter = package
        .starter
        .as_ref()
        .map(|starter| read_files(&starter.path));
    Ok(ServedProblem {
        package: package.clone(),
        problem: prepared.problem.clone(),
        handout,
        statement_files: statement
            .files
            .into_iter()
            .map(|(path, bytes)| SourceFile::new(path, bytes))
            .collect(),
        starter: starter.transpose()?.unwrap_or_default(),
        other_files: [
            data_files(&prepared.problem),
            sample_suite(&prepared.problem)?,
            attachments(package)?,
        ]
        .concat(),
        version: problem_version::of(session, &prepared.package, prepared.snapshot(engine).await?)?,
    })
}

fn data_files(problem: &Problem) -> Vec<PublicFile> {
    let mut files = Vec::new();
    for file in &problem.data_files {
        files.push(PublicFile {
            name: format!("data/{}", file.name),
            bytes: FileBytes::OnDisk(file.path.clone()),
        });
    }
    files
}

/// The ICPC format keeps what contestants get in a folder of its own.
fn attachments(package: &ProblemPackage) -> Result<Vec<PublicFile>> {
    let folder = package.dir.join("attachments");
    if package.format != PackageFormat::Icpc || !folder.is_dir() {
        return Ok(Vec::new());
    }
    files_in(&folder, "attachments")
}

fn files_in(folder: &Path, shown_folder: &str) -> Result<Vec<PublicFile>> {
    let public = |file: SourceFile| PublicFile {
        name: format!("{shown_folder}/{}", file.path),
        bytes: FileBytes::Held(file.bytes),
    };
    Ok(read_files(folder)?.into_iter().map(public).collect())
}

fn sample_suite(problem: &Problem) -> Result<Vec<PublicFile>> {
    let Some(suite) = &problem.suite else {
        return Ok(Vec::new());
    };
    let folder = &suite.files.folder;
    let mut files = Vec::new();
    for entry in folder.read_dir().into_iter().flatten() {
        let group = entry.reading(folder)?.path();
        if !group.is_dir() || group_of_suite_folder(&name_of(&group)) != SAMPLE_GROUP {
            continue;
        }
        files.extend(files_in(&group, "sample-tests")?);
    }
    Ok(files)
}
