//! Files each solution under the verdict that an ICPC system will give it.

use judge_model::error::{Error, Result};
use judge_model::exit_codes::ExitCodes;
use judge_model::judgement::TestResult;
use judge_model::package::{ProblemPackage, Solution};
use judge_model::score::Group;

use super::labels::{IcpcLabel, failure_label};
use super::plan::IcpcPlan;
use crate::package_writing::file_names::safe_name;
use crate::package_writing::{FileTree, ProgramCopier, SolutionCopier, judge_solution};
use crate::prepared_problem::PreparedProblem;

pub async fn add(
    tree: &mut FileTree,
    programs: ProgramCopier<'_>,
    plan: &IcpcPlan<'_>,
    notes: &mut Vec<String>,
) -> Result<()> {
    let package = programs.package;
    let solutions = package.reference_and_solutions();
    if !solutions.iter().any(is_accepted) {
        let message = "an ICPC package needs an accepted solution";
        return Err(Error::in_file(&package.dir, message).help("put one in solutions/accepted"));
    }
    let prepared = as_judged_there(package);
    let mut copier = SolutionCopier::new(programs);
    for solution in &solutions {
        let label = if is_accepted(solution) {
            check_exits_with_zero(programs, &prepared, solution).await?;
            Ok(IcpcLabel::Accepted)
        } else {
            let judgement = judge_solution(programs.engine, &prepared, solution).await?;
            failure_label(plan, &judgement)
        };
        match label {
            Ok(label) => {
                let folder = format!("submissions/{}", label.folder());
                let name = submission_name(&programs.name_for_copy(&solution.program));
                copier.copy(tree, &folder, &name, &solution.program)?;
            }
            Err(reason) => notes.push(format!(
                "left out the solution {}: {}",
                solution.name,
                reason.in_words()
            )),
        }
    }
    Ok(())
}

fn is_accepted(solution: &Solution) -> bool {
    solution.expectation.is_accepted()
}

/// Fails if an accepted solution passes only thanks to the problem's `exit-code`.
async fn check_exits_with_zero(
    programs: ProgramCopier<'_>,
    prepared: &PreparedProblem,
    solution: &Solution,
) -> Result<()> {
    if programs.package.problem.exit_codes.is_zero_alone() {
        return Ok(());
    }
    let judgement = judge_solution(programs.engine, prepared, solution).await?;
    if !judgement
        .tests
        .iter()
        .any(TestResult::failed_only_for_exit_code)
    {
        return Ok(());
    }
    let message = "an ICPC system would reject this solution, since it does not exit with 0";
    Err(Error::in_file(&solution.program.path, message).help("make it exit with 0"))
}

/// The problem with 0 as its only exit code, and with all its tests in one group, so that each is run. The groups of an
/// ICPC package do not wait for each other, so a label may depend on any test.
fn as_judged_there(package: &ProblemPackage) -> PreparedProblem {
    let test_count = package.problem.tests.len();
    let mut package = package.clone();
    package.problem.scoring = Group::even(test_count, test_count as f64);
    package.problem.exit_codes = ExitCodes::default();
    package.problem.stop_after_timeouts = None;
    PreparedProblem::as_it_is(package)
}

/// The name, in the letters that the format allows.
fn submission_name(name: &str) -> String {
    let name = safe_name(name, |letter| {
        letter.is_ascii_alphanumeric() || letter == '.'
    });
    if name.is_empty() || name.starts_with('.') {
        return format!("solution{name}");
    }
    name
}
