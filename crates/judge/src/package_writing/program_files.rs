//! Finds the files that belong to a problem's programs.

use std::fs;
use std::path::{Path, PathBuf};

use judge_model::encoding::decode;
use judge_model::error::{FileContext, Result};
use judge_model::names::name_of;
use judge_model::package::ProblemPackage;
use judge_model::problem::Program;
use judge_model::submission::{extension, stem};
use walkdir::WalkDir;

/// The programs that a student's `judge run` does not need.
pub fn private_programs(package: &ProblemPackage) -> Vec<&Program> {
    let mut programs = Vec::new();
    programs.extend(&package.validators);
    programs.extend(&package.generator);
    programs.extend(&package.reference);
    for solution in &package.solutions {
        programs.push(&solution.program);
    }
    programs
}

/// The files and folders of all the problem's programs, with the libraries that they use.
pub fn program_paths(package: &ProblemPackage) -> Vec<PathBuf> {
    let mut programs = private_programs(package);
    for checker in package.problem.checkers_and_interactor() {
        programs.push(&checker.program);
    }
    let mut paths = Vec::new();
    for program in programs {
        paths.push(program.path.clone());
        paths.extend(used_libraries(program).unwrap_or_default());
    }
    paths
}

/// The headers and modules beside a program that it includes or imports, directly or through one another.
///
/// A mere mention is not enough, since it could hand a generator to students.
pub fn used_libraries(program: &Program) -> Result<Vec<PathBuf>> {
    let mut sources = String::new();
    for entry in WalkDir::new(&program.path).into_iter().flatten() {
        if entry.path().is_file() {
            append_source(&mut sources, entry.path())?;
        }
    }
    let mut unused: Vec<&PathBuf> = program.beside.iter().collect();
    let mut used = Vec::new();
    while let Some(&library) = unused.iter().find(|path| is_used_in(&sources, path)) {
        unused.retain(|path| *path != library);
        append_source(&mut sources, library)?;
        used.push(library.clone());
    }
    Ok(used)
}

/// Any bytes will do, since a program's folder may hold binary files too. `read_text` would refuse some of those.
fn append_source(sources: &mut String, path: &Path) -> Result<()> {
    let bytes = fs::read(path).reading(path)?;
    sources.push_str(&decode(&bytes).text.replace('\r', "\n"));
    sources.push('\n');
    Ok(())
}

fn is_used_in(sources: &str, library: &Path) -> bool {
    let name = name_of(library);
    let mut lines = sources.lines().map(str::trim_start);
    match extension(&name).as_str() {
        "py" => lines.any(|line| imports_python_module(line, stem(&name))),
        "h" | "hh" | "hpp" => lines.any(|line| includes_header(line, &name)),
        _ => lines.any(|line| line.contains(stem(&name))),
    }
}

fn imports_python_module(line: &str, module: &str) -> bool {
    let before_comment = line.split('#').next().unwrap_or_default();
    let words: Vec<&str> = before_comment.split(separates_words).collect();
    matches!(words.first(), Some(&"import" | &"from"))
        && words.contains(&"import")
        && words.contains(&module)
}

fn separates_words(letter: char) -> bool {
    !letter.is_alphanumeric() && letter != '_'
}

fn includes_header(line: &str, header: &str) -> bool {
    line.starts_with('#') && line.contains("include") && line.contains(header)
}
