//! Runs the programs on generated inputs of growing size, and keeps the inputs on which some of them fail.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use futures_util::StreamExt;
use futures_util::future::try_join_all;
use futures_util::stream::FuturesOrdered;
use judge_model::error::{Error, FileContext, Result};
use judge_model::problem::Test;
use judge_model::verdict::Verdict;
use judge_report::wording::InWords;

use super::stressed_program::StressedProgram;
use super::targets::StressTargets;
use crate::authoring_tools::AuthoringTools;
use crate::authoring_tools::draft_test::DraftTest;
use crate::authoring_tools::validation::why_invalid;
use crate::cli::args::StressArgs;

/// Most mistakes show at small sizes, so this share of the runs climbs slowly to `SMALL_SIZE`. The rest reach
/// `LARGE_SIZE`.
const SMALL_SHARE: f64 = 0.7;
const SMALL_SIZE: f64 = 10.0;
const LARGE_SIZE: f64 = 100.0;
/// A program that has been too slow this many times is not run again.
const MOST_TIMEOUTS: usize = 2;

/// Some of the stressed programs, by their positions in the list of all.
pub type ProgramSet = BTreeSet<usize>;

/// The generator's arguments for one run.
#[derive(Clone, Copy)]
pub struct SeedAndSize {
    pub seed: u64,
    pub size: u64,
}

/// A generated input on which some programs fail.
pub struct FailingInput {
    pub bytes: Vec<u8>,
    pub made_with: SeedAndSize,
}

#[derive(Default)]
pub struct SearchOutcome {
    /// For each set of programs that failed together, the shortest input on which they did.
    pub inputs: BTreeMap<ProgramSet, FailingInput>,
    /// How many inputs were tried.
    pub runs: u64,
}

impl SearchOutcome {
    fn keep_if_shortest(&mut self, run: &StressRun) -> Result<()> {
        let path = &run.draft.test.input;
        let bytes = fs::read(path).reading(path)?;
        let programs: ProgramSet = run.failures.keys().copied().collect();
        if let Some(shortest) = self.inputs.get(&programs)
            && shortest.bytes.len() <= bytes.len()
        {
            return Ok(());
        }
        let made_with = run.made_with;
        self.inputs
            .insert(programs, FailingInput { bytes, made_with });
        Ok(())
    }
}

/// One generated input, and what came of it.
struct StressRun {
    made_with: SeedAndSize,
    draft: DraftTest,
    /// The verdict of each program that failed, by its position.
    failures: BTreeMap<usize, Verdict>,
}

/// Tries `args.runs` generated inputs on the programs. It stops early at an input on which every program fails.
pub async fn search(
    tools: AuthoringTools<'_>,
    targets: &StressTargets,
    args: &StressArgs,
) -> Result<SearchOutcome> {
    let programs = targets.programs();
    let planned_runs = if programs.is_empty() { 0 } else { args.runs };
    tools.engine.events.planned(planned_runs as usize);

    let mut outcome = SearchOutcome::default();
    let mut timeouts = vec![0; programs.len()];
    let mut waiting = 0..planned_runs;
    let mut running = FuturesOrdered::new();
    loop {
        // One run more than can run at once keeps every core busy.
        while running.len() <= tools.engine.parallel_runs()
            && let Some(number) = waiting.next()
        {
            let made_with = SeedAndSize {
                seed: args.seed.wrapping_add(number),
                size: size_of_run(number, planned_runs),
            };
            let chosen = programs_worth_waiting_for(&timeouts);
            running.push_back(try_generated_input(tools, made_with, programs, chosen));
        }
        let Some(finished) = running.next().await else {
            return Ok(outcome);
        };
        let run = finished.map_err(Error::check_as_judge_error)?;
        tools.engine.events.finished(1);
        outcome.runs += 1;
        if run.failures.is_empty() {
            continue;
        }
        count_timeouts(&run, &mut timeouts);
        outcome.keep_if_shortest(&run)?;
        if run.failures.len() == programs.len() {
            return Ok(outcome);
        }
    }
}

/// The generator's size for a run. It grows evenly from 1 to `SMALL_SIZE`, and then exponentially to `LARGE_SIZE`.
fn size_of_run(number: u64, planned_runs: u64) -> u64 {
    let progress = number as f64 / planned_runs as f64;
    if progress < SMALL_SHARE {
        return 1 + (progress / SMALL_SHARE * SMALL_SIZE) as u64;
    }
    let late_progress = (progress - SMALL_SHARE) / (1.0 - SMALL_SHARE);
    let growth = (LARGE_SIZE / SMALL_SIZE).powf(late_progress);
    (SMALL_SIZE * growth).ceil() as u64
}

/// `timeouts` holds how often each program has been too slow.
fn programs_worth_waiting_for(timeouts: &[usize]) -> ProgramSet {
    let mut chosen = ProgramSet::new();
    for (position, &count) in timeouts.iter().enumerate() {
        if count < MOST_TIMEOUTS {
            chosen.insert(position);
        }
    }
    chosen
}

fn count_timeouts(run: &StressRun, timeouts: &mut [usize]) {
    for (&position, &verdict) in &run.failures {
        if verdict == Verdict::TimeLimit {
            timeouts[position] += 1;
        }
    }
}

async fn try_generated_input(
    tools: AuthoringTools<'_>,
    made_with: SeedAndSize,
    programs: &[StressedProgram],
    chosen: ProgramSet,
) -> Result<StressRun> {
    let args = [made_with.seed.to_string(), made_with.size.to_string()];
    let template = &tools.package.blank_test;
    let mut draft = DraftTest::generate(tools, tools.generator()?, &args, template).await?;
    let failures = answer_and_run(tools, &mut draft, programs, &chosen).await;
    // Validating only when something goes wrong saves a run each time, and still blames nobody for an invalid input.
    let all_passed = failures.as_ref().is_ok_and(BTreeMap::is_empty);
    if !all_passed {
        check_generated_input(tools, &draft.test, made_with).await?;
    }
    Ok(StressRun {
        made_with,
        draft,
        failures: failures?,
    })
}

/// Has the reference answer the draft, and runs the chosen programs on it. Returns the verdicts of those that fail.
async fn answer_and_run(
    tools: AuthoringTools<'_>,
    draft: &mut DraftTest,
    programs: &[StressedProgram],
    chosen: &ProgramSet,
) -> Result<BTreeMap<usize, Verdict>> {
    draft.answer_with_reference(tools).await?;
    let running = chosen
        .iter()
        .map(|&position| programs[position].run(tools, &draft.test));
    let outcomes = try_join_all(running).await?;
    let mut failures = BTreeMap::new();
    for (&position, outcome) in chosen.iter().zip(outcomes) {
        if outcome.result.verdict.is_failure() {
            failures.insert(position, outcome.result.verdict);
        }
    }
    Ok(failures)
}

async fn check_generated_input(
    tools: AuthoringTools<'_>,
    test: &Test,
    SeedAndSize { seed, size }: SeedAndSize,
) -> Result<()> {
    let Some(reason) = why_invalid(tools, test).await? else {
        return Ok(());
    };
    let message = format!(
        "the validator rejects what `{} {seed} {size}` prints: {}",
        tools.generator()?.name(),
        reason.in_words()
    );
    Err(Error::input(message).help("correct the generator"))
}
