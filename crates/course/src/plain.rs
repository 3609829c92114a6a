//! Reads a folder that holds nothing but tests, such as a SoftUni test archive.

use std::path::Path;

use crate::files::{FolderEntry, before_comment, list_folder};
use crate::listing::Listing;
use crate::package::{check_inside, read_optional};
use crate::{native, pairing};
use judge_model::comparison::CompareMode;
use judge_model::error::{Error, Result};
use judge_model::package::{PackageFormat, ProblemPackage};
use judge_model::problem::Test;
use judge_model::settings::ProblemSettings;
use judge_model::submission::file_name;

const INPUT_FOLDERS: [&str; 5] = ["in", "input", "inputs", "sample", "samples"];
const LIBRARY_CHECKER_FILE: &str = "info.toml";
const DMOJ_FILE: &str = "init.yml";
const DMOJ_CHECKING_KEYS: [&str; 4] =
    ["checker", "custom_judge", "interactive", "signature_grader"];

/// Whether the folder has inputs at its top, or a folder of inputs or samples.
pub(crate) fn is_problem(dir: &Path) -> bool {
    let entries = list_folder(dir).unwrap_or_default();
    entries.iter().any(is_input_or_folder_of_inputs)
}

pub(crate) fn read(listing: &Listing, defaults: &ProblemSettings) -> Result<ProblemPackage> {
    check_inside(&listing.dir, &listing.dir)?;
    refuse_own_checking(&listing.dir)?;
    let tests = read_tests(&listing.dir)?;
    let mut format = PackageFormat::Plain;
    let mut settings = ProblemSettings::default();
    if tests.iter().all(is_named_as_at_softuni) {
        format = PackageFormat::SoftUni;
        // The archive does not say which checker it was used with. This is the one that its judge starts with.
        settings.compare = Some(CompareMode::TrimmedLines);
    }
    let mut package = native::from_tests(listing, tests, &settings.or(defaults));
    for name in [DMOJ_FILE, LIBRARY_CHECKER_FILE] {
        if listing.dir.join(name).exists() {
            let warning = format!("{name} is not read, so the limits and points are the course's");
            package.warnings.push(warning);
        }
    }
    Ok(ProblemPackage { format, ..package })
}

/// Fails if the tests come from DMOJ or Library Checker, and are not meant to be simply compared with their answers.
fn refuse_own_checking(dir: &Path) -> Result<()> {
    let help =
        "move the tests into a folder called tests, and say in problem.toml how to check them";
    let checker = dir.join("checker.cpp");
    if dir.join(LIBRARY_CHECKER_FILE).exists() && checker.exists() {
        return Err(
            Error::in_file(&checker, "a plain folder of tests cannot have a checker").help(help),
        );
    }
    let file = dir.join(DMOJ_FILE);
    let settings = read_optional(dir, &file)?.unwrap_or_default();
    for (index, line) in settings.lines().enumerate() {
        if let Some((key, value)) = before_comment(line).split_once(':')
            && let key = key.trim_start_matches([' ', '-'])
            && DMOJ_CHECKING_KEYS.contains(&key)
            && value.trim() != "standard"
        {
            let message = format!("DMOJ's `{key}` is not supported");
            return Err(Error::at_line(&file, index + 1, message).help(help));
        }
    }
    Ok(())
}

fn is_input_or_folder_of_inputs(entry: &FolderEntry) -> bool {
    if entry.path.is_dir() {
        INPUT_FOLDERS.contains(&entry.name.to_lowercase().as_str())
    } else {
        pairing::is_input(&entry.name)
    }
}

/// Reads the tests. Each must have both an input and an answer, since there is no program to make a missing one.
fn read_tests(dir: &Path) -> Result<Vec<Test>> {
    let paired = pairing::pair_files(dir)?;
    if let Some(answer) = paired.lone_answers.first() {
        return Err(answer.error());
    }
    let mut tests = paired.tests;
    for test in &tests {
        if test.answer.is_none() {
            let help = format!("add {}.out, or remove the input", file_name(&test.name));
            return Err(Error::in_file(&test.input, "this input has no answer").help(help));
        }
    }
    pairing::sort_tests(&mut tests);
    Ok(tests)
}

fn is_named_as_at_softuni(test: &Test) -> bool {
    let path = test.input.to_string_lossy().to_lowercase();
    path.ends_with(".in.txt")
}
