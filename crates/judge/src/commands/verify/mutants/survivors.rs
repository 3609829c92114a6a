//! Looks for inputs that tell the surviving mutants from the reference, and makes tests of them.

use judge_model::authoring::Counterexample;
use judge_model::error::{Error, Result};
use judge_model::mutants::{MutantReport, SurvivorSearch};
use judge_report::wording::build_error;

use super::MutantTrial;
use super::mutant::Mutant;
use crate::authoring_tools::AuthoringTools;
use crate::commands::add_test::new_tests::{NewTest, add_all};
use crate::commands::add_test::placement::Placement;
use crate::input_search::{
    SearchPlan, Shrinking, StressedProgram, borrow_arguments_and_files, search,
};
use crate::prepared_problem::PreparedProblem;

/// `survivors` are those of the report, in its order.
pub(super) async fn search_and_save(
    trial: &MutantTrial<'_>,
    survivors: &[Mutant],
    report: &mut MutantReport,
) -> Result<()> {
    let MutantTrial {
        engine,
        prepared,
        args,
        ..
    } = trial;
    let can_search =
        prepared.package.generator.is_some() && prepared.problem.cases().next().is_some();
    if !can_search || survivors.is_empty() || args.runs == 0 {
        return Ok(());
    }
    let mut package = prepared.package.clone();
    borrow_arguments_and_files(&mut package, &engine.events)?;
    let tools = AuthoringTools::new(engine, &package);
    let programs = build(trial, survivors).await?;
    let plan = SearchPlan {
        seed: args.seed,
        runs: args.runs,
    };
    let found = search(tools, &programs, plan).await?;

    let mut searches = vec![SurvivorSearch::NothingFound; survivors.len()];
    let mut examples: Vec<Counterexample> = Vec::new();
    for (caught, input) in found.fewest_inputs() {
        let example = input
            .as_counterexample(tools, &programs, caught, Shrinking::Quick)
            .await?;
        for &position in caught {
            let input = example.input.clone();
            searches[position] = SurvivorSearch::Found { input };
        }
        if examples.iter().all(|other| other.input != example.input) {
            examples.push(example);
        }
    }
    for (survivor, search) in report.survivors.iter_mut().zip(searches) {
        survivor.search = search;
    }

    if args.save && !examples.is_empty() {
        let with_lent_arguments = PreparedProblem::without_running(package);
        let tests = examples.iter().map(NewTest::from).collect();
        let (course, placement) = (&trial.session.course, Placement::default());
        report.saved = add_all(engine, course, &with_lent_arguments, tests, &placement).await?;
    }
    Ok(())
}

async fn build(trial: &MutantTrial<'_>, survivors: &[Mutant]) -> Result<Vec<StressedProgram>> {
    let mut programs = Vec::new();
    for mutant in survivors {
        let source = mutant.applied_to(&trial.reference);
        match trial
            .engine
            .build_submission(&trial.prepared.problem, &source)
            .await
        {
            Ok(program) => programs.push(StressedProgram {
                names: Vec::new(),
                program,
            }),
            Err(error) => return Err(Error::judge(build_error(&error, "a mutant"))),
        }
    }
    Ok(programs)
}
