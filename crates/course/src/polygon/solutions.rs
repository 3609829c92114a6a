//! Reads a Polygon package's solutions. Each has a tag that says what it must earn.

use roxmltree::Node;

use super::polygon_package::PolygonPackage;
use super::xml;
use crate::package::optional_program;
use judge_model::package::{Expectation, Solution, SolutionTiming};
use judge_model::problem::Program;
use judge_model::verdict::Verdict::{self, MemoryLimit, Partial, TimeLimit, WrongAnswer};

/// The tag of the solution that gives answers.
const MAIN_TAG: &str = "main";

/// Reads the solutions. The main one comes first, then the other accepted ones, and then the rest.
pub(super) fn read(package: &PolygonPackage<'_>, warnings: &mut Vec<String>) -> Vec<Solution> {
    let mut solutions = Vec::new();
    for element in xml::all(package.root, "assets/solutions/solution") {
        if let Some(solution) = read_solution(package, element, warnings) {
            solutions.push(solution);
        }
    }
    solutions.sort_by_key(|solution| (!is_main(solution), !solution.expectation.is_accepted()));
    solutions
}

pub(super) fn main_program(solutions: &[Solution]) -> Option<Program> {
    let main = solutions.iter().find(|solution| is_main(solution))?;
    Some(main.program.clone())
}

fn is_main(solution: &Solution) -> bool {
    solution.expectation.label == MAIN_TAG
}

/// Reads a `<solution>` element. Returns `None` for a solution that cannot be checked, or is not meant to be run.
fn read_solution<'a>(
    package: &PolygonPackage<'a>,
    element: Node<'a, 'a>,
    warnings: &mut Vec<String>,
) -> Option<Solution> {
    let source = package.source_of(element)?;
    let path = source.path.display();
    let tag = element.attribute("tag").unwrap_or_default();
    if tag == "do-not-run" {
        return None;
    }
    let Some(mut expectation) = expectation_of(tag) else {
        warnings.push(format!("{path} has the tag `{tag}`, and is not checked"));
        return None;
    };
    let has_tags_for_groups = xml::first(element, "extra-tags/extra-tag").is_some();
    if has_tags_for_groups && !expectation.is_accepted() {
        warnings.push(format!(
            "the tags that {path} has for single groups are not checked"
        ));
        expectation.permitted = Expectation::ANY_RUN.to_vec();
    }
    let mut program = optional_program(package.dir, &source.path, warnings)?;
    if source.language.is_some() {
        program.language = source.language;
    }
    Some(Solution {
        name: format!("{tag}/{}", program.name()),
        program,
        expectation,
        timing: SolutionTiming::ByLabel,
    })
}

fn expectation_of(tag: &str) -> Option<Expectation> {
    let failures: &[Verdict] = match tag {
        MAIN_TAG | "accepted" => &[],
        "wrong-answer" | "presentation-error" => &[WrongAnswer, Partial],
        "time-limit-exceeded" => &[TimeLimit],
        "memory-limit-exceeded" => &[MemoryLimit],
        "time-limit-exceeded-or-memory-limit-exceeded" => &[TimeLimit, MemoryLimit],
        // Every verdict but the first, which is `Accepted`.
        "rejected" => &Expectation::ANY_RUN[1..],
        "time-limit-exceeded-or-accepted" => {
            let mut may_be_slow = Expectation::failing_with(tag, &[TimeLimit]);
            may_be_slow.required.clear();
            return Some(may_be_slow);
        }
        _ => return None,
    };
    Some(Expectation::failing_with(tag, failures))
}
