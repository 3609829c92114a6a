//! Makes the work that the teacher's `[[assign]]` points to.

use judge_language::{Languages, Link};
use judge_model::repair::Repair;
use judge_model::submission::{Entry, SourceFile, Submission, folder};

use super::assembler::{add_other_programs_used, submission_of};
use super::student_files::StudentFiles;
use crate::class::HandedInFiles;

/// The teacher has said that a file or a folder is the work on a problem.
pub struct Decided {
    /// Without a last `/`.
    pub path: String,
    pub problem: String,
}

impl Decided {
    pub fn covers(&self, path: &str) -> bool {
        is_at_or_under(path, &self.path)
    }

    /// The files that it covers, with all that they need. They come from an earlier attempt if the last has none.
    pub(super) fn work(&self, languages: &Languages, handed_in: &HandedInFiles) -> Submission {
        let mut pool = handed_in.clone();
        if !pool.sources.iter().any(|file| self.covers(&file.path)) {
            pool.sources.append(&mut pool.earlier);
            let covered = pool.sources.iter().chain(&pool.beside);
            let leading = languages.leading_among(covered.filter(|file| self.covers(&file.path)));
            let is_source = |file: &mut SourceFile| leading.makes_source_of(&file.path);
            pool.sources.extend(pool.beside.extract_if(.., is_source));
        }
        let student = StudentFiles::new(languages, &pool, &[]);
        let mut files: Vec<&SourceFile> = student.all.iter().collect();
        files.retain(|file| self.covers(&file.path));
        let mut entry = Entry::likely_called([self.problem.clone()]);
        if matches!(files[..], [only] if only.path == self.path) {
            entry = Entry::Stated(self.path.clone());
            let is_beside = |helper: &&&SourceFile| {
                helper.path.starts_with(folder(&self.path)) && helper.path != self.path
            };
            files.extend(student.helpers.iter().filter(is_beside));
        }
        let helpers = student.helpers.iter().chain(&student.tests).copied();
        student.uses.add_needed(&mut files, helpers, Link::ANY);
        let mut all = files.clone();
        add_other_programs_used(&student, &mut all);
        all.extend(student.beside);
        Submission {
            name: self.path.clone(),
            entry,
            repairs: vec![Repair::AssignedByTeacher {
                file: self.path.clone(),
                problem: self.problem.clone(),
            }],
            ..submission_of(&files, &all)
        }
    }
}

/// `name` is a file's path or a folder's.
pub fn is_at_or_under(path: &str, name: &str) -> bool {
    match path.strip_prefix(name) {
        Some(rest) => rest.is_empty() || rest.starts_with('/'),
        None => false,
    }
}
