//! Looks for inputs on which programs that pass the tests are wrong all the same.

mod candidates;
mod cover;
mod shrink;

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fs;
use std::path::Path;

use futures_util::future::try_join_all;
use futures_util::{StreamExt, stream};

use self::candidates::Candidate;
use super::add_test::{self, Input, Placement};
use crate::authoring_tools::{AuthoringTools, Draft};
use crate::cli::args::{Global, StressArgs};
use crate::cli::{Exit, output};
use crate::prepared_problem::PreparedProblem;
use crate::session::Session;
use judge_engine::{Rereadable, TestOutcome};
use judge_model::authoring::{Counterexample, StressReport};
use judge_model::digest::Digest;
use judge_model::error::{Error, FileContext, Result};
use judge_model::verdict::Verdict;
use judge_report::wording::test_message;

/// Most mistakes show at small sizes, so this share of the runs climbs slowly to `SMALL`; the rest reach `LARGE`.
const SMALL_SHARE: f64 = 0.7;
const SMALL: f64 = 10.0;
const LARGE: f64 = 100.0;
/// Smaller inputs to try for each counterexample.
const SHRINK_BUDGET: usize = 600;
/// A program that is too slow is not waited for again and again.
const SLOW_RUNS: usize = 2;
const SHOWN_BYTES: usize = 1 << 20;

pub struct Request<'a> {
    pub problem: &'a str,
    pub path: &'a Path,
    pub as_class: bool,
    pub runs: u64,
    pub seed: u64,
    pub save: Option<Placement>,
}

/// A generated input, and the generator's arguments for it.
#[derive(Clone)]
struct Find {
    input: Vec<u8>,
    seed: u64,
    size: u64,
}

struct Search<'a> {
    tools: AuthoringTools<'a>,
    exam: &'a PreparedProblem,
    candidates: &'a [Candidate],
}

pub async fn command(global: &Global, args: &StressArgs) -> Result<Exit> {
    let session = Session::open(global, Some(&args.problem))?;
    let request = Request {
        problem: &args.problem,
        path: &args.submission,
        as_class: args.class,
        runs: args.runs,
        seed: args.seed,
        save: args.save.then(|| Placement::from(&args.placement)),
    };
    let found = stress(&session, &request).await?;
    session.close();
    output::print(global, &judge_report::json::stress(&found), |page| {
        judge_report::authoring::show_stress(page, &found)
    })?;
    Ok(if found.found() {
        Exit::Failure
    } else {
        Exit::Success
    })
}

fn size_of_run(run: u64, runs: u64) -> u64 {
    match run as f64 / runs as f64 {
        early if early < SMALL_SHARE => 1 + (early / SMALL_SHARE * SMALL) as u64,
        late => {
            (SMALL * (LARGE / SMALL).powf((late - SMALL_SHARE) / (1.0 - SMALL_SHARE))).ceil() as u64
        }
    }
}

pub async fn stress(session: &Session, request: &Request<'_>) -> Result<StressReport> {
    let problem = session.course.problem(request.problem)?;
    request
        .save
        .iter()
        .try_for_each(|placement| add_test::check_writable(&problem, placement))?;
    let engine = session
        .start_engine(
            std::slice::from_ref(&problem),
            vec![request.path.to_owned()],
        )
        .await?;
    let exam = if problem.problem.tests.is_empty() {
        PreparedProblem::as_it_is(problem)
    } else {
        PreparedProblem::for_judging(&engine, problem).await?
    };
    let tools = AuthoringTools::new(&engine, &exam.package);
    tools.generator()?;
    // Exit code 1 would say that the submission is wrong.
    tools
        .check_reference(|_| true)
        .await
        .map_err(Error::check_as_judge_error)?;
    let (candidates, is_class) = candidates::gather(session, &engine, &exam, request).await?;
    let search = Search {
        tools,
        exam: &exam,
        candidates: &candidates,
    };
    let (finds, runs) = search.look(request, is_class).await?;

    let mut counterexamples = Vec::new();
    let sets: Vec<&BTreeSet<usize>> = finds.keys().collect();
    for index in cover::fewest(&sets) {
        counterexamples.push(search.present(&finds[sets[index]], sets[index]).await?);
    }
    let mut saved = Vec::new();
    if let Some(placement) = request
        .save
        .as_ref()
        .filter(|_| !counterexamples.is_empty())
    {
        let text = |found: &Counterexample| {
            Input::Text(
                "the counterexample".to_owned(),
                found.input.clone().into_bytes(),
            )
        };
        saved = add_test::add(
            tools,
            &session.course,
            &exam,
            counterexamples.iter().map(text).collect(),
            &[],
            placement,
        )
        .await?;
    }
    Ok(StressReport {
        seed: request.seed,
        runs,
        isolation: engine.inner.isolation(),
        stressed: is_class.then(|| {
            candidates
                .iter()
                .flat_map(|contender| contender.names.clone())
                .collect()
        }),
        counterexamples,
        saved,
    })
}

impl Search<'_> {
    async fn try_on(&self, draft: &Draft, who: usize) -> Result<TestOutcome> {
        let tried = self
            .tools
            .engine
            .run_test(
                &self.exam.problem,
                &draft.test,
                &self.candidates[who].program,
            )
            .await;
        if tried.result.verdict == Verdict::JudgeError {
            Err(Error::judge(test_message(&tried.result)))
        } else {
            Ok(tried)
        }
    }

    /// Who fails one generated input, and how.
    async fn one_run(
        &self,
        seed: u64,
        size: u64,
        who: Vec<usize>,
    ) -> Result<(Draft, Vec<(usize, Verdict)>)> {
        let (tools, generator) = (self.tools, self.tools.generator()?);
        let mut draft = tools.draft(
            tools
                .generate(generator, &[seed.to_string(), size.to_string()])
                .await?,
            &tools.package.blank_test,
        )?;
        let judged = async {
            tools.answer(&mut draft).await?;
            let tried = try_join_all(who.iter().map(|&index| self.try_on(&draft, index))).await?;
            Ok(who
                .iter()
                .copied()
                .zip(tried.iter().map(|one| one.result.verdict))
                .filter(|(_, verdict)| verdict.is_failure())
                .collect())
        };
        let failures: Result<Vec<_>> = judged.await;
        // Validating only what goes wrong saves a run each time, and blames nobody for an invalid input.
        if !failures.as_ref().is_ok_and(Vec::is_empty)
            && let Some(reason) = tools.objection(&draft.test).await?
        {
            return Err(Error::input(format!(
                "the validator rejects what `{} {seed} {size}` prints: {reason}",
                generator.name()
            ))
            .help("correct the generator"));
        }
        Ok((draft, failures?))
    }

    /// The smallest input for each set of contenders that one input catches, and the number of runs made.
    async fn look(
        &self,
        request: &Request<'_>,
        is_class: bool,
    ) -> Result<(BTreeMap<BTreeSet<usize>, Find>, u64)> {
        let engine = self.tools.engine;
        let total = if self.candidates.is_empty() {
            0
        } else {
            request.runs
        };
        engine.events.planned(total as usize);
        let slow_runs = std::cell::RefCell::new(vec![0; self.candidates.len()]);
        let runs = stream::iter(0..total).map(|run| {
            let (seed, size) = (request.seed.wrapping_add(run), size_of_run(run, total));
            let who = (0..self.candidates.len())
                .filter(|&index| slow_runs.borrow()[index] < SLOW_RUNS)
                .collect();
            async move {
                Result::Ok((
                    run,
                    seed,
                    size,
                    self.one_run(seed, size, who)
                        .await
                        .map_err(Error::check_as_judge_error)?,
                ))
            }
        });
        let (mut runs, mut finds) = (
            runs.buffered(engine.jobs() + 1),
            BTreeMap::<BTreeSet<usize>, Find>::new(),
        );
        let mut made = total;
        while let Some(done) = runs.next().await {
            let (run, seed, size, (draft, failures)) = done?;
            engine.events.finished(1);
            if failures.is_empty() {
                continue;
            }
            failures.iter().for_each(|&(index, verdict)| {
                slow_runs.borrow_mut()[index] += usize::from(verdict == Verdict::TimeLimit)
            });
            let find = Find {
                input: fs::read(&draft.test.input).reading(&draft.test.input)?,
                seed,
                size,
            };
            let best = finds
                .entry(failures.iter().map(|(index, _)| *index).collect())
                .or_insert_with(|| find.clone());
            if find.input.len() < best.input.len() {
                *best = find;
            }
            if !is_class || failures.len() == self.candidates.len() {
                made = run + 1;
                break;
            }
        }
        Ok((finds, made))
    }

    /// Whether a text is a valid input on which all of `who` still fail.
    async fn still_catches(&self, text: &str, who: &BTreeSet<usize>) -> Result<bool> {
        let tools = self.tools;
        let mut draft = tools.draft(tools.file_of(text.as_bytes())?, &tools.package.blank_test)?;
        if !matches!(tools.objection(&draft.test).await, Ok(None))
            || tools.answer(&mut draft).await.is_err()
        {
            return Ok(false);
        }
        for &index in who {
            if !self
                .try_on(&draft, index)
                .await
                .is_ok_and(|tried| tried.result.verdict.is_failure())
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    async fn shrink(
        &self,
        mut text: String,
        who: &BTreeSet<usize>,
        budget: usize,
    ) -> Result<String> {
        self.tools.engine.events.activity("shrinking".to_owned());
        let mut tried = HashSet::new();
        'smaller: loop {
            let mut candidates = shrink::candidates(text.clone()).filter(|one| {
                tried.len() < budget && tried.insert(Digest::of_bytes(one.as_bytes()))
            });
            // Batches of a fixed size keep the result the same at any number of jobs.
            while let batch @ [_, ..] = &candidates.by_ref().take(4).collect::<Vec<_>>()[..] {
                let verdicts = try_join_all(
                    batch
                        .iter()
                        .map(|candidate| self.still_catches(candidate, who)),
                )
                .await?;
                if let Some(index) = verdicts.iter().position(|&caught| caught) {
                    text.clone_from(&batch[index]);
                    continue 'smaller;
                }
            }
            return Ok(text);
        }
    }

    async fn present(&self, find: &Find, who: &BTreeSet<usize>) -> Result<Counterexample> {
        let tools = self.tools;
        let first = who.first().copied().unwrap_or(0);
        let judge = async |input: &[u8]| {
            let mut draft = tools.draft(tools.file_of(input)?, &tools.package.blank_test)?;
            tools.answer(&mut draft).await?;
            let tried = self.try_on(&draft, first).await?;
            Result::Ok((draft, tried))
        };
        let original = String::from_utf8_lossy(&find.input).into_owned();
        let (mut draft, mut tried) = judge(&find.input).await?;
        let mut input = original.clone();
        if tools.package.validators.is_empty() {
            tools
                .engine
                .events
                .note("with a validator, the input could be shrunk".to_owned());
        } else {
            let budget = if tried.result.verdict == Verdict::TimeLimit {
                SHRINK_BUDGET / 30
            } else {
                SHRINK_BUDGET
            };
            input = self.shrink(input, who, budget).await?;
            (draft, tried) = judge(input.as_bytes()).await?;
        }
        let text = |file: Option<fs::File>| {
            String::from_utf8_lossy(
                &file
                    .and_then(|file| file.head(SHOWN_BYTES).ok())
                    .unwrap_or_default(),
            )
            .into_owned()
        };
        Ok(Counterexample {
            shrunk: input != original,
            input,
            expected: text(
                draft
                    .test
                    .answer
                    .as_ref()
                    .and_then(|path| fs::File::open(path).ok()),
            ),
            actual: text(tried.output),
            result: tried.result,
            catches: who
                .iter()
                .flat_map(|&index| self.candidates[index].names.clone())
                .collect(),
            seed: find.seed,
            size: find.size,
        })
    }
}
