//! An ICPC package's `problem.yaml`, and the file from which DOMjudge takes the time limit.

use serde_json::json;

use super::plan::{IcpcPlan, IcpcProblemType, OutputValidation};
use crate::package_writing::FileTree;

const KIB: u64 = 1024;
const MIB: u64 = 1024 * KIB;

pub fn add(tree: &mut FileTree, plan: &IcpcPlan<'_>, notes: &mut Vec<String>) {
    let limits = plan.problem.limits;
    if plan.raises_memory_limit() {
        notes.push(format!(
            "the memory limit is {}, not {}, since runtimes get no allowance there",
            plan.memory_limit, limits.memory
        ));
    }
    tree.add("problem.yaml", problem_yaml(plan));
    let seconds = limits.time.0.as_secs_f64();
    tree.add("domjudge-problem.ini", format!("timelimit = {seconds}\n"));
}

fn problem_yaml(plan: &IcpcPlan<'_>) -> String {
    let problem_type = match plan.problem_type {
        IcpcProblemType::PassFail => "pass-fail",
        IcpcProblemType::Scoring => "scoring",
    };
    // JSON's strings are YAML's too.
    let mut yaml = format!("name: {}\n", json!(plan.problem.title));
    yaml += &format!("type: {problem_type}\n");
    yaml += &format!("validation: {}\n", validation_words(plan).join(" "));
    if let OutputValidation::Default { flags } = &plan.output_validation
        && !flags.is_empty()
    {
        yaml += &format!("validator_flags: {}\n", flags.join(" "));
    }
    let limits = plan.problem.limits;
    yaml += "limits:\n";
    yaml += &format!("  memory: {}\n", plan.memory_limit.0.div_ceil(MIB));
    yaml += &format!("  output: {}\n", limits.output.0.div_ceil(MIB));
    yaml += &format!("  code: {}\n", limits.source.0.div_ceil(KIB));
    yaml += "  time_multiplier: 2\n";
    yaml
}

fn validation_words(plan: &IcpcPlan<'_>) -> Vec<&'static str> {
    let mut words = match plan.output_validation {
        OutputValidation::Default { .. } => vec!["default"],
        OutputValidation::Custom => vec!["custom"],
    };
    if plan.problem.interactor.is_some() {
        words.push("interactive");
    }
    if plan.validator_gives_scores() {
        words.push("score");
    }
    words
}
