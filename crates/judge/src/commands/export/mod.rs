//! Hands problems to students and to other systems.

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
use crate::cli::args::{ExportArgs, ExportFormat, Global};
use crate::cli::{Exit, output};
use crate::prepared_problem::PreparedProblem;
use crate::session::Session;
use judge_course::{Course, SETTINGS_FILE, read_text};
use judge_model::error::{Error, Result};
use judge_model::handout::Handout;
use judge_model::package::ProblemPackage;
use judge_model::score::{Group, Member};
use judge_model::transfer::TransferredProblem;
use serde_json::json;

/// Makes a statement's page from the handout and its pictures.
pub type Render = fn(&Handout, &[(String, Vec<u8>)]) -> String;

#[derive(Clone, Copy)]
pub enum Target {
    Student(Render),
    Icpc,
    Gradescope,
}

pub async fn command(global: &Global, args: &ExportArgs) -> Result<Exit> {
    let session = Session::open(global, args.problems.first())?;
    let destination = Destination::new(&args.out, matches!(args.kind, ExportFormat::Gradescope));
    let out = destination.path.display();
    let (target, next) = match args.kind {
        ExportFormat::Student => (
            Target::Student(judge_report::statement::page),
            format!("give {out} to your students"),
        ),
        ExportFormat::Icpc => (
            Target::Icpc,
            "check each package with problemtools' verifyproblem".to_owned(),
        ),
        ExportFormat::Gradescope => (
            Target::Gradescope,
            format!("upload {out} as the assignment's autograder"),
        ),
    };
    let problems = export(&session, &args.problems, target, &destination).await?;
    session.close();
    print(global, "Exported", &problems, &next)
}

pub(super) fn print(
    global: &Global,
    verb: &str,
    problems: &[TransferredProblem],
    next: &str,
) -> Result<Exit> {
    output::print(global, &json!({ "problems": problems }), |page| {
        judge_report::transfer::show_transferred(page, verb, problems, next)
    })?;
    Ok(Exit::Success)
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
    let engine = session.start_engine(&problems, Vec::new()).await?;
    let mut tree = Tree::default();
    let mut exported: Vec<TransferredProblem> = Vec::new();
    for package in problems {
        let package = PreparedProblem::for_judging(&engine, package)
            .await?
            .package;
        let mut notes = Vec::new();
        let (folder, files) = match target {
            Target::Student(render) => (
                format!("problems/{}", package.problem.id),
                student::problem(session, &engine, &package, render, &mut notes)?,
            ),
            Target::Icpc => (
                icpc::short_name(&package)?,
                icpc::package(&engine, &package, &mut notes).await?,
            ),
            Target::Gradescope => (
                format!("course/problems/{}", package.problem.id),
                gradescope::problem(session, &engine, &package, &mut notes)?,
            ),
        };
        let zip = out.is_zip.then(|| out.path.display().to_string());
        let done = TransferredProblem {
            zip,
            ..TransferredProblem::new(&package, &out.path.join(&folder), notes)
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

pub(super) fn has_referee(package: &ProblemPackage) -> bool {
    !package.problem.checkers.is_empty() || package.problem.interactor.is_some()
}

fn refuse_test_extras(package: &ProblemPackage, format: &str) -> Result<()> {
    match package
        .problem
        .tests
        .iter()
        .find(|test| !test.args.is_empty() || test.files.is_some())
    {
        Some(test) => Err(inexpressible(
            package,
            format,
            &format!("arguments or files for the test {}", test.name),
        )),
        None => Ok(()),
    }
}

fn inexpressible(package: &ProblemPackage, format: &str, what: &str) -> Error {
    Error::in_file(
        &package.dir,
        format!("{format} cannot express {what}, so verdicts could change"),
    )
    .help("use the problem where it is; `judge run` and `judge grade` read it in place")
}
