//! A package in the legacy ICPC format, which problemtools, Kattis and DOMjudge all read.

mod cases;
mod data;
mod data_groups;
mod labels;
mod plan;
mod run_scripts;
mod settings;
mod statement;
mod submissions;
mod tex;
mod validators;

use judge_model::error::{Error, Result};
use judge_model::names::simplify_name;
use judge_model::package::ProblemPackage;

use self::plan::{IcpcPlan, OutputValidation};
use crate::course_engine::CourseEngine;
use crate::package_writing::{
    FileTree, ProgramCopier, cannot_express, hand_in_keys, refuse_test_arguments_and_files,
};

const FORMAT: &str = "an ICPC package";

/// The name of the package's folder.
pub fn short_name(package: &ProblemPackage) -> Result<String> {
    let mut name = simplify_name(&package.problem.id);
    name.retain(|letter| letter.is_ascii());
    if name.is_empty() {
        return Err(Error::in_file(
            &package.dir,
            "an ICPC package's name has only Latin letters and digits",
        )
        .help("rename the folder"));
    }
    Ok(name)
}

pub async fn problem_files(
    engine: &CourseEngine,
    package: &ProblemPackage,
    notes: &mut Vec<String>,
) -> Result<FileTree> {
    check_coursework(package, notes)?;
    refuse_named_files(package)?;
    cases::check(package, notes)?;
    refuse_test_arguments_and_files(package, FORMAT)?;
    check_rules_for_runs(package, notes)?;
    let plan = IcpcPlan::new(package, notes)?;
    let programs = ProgramCopier { engine, package };
    let mut tree = FileTree::default();
    data::add(&mut tree, &plan);
    validators::add_input_validators(&mut tree, programs, notes)?;
    if plan.output_validation == OutputValidation::Custom {
        validators::add_output_validator(&mut tree, programs, &plan)?;
    }
    add_included_files(&mut tree, package)?;
    statement::add(&mut tree, package, notes)?;
    settings::add(&mut tree, &plan, notes);
    submissions::add(&mut tree, programs, &plan, notes).await?;
    Ok(tree)
}

/// An ICPC system only runs a program on inputs, and builds it with flags of its own.
fn check_coursework(package: &ProblemPackage, notes: &mut Vec<String>) -> Result<()> {
    let problem = &package.problem;
    if problem.suite.is_some() {
        return Err(cannot_express(package, FORMAT, "a suite of unit tests"));
    }
    for check in &problem.checks {
        let table = format!("[checks.{}]", check.rule.name());
        if check.points > 0.0 || check.is_required {
            return Err(cannot_express(package, FORMAT, &table));
        }
        notes.push(format!("{table} is lost, since the format has no checks"));
    }
    if !package.rubric.is_empty() {
        notes.push("[rubric] is lost, since the format has no marks".to_owned());
    }
    if !problem.flags.is_empty() {
        notes.push("[flags] is lost: the contest system has its own flags".to_owned());
    }
    if package.starter.is_some() {
        notes.push("starter/ is left out".to_owned());
    }
    Ok(())
}

fn refuse_named_files(package: &ProblemPackage) -> Result<()> {
    if package.problem.input_file.is_some() || package.problem.output_file.is_some() {
        let feature = "input and output through named files";
        return Err(cannot_express(package, FORMAT, feature));
    }
    Ok(())
}

/// In an ICPC system every exit code but 0 is a run-time error, and no setting counts timeouts.
fn check_rules_for_runs(package: &ProblemPackage, notes: &mut Vec<String>) -> Result<()> {
    let problem = &package.problem;
    if !problem.exit_codes.allows(0) {
        return Err(cannot_express(
            package,
            FORMAT,
            "an `exit-code` that rules out 0",
        ));
    }
    if !problem.exit_codes.is_zero_alone() {
        notes.push("`exit-code` is lost: any code but 0 is a run-time error there".to_owned());
    }
    for (key, _) in hand_in_keys(&problem.hand_in) {
        notes.push(format!(
            "`{key}` is lost: the contest system has its own rules for what is handed in"
        ));
    }
    if problem.stop_after_timeouts.unwrap_or(0) > 0 {
        notes.push("`stop-after-timeouts` is lost, since the format has no such rule".to_owned());
    }
    Ok(())
}

fn add_included_files(tree: &mut FileTree, package: &ProblemPackage) -> Result<()> {
    for (language, folder) in &package.problem.included {
        let icpc_language = match language.as_str() {
            "default" => {
                let feature = "files that are included in every language";
                return Err(cannot_express(package, FORMAT, feature));
            }
            "python" => "python3",
            same => same,
        };
        tree.copy(&format!("include/{icpc_language}"), folder, &package.dir)?;
    }
    Ok(())
}
