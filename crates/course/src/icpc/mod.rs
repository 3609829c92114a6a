//! Reads an ICPC (Kattis) package, legacy or 2025-09, with DOMjudge's additions. Real packages mix the versions, so
//! each file is taken for what it is, whatever version the package declares.

mod data;
mod expectations;
mod flags;
mod icpc_package;
mod included;
mod legacy_scoring;
mod limits;
mod newer_scoring;
mod statement;
mod submissions;
mod unsupported_features;
mod validators;
mod yaml_settings;

use std::path::Path;

use self::icpc_package::{DOMJUDGE_FILE, IcpcPackage, SETTINGS_FILE};
use self::limits::TimeLimitSource;
use crate::files::{self, FolderEntry, holds_any};
use crate::listing::Listing;
use judge_model::error::Result;
use judge_model::package::{PackageFormat, ProblemPackage, Solution};
use judge_model::problem::{Problem, Program, TestFileMode};

pub(crate) fn is_problem(dir: &Path) -> bool {
    let marks = [SETTINGS_FILE, DOMJUDGE_FILE, "data/secret", "data/sample"];
    holds_any(dir, &marks)
}

/// `default_points` is what a pass-fail problem is worth, unless the package says.
pub(crate) fn read(listing: &Listing, default_points: f64) -> Result<ProblemPackage> {
    let package = IcpcPackage::open(&listing.dir)?;
    unsupported_features::check(&package)?;
    let mut warnings = Vec::new();

    let output_validators = validators::output_validators(&package, &mut warnings)?;
    let points = package.domjudge_points().unwrap_or(default_points);
    let data = data::read(&package, &output_validators, points, &mut warnings)?;
    let solutions = submissions::read(&package, &mut warnings)?;
    let reference = first_accepted(&solutions);
    let time_source = TimeLimitSource::find(&package, reference.as_ref(), &mut warnings)?;
    let statement = statement::find(&package)?;
    let limits = limits::read(&package, time_source)?;
    let time_rule = limits::time_rule(&package, time_source)?;

    let problem = Problem {
        id: listing.id.clone(),
        title: statement::title(&package, statement.as_deref(), &listing.id)?,
        limits,
        limits_as_written: true,
        included: included::folders(&package)?,
        helper_time: limits::helper_time(&package)?,
        test_file_mode: TestFileMode::Raw,
        tests: data.tests,
        scoring: data.scoring,
        checkers: output_validators.checkers,
        interactor: output_validators.interactor,
        ..Problem::default()
    };
    let validators = if data.has_args_per_validator {
        Vec::new()
    } else {
        validators::input_validators(&package, &mut warnings)?
    };
    Ok(ProblemPackage {
        problem,
        dir: listing.dir.clone(),
        format: PackageFormat::Icpc,
        statement,
        time_rule,
        blank_test: data.blank_test,
        validators,
        validators_exit_42: true,
        reference,
        solutions,
        warnings,
        ..ProblemPackage::default()
    })
}

fn first_accepted(solutions: &[Solution]) -> Option<Program> {
    let first = solutions.iter().find(|one| one.expectation.is_accepted())?;
    Some(first.program.clone())
}

/// A folder's entries as the format sees them: in byte order of their names, without any that starts with a hyphen.
fn list_folder(folder: &Path) -> Result<Vec<FolderEntry>> {
    let mut entries = files::list_folder(folder)?;
    entries.retain(|entry| !entry.name.starts_with('-'));
    entries.sort();
    Ok(entries)
}

/// Our name for a language that a package names.
fn our_language(their_name: &str) -> String {
    let our_name = match their_name {
        "python3" | "python3numpy" => "python",
        "cppgmp" => "cpp",
        "cgmp" => "c",
        "javaalgs4" => "java",
        "nodejs" => "javascript",
        same => same,
    };
    our_name.to_owned()
}
