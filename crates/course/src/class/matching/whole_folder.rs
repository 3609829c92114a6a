//! Finds the files for a problem that has shell lines. Those may use any file, and need no program to start in.

use judge_model::submission::{SourceFile, Submission};

use super::name_reader::{FileRole, NameReader};
use super::programs::FoundPrograms;
use super::student_files::StudentFiles;

/// The `work` that was found for the problem, with every other file that is not plainly for another one.
/// Problems are given by their index in the course, and `only` is the one that is being graded.
pub fn complete(
    work: Option<Submission>,
    problem: usize,
    only: Option<usize>,
    files: &StudentFiles<'_>,
    reader: &NameReader<'_>,
    found: &FoundPrograms<'_>,
) -> Option<Submission> {
    let named_by = |file: &SourceFile| reader.read_path(&file.path, FileRole::Helper).problems;
    let all = || files.all.iter().chain(files.beside);
    let is_handed_in =
        work.is_some() || only == Some(problem) || all().any(|file| named_by(file) == [problem]);
    if !is_handed_in || files.all.is_empty() {
        return None;
    }
    // A stray program may be for a problem that has no work yet, which only the teacher can say.
    let is_stray = |file: &SourceFile| found.strays.iter().any(|stray| stray.main == file);
    let has_other_work = found.by_problem.keys().any(|other| *other != problem);
    let mut work = work.unwrap_or_default();
    for file in all() {
        let names = named_by(file);
        let is_for_it = only == Some(problem) && !has_other_work
            || names.contains(&problem)
            || (names.is_empty() && !(has_other_work && is_stray(file)));
        if is_for_it
            && !files.decided.contains(&file)
            && work.all_files().all(|own| own.path != file.path)
        {
            work.beside.push(file.clone());
        }
    }
    if work.files.is_empty() {
        work.files = std::mem::take(&mut work.beside);
    }
    work.files.first()?;
    Some(work)
}
