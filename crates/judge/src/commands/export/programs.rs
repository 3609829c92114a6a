//! Copies a problem's programs, with just the files beside them that they use.

use std::path::{Path, PathBuf};

use super::tree::Tree;
use crate::course_engine::{CourseEngine, JobOptions};
use crate::prepared_problem::PreparedProblem;
use judge_course::read_text;
use judge_engine::read_program;
use judge_model::error::Result;
use judge_model::judgement::Judgement;
use judge_model::package::{ProblemPackage, Solution};
use judge_model::problem::Program;
use judge_model::submission::{extension, stem};

pub fn name_of(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

/// Those that are included or imported. A mere mention is not enough, since it could hand a generator to students.
pub fn used_neighbours(program: &Program) -> Result<Vec<PathBuf>> {
    let mut sources = String::new();
    for entry in walkdir::WalkDir::new(&program.path)
        .into_iter()
        .flatten()
        .filter(|entry| entry.path().is_file())
    {
        sources += &(read_text(entry.path())? + "\n");
    }
    let is_used = |sources: &str, name: &str| {
        sources
            .lines()
            .map(str::trim_start)
            .any(|line| match extension(name).as_str() {
                "py" => {
                    let code = line.split('#').next().unwrap_or_default();
                    let words: Vec<&str> = code
                        .split(|letter: char| !letter.is_alphanumeric() && letter != '_')
                        .collect();
                    matches!(words.first(), Some(&"import" | &"from"))
                        && words.contains(&"import")
                        && words.contains(&stem(name))
                }
                "h" | "hh" | "hpp" => {
                    line.starts_with('#') && line.contains("include") && line.contains(name)
                }
                _ => line.contains(stem(name)),
            })
    };
    let mut used: Vec<PathBuf> = Vec::new();
    while let Some(path) = program
        .beside
        .iter()
        .find(|path| !used.contains(path) && is_used(&sources, &name_of(path)))
    {
        sources += &(read_text(path)? + "\n");
        used.push(path.clone());
    }
    Ok(used)
}

/// The files and folders of all the problem's programs, with the neighbours that they use.
pub fn program_paths(package: &ProblemPackage) -> Vec<PathBuf> {
    let referees = package
        .problem
        .checkers
        .iter()
        .chain(&package.problem.interactor)
        .map(|referee| &referee.program);
    let with_used = |program: &Program| {
        [
            vec![program.path.clone()],
            used_neighbours(program).unwrap_or_default(),
        ]
    };
    referees
        .chain(private_programs(package))
        .flat_map(with_used)
        .flatten()
        .collect()
}

/// Those that a student's `judge run` does not need.
pub fn private_programs(package: &ProblemPackage) -> impl Iterator<Item = &Program> {
    let solutions = package.solutions.iter().map(|solution| &solution.program);
    package
        .validators
        .iter()
        .chain(&package.generator)
        .chain(&package.reference)
        .chain(solutions)
}

/// The program's name, with an extension that tells its language even where a package stated that some other way.
pub fn telling_name(engine: &CourseEngine, program: &Program) -> String {
    let name = program.name();
    let stated = program
        .language
        .as_deref()
        .and_then(|language| engine.languages().named(language).ok());
    match stated.filter(|language| program.path.is_file() && !language.owns(&name)) {
        Some(language) => format!(
            "{}.{}",
            stem(&name),
            language.extensions.first().map_or("", String::as_str)
        ),
        None => name,
    }
}

/// As a folder that holds all that it needs.
pub fn copy_whole(
    tree: &mut Tree,
    folder: &str,
    engine: &CourseEngine,
    package: &ProblemPackage,
    program: &Program,
) -> Result<()> {
    let own = if program.path.is_dir() {
        folder.to_owned()
    } else {
        format!("{folder}/{}", telling_name(engine, program))
    };
    for path in used_neighbours(program)? {
        tree.copy(&format!("{folder}/{}", name_of(&path)), &path, &package.dir)?;
    }
    tree.copy(&own, &program.path, &package.dir)
}

/// Copies a solution into `folder`, under a name that is not yet `taken`, and returns its path.
pub fn copy_solution(
    tree: &mut Tree,
    (folder, name): (&str, &str),
    taken: &mut Vec<String>,
    (engine, package): (&CourseEngine, &ProblemPackage),
    program: &Program,
) -> Result<String> {
    let is_single = program.path.is_file() && used_neighbours(program)?.is_empty();
    let mut path = format!(
        "{folder}/{}",
        if is_single || program.path.is_dir() {
            name
        } else {
            stem(name)
        }
    );
    let clashes = taken.contains(&path);
    if clashes {
        // A folder keeps the file's own name, on which Java depends.
        path = format!("{folder}/{}-{}", stem(name), taken.len());
    }
    match is_single && !clashes {
        true => tree.copy(&path, &program.path, &package.dir)?,
        false => copy_whole(tree, &path, engine, package, program)?,
    }
    taken.push(path.clone());
    Ok(path)
}

pub async fn judge(
    engine: &CourseEngine,
    exam: &PreparedProblem,
    solution: &Solution,
) -> Result<Judgement> {
    let submission = read_program(&solution.program)?;
    engine.events.planned(exam.problem.tests.len());
    Ok(engine
        .judge(exam, &submission, &JobOptions::default())
        .await)
}
