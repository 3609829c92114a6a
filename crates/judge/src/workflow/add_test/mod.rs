//! Adds tests, once everything that can vouch for them has.

use std::fs::{self, File};
use std::path::PathBuf;

use futures_util::future::try_join_all;

use super::workbench::{Draft, Workbench, content_hash};
use super::{Session, solutions_of};
use crate::compare::Source;
use crate::course::{edit, group_of};
use crate::engine::{Exam, Plan, Trial};
use crate::model::authoring::AddedTest;
use crate::model::error::{Error, FileContext, Result};
use crate::model::event::Event;
use crate::model::evidence::Excerpt;
use crate::model::names::is_litter;
use crate::model::problem::{Problem, Recipe, Solution, Test};
use crate::model::submission::file_name;
use crate::model::verdict::Verdict;
use crate::store::{create_all, write_atomically};

const ANSWER_LINES: usize = 10;
const ANSWER_BYTES: usize = 16 * 1024;

pub enum Input {
    /// What to call it in messages, and its content.
    Text(String, Vec<u8>),
    Generated(Vec<String>),
}

#[derive(Default)]
pub struct Placement {
    pub name: Option<String>,
    pub group: Option<String>,
}

pub fn check_writable(problem: &Problem, placement: &Placement) -> Result<()> {
    if problem.format != "native" {
        return Err(Error::in_file(
            &problem.dir,
            format!("a package in {} format is never written to", problem.format),
        )
        .help("`judge import` turns it into a problem that can be"));
    }
    let is_plain = |part: &str| {
        !part.is_empty() && !is_litter(part) && !part.contains(|letter: char| letter.is_control() || letter == '\\')
    };
    let names =
        placement.group.iter().map(|group| (group, true)).chain(placement.name.iter().map(|name| (name, false)));
    match names.into_iter().find(|(name, may_nest)| !name.split('/').all(is_plain) || (!may_nest && name.contains('/')))
    {
        Some((name, _)) => {
            Err(Error::input(format!("`{name}` cannot name a test or a group")).help("use letters, digits and hyphens"))
        }
        None => Ok(()),
    }
}

pub async fn add_tests(
    session: &Session,
    problem: Problem,
    inputs: Vec<Input>,
    expected: &[Vec<u8>],
    placement: &Placement,
) -> Result<Vec<AddedTest>> {
    let engine = session.engine(std::slice::from_ref(&problem), Vec::new()).await?;
    Workbench { engine: &engine, problem: &problem }.make_missing().await?;
    let exam = Exam::new(problem);
    add(Workbench { engine: &engine, problem: &exam.problem }, &exam, inputs, expected, placement).await
}

/// Adds all of them or none.
pub async fn add(
    bench: Workbench<'_>,
    exam: &Exam,
    inputs: Vec<Input>,
    expected: &[Vec<u8>],
    placement: &Placement,
) -> Result<Vec<AddedTest>> {
    let problem = bench.problem;
    let hash = |test: &Test| content_hash(&test.input, problem.raw_tests);
    let mut known: Vec<_> =
        problem.tests.iter().map(|test| Ok((hash(test)?, test.name.clone()))).collect::<Result<_>>()?;
    if problem.validators.is_empty() {
        (bench.engine.events)(Event::Warning(format!(
            "{} has no validator, so nothing checks the input's form",
            problem.id
        )));
    }
    let (mut ready, mut added) = (Vec::new(), Vec::new());
    for (index, input) in inputs.into_iter().enumerate() {
        let (label, mut draft) = draft(bench, input).await?;
        let digest = hash(&draft.test)?;
        if let Some((_, twin)) = known.iter().find(|(other, _)| *other == digest) {
            return Err(Error::check(format!("{label} is a duplicate of the test {twin}")).help("nothing was added"));
        }
        if let Some(reason) = bench.objection(&draft.test).await? {
            return Err(Error::check(format!("the validator rejects {label}: {reason}")).help("nothing was added"));
        }
        settle_answer(bench, exam, &mut draft, expected.get(index), &label).await?;
        let (catches, misses) = try_solutions(bench, exam, &draft, &label).await?;
        let group = match &placement.group {
            Some(group) => group.clone(),
            None => usual_group(bench, exam, &catches).await?,
        };
        let name = free_name(&group, placement.name.as_deref(), &known)?;
        known.push((digest, name.clone()));
        let path = |extension| problem.dir.join("tests").join(format!("{name}.{extension}"));
        let test = Test {
            name: name.clone(),
            input: path("in"),
            answer: draft.test.answer.as_ref().map(|_| path("out")),
            ..draft.test.clone()
        };
        let start = draft
            .test
            .answer
            .as_ref()
            .map(|path| File::open(path).and_then(|file| file.head(ANSWER_BYTES)).reading(path));
        let start = start.transpose()?.unwrap_or_default();
        let answer = Excerpt::head(&start, ANSWER_LINES, start.len() == ANSWER_BYTES);
        added.push(AddedTest { name, path: test.input.display().to_string(), answer, catches, misses });
        ready.push((test, draft));
    }
    write(bench, &ready).map(|()| added)
}

async fn draft(bench: Workbench<'_>, input: Input) -> Result<(String, Draft)> {
    let blank = &bench.problem.blank_test;
    match input {
        Input::Text(label, bytes) => Ok((label, bench.draft(bench.file_of(&bytes)?, blank)?)),
        Input::Generated(args) => {
            let recipe = Recipe { generator: bench.generator()?.clone(), args };
            let like = Test { recipe: Some(recipe.clone()), ..blank.clone() };
            Ok(("the generated input".to_owned(), bench.generate_steadily(&like, &recipe).await?))
        }
    }
}

async fn settle_answer(
    bench: Workbench<'_>,
    exam: &Exam,
    draft: &mut Draft,
    expected: Option<&Vec<u8>>,
    label: &str,
) -> Result<()> {
    let Some(expected) = expected else {
        return bench.answer(draft).await.map_err(|error| match bench.problem.reference {
            None => error.help("give the answer with --expected, or put a solution in solutions/accepted"),
            Some(_) => error,
        });
    };
    if bench.problem.reference.is_none() || bench.problem.interactor.is_some() {
        return bench.set_answer(draft, bench.file_of(expected)?);
    }
    bench.answer(draft).await?;
    let cleaned = bench.draft(bench.file_of(expected)?, &draft.test)?;
    let output = File::open(&cleaned.test.input).reading(&cleaned.test.input)?;
    match bench.engine.check(exam, &draft.test, &output).await? {
        ruling if ruling.verdict == Verdict::Accepted => Ok(()),
        ruling => Err(Error::check(format!("your answer to {label} differs from the reference's: {}", ruling.message))
            .help("\"expected\" there is the reference's; nothing was added")),
    }
}

/// Every accepted solution must pass. Returns the others: those that fail, and those that do not.
async fn try_solutions(
    bench: Workbench<'_>,
    exam: &Exam,
    draft: &Draft,
    label: &str,
) -> Result<(Vec<String>, Vec<String>)> {
    let engine = bench.engine;
    let solutions = solutions_of(bench.problem);
    let attempt = async |solution: &Solution| {
        let is_accepted = solution.expectation.is_accepted();
        let program = match engine.build_program(&solution.program, "the solution").await {
            Err(error) if !is_accepted => {
                (engine.events)(Event::Warning(error.to_string()));
                return Ok(None);
            }
            built => built?,
        };
        let result = engine.try_test(&Trial::new(exam, &draft.test, &program)).await.result;
        match result.verdict {
            Verdict::JudgeError => Err(Error::judge(result.message)),
            verdict if is_accepted && verdict.is_failure() => Err(Error::check(format!(
                "the accepted solution {} gets {verdict} on {label}: {}",
                solution.name, result.message
            ))
            .help("one of the solutions is wrong, or the statement leaves this input open; nothing was added")),
            verdict => Ok((!is_accepted).then(|| (solution.name.clone(), verdict.is_failure()))),
        }
    };
    let wrong: Vec<(String, bool)> = try_join_all(solutions.iter().map(attempt)).await?.into_iter().flatten().collect();
    let with = |caught| wrong.iter().filter(|(_, failed)| *failed == caught).map(|(name, _)| name.clone()).collect();
    Ok((with(true), with(false)))
}

/// Of several groups, the one whose tests treat the partial solutions as the new test does, so their scores hold.
async fn usual_group(bench: Workbench<'_>, exam: &Exam, catches: &[String]) -> Result<String> {
    let mut groups: Vec<&str> = bench.problem.tests.iter().filter(|test| !test.sample).map(group_of).collect();
    groups.dedup();
    if groups.len() < 2 {
        return Ok(groups.first().copied().unwrap_or("hidden").to_owned());
    }
    let mut fits = vec![0; groups.len()];
    for solution in bench.problem.solutions.iter().filter(|solution| solution.expectation.label == "partial") {
        let judgement = bench.engine.judge(exam, &bench.engine.load(&solution.program)?, &Plan::default()).await;
        for (group, fit) in groups.iter().zip(&mut fits) {
            let mut results =
                bench.problem.tests.iter().zip(&judgement.tests).filter(|(test, _)| group_of(test) == *group);
            *fit += usize::from(
                results.any(|(_, result)| result.verdict != Verdict::Accepted) == catches.contains(&solution.name),
            );
        }
    }
    let best =
        groups.iter().zip(fits).max_by_key(|(group, fit)| (*fit, **group == "hidden")).map_or("", |(group, _)| group);
    (bench.engine.events)(Event::Note(format!("chose the group `{best}`; --group names another")));
    Ok(best.to_owned())
}

fn free_name<T>(group: &str, wanted: Option<&str>, known: &[(T, String)]) -> Result<String> {
    let prefix = if group.is_empty() { String::new() } else { format!("{group}/") };
    let neighbours =
        known.iter().filter_map(|(_, name)| name.strip_prefix(&prefix)).filter(|name| file_name(name) == *name);
    let Some(wanted) = wanted else {
        let number = |name: &str| name.split(|letter: char| !letter.is_ascii_digit()).next()?.parse::<u32>().ok();
        return Ok(format!("{prefix}{}", u64::from(neighbours.filter_map(number).max().unwrap_or(0)) + 1));
    };
    match neighbours.into_iter().find(|name| name.eq_ignore_ascii_case(wanted)) {
        Some(taken) => {
            Err(Error::input(format!("there is already a test {prefix}{taken}")).help("choose another --name"))
        }
        None => Ok(format!("{prefix}{wanted}")),
    }
}

fn write(bench: Workbench<'_>, ready: &[(Test, Draft)]) -> Result<()> {
    let mut files: Vec<(PathBuf, Vec<u8>)> = Vec::new();
    for (test, draft) in ready {
        if let Some(recipe) = &test.recipe {
            // Listed first: if the rest fails, the test is only missing, and is made when next needed.
            let file = bench.problem.dir.join("problem.toml");
            let settings = edit::with_generated_test(&file, &test.name, &recipe.args)?;
            write_atomically(&file, |out| out.write_all(settings.as_bytes()))?;
            bench.install(test, recipe, draft)?;
            continue;
        }
        let pairs = [(&draft.test.input, &test.input)].into_iter().chain(draft.test.answer.iter().zip(&test.answer));
        for (from, to) in pairs {
            files.push((to.clone(), fs::read(from).reading(from)?));
        }
    }
    create_all(&files)
}
