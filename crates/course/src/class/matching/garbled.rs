//! Finds the grades that might be different if a student's file names had been read in the right encoding.

use std::collections::{BTreeMap, HashSet};

use judge_model::grades::Grade;
use judge_model::judgement::Judgement;
use judge_model::packaging::{UnreadableFile, UnreadableReason};
use judge_model::problem::Problem;
use judge_model::submission::{SourceFile, Submission};
use judge_model::verdict::Verdict;

use super::MatchedWork;
use super::name_reader::{DoubtfulName, FileRole, NameReader, names_in};
use crate::class::Student;

/// One student's files whose names may be garbled, by the way in which each could change a grade.
/// The maps are by problem id.
#[derive(Default)]
pub struct GarbledFiles {
    /// A file that may be the work on any problem.
    unplaced: Option<UnreadableFile>,
    /// A file with a name in its path that may be this problem's.
    named_after: BTreeMap<String, UnreadableFile>,
    /// An unmatched program that may be another, and better, solution to this problem.
    rivals: BTreeMap<String, UnreadableFile>,
    /// A file that this problem's program may import under its real name.
    imported: BTreeMap<String, UnreadableFile>,
}

impl GarbledFiles {
    pub(super) fn find(
        problems: &[Problem],
        reader: &NameReader<'_>,
        student: &Student,
        sources: &[SourceFile],
        matched: &MatchedWork,
    ) -> Self {
        let unmatched: Vec<&str> = matched.unmatched.iter().map(|stray| &*stray.file).collect();
        let mut imported = BTreeMap::new();
        for (id, work) in &matched.work {
            if let Some(file) = possible_import(work, reader, sources, matched) {
                imported.insert(id.clone(), file);
            }
        }
        Self {
            unplaced: unplaced_file(&unmatched, reader, student),
            named_after: first_suspect_per_problem(&all_paths(student), problems, reader),
            rivals: first_suspect_per_problem(&unmatched, problems, reader),
            imported,
        }
    }

    /// The file that might have changed this grade, had its name been read rightly.
    pub fn casting_doubt_on(&self, grade: &Grade) -> Option<&UnreadableFile> {
        match &grade.judgement {
            Some(judgement) => self.against_score(&grade.problem, judgement),
            None => self.against_missing(&grade.problem),
        }
    }

    /// The file that may be the work on a problem which seems to have none.
    fn against_missing(&self, problem: &str) -> Option<&UnreadableFile> {
        self.unplaced.as_ref().or(self.named_after.get(problem))
    }

    /// The file that might have raised a score which is below full marks.
    fn against_score(&self, problem: &str, judgement: &Judgement) -> Option<&UnreadableFile> {
        if judgement.score? >= judgement.max_score {
            return None;
        }
        if let Some(rival) = self.rivals.get(problem) {
            return Some(rival);
        }
        // An import that is not found stops the compiler or the program. It does not cause a wrong answer.
        match judgement.verdict {
            Verdict::CompileError | Verdict::RuntimeError => self.imported.get(problem),
            _ => None,
        }
    }
}

fn garbled_file(path: &str, doubtful: &DoubtfulName<'_>) -> UnreadableFile {
    UnreadableFile::new(path, UnreadableReason::GarbledName(doubtful.origin))
}

/// The sources of the latest attempt, and then the files that are not graded.
fn all_paths(student: &Student) -> Vec<&str> {
    let mut paths: Vec<&str> = student
        .files
        .sources
        .iter()
        .map(|file| &*file.path)
        .collect();
    paths.extend(ungraded_paths(student));
    paths
}

/// The sources that only earlier attempts have, and the files that are not sources.
fn ungraded_paths(student: &Student) -> Vec<&str> {
    let mut paths: Vec<&str> = student
        .files
        .earlier
        .iter()
        .map(|file| &*file.path)
        .collect();
    paths.extend(student.others.iter().map(String::as_str));
    paths
}

/// For each problem, the first of these paths that has a doubtful name which may be the problem's.
fn first_suspect_per_problem(
    paths: &[&str],
    problems: &[Problem],
    reader: &NameReader<'_>,
) -> BTreeMap<String, UnreadableFile> {
    let mut by_problem = BTreeMap::new();
    for path in paths {
        let doubtful_names = reader.doubtful_names(path);
        let Some(doubtful) = doubtful_names.first() else {
            continue;
        };
        for problem_index in reader.problems_possibly_meant_by(path) {
            by_problem
                .entry(problems[problem_index].id.clone())
                .or_insert(garbled_file(path, doubtful));
        }
    }
    by_problem
}

/// The first file that names no problem, and has a doubtful name that might have done so.
fn unplaced_file(
    unmatched: &[&str],
    reader: &NameReader<'_>,
    student: &Student,
) -> Option<UnreadableFile> {
    for path in unmatched {
        if let Some(doubtful) = reader.doubtful_names(path).first() {
            return Some(garbled_file(path, doubtful));
        }
    }
    unplaced_ungraded_file(reader, student)
}

/// The same search among the files that are not graded, such as documents and earlier attempts.
fn unplaced_ungraded_file(reader: &NameReader<'_>, student: &Student) -> Option<UnreadableFile> {
    let mut names_of_sources = HashSet::new();
    for file in &student.files.sources {
        names_of_sources.extend(names_in(&file.path));
    }
    for path in ungraded_paths(student) {
        if !reader.read_path(path, FileRole::Main).problems.is_empty() {
            continue;
        }
        for doubtful in reader.doubtful_names(path) {
            // A folder that holds the sources is no reason to doubt the documents beside them.
            if !names_of_sources.contains(doubtful.name) {
                return Some(garbled_file(path, &doubtful));
            }
        }
    }
    None
}

/// The first source with a doubtful name that this work may spell in another way.
fn possible_import(
    work: &Submission,
    reader: &NameReader<'_>,
    sources: &[SourceFile],
    matched: &MatchedWork,
) -> Option<UnreadableFile> {
    // The real name is not ASCII, so only a file with non-ASCII text can be importing it.
    let mut importers = Vec::new();
    let mut their_text = String::new();
    for file in &work.files {
        if !file.bytes.is_ascii() {
            importers.push(file);
            their_text += &file.text();
        }
    }
    for file in sources {
        let belongs_only_to_other_work =
            !work.files.contains(file) && is_in_any_work(file, matched);
        if belongs_only_to_other_work {
            continue;
        }
        for doubtful in reader.doubtful_names(&file.path) {
            let could_be_imported = some_importer_path_lacks(doubtful.name, &importers);
            // A name that the code spells in the same way was read rightly.
            if could_be_imported && !their_text.contains(doubtful.name) {
                return Some(garbled_file(&file.path, &doubtful));
            }
        }
    }
    None
}

fn is_in_any_work(file: &SourceFile, matched: &MatchedWork) -> bool {
    matched.work.values().any(|work| work.files.contains(file))
}

/// Whether some importer lacks `name` in its own path. A file need not spell its own name, or that of its folders.
fn some_importer_path_lacks(name: &str, importers: &[&SourceFile]) -> bool {
    for importer in importers {
        if names_in(&importer.path).all(|own| own != name) {
            return true;
        }
    }
    false
}
