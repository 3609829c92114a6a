//! `judge export`: hands problems to students and to other systems.

mod destination;
mod gradescope;
mod icpc;
mod plain_framework;
mod student;

use judge_course::{Course, SETTINGS_FILE, read_text};
use judge_model::error::{Error, Result};
use judge_model::package::ProblemPackage;
use judge_model::transfer::TransferredProblem;

use self::destination::ExportDestination;
use crate::cli::Exit;
use crate::cli::args::{ExportArgs, ExportFormat, Global};
use crate::course_engine::{CourseEngine, as_error};
use crate::package_writing::{FileTree, print_written};
use crate::prepared_problem::PreparedProblem;
use crate::session::Session;

pub async fn command(global: &Global, args: &ExportArgs) -> Result<Exit> {
    let session = Session::open(global, args.problems.first())?;
    let destination = ExportDestination::new(&args.out, args.kind);
    destination.check(&session.course)?;
    let export = gather(&session, args, &destination)
        .await
        .map_err(|error| session.course.error_naming_zips(error))?;
    destination.write(&export.files)?;
    session.close();
    print_written(global, "Exported", &export.problems, &next_step(args))?;
    Ok(Exit::Success)
}

/// An export that is ready to be written.
#[derive(Default)]
struct GatheredExport {
    files: FileTree,
    problems: Vec<TransferredProblem>,
    /// What the students' README says about running each sample suite.
    suite_guides: Vec<String>,
}

async fn gather(
    session: &Session,
    args: &ExportArgs,
    destination: &ExportDestination,
) -> Result<GatheredExport> {
    let packages = session.problems(&args.problems)?;
    let engine = session.start_engine(&packages, Vec::new()).await?;
    let mut export = GatheredExport::default();
    let mut exported = Vec::new();
    for package in packages {
        let prepared = PreparedProblem::for_judging(&engine, package).await?;
        if let Some(fault) = prepared.suite_fault {
            return Err(as_error(fault));
        }
        let package = &prepared.package;
        let folder = problem_folder(package, args.kind)?;
        let mut notes = Vec::new();
        let mut files = problem_files(session, &engine, package, args.kind, &mut notes).await?;
        if matches!(args.kind, ExportFormat::Student) {
            let guide = student::add_work_folder(&mut files, session, &engine, package).await?;
            export.suite_guides.extend(guide);
        }
        let problem = destination.describe(package, &folder, notes);
        refuse_same_folder(&export.problems, &problem, &folder)?;
        export.files.add_folder(&folder, files);
        export.problems.push(problem);
        exported.push(prepared.problem.clone());
    }
    let course = &session.course;
    match args.kind {
        ExportFormat::Student => student::add_course(&mut export, course)?,
        ExportFormat::Gradescope => {
            gradescope::add_autograder(&mut export.files, course, &engine).await?;
            gradescope::add_needs(&mut export.files, &exported);
        }
        ExportFormat::Icpc => {}
    }
    Ok(export)
}

/// Where a problem goes within the export.
fn problem_folder(package: &ProblemPackage, format: ExportFormat) -> Result<String> {
    let id = &package.problem.id;
    match format {
        ExportFormat::Student => Ok(format!("problems/{id}")),
        ExportFormat::Icpc => icpc::short_name(package),
        ExportFormat::Gradescope => Ok(format!("course/problems/{id}")),
    }
}

async fn problem_files(
    session: &Session,
    engine: &CourseEngine,
    package: &ProblemPackage,
    format: ExportFormat,
    notes: &mut Vec<String>,
) -> Result<FileTree> {
    match format {
        ExportFormat::Student => student::problem_files(session, engine, package, notes),
        ExportFormat::Icpc => icpc::problem_files(engine, package, notes).await,
        ExportFormat::Gradescope => {
            gradescope::problem_files(&session.course, engine, package, notes)
        }
    }
}

fn refuse_same_folder(
    earlier: &[TransferredProblem],
    problem: &TransferredProblem,
    folder: &str,
) -> Result<()> {
    let Some(other) = earlier.iter().find(|other| other.path == problem.path) else {
        return Ok(());
    };
    Err(Error::input(format!(
        "{} and {} would both be written as {folder}",
        other.id, problem.id
    ))
    .help("rename one of them, or export them one at a time"))
}

fn next_step(args: &ExportArgs) -> String {
    let out = args.out.display();
    match args.kind {
        ExportFormat::Student => format!("give {out} to your students"),
        ExportFormat::Icpc => "check each package with problemtools' verifyproblem".to_owned(),
        ExportFormat::Gradescope => format!(
            "upload {out} as the assignment's autograder, and read the warnings at the end of its build output"
        ),
    }
}

/// These sections of the course's `judge.toml`, without the teacher's comments.
fn course_settings(course: &Course, sections: &[&str]) -> Result<String> {
    let file = course.root.join(SETTINGS_FILE);
    if !file.exists() {
        return Ok(String::new());
    }
    let mut settings: toml::Table = read_text(&file)?
        .parse()
        .map_err(|error| Error::in_file(&file, error))?;
    settings.retain(|key, _| sections.contains(&key));
    Ok(settings.to_string())
}
