//! Adds the tests that are not cases to a problem, and shares its points among them all.

use judge_model::checks::Check;
use judge_model::package::ProblemPackage;
use judge_model::problem::{Problem, ScoreRule};

use super::groups::share_points;
use crate::score_rules::set_score_rules;

/// The problem as work is judged on it.
pub fn whole_problem(package: &ProblemPackage) -> Problem {
    let mut problem = package.problem.clone();
    problem.tests.extend_from_slice(&package.suite_tests);
    problem.tests.extend(problem.checks.iter().map(Check::test));
    if problem.tests.len() == package.problem.tests.len() {
        return problem;
    }
    problem.tests.sort_by_key(|test| !test.sample);
    problem.scoring = share_points(&problem.tests, &package.point_rules, &mut Vec::new());
    for test in &mut problem.tests {
        test.score_rule = ScoreRule::default();
    }
    set_score_rules(&mut problem);
    problem
}
