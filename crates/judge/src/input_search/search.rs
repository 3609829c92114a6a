//! Runs the programs on generated inputs of growing size, and then on variations of those that made the reference do
//! something new. It keeps the inputs on which some of the programs fail.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use futures_util::StreamExt;
use futures_util::future::try_join_all;
use futures_util::stream::FuturesOrdered;
use judge_model::error::{Error, FileContext, Result};
use judge_model::problem::Test;
use judge_model::verdict::Verdict;
use judge_report::wording::InWords;

use super::counterexample::answer_text;
use super::cover::fewest_covering_sets;
use super::kept_inputs::KeptInputs;
use super::stressed_program::StressedProgram;
use crate::authoring_tools::AuthoringTools;
use crate::authoring_tools::draft_test::DraftTest;
use crate::authoring_tools::validation::why_invalid;

/// Most mistakes show at small sizes, so this share of the runs climbs slowly to `SMALL_SIZE`. The rest reach
/// `LARGE_SIZE`.
const SMALL_SHARE: f64 = 0.7;
const SMALL_SIZE: f64 = 10.0;
const LARGE_SIZE: f64 = 100.0;
/// A program that has been too slow this many times is not run again.
const MOST_TIMEOUTS: usize = 2;
/// One variation is tried for every so many generated inputs.
const RUNS_PER_VARIATION: u64 = 2;
/// This many variations are tried at once. A fixed number keeps the result the same at any number of jobs.
const BATCH_SIZE: u64 = 4;

/// Some of the stressed programs, by their positions in the list of all.
pub type ProgramSet = BTreeSet<usize>;

#[derive(Clone, Copy)]
pub struct SearchPlan {
    /// The generator's first.
    pub seed: u64,
    /// How many inputs it makes.
    pub runs: u64,
}

/// The generator's arguments for an input, and whether we have changed what it printed.
#[derive(Clone, Copy)]
pub struct InputOrigin {
    pub seed: u64,
    pub size: u64,
    pub is_varied: bool,
}

#[derive(Clone)]
pub struct GeneratedInput {
    pub bytes: Vec<u8>,
    pub origin: InputOrigin,
}

#[derive(Default)]
pub struct SearchOutcome {
    /// For each set of programs that failed together, the shortest input on which they did.
    inputs: BTreeMap<ProgramSet, GeneratedInput>,
    /// How many generated inputs were tried.
    pub runs: u64,
    /// How many variations were valid, and were tried too.
    pub varied_runs: u64,
}

impl SearchOutcome {
    /// As few inputs as will catch every program that failed on any, each with the programs that it catches.
    pub fn fewest_inputs(&self) -> Vec<(&ProgramSet, &GeneratedInput)> {
        let sets: Vec<&ProgramSet> = self.inputs.keys().collect();
        let chosen = fewest_covering_sets(&sets).into_iter();
        chosen
            .map(|index| (sets[index], &self.inputs[sets[index]]))
            .collect()
    }

    fn keep_if_shortest(&mut self, caught: ProgramSet, input: GeneratedInput) {
        let shortest = self.inputs.get(&caught);
        if shortest.is_none_or(|shortest| input.bytes.len() < shortest.bytes.len()) {
            self.inputs.insert(caught, input);
        }
    }
}

/// One input, and what came of it.
struct StressRun {
    origin: InputOrigin,
    draft: DraftTest,
    /// The verdict of each program that failed, by its position.
    failures: BTreeMap<usize, Verdict>,
}

struct Search<'a> {
    tools: AuthoringTools<'a>,
    programs: &'a [StressedProgram],
    plan: SearchPlan,
    /// How often each program has been too slow.
    timeouts: Vec<usize>,
    kept: KeptInputs,
    outcome: SearchOutcome,
}

/// It stops early at an input on which every program fails.
pub async fn search(
    tools: AuthoringTools<'_>,
    programs: &[StressedProgram],
    plan: SearchPlan,
) -> Result<SearchOutcome> {
    if programs.is_empty() {
        return Ok(SearchOutcome::default());
    }
    let mut search = Search {
        tools,
        programs,
        plan,
        timeouts: vec![0; programs.len()],
        kept: KeptInputs::new(plan.seed),
        outcome: SearchOutcome::default(),
    };
    search.try_generated_inputs().await?;
    // Only a validator can tell whether a variation is still an input of the problem.
    if !tools.package.validators.is_empty() {
        search.try_variations().await?;
    }
    Ok(search.outcome)
}

impl Search<'_> {
    async fn try_generated_inputs(&mut self) -> Result<()> {
        let tools = self.tools;
        tools.engine.events.planned(self.plan.runs as usize);
        let mut waiting = 0..self.plan.runs;
        let mut running = FuturesOrdered::new();
        while !self.has_caught_all_at_once() {
            // One run more than can run at once keeps every core busy.
            while running.len() <= tools.engine.parallel_runs()
                && let Some(number) = waiting.next()
            {
                let origin = InputOrigin {
                    seed: self.plan.seed.wrapping_add(number),
                    size: size_of_run(number, self.plan.runs),
                    is_varied: false,
                };
                let chosen = self.programs_worth_waiting_for();
                running.push_back(try_generated_input(tools, origin, self.programs, chosen));
            }
            let Some(finished) = running.next().await else {
                break;
            };
            self.record(finished.map_err(Error::check_as_judge_error)?)?;
            tools.engine.events.finished(1);
            self.outcome.runs += 1;
        }
        Ok(())
    }

    async fn try_variations(&mut self) -> Result<()> {
        let (tools, programs) = (self.tools, self.programs);
        let batches = self.plan.runs / RUNS_PER_VARIATION / BATCH_SIZE;
        tools.engine.events.planned(batches as usize);
        for _ in 0..batches {
            if self.has_caught_all_at_once() {
                break;
            }
            let chosen = self.programs_worth_waiting_for();
            let batch = (0..BATCH_SIZE).filter_map(|_| self.kept.next_variation());
            let trying = batch.map(|input| try_variation(tools, input, programs, &chosen));
            for run in try_join_all(trying).await?.into_iter().flatten() {
                self.record(run)?;
                self.outcome.varied_runs += 1;
            }
            tools.engine.events.finished(1);
        }
        Ok(())
    }

    fn record(&mut self, run: StressRun) -> Result<()> {
        let path = &run.draft.test.input;
        let input = GeneratedInput {
            bytes: fs::read(path).reading(path)?,
            origin: run.origin,
        };
        self.kept.keep_if_new(&input, &answer_text(&run.draft));
        for (&position, &verdict) in &run.failures {
            if verdict == Verdict::TimeLimit {
                self.timeouts[position] += 1;
            }
        }
        if !run.failures.is_empty() {
            let caught = run.failures.into_keys().collect();
            self.outcome.keep_if_shortest(caught, input);
        }
        Ok(())
    }

    fn has_caught_all_at_once(&self) -> bool {
        let mut sets = self.outcome.inputs.keys();
        sets.any(|caught| caught.len() == self.programs.len())
    }

    fn programs_worth_waiting_for(&self) -> ProgramSet {
        let positions = 0..self.programs.len();
        positions
            .filter(|&position| self.timeouts[position] < MOST_TIMEOUTS)
            .collect()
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

/// Nothing if the variation is not valid, or the reference has no answer to it.
async fn try_variation(
    tools: AuthoringTools<'_>,
    input: GeneratedInput,
    programs: &[StressedProgram],
    chosen: &ProgramSet,
) -> Result<Option<StressRun>> {
    let mut draft = DraftTest::from_bytes(tools, &input.bytes, "a varied input")?;
    let is_valid = matches!(why_invalid(tools, &draft.test).await, Ok(None));
    if !is_valid || draft.answer_with_reference(tools).await.is_err() {
        return Ok(None);
    }
    Ok(Some(StressRun {
        origin: input.origin,
        failures: run_programs(tools, &draft.test, programs, chosen).await?,
        draft,
    }))
}

async fn try_generated_input(
    tools: AuthoringTools<'_>,
    origin: InputOrigin,
    programs: &[StressedProgram],
    chosen: ProgramSet,
) -> Result<StressRun> {
    let args = [origin.seed.to_string(), origin.size.to_string()];
    let template = &tools.package.blank_test;
    let mut draft = DraftTest::generate(tools, tools.generator()?, &args, template).await?;
    let failures = match draft.answer_with_reference(tools).await {
        Ok(()) => run_programs(tools, &draft.test, programs, &chosen).await,
        Err(error) => {
            let generator = tools.generator()?.name();
            Err(error.help(format!(
                "its input was what `{generator} {}` prints",
                args.join(" ")
            )))
        }
    };
    // Validating only when something goes wrong saves a run each time, and still blames nobody for an invalid input.
    let all_passed = failures.as_ref().is_ok_and(BTreeMap::is_empty);
    if !all_passed {
        check_generated_input(tools, &draft.test, origin).await?;
    }
    Ok(StressRun {
        origin,
        draft,
        failures: failures?,
    })
}

/// Returns the verdicts of those of the chosen programs that fail.
async fn run_programs(
    tools: AuthoringTools<'_>,
    test: &Test,
    programs: &[StressedProgram],
    chosen: &ProgramSet,
) -> Result<BTreeMap<usize, Verdict>> {
    let running = chosen
        .iter()
        .map(|&position| programs[position].run(tools, test));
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
    InputOrigin { seed, size, .. }: InputOrigin,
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
