//! Finds the programs in a native problem's folder: its solutions, checker, validator and so on.

use std::path::{Path, PathBuf};

use crate::toml_file::error_at;
use crate::{entries, read_text};
use judge_model::error::{Error, Result};
use judge_model::names::suggest;
use judge_model::package::{Expectation, ExpectedScore, Solution};
use judge_model::problem::{Convention, Program};
use judge_model::settings::ProblemSettings;
use judge_model::submission::{extension, stem};
use judge_model::verdict::Verdict;

pub const SCRIPT_LANGUAGE: &str = "script";
const LABELS: [&str; 8] = [
    "accepted",
    "partial",
    "wrong-answer",
    "time-limit",
    "memory-limit",
    "output-limit",
    "runtime-error",
    "rejected",
];
const NOT_PROGRAMS: [&str; 12] = [
    "h", "hpp", "md", "txt", "o", "class", "exe", "pyc", "log", "toml", "pdf", "out",
];

/// The program called `role`, such as `checker.cpp` or `checker/`.
pub fn named(role: &str, files: &[(String, PathBuf)]) -> Result<Option<Program>> {
    let mut found: Vec<_> = files
        .iter()
        .filter(|(name, _)| is_program(name) && stem(name).eq_ignore_ascii_case(role))
        .collect();
    if found.len() > 1 {
        // `checker` beside `checker.cpp` is a leftover from compiling by hand.
        found.retain(|(name, path)| name.contains('.') || path.is_dir());
    }
    match found[..] {
        [] => Ok(None),
        [(_, path)] => Ok(Some(with_scripts(with_neighbours(path, files)))),
        [(first, _), (_, second), ..] => Err(Error::in_file(
            second,
            format!("there is already a {role}, {first}"),
        )
        .help("keep one of them")),
    }
}

/// A helper's folder with a `build` or a `run` script is run by them.
pub fn with_scripts(program: Program) -> Program {
    let has_scripts = ["build", "run"]
        .iter()
        .any(|script| program.path.join(script).is_file());
    Program {
        language: has_scripts
            .then(|| SCRIPT_LANGUAGE.to_owned())
            .or(program.language),
        ..program
    }
}

fn is_program(name: &str) -> bool {
    !NOT_PROGRAMS.contains(&extension(name).as_str()) && !name.eq_ignore_ascii_case("readme")
}

/// Headers such as `testlib.h`, and Python modules, may lie beside the program that uses them.
fn with_neighbours(path: &Path, files: &[(String, PathBuf)]) -> Program {
    let wanted: &[&str] = match extension(&path.to_string_lossy()).as_str() {
        "c" | "cc" | "cpp" | "cxx" => &["h", "hpp"],
        "py" => &["py"],
        _ => &[],
    };
    let neighbours = files
        .iter()
        .filter(|(name, other)| other != path && wanted.contains(&extension(name).as_str()));
    Program {
        beside: neighbours.map(|(_, other)| other.clone()).collect(),
        ..Program::at(path.to_owned())
    }
}

/// ICPC unless the source says otherwise: there a wrong guess is a judge error, never a wrong grade.
pub fn guess_convention(program: &Program) -> Result<Convention> {
    let files = match program.path.is_dir() {
        true => entries(&program.path)?
            .into_iter()
            .map(|(_, path)| path)
            .filter(|path| path.is_file())
            .collect(),
        false => vec![program.path.clone()],
    };
    let source = files
        .iter()
        .map(|path| read_text(path))
        .collect::<Result<String>>()?;
    let has_number = |number| {
        source
            .split(|letter: char| !letter.is_alphanumeric())
            .any(|word| word == number)
    };
    let uses_testlib =
        source.contains("testlib.h") || (source.contains("testlib") && !has_number("42"));
    Ok(if uses_testlib {
        Convention::Testlib
    } else {
        Convention::Icpc
    })
}

fn expectation(label: &str) -> Option<Expectation> {
    let failing = |verdicts: &[Verdict]| Some(Expectation::failing_with(label, verdicts));
    match label {
        "accepted" => Some(Expectation::accepted()),
        "partial" => Some(Expectation::partial(ExpectedScore::Part)),
        "wrong-answer" => failing(&[Verdict::WrongAnswer, Verdict::Partial]),
        "time-limit" => failing(&[Verdict::TimeLimit]),
        "memory-limit" => failing(&[Verdict::MemoryLimit]),
        "output-limit" => failing(&[Verdict::OutputLimit]),
        "runtime-error" => failing(&[Verdict::RuntimeError]),
        "rejected" => failing(&Expectation::ANY_RUN[1..]),
        _ => None,
    }
}

pub fn solutions(
    dir: &Path,
    settings: &ProblemSettings,
    warnings: &mut Vec<String>,
) -> Result<Vec<Solution>> {
    let mut found = Vec::new();
    for (folder_name, folder) in entries(&dir.join("solutions"))? {
        let label = folder_name.to_lowercase().replace('_', "-");
        let Some(expected) = expectation(&label).filter(|_| folder.is_dir()) else {
            if is_program(&folder_name) {
                warnings.push(format!(
                    "solutions/{folder_name} is not checked, since it is no label: {}",
                    suggest(&label, LABELS)
                ));
            }
            continue;
        };
        for (name, path) in entries(&folder)?
            .into_iter()
            .filter(|(name, _)| is_program(name))
        {
            let name = format!("{folder_name}/{name}");
            let stated = settings
                .solutions
                .get(&name)
                .and_then(|solution| solution.score);
            let score = stated.map_or(expected.score, |score| ExpectedScore::Between(score, score));
            found.push(Solution {
                name,
                program: Program::at(path),
                expectation: Expectation {
                    score,
                    ..expected.clone()
                },
            });
        }
    }
    found.sort_by_key(|solution| {
        LABELS
            .iter()
            .position(|label| *label == solution.expectation.label)
    });
    match settings
        .solutions
        .keys()
        .find(|name| found.iter().all(|solution| solution.name != **name))
    {
        Some(unknown) if dir.join("solutions").exists() => Err(error_at(
            &dir.join("problem.toml"),
            unknown,
            format!("there is no solutions/{unknown}"),
        )
        .help(suggest(
            unknown,
            found.iter().map(|solution| solution.name.as_str()),
        ))),
        _ => Ok(found),
    }
}
