//! The `data` folder of an ICPC package: its tests, and each group's `testdata.yaml`.

use judge_model::problem::Problem;
use serde_json::json;

use super::data_groups::DataGroup;
use super::plan::{IcpcPlan, OutputValidation};
use crate::package_writing::file_names::icpc_test_names;
use crate::package_writing::{ArgumentsFor, FileTree};

/// The two ways to score a group, in the words of `testdata.yaml`. More flags may follow on the last line.
const ADD_UP: &str = "on_reject: continue\ngrader_flags: first_error accept_if_any_accepted";
const ALL_OR_NOTHING: &str = "on_reject: break\ngrader_flags: min first_error";

pub fn add(tree: &mut FileTree, plan: &IcpcPlan<'_>) {
    for group in &plan.groups {
        add_test_files(tree, plan.problem, group);
        let yaml = group_yaml(plan, group);
        if !yaml.is_empty() {
            tree.add(format!("data/{}/testdata.yaml", group.folder), yaml);
        }
    }
    if plan.is_scoring() {
        add_totals(tree, plan);
    }
}

fn add_test_files(tree: &mut FileTree, problem: &Problem, group: &DataGroup<'_>) {
    for (test, name) in group.tests.iter().zip(icpc_test_names(&group.tests)) {
        let path = format!("data/{}/{name}", group.folder);
        if let Some(case) = &test.case {
            tree.add(format!("{path}.in"), case.stdin.as_str());
            tree.add(
                format!("{path}.ans"),
                case.expected.stdout.clone().unwrap_or_default(),
            );
            continue;
        }
        tree.add_test_file(format!("{path}.in"), &test.input, problem.test_file_mode);
        match &test.answer {
            Some(answer) => {
                tree.add_test_file(format!("{path}.ans"), answer, problem.test_file_mode);
            }
            None => tree.add(format!("{path}.ans"), ""),
        }
    }
}

fn group_yaml(plan: &IcpcPlan<'_>, group: &DataGroup<'_>) -> String {
    let mut yaml = String::new();
    if plan.is_scoring() {
        let rule = if group.all_or_nothing {
            ALL_OR_NOTHING
        } else {
            ADD_UP
        };
        yaml += &format!("{rule}\n");
        yaml += &format!("accept_score: {}\n", group.points_per_test());
        yaml += &format!("range: 0 {}\n", group.points);
    }
    // Our output validator looks a group's rules up by this name.
    if plan.output_validation == OutputValidation::Custom {
        yaml += &format!("output_validator_flags: {}\n", group.folder);
    }
    if let Some(args) = ArgumentsFor::Validator.common_to(group.tests.iter().copied())
        && !args.is_empty()
    {
        yaml += &format!("input_validator_flags: {}\n", json!(args.join(" ")));
    }
    yaml
}

/// Says how the groups add up, in `data` and in `data/secret`.
fn add_totals(tree: &mut FileTree, plan: &IcpcPlan<'_>) {
    let max_score = plan.problem.max_score();
    let sample_points = match plan.groups.first() {
        Some(group) if group.is_sample() => group.points,
        _ => 0.0,
    };
    let sample_flag = if sample_points > 0.0 {
        ""
    } else {
        " ignore_sample"
    };
    tree.add(
        "data/testdata.yaml",
        format!("{ADD_UP}{sample_flag}\nrange: 0 {max_score}\n"),
    );
    tree.add(
        "data/secret/testdata.yaml",
        format!("{ADD_UP}\nrange: 0 {}\n", max_score - sample_points),
    );
}
