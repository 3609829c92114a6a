//! A hash of all in a problem that could change a result. It tells staff which submissions need a rejudge.
//!
//! Databases store it, so it must stay the same from one release to the next. It covers the JSON of `Problem`. A new
//! field there, or in a type within it, therefore needs a `skip_serializing_if` for its default value.

use judge_course::whole_problem;
use judge_engine::{ProblemSnapshot, read_program};
use judge_language::read_files;
use judge_model::checks::Check;
use judge_model::digest::Digest;
use judge_model::error::{Error, Result};
use judge_model::package::ProblemPackage;
use judge_model::problem::Problem;
use judge_model::submission::hashes;

use crate::session::Session;

pub fn of(
    session: &Session,
    package: &ProblemPackage,
    snapshot: &ProblemSnapshot,
) -> Result<Digest> {
    let problem = &package.problem;
    let mut programs = Vec::new();
    for checker in problem.checkers_and_interactor() {
        programs.push(hashes(&read_program(&checker.program)?.files));
    }
    let suite_folder = problem
        .suite
        .iter()
        .map(|suite| &suite.files.folder)
        .filter(|folder| folder.exists());
    for folder in problem
        .included
        .iter()
        .map(|(_, folder)| folder)
        .chain(suite_folder)
    {
        programs.push(hashes(&read_files(folder)?));
    }
    for (_, path) in problem.checks.iter().flat_map(Check::files) {
        programs.push(hashes(&read_files(path)?));
    }
    let languages = &session.course.settings.languages;
    Ok(Digest::of(&(
        settings_of(package)?,
        test_files(snapshot),
        programs,
        languages,
    )))
}

/// They stay the same when the course is moved, or the problem gets another title.
fn settings_of(package: &ProblemPackage) -> Result<String> {
    let problem = Problem {
        title: String::new(),
        aliases: Vec::new(),
        ..whole_problem(package)
    };
    let json =
        serde_json::to_string(&problem).map_err(|error| Error::in_file(&package.dir, error))?;
    Ok(json.replace(&format!("\"{}/", package.dir.display()), "\""))
}

fn test_files(snapshot: &ProblemSnapshot) -> Vec<Option<&Digest>> {
    let mut paths: Vec<_> = snapshot
        .problem
        .data_files
        .iter()
        .map(|file| file.path.as_path())
        .collect();
    for test in &snapshot.problem.tests {
        paths.extend(test.input_and_answer());
        paths.extend(test.files.as_deref());
        paths.extend(test.data_paths());
    }
    paths
        .into_iter()
        .map(|path| snapshot.hashes.get(path))
        .collect()
}
