//! An ICPC test is an input and an answer. A case that says more cannot be written as one.

use judge_model::case::{Case, Expected};
use judge_model::comparison::CompareMode;
use judge_model::error::Result;
use judge_model::package::ProblemPackage;
use judge_model::problem::Test;
use judge_model::score::Combine;

use super::FORMAT;
use crate::package_writing::cannot_express;

pub fn check(package: &ProblemPackage, notes: &mut Vec<String>) -> Result<()> {
    let problem = &package.problem;
    let refuse = |feature: &str| Err(cannot_express(package, FORMAT, feature));
    if !problem.data_files.is_empty() {
        return refuse("`files` in the working folder");
    }
    if problem
        .scoring
        .all()
        .iter()
        .any(|group| group.combine == Combine::Deduct)
    {
        return refuse("`scoring = \"deduct\"`");
    }
    for test in &problem.tests {
        if let Some(case) = &test.case
            && let Some(feature) = first_feature_beyond_a_pair(test, case)
        {
            return refuse(&format!("{feature} in the case {}", test.name));
        }
        let mode = test.comparison.layout;
        if problem.checkers.is_empty() && !CompareMode::OF_WHOLE_OUTPUT.contains(&mode) {
            return refuse(&format!("`compare = \"{}\"`", mode.name()));
        }
    }
    if problem.tests.iter().any(|test| test.hint.is_some()) {
        notes.push("the cases' hints are lost".to_owned());
    }
    Ok(())
}

fn first_feature_beyond_a_pair(test: &Test, case: &Case) -> Option<&'static str> {
    let Expected {
        stdout,
        comparison,
        contains,
        absent,
        matches,
        stderr_contains,
        exit_codes: _,
    } = &case.expected;
    let features = [
        ("`setup` or `run`", test.has_shell_lines()),
        ("`args`", !test.args.is_empty()),
        ("`files`", !test.data_files.is_empty()),
        ("`output-files`", !case.output_files.is_empty()),
        ("`waits`", case.waits),
        ("`exit-code`", test.exit_codes.is_some()),
        ("`contains`", !contains.is_empty()),
        ("`absent`", !absent.is_empty()),
        ("`matches`", !matches.is_empty()),
        ("`stderr-contains`", !stderr_contains.is_empty()),
        ("`merge-stderr`", case.merge_stderr),
        ("`any-of`", !case.any_of.is_empty()),
        ("`weight`", test.weight.is_some_and(|weight| weight != 1.0)),
        ("a comparison of its own", *comparison != test.comparison),
        ("the lack of `stdout`", stdout.is_none()),
    ];
    features
        .into_iter()
        .find_map(|(name, is_used)| is_used.then_some(name))
}
