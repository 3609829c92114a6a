//! Hands problems to students and to other systems.

pub mod autograde;
mod destination;
mod flatten;
mod gradescope;
mod icpc;
pub(super) mod naming;
pub(super) mod native;
pub(super) mod programs;
pub(super) mod statement;
mod student;
pub(super) mod tree;

pub use self::destination::Destination;
use self::tree::Tree;
use super::{Session, open_exam};
use judge_course::{Course, SETTINGS_FILE, read_text};
use judge_model::error::{Error, Result};
use judge_model::handout::Handout;
use judge_model::problem::Problem;
use judge_model::score::{Group, Member};
use judge_model::transfer::TransferredProblem;

/// Makes a statement's page from the handout and its pictures.
pub type Render = fn(&Handout, &[(String, Vec<u8>)]) -> String;

#[derive(Clone, Copy)]
pub enum Target {
    Student(Render),
    Icpc,
    Gradescope,
}

pub async fn export(
    session: &Session,
    names: &[String],
    target: Target,
    out: &Destination,
) -> Result<Vec<TransferredProblem>> {
    out.check(&session.course)?;
    let (tree, exported) = gather(session, names, target, out)
        .await
        .map_err(|error| session.course.error_naming_zips(error))?;
    out.write(&tree).map(|()| exported)
}

async fn gather(
    session: &Session,
    names: &[String],
    target: Target,
    out: &Destination,
) -> Result<(Tree, Vec<TransferredProblem>)> {
    let problems = session.problems(names)?;
    let engine = session.engine(&problems, Vec::new()).await?;
    let mut tree = Tree::default();
    let mut exported: Vec<TransferredProblem> = Vec::new();
    for problem in problems {
        let problem = open_exam(&engine, problem).await?.problem;
        let mut notes = Vec::new();
        let (folder, files) = match target {
            Target::Student(render) => (
                format!("problems/{}", problem.id),
                student::problem(session, &engine, &problem, render, &mut notes)?,
            ),
            Target::Icpc => (
                icpc::short_name(&problem)?,
                icpc::package(&engine, &problem, &mut notes).await?,
            ),
            Target::Gradescope => (
                format!("course/problems/{}", problem.id),
                gradescope::problem(session, &engine, &problem, &mut notes)?,
            ),
        };
        let zip = out.is_zip.then(|| out.path.display().to_string());
        let done = TransferredProblem {
            zip,
            ..TransferredProblem::new(&problem, &out.path.join(&folder), notes)
        };
        if let Some(other) = exported.iter().find(|other| other.path == done.path) {
            return Err(Error::input(format!(
                "{} and {} would both be written as {folder}",
                other.id, done.id
            ))
            .help("rename one of them, or export them one at a time"));
        }
        tree.graft(&folder, files);
        exported.push(done);
    }
    match target {
        Target::Student(_) => student::add_course(&mut tree, &session.course, &exported)?,
        Target::Gradescope => gradescope::add_harness(&mut tree, &session.course)?,
        Target::Icpc => {}
    }
    Ok((tree, exported))
}

/// These sections of the course's `judge.toml`, without the teacher's comments.
fn course_settings(course: &Course, sections: &[&str]) -> Result<String> {
    let file = course.root.join(SETTINGS_FILE);
    let text = if file.exists() {
        read_text(&file)?
    } else {
        String::new()
    };
    let mut settings: toml::Table = text.parse().map_err(|error| Error::in_file(&file, error))?;
    settings.retain(|key, _| sections.contains(&key));
    Ok(settings.to_string())
}

/// The one value that all have, if they do.
fn shared<T: PartialEq>(mut values: impl Iterator<Item = T>) -> Option<T> {
    values
        .next()
        .filter(|first| values.all(|other| other == *first))
}

/// One group in which no test waits for another, and all weigh the same.
fn evenly_scored(tests: usize, max: f64) -> Group {
    let members = (0..tests)
        .map(|index| Member::Test {
            index,
            points: max / tests as f64,
        })
        .collect();
    Group {
        max,
        members,
        ..Group::default()
    }
}

pub(super) fn has_referee(problem: &Problem) -> bool {
    !problem.checkers.is_empty() || problem.interactor.is_some()
}

fn refuse_test_extras(problem: &Problem, format: &str) -> Result<()> {
    match problem
        .tests
        .iter()
        .find(|test| !test.args.is_empty() || test.files.is_some())
    {
        Some(test) => Err(inexpressible(
            problem,
            format,
            &format!("arguments or files for the test {}", test.name),
        )),
        None => Ok(()),
    }
}

fn inexpressible(problem: &Problem, format: &str, what: &str) -> Error {
    Error::in_file(
        &problem.dir,
        format!("{format} cannot express {what}, so verdicts could change"),
    )
    .help("use the problem where it is; `judge run` and `judge grade` read it in place")
}
