//! Finds a package's validators. The format says "output validator" for a checker or an interactor.

use std::path::{Path, PathBuf};

use super::icpc_package::IcpcPackage;
use super::list_folder;
use crate::files::has_extension;
use crate::package::{check_inside, optional_program, unsupported};
use crate::scripts::use_own_scripts;
use judge_model::error::{Error, Result};
use judge_model::problem::{Checker, Convention, PartScores, Program};

/// This folder is itself one program.
const SINGLE_OUTPUT_VALIDATOR: &str = "output_validator";
/// Each file or folder in this one is a program.
const SEVERAL_OUTPUT_VALIDATORS: &str = "output_validators";
const INPUT_VALIDATOR_FOLDERS: [&str; 2] = ["input_validators", "input_format_validators"];

#[derive(Default)]
pub(super) struct OutputValidators {
    pub checkers: Vec<Checker>,
    pub interactor: Option<Checker>,
}

/// What folders of validators hold.
#[derive(Default)]
struct ValidatorFiles {
    programs: Vec<PathBuf>,
    /// Headers and notes, which are copied beside each program.
    companions: Vec<PathBuf>,
}

impl OutputValidators {
    /// Whether there is no checker and no interactor. The format's default validator then checks the output.
    pub(super) fn is_empty(&self) -> bool {
        self.checkers.is_empty() && self.interactor.is_none()
    }
}

impl ValidatorFiles {
    fn add_folder(&mut self, folder: &Path) -> Result<()> {
        for entry in list_folder(folder)? {
            if has_extension(&entry.name, &["h", "hpp", "md", "txt"]) || entry.name == "README" {
                self.companions.push(entry.path);
            } else {
                self.programs.push(entry.path);
            }
        }
        Ok(())
    }
}

/// The checkers, or the interactor of an interactive problem. A legacy package's checkers are used only if it says
/// `validation: custom`.
pub(super) fn output_validators(
    package: &IcpcPackage<'_>,
    warnings: &mut Vec<String>,
) -> Result<OutputValidators> {
    let mut checkers = find_checkers(package)?;
    if checkers.is_empty() && package.has_custom_validation() {
        let folder = package.dir.join(SEVERAL_OUTPUT_VALIDATORS);
        let message = "validation is custom, but there is no output validator";
        return Err(Error::in_file(&folder, message).help("add it to the package"));
    }
    if package.is_interactive() {
        if checkers.len() != 1 {
            let count = checkers.len();
            let feature = format!("an interactive problem with {count} output validators");
            return Err(unsupported(package.dir, feature));
        }
        return Ok(OutputValidators {
            interactor: checkers.pop(),
            checkers: Vec::new(),
        });
    }
    if !checkers.is_empty() && package.is_legacy() && !package.has_custom_validation() {
        let warning = "the output validator is not used, since problem.yaml does not say `validation: custom`";
        warnings.push(warning.to_owned());
        return Ok(OutputValidators::default());
    }
    Ok(OutputValidators {
        checkers,
        interactor: None,
    })
}

/// Finds the input validators. One that cannot be used is left out with a warning.
pub(super) fn input_validators(
    package: &IcpcPackage<'_>,
    warnings: &mut Vec<String>,
) -> Result<Vec<Program>> {
    let mut files = ValidatorFiles::default();
    for folder in INPUT_VALIDATOR_FOLDERS {
        files.add_folder(&package.dir.join(folder))?;
    }
    files
        .companions
        .retain(|path| check_inside(package.dir, path).is_ok());
    let mut validators = Vec::new();
    for path in &files.programs {
        if let Some(mut program) = optional_program(package.dir, path, warnings) {
            program.beside.clone_from(&files.companions);
            use_own_scripts(&mut program);
            validators.push(program);
        }
    }
    Ok(validators)
}

/// Every output validator that the package holds, whether or not its settings ask for one.
fn find_checkers(package: &IcpcPackage<'_>) -> Result<Vec<Checker>> {
    let files = output_validator_files(package.dir)?;
    let mut checkers = Vec::new();
    for path in files.programs {
        let mut program = Program::at(path);
        program.beside.clone_from(&files.companions);
        use_own_scripts(&mut program);
        checkers.push(Checker {
            program,
            convention: Convention::Icpc,
            part_scores: part_scores(package),
        });
    }
    Ok(checkers)
}

fn output_validator_files(dir: &Path) -> Result<ValidatorFiles> {
    let single = dir.join(SINGLE_OUTPUT_VALIDATOR);
    let several = dir.join(SEVERAL_OUTPUT_VALIDATORS);
    for folder in [&single, &several] {
        if folder.is_symlink() || folder.exists() {
            check_inside(dir, folder)?;
        }
    }
    let mut files = ValidatorFiles::default();
    files.add_folder(&several)?;
    // The single validator, if there is one, replaces the others.
    match &list_folder(&single)?[..] {
        [] => {}
        [nested] if nested.path.is_dir() => files.programs = vec![nested.path.clone()],
        _ => files.programs = vec![single],
    }
    Ok(files)
}

fn part_scores(package: &IcpcPackage<'_>) -> PartScores {
    if package.lets_validator_score() {
        PartScores::Points
    } else {
        PartScores::Unused
    }
}
