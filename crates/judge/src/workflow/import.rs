//! Turns packages of any format into native problems.

use std::path::{Path, PathBuf};

use toml_edit::value;

use super::export::native::{Native, number, section};
use super::export::programs::{self, copy_solution, telling_name};
use super::export::statement;
use super::export::tree::{Tree, check_free};
use super::{Session, open_exam, solutions_of};
use crate::course::{Course, Listing, SETTINGS_FILE};
use crate::engine::{Engine, Exam};
use crate::model::error::{Error, FileContext, Result};
use crate::model::judgement::Judgement;
use crate::model::names::{is_litter, is_problem_path, natural_order};
use crate::model::problem::{ExpectedScore, Problem, Solution};
use crate::model::submission::{extension, file_name};
use crate::model::transfer::Transferred;
use crate::model::verdict::Verdict;

/// `id` may have folders before it, as for `judge new`.
pub async fn import(session: &Session, source: &Path, id: Option<&str>) -> Result<Vec<Transferred>> {
    let course = &session.course;
    let problems = read_source(course, source)?;
    if id.is_some() && problems.len() > 1 {
        return Err(Error::in_file(source, format!("there are {} problems here, and --id names one", problems.len()))
            .help("leave --id out, or import them one at a time"));
    }
    let mut names: Vec<String> = Vec::new();
    for problem in &problems {
        names.push(free_name(course, id.map_or_else(|| id_from(&problem.id), str::to_owned), &names)?);
    }
    let engine = session.engine(&problems, vec![source.to_owned()]).await?;
    let (mut tree, mut imported, mut folder) = (Tree::default(), Vec::new(), course.problems_dir());
    for (problem, name) in problems.into_iter().zip(&names) {
        let (derives_time, generates) =
            (problem.time_rule.is_some(), problem.tests.iter().any(|test| test.recipe.is_some()));
        let problem = Problem { id: file_name(name).to_owned(), ..open_exam(&engine, problem).await?.problem };
        let mut notes = problem.warnings.clone();
        if derives_time {
            notes
                .push(format!("the time limit, {}, was derived on this machine and is now fixed", problem.limits.time));
        }
        if generates {
            notes.push("the generator calls are left out; the tests that they make are stored as files".to_owned());
        }
        tree.graft(&problem.id, convert(course, &engine, &problem, &mut notes).await?);
        let path = course.problems_dir().join(name);
        folder = path.parent().map_or(folder, Path::to_owned);
        imported.push(Transferred::new(&problem, &path, notes));
    }
    tree.add_to_folder(&folder)?;
    Ok(imported)
}

/// One package, or each in a folder of them.
fn read_source(course: &Course, source: &Path) -> Result<Vec<Problem>> {
    let real = source.canonicalize().reading(source)?;
    let mut packages: Vec<PathBuf> = Vec::new();
    if real.is_dir() {
        packages.extend(Course::open(&real)?.discover()?.into_iter().filter_map(|found| found.dir.canonicalize().ok()));
        if !packages.contains(&real) {
            let entries = real.read_dir().reading(source)?.flatten().map(|entry| entry.path());
            let zips = entries.filter(|path| ["zip", "kpp"].contains(&extension(&path.to_string_lossy()).as_str()));
            packages.extend(zips.filter(|path| !is_litter(&programs::name_of(path))));
        }
    }
    if packages.is_empty() {
        packages.push(real);
    }
    packages.sort_by(|left, right| natural_order(&left.to_string_lossy(), &right.to_string_lossy()));
    packages.dedup();
    packages.iter().map(|path| course.problem(&path.to_string_lossy())).collect()
}

fn id_from(name: &str) -> String {
    let words = name.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-")
}

fn free_name(course: &Course, name: String, chosen: &[String]) -> Result<String> {
    if !is_problem_path(&name) {
        return Err(Error::input(format!("`{name}` cannot be a problem's id"))
            .help("give --id with letters, digits and hyphens, as in week-1/two-sum"));
    }
    let (top, dir) = (course.problems_dir(), course.problems_dir().join(&name));
    let listings = if top.is_dir() { course.discover()? } else { Vec::new() };
    let clash = listings.into_iter().find(|other| other.id == file_name(&name) || dir.starts_with(&other.dir));
    if let Some(taken) = clash.map(|other| other.dir).or(chosen.contains(&name).then(|| dir.clone())) {
        return Err(Error::in_file(&taken, "this problem already exists").help("choose another id with --id"));
    }
    check_free(&dir).map(|()| name)
}

async fn convert(course: &Course, engine: &Engine, problem: &Problem, notes: &mut Vec<String>) -> Result<Tree> {
    let mut native = Native::new(engine, problem, false)?;
    notes.extend(native.differences.iter().map(|difference| format!("scores may differ: {difference}")));
    let statement = statement::read(problem)?;
    native.add_statement(&statement);
    if let Some((path, kind)) = problem.statement.as_ref().zip(statement.converted_from) {
        native.tree.copy(&format!("original.{kind}"), path, &problem.dir)?;
        notes.push(format!("the statement was not Markdown; check statement.md against original.{kind}"));
    }
    if let Some((first, others)) = problem.validators.split_first() {
        match native.add_arguments(problem, "validator-args", |test| &test.validator_args) {
            true => native.add_helper(engine, problem, "validator", first)?,
            false => {
                notes.push(format!("left out the validator {}: its arguments differ within a group", first.name()))
            }
        }
        notes.extend(others.iter().map(|other| format!("left out the validator {}: a problem has one", other.name())));
    }
    if let Some(generator) = &problem.generator {
        native.add_helper(engine, problem, "generator", generator)?;
    }

    // Solutions get their labels on the problem as it will be read, which may run tests that the package skipped.
    let trial = engine.workspace.folder()?;
    native.finished().write_in(trial.path())?;
    let written = course.read(&Listing { id: problem.id.clone(), dir: trial.path().to_owned() })?;
    if written.blank_test.comparison != native.comparison {
        return Err(Error::in_file(
            &course.root.join(SETTINGS_FILE),
            format!("[defaults] would change how {} is compared", problem.id),
        )
        .help("move the comparison's keys into the problems that need them"));
    }
    add_solutions(&mut native, engine, problem, &Exam::new(written), notes).await?;
    Ok(native.finished())
}

async fn add_solutions(
    native: &mut Native,
    engine: &Engine,
    problem: &Problem,
    exam: &Exam,
    notes: &mut Vec<String>,
) -> Result<()> {
    let mut taken = Vec::new();
    for solution in solutions_of(problem) {
        let (label, score) = match earned_label(engine, exam, &solution).await {
            Ok(earned) => earned,
            Err(why) => {
                notes.push(format!("left out the solution {}: {}", solution.name, why.message));
                continue;
            }
        };
        if label == "rejected" && solution.expectation.label != label {
            notes.push(format!("the solution {} is now labelled rejected, the nearest that it earns", solution.name));
        }
        let (folder, name) = (format!("solutions/{label}"), telling_name(engine, &solution.program));
        let path = copy_solution(&mut native.tree, (&folder, &name), &mut taken, (engine, problem), &solution.program)?;
        if let Some(score) = score {
            section(&mut native.settings, "solutions", path.trim_start_matches("solutions/"))["score"] = number(score);
        }
        let is_reference = problem.reference.as_ref() == Some(&solution.program);
        if label == "accepted" && (is_reference || !native.settings.contains_key("reference")) {
            native.settings["reference"] = value(path);
        }
    }
    Ok(())
}

/// With the score to state for it. The error says why it has no label.
async fn earned_label(engine: &Engine, exam: &Exam, solution: &Solution) -> Result<(&'static str, Option<f64>)> {
    engine
        .languages
        .prepare(&engine.load(&solution.program)?)
        .map_err(|_| Error::input("it is in no language that we run"))?;
    let expected = &solution.expectation;
    if expected.is_accepted() && expected.score == ExpectedScore::Any {
        return Ok(("accepted", None));
    }
    let judged = programs::judge(engine, exam, solution).await?;
    let score = judged.score.map(|score| score.0);
    let is_part = score.is_some_and(|score| score > 0.0 && score < judged.max_score.0);
    let stated = score.filter(|&score| expected.score == ExpectedScore::Between(score, score));
    match judged.verdict {
        Verdict::CompileError => Err(Error::input("it does not compile here")),
        Verdict::JudgeError => Err(Error::input(format!("it cannot be tried here ({})", judged.message))),
        _ if is_part && expected.required.is_empty() && expected.score != ExpectedScore::Any => Ok(("partial", stated)),
        Verdict::Accepted if expected.is_accepted() => Ok(("accepted", stated)),
        Verdict::Accepted => Err(Error::input("it passes every test here, but its author does not vouch for it")),
        _ => Ok((failure_label(&judged), stated)),
    }
}

fn failure_label(judged: &Judgement) -> &'static str {
    let label = |verdict| match verdict {
        Verdict::WrongAnswer | Verdict::Partial => "wrong-answer",
        Verdict::TimeLimit => "time-limit",
        Verdict::MemoryLimit => "memory-limit",
        Verdict::OutputLimit => "output-limit",
        Verdict::RuntimeError => "runtime-error",
        _ => "rejected",
    };
    let mut failures = judged.tests.iter().filter(|test| test.verdict.is_failure());
    if failures.all(|test| label(test.verdict) == label(judged.verdict)) { label(judged.verdict) } else { "rejected" }
}
