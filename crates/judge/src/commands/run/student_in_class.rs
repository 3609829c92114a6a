//! One student's work on a problem, out of a class's download.

use std::slice;

use judge_course::class::{CloneReader, ProblemMatcher, Spool, read_class};
use judge_course::student_index::StudentIndex;
use judge_language::Languages;
use judge_model::error::{Error, Result};
use judge_model::package::ProblemPackage;
use judge_model::submission::Submission;

use crate::cli::args::RunArgs;
use crate::session::{Session, problems_of};

/// `written_id` is the student's id in the download.
pub fn read(
    session: &Session,
    languages: &Languages,
    package: &ProblemPackage,
    args: &RunArgs,
    written_id: &str,
) -> Result<Submission> {
    let (path, spool) = (&args.submission, Spool::new()?);
    let limits = session.unpacking_for(slice::from_ref(package));
    let students = read_class(path, None, languages, limits, &spool)?.students;
    let index = StudentIndex::of_class(&students);
    let id = index.find(written_id);
    let Some(mut student) = students
        .iter()
        .find(|student| Some(student.id.as_str()) == id)
        .cloned()
    else {
        let error = Error::in_file(path, format!("`{written_id}` has no work here"));
        return Err(error.help(index.advice(written_id)));
    };
    if let Some(commit) = &args.commit {
        student = CloneReader::new(path, languages, limits, &spool)?.at_commit(&student, commit)?;
    }

    let problems = problems_of(&session.with_other_problems(slice::from_ref(package)));
    let files = student.files.load(&spool)?;
    // Files that are named after the problem come first. Failing that, it takes any that is not named after another.
    for only_problem in [None, Some(0)] {
        let matcher = ProblemMatcher::new(languages, &problems, only_problem);
        let mut sorted = matcher.sort(student.as_owner(), &files, &[]);
        if let Some(submission) = sorted.work.remove(&package.problem.id) {
            return Ok(submission);
        }
    }
    let message = format!(
        "no file of {written_id} is clearly for {}",
        package.problem.id
    );
    Err(Error::in_file(path, message).help("unpack their work, and name the file itself"))
}
