//! Says what a checker's points mean for each test that has no full score, in native and Polygon problems.

use judge_model::problem::{Convention, Problem, ScoreRule};
use judge_model::score::Combine;

pub(crate) fn set_score_rules(problem: &mut Problem) {
    for (index, points) in problem.scoring.tests() {
        if points == 0.0 {
            problem.tests[index].score_rule = ScoreRule::EarnsNothing;
        }
    }
    // An ICPC checker's exit code says whether a test has passed, so its points need not.
    let uses_testlib = problem
        .checkers_and_interactor()
        .any(|checker| checker.convention == Convention::Testlib);
    if !uses_testlib {
        return;
    }
    for group in problem.scoring.all() {
        if group.combine == Combine::All && group.max > 0.0 {
            for (index, _points) in group.tests() {
                problem.tests[index].score_rule = ScoreRule::LacksFullScore;
            }
        }
    }
}
