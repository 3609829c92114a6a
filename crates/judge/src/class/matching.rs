//! Sorts one student's files into a submission for each problem.

use std::collections::BTreeMap;

use super::naming::Names;
use crate::language::{Languages, entry_points};
use crate::model::grades::Unmatched;
use crate::model::problem::Problem;
use crate::model::submission::{SourceFile, Submission, file_name, folder, stem};
use crate::model::text::list;

pub struct Matcher<'a> {
    languages: &'a Languages,
    /// The whole course, so that work on a problem that is not being graded is not taken for a stray.
    problems: &'a [Problem],
    names: Names<'a>,
    /// The one problem being graded, to which any name may belong.
    only: Option<usize>,
}

#[derive(Default)]
pub struct Sorted {
    /// By problem id.
    pub work: BTreeMap<String, Submission>,
    pub unmatched: Vec<Unmatched>,
}

/// A file in which a program starts, and the folder that its other files lie in.
struct Claim<'f> {
    entry: &'f SourceFile,
    project: &'f str,
}

impl<'a> Matcher<'a> {
    pub fn new(languages: &'a Languages, problems: &'a [Problem], only: Option<usize>) -> Self {
        Self { languages, problems, names: Names::new(problems), only }
    }

    pub fn sort(&self, student: &str, files: &[SourceFile]) -> Sorted {
        let entries: Vec<&SourceFile> = entry_points(self.languages, files).into_iter().map(|(_, file)| file).collect();
        let mut claims: BTreeMap<usize, Vec<Claim<'_>>> = BTreeMap::new();
        let mut strays = Vec::new();
        for &entry in &entries {
            match self.named(student, entry) {
                (found, project) if found.len() == 1 => {
                    claims.entry(found[0]).or_default().push(Claim { entry, project })
                }
                (found, _) => strays.push((entry, found)),
            }
        }
        // Work without a `main` is still work: the compiler will say what is wrong with it.
        let others: Vec<&SourceFile> =
            files.iter().filter(|file| !entries.iter().any(|entry| entry.path == file.path)).collect();
        for &file in others.iter().filter(|file| self.languages.of_file(&file.path).is_some()) {
            match self.named(student, file) {
                (found, project) if found.len() == 1 && !is_mentioned(file, &entries) => {
                    claims.entry(found[0]).or_insert_with(|| vec![Claim { entry: file, project }]);
                }
                (found, _) if entries.is_empty() && found.len() != 1 => strays.push((file, found)),
                _ => {}
            }
        }
        if let Some(only) = self.only {
            let nameless = strays.drain(..).map(|(entry, _)| Claim { entry, project: "" });
            let nameless: Vec<Claim<'_>> = nameless.collect();
            // Next to a file that is named after the problem, a nameless one is a draft or something else.
            if !claims.contains_key(&only) && !nameless.is_empty() {
                claims.insert(only, nameless);
            } else if claims.len() == 1 && !claims.contains_key(&only) {
                claims = claims.into_values().map(|found| (only, found)).collect();
            }
        }
        let mut sorted = Sorted::default();
        let shared = claims.len() > 1;
        for (&index, found) in &claims {
            sorted.work.insert(self.problems[index].id.clone(), self.gather(index, found, &others, shared));
        }
        sorted.unmatched = strays.into_iter().map(|(file, found)| self.explain(file, &found)).collect();
        sorted
    }

    /// The problems that a file's name and its nearest named folder point to, and the folder that holds its project.
    fn named<'f>(&self, student: &str, file: &'f SourceFile) -> (Vec<usize>, &'f str) {
        let by_name = self.names.matches(stem(&file.path), student);
        let mut above = folder(&file.path);
        while let Some(name) = above.strip_suffix('/') {
            let by_folder = self.names.matches(file_name(name), student);
            let agreed: Vec<usize> = by_folder.iter().copied().filter(|index| by_name.contains(index)).collect();
            match (by_folder.is_empty(), agreed.is_empty()) {
                (true, _) => above = folder(name),
                (false, false) => return (agreed, above),
                (false, true) => return ([by_name, by_folder].concat(), above),
            }
        }
        (by_name, folder(&file.path))
    }

    fn gather(&self, index: usize, claims: &[Claim<'_>], others: &[&SourceFile], shared: bool) -> Submission {
        let mut files: Vec<&SourceFile> = claims.iter().map(|claim| claim.entry).collect();
        for claim in claims {
            let has_own_folder =
                !shared || self.names.matches(file_name(claim.project.trim_end_matches('/')), "") == [index];
            // In a folder shared with other problems, a broken helper of theirs must not break this one.
            while let Some(&helper) = others.iter().find(|other| {
                other.path.starts_with(claim.project)
                    && files.iter().all(|file| file.path != other.path)
                    && (has_own_folder || is_mentioned(other, &files))
            }) {
                files.push(helper);
            }
        }
        let problem = &self.problems[index];
        Submission {
            name: list(claims.iter().map(|claim| &claim.entry.path), 3),
            files: files.into_iter().cloned().collect(),
            entry_names: [&problem.id, &problem.title].into_iter().chain(&problem.aliases).cloned().collect(),
            ..Submission::default()
        }
    }

    fn explain(&self, file: &SourceFile, found: &[usize]) -> Unmatched {
        let ids = |indexes: &[usize]| indexes.iter().map(|&index| self.problems[index].id.clone()).collect::<Vec<_>>();
        let (reason, suggestions) = match found {
            [] => ("matches no problem".to_owned(), ids(&self.names.resembles(&file.path))),
            _ => (format!("matches both {}", list(ids(found), 4)), ids(found)),
        };
        Unmatched { file: file.path.clone(), reason, suggestions }
    }
}

/// Whether another file speaks of this one by name, as an import, a header or a class.
fn is_mentioned(file: &SourceFile, by: &[&SourceFile]) -> bool {
    let name = stem(&file.path).as_bytes();
    let is_word_part = |byte: Option<&u8>| byte.is_some_and(|byte| byte.is_ascii_alphanumeric() || *byte == b'_');
    by.iter().filter(|other| other.path != file.path).any(|other| {
        let mut places = memchr::memmem::find_iter(&other.bytes, name);
        places.any(|at| !is_word_part(other.bytes[..at].last()) && !is_word_part(other.bytes.get(at + name.len())))
    })
}
