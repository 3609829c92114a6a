//! Wraps a problem's validators, checkers and interactor in scripts that follow the ICPC conventions.

use judge_model::error::Result;
use judge_model::problem::Checker;
use serde_json::{Map, Value, json};

use super::data_groups::DataGroup;
use super::plan::IcpcPlan;
use super::run_scripts::add_runnable_program;
use crate::package_writing::{FileTree, ProgramCopier};

const OUTPUT_VALIDATOR_FOLDER: &str = "output_validators/adapter";
const BUILD_SCRIPT: &str = include_str!("../../../../assets/export/build-parts.sh");
const INPUT_VALIDATOR_SCRIPT: &str = include_str!("../../../../assets/export/validate-input.sh");
const OUTPUT_VALIDATOR_SCRIPT: &str = include_str!("../../../../assets/export/output_validator.py");
const ACCEPT_EVERY_INPUT: &str = "int main(void) { return 42; }\n";

pub fn add_input_validators(
    tree: &mut FileTree,
    programs: ProgramCopier<'_>,
    notes: &mut Vec<String>,
) -> Result<()> {
    let validators = &programs.package.validators;
    if validators.is_empty() {
        notes.push(
            "there is no validator, so the package has one that accepts every input".to_owned(),
        );
        tree.add("input_validators/accept_all.c", ACCEPT_EVERY_INPUT);
    }
    for (index, validator) in validators.iter().enumerate() {
        let folder = if index == 0 {
            "input_validators/validator".to_owned()
        } else {
            format!("input_validators/validator{index}")
        };
        tree.add_script(format!("{folder}/build"), BUILD_SCRIPT);
        tree.add_script(format!("{folder}/run"), INPUT_VALIDATOR_SCRIPT);
        add_runnable_program(tree, &format!("{folder}/validator"), programs, validator)?;
    }
    Ok(())
}

/// Adds a script that compares outputs or calls the problem's checkers, as its `settings.json` tells it to.
pub fn add_output_validator(
    tree: &mut FileTree,
    programs: ProgramCopier<'_>,
    plan: &IcpcPlan<'_>,
) -> Result<()> {
    let mut files = FileTree::default();
    let mut interactor = None;
    if let Some(program) = &plan.problem.interactor {
        interactor = Some(add_checker(&mut files, "interactor", programs, program)?);
    }
    let mut checkers = Vec::new();
    for (index, checker) in plan.problem.checkers.iter().enumerate() {
        let folder = format!("checker{}", index + 1);
        checkers.push(add_checker(&mut files, &folder, programs, checker)?);
    }
    let mut groups = Map::new();
    for group in &plan.groups {
        groups.insert(group.folder.clone(), group_settings(group));
    }
    let settings = json!({
        "scores": plan.validator_gives_scores(),
        "interactor": interactor,
        "checkers": checkers,
        "groups": groups,
    });
    files.add("settings.json", format!("{settings:#}\n"));
    files.add_script("build", BUILD_SCRIPT);
    files.add_script("run", OUTPUT_VALIDATOR_SCRIPT);
    tree.add_folder(OUTPUT_VALIDATOR_FOLDER, files);
    Ok(())
}

/// Adds a checker or an interactor, and returns its entry for `settings.json`.
fn add_checker(
    files: &mut FileTree,
    folder: &str,
    programs: ProgramCopier<'_>,
    checker: &Checker,
) -> Result<Value> {
    add_runnable_program(files, folder, programs, &checker.program)?;
    Ok(json!({
        "folder": folder,
        "convention": checker.convention,
        "part_scores": checker.part_scores,
    }))
}

fn group_settings(group: &DataGroup<'_>) -> Value {
    // All of a group's tests are checked alike.
    let test = group.tests[0];
    json!({
        "points": group.points_per_test(),
        "all_or_nothing": group.all_or_nothing,
        "full_score": test.full_score,
        "args": test.checker_args,
        "comparison": test.comparison,
    })
}
