//! Names that several problems share, so that a student's file could be meant for any of them.

use judge_model::names::simplify_name;
use judge_model::problem::Problem;
use judge_model::text::list;

/// One warning for each name of `problem` that another in `course` has too.
pub fn warnings(problem: &Problem, course: &[Problem]) -> Vec<String> {
    let (mut seen, mut warnings) = (vec![String::new()], Vec::new());
    for name in problem.names() {
        let key = simplify_name(name);
        if seen.contains(&key) {
            continue;
        }
        let shares_it = |other: &&Problem| {
            other.id != problem.id && other.names().any(|name| simplify_name(name) == key)
        };
        let others: Vec<&String> = course
            .iter()
            .filter(shares_it)
            .map(|other| &other.id)
            .collect();
        if !others.is_empty() {
            warnings.push(format!(
                "`{name}` is also a name of {}, so a student's file of that name could be meant for either; \
                 give each problem its own title and aliases",
                list(others, 4)
            ));
        }
        seen.push(key);
    }
    warnings
}
