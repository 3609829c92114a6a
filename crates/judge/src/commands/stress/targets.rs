//! Finds the programs to stress: one submission, or everyone in a class who has full marks.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use futures_util::{StreamExt, stream};
use judge_course::class::{ProblemMatcher, Spool, UploadError, read_class, read_upload};
use judge_engine::BuiltProgram;
use judge_language::{EntryPoints, FileUses};
use judge_model::digest::Digest;
use judge_model::error::{Error, Result};
use judge_model::fault::BuildError;
use judge_model::job::AfterFailure;
use judge_model::problem::Problem;
use judge_model::submission::{Entry, Submission};
use judge_model::verdict::Verdict;
use judge_report::wording::{build_error, judgement_message};

use crate::cli::args::StressArgs;
use crate::course_engine::{CourseEngine, JobOptions};
use crate::input_search::StressedProgram;
use crate::prepared_problem::PreparedProblem;
use crate::session::{Session, problems_of};
use crate::upload;

pub enum StressTargets {
    Submission(Box<StressedProgram>),
    Class(Vec<StressedProgram>),
}

impl StressTargets {
    pub fn programs(&self) -> &[StressedProgram] {
        match self {
            Self::Submission(program) => std::slice::from_ref(program),
            Self::Class(programs) => programs,
        }
    }

    /// For a class, the students whose programs are stressed.
    pub fn student_names(&self) -> Option<Vec<String>> {
        let Self::Class(programs) = self else {
            return None;
        };
        let mut names = Vec::new();
        for program in programs {
            names.extend_from_slice(&program.names);
        }
        Some(names)
    }
}

/// A student's program that passes every test.
struct AcceptedProgram {
    student: String,
    source_hash: Digest,
    program: BuiltProgram,
}

pub async fn gather(
    session: &Session,
    engine: &CourseEngine,
    prepared: &PreparedProblem,
    args: &StressArgs,
) -> Result<StressTargets> {
    if !args.class {
        let mut submission = read_as_one_submission(session, engine, &args.submission)?;
        submission.entry = Entry::likely_called(prepared.problem.names().cloned());
        if !looks_like_class(engine, &submission) {
            let program = build_submission(engine, &prepared.problem, submission).await?;
            return Ok(StressTargets::Submission(Box::new(program)));
        }
    }
    let accepted = accepted_programs(session, engine, prepared, &args.submission).await?;
    Ok(StressTargets::Class(merge_copies(accepted)))
}

/// A class may be refused here, since the caps are those for one student.
fn read_as_one_submission(
    session: &Session,
    engine: &CourseEngine,
    path: &Path,
) -> Result<Submission> {
    match read_upload(path, engine.languages(), session.course.settings.archives) {
        Ok(upload) => Ok(upload.submission),
        Err(UploadError::Io(error)) => Err(error),
        Err(refusal) => {
            Err(upload::as_error(path, refusal).help("if this is a class, add --class"))
        }
    }
}

/// Whether the files look like a whole class's work: they have entry points in several top folders, or several
/// entry points of which none stands out.
fn looks_like_class(engine: &CourseEngine, submission: &Submission) -> bool {
    let uses = FileUses::among(engine.languages(), &submission.files);
    let entries = EntryPoints::among(&uses, &submission.files.iter().collect::<Vec<_>>()).leads;
    let mut top_folders = HashSet::new();
    for entry in &entries {
        if let Some((folder, _)) = entry.path.split_once('/') {
            top_folders.insert(folder);
        }
    }
    if top_folders.len() > 1 {
        return true;
    }
    entries.len() > 1 && engine.check_is_one_program(submission).is_err()
}

async fn build_submission(
    engine: &CourseEngine,
    problem: &Problem,
    submission: Submission,
) -> Result<StressedProgram> {
    engine.check_has_program(problem, &submission)?;
    match engine.build_submission(problem, &submission).await {
        Ok(program) => Ok(StressedProgram {
            names: vec![submission.name],
            program,
        }),
        Err(error) => {
            let message = build_error(&error, &submission.name);
            match error {
                BuildError::Judge(_) => Err(Error::judge(message)),
                BuildError::Source(_) => Err(Error::input(message)),
            }
        }
    }
}

/// Judges everyone's work on the problem, and keeps what has full marks.
async fn accepted_programs(
    session: &Session,
    engine: &CourseEngine,
    prepared: &PreparedProblem,
    class: &Path,
) -> Result<Vec<AcceptedProgram>> {
    let packages = session.with_other_problems(std::slice::from_ref(&prepared.package));
    let problems = problems_of(&packages);
    // The problem comes first, and takes any file that is not named after another.
    let matcher = ProblemMatcher::new(engine.languages(), &problems, Some(0));
    let limits = session.unpacking_for(&packages[..1]);
    let spool = Spool::new()?;
    let students = read_class(class, None, engine.languages(), limits, &spool)?.students;

    let judging = stream::iter(&students).map(async |student| {
        let mut sorted = matcher.sort(student.as_owner(), &student.files.load(&spool)?, &[]);
        let Some(submission) = sorted.work.remove(&prepared.problem.id) else {
            return Ok(None);
        };
        Ok(build_if_accepted(engine, prepared, &student.name, submission).await)
    });
    let programs: Vec<Result<Option<AcceptedProgram>>> =
        judging.buffered(engine.parallel_runs() * 2).collect().await;
    programs.into_iter().filter_map(Result::transpose).collect()
}

async fn build_if_accepted(
    engine: &CourseEngine,
    prepared: &PreparedProblem,
    student: &str,
    mut submission: Submission,
) -> Option<AcceptedProgram> {
    engine.events.planned(prepared.problem.tests.len());
    let options = JobOptions {
        after_failure: AfterFailure::Stop,
        ..JobOptions::cached()
    };
    let judgement = engine.judge(prepared, &submission, &options).await;
    if judgement.verdict == Verdict::JudgeError {
        let warning = format!("{student} is left out: {}", judgement_message(&judgement));
        engine.events.warning(warning);
    }
    if judgement.verdict != Verdict::Accepted {
        return None;
    }
    if let Some(entry) = judgement.files.entry
        && submission.all_files().any(|file| file.path == entry)
    {
        submission.entry = Entry::Stated(entry);
    }
    let built = engine.build_submission(&prepared.problem, &submission);
    Some(AcceptedProgram {
        student: student.to_owned(),
        source_hash: judgement.source_hash,
        program: built.await.ok()?,
    })
}

/// Students who handed in the same source share one program, which then runs only once on each input.
fn merge_copies(accepted: Vec<AcceptedProgram>) -> Vec<StressedProgram> {
    let mut programs: Vec<StressedProgram> = Vec::new();
    let mut index_by_source: HashMap<Digest, usize> = HashMap::new();
    for work in accepted {
        if let Some(&index) = index_by_source.get(&work.source_hash) {
            programs[index].names.push(work.student);
            continue;
        }
        index_by_source.insert(work.source_hash, programs.len());
        programs.push(StressedProgram {
            names: vec![work.student],
            program: work.program,
        });
    }
    programs
}
