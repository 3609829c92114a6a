//! Reads a folder that holds nothing but tests, such as a SoftUni test archive.

use std::collections::HashSet;
use std::path::Path;

use crate::files::{FolderEntry, before_comment, has_extension, list_folder};
use crate::formats::is_marked_as_problem;
use crate::listing::Listing;
use crate::package::{check_inside, read_optional};
use crate::pairing::PairedFiles;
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
/// Statements, programs and archives commonly lie beside the tests.
const COMPANION_EXTENSIONS: &[&str] = &[
    "doc", "docx", "odt", "rtf", "tex", "htm", "html", "xml", "c", "cc", "cpp", "h", "hpp", "cs",
    "go", "hs", "java", "js", "kt", "pas", "php", "py", "rb", "rs", "sh", "ts", "exe", "zip",
];
/// How the names of such files and their folders start, whatever the extension.
const COMPANION_NAMES: &[&str] = &[
    "statement",
    "description",
    "solution",
    "notes",
    "license",
    "makefile",
];

/// Whether the folder has inputs at its top, or a folder of inputs or samples.
pub(crate) fn is_problem(dir: &Path) -> bool {
    let entries = list_folder(dir).unwrap_or_default();
    entries.iter().any(is_input_or_folder_of_inputs)
}

/// `origin` is the problem's folder or zip.
pub(crate) fn read(
    listing: &Listing,
    origin: &Path,
    defaults: &ProblemSettings,
) -> Result<ProblemPackage> {
    check_inside(&listing.dir, &listing.dir)?;
    refuse_own_checking(&listing.dir)?;
    let data_files =
        native::data_files_of_problem(&listing.dir, origin, &ProblemSettings::default(), defaults)?;
    let data: HashSet<&Path> = data_files.iter().map(|file| file.path.as_path()).collect();
    let paired = pairing::pair_files_except(&listing.dir, &data)?;
    let stray_warnings = stray_warnings(&listing.dir, &paired);
    let tests = complete_tests(paired)?;
    let mut format = PackageFormat::Plain;
    let mut settings = ProblemSettings::default();
    if tests.iter().all(is_named_as_at_softuni) {
        format = PackageFormat::SoftUni;
        // The archive does not say which checker it was used with. This is the one that its judge starts with.
        settings.compare = Some(CompareMode::TrimmedLines);
    }
    let mut package = native::from_tests(listing, tests, &settings.or(defaults));
    package.problem.data_files = data_files;
    package.warnings.extend(stray_warnings);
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
        // A problem may itself be called `input`.
        INPUT_FOLDERS.contains(&entry.name.to_lowercase().as_str())
            && !is_marked_as_problem(&entry.path)
    } else {
        pairing::is_input(&entry.name)
    }
}

fn stray_warnings(dir: &Path, paired: &PairedFiles) -> Vec<String> {
    let mut warnings = Vec::new();
    for stray in &paired.strays {
        if !is_usual_companion(stray.strip_prefix(dir).unwrap_or(stray)) {
            warnings.push(pairing::stray_warning(stray));
        }
    }
    warnings
}

/// `path` starts at the problem's folder.
fn is_usual_companion(path: &Path) -> bool {
    let name = path.to_string_lossy().to_lowercase();
    has_extension(path, COMPANION_EXTENSIONS)
        || COMPANION_NAMES.iter().any(|start| name.starts_with(start))
}

/// The tests in order. Each must have both an input and an answer, since there is no program to make a missing one.
fn complete_tests(paired: PairedFiles) -> Result<Vec<Test>> {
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
