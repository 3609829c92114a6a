//! Names that several problems share, so that a student's file could be meant for any of them.

use std::collections::HashSet;

use judge_model::names::simplify_name;
use judge_model::problem::Problem;
use judge_model::text::list;

const MOST_LISTED: usize = 4;

/// One warning for each name of `problem` that another in `course` has too.
pub fn warnings(problem: &Problem, course: &[Problem]) -> Vec<String> {
    let mut warnings = Vec::new();
    let mut seen = HashSet::new();
    for name in problem.names() {
        let simple_name = simplify_name(name);
        if simple_name.is_empty() || !seen.insert(simple_name.clone()) {
            continue;
        }
        let mut other_ids = Vec::new();
        for other in course {
            if other.id != problem.id && is_called(other, &simple_name) {
                other_ids.push(&other.id);
            }
        }
        if !other_ids.is_empty() {
            warnings.push(format!(
                "`{name}` is also a name of {}, so a student's file of that name could be meant for either; \
                 give each problem its own title and aliases",
                list(other_ids, MOST_LISTED)
            ));
        }
    }
    warnings
}

fn is_called(problem: &Problem, simple_name: &str) -> bool {
    problem
        .names()
        .any(|name| simplify_name(name) == simple_name)
}
