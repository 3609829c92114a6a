//! Says which problem a student's path points to, by the file's own name and the folders around it.

use judge_model::packaging::NameOrigin;
use judge_model::submission::{file_name, folder, stem};

use super::FileOwner;
use crate::class::problem_names::ProblemNames;

/// Problems are given by their index in the course.
pub struct NameReader<'a> {
    names: &'a ProblemNames<'a>,
    owner: FileOwner<'a>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum FileRole {
    /// A program starts in it.
    Main,
    Helper,
}

pub struct PathReading<'p> {
    /// More than one if a name is ambiguous, or if the file's name and its folder's disagree.
    pub problems: Vec<usize>,
    /// The folder that holds the file's project, with its last `/`.
    pub project: &'p str,
}

/// The name of a file or folder that may be garbled: its encoding was guessed, and it matches no problem.
pub struct DoubtfulName<'p> {
    pub name: &'p str,
    pub origin: NameOrigin,
}

impl<'a> NameReader<'a> {
    pub fn new(names: &'a ProblemNames<'a>, owner: FileOwner<'a>) -> Self {
        Self { names, owner }
    }

    /// The problems that a folder's name, or a file's without its extension, points to.
    pub fn read_name(&self, name: &str) -> Vec<usize> {
        // A name that was decoded wrongly could match a problem by accident.
        if self.owner.guessed_encodings.could_mislead(name) {
            return Vec::new();
        }
        // Students put their own name into file names, so those words are passed over.
        self.names.matches(name, self.owner.name)
    }

    /// The problems that a path points to, and its project's folder. The file's own name is weighed against that of the
    /// nearest folder which is named after a problem.
    pub fn read_path<'p>(&self, path: &'p str, role: FileRole) -> PathReading<'p> {
        let by_file = self.read_name(stem(path));
        let Some(by_folder) = self.nearest_named_folder(path) else {
            return PathReading {
                problems: by_file,
                project: folder(path),
            };
        };
        let project = by_folder.project;
        let problems = if by_file.is_empty() && self.may_be_contradicted(&by_folder, path) {
            // The folder alone would be a guess, so the path points nowhere.
            Vec::new()
        } else {
            combine(by_file, by_folder.problems, role)
        };
        PathReading { problems, project }
    }

    fn nearest_named_folder<'p>(&self, path: &'p str) -> Option<PathReading<'p>> {
        let mut project = folder(path);
        while let Some(without_slash) = project.strip_suffix('/') {
            let problems = self.read_name(file_name(without_slash));
            if !problems.is_empty() {
                return Some(PathReading { problems, project });
            }
            project = folder(without_slash);
        }
        None
    }

    /// Whether a garbled name below the named folder could be that of another problem. In `sum/æπ¼¼á.py`, the
    /// folder says `sum`, but the file may really be named after a problem with a Cyrillic title.
    fn may_be_contradicted(&self, by_folder: &PathReading<'_>, path: &str) -> bool {
        let below = &path[by_folder.project.len()..];
        self.problems_possibly_meant_by(below)
            .iter()
            .any(|problem| !by_folder.problems.contains(problem))
    }

    /// The names in a path that may be garbled.
    pub fn doubtful_names<'p>(&self, path: &'p str) -> Vec<DoubtfulName<'p>> {
        let mut doubtful = Vec::new();
        for name in names_in(path) {
            if let Some(origin) = self.owner.guessed_encodings.origin_of(name)
                && self.read_name(name).is_empty()
            {
                doubtful.push(DoubtfulName { name, origin });
            }
        }
        doubtful
    }

    /// The problems that the path's doubtful names may really be named after.
    pub fn problems_possibly_meant_by(&self, path: &str) -> Vec<usize> {
        let mut problems = Vec::new();
        for doubtful in self.doubtful_names(path) {
            problems.extend(self.names.problems_that_could_garble_into(doubtful.name));
        }
        problems
    }
}

/// The names of a path's folders, and the file's without its extension.
pub fn names_in(path: &str) -> impl Iterator<Item = &str> {
    folder(path).split_terminator('/').chain([stem(path)])
}

/// The problems that both names point to. If there are none, a main file may belong to either's, and a helper
/// belongs to its folder's.
fn combine(by_file: Vec<usize>, by_folder: Vec<usize>, role: FileRole) -> Vec<usize> {
    let mut agreed = by_folder.clone();
    agreed.retain(|problem| by_file.contains(problem));
    if !agreed.is_empty() {
        return agreed;
    }
    match role {
        FileRole::Main => [by_file, by_folder].concat(),
        // `Snake Moves/Miner.cs` without a `main` is a class of that project, even if Miner is a problem too.
        FileRole::Helper => by_folder,
    }
}
