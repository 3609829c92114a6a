//! Sorts one student's files into a submission for each problem.

use std::collections::{BTreeMap, HashSet};

use super::copies::split_dash;
use super::mentions::Mentions;
use super::naming::Names;
use judge_language::{Languages, entry_points, is_unit_test};
use judge_model::packaging::UnmatchedFile;
use judge_model::problem::Problem;
use judge_model::repair::Repair;
use judge_model::submission::{
    SourceFile, Submission, add_needed, extension, file_name, folder, stem,
};
use judge_model::text::list;

/// Where there are more programs for one problem, no helper will make it clear which is meant.
const MOST_CLAIMS_HELPED: usize = 20;

const MOST_RIVALS_TRIED: usize = 6;

pub struct ProblemMatcher<'a> {
    languages: &'a Languages,
    /// The whole course, so that work on a problem that is not being graded is not taken for a stray.
    problems: &'a [Problem],
    names: Names<'a>,
    /// The one problem being graded, to which any name may belong.
    only: Option<usize>,
}

#[derive(Default)]
pub struct MatchedWork {
    /// By problem id.
    pub work: BTreeMap<String, Submission>,
    pub unmatched: Vec<UnmatchedFile>,
    /// By problem id, where there were several programs.
    pub candidates: BTreeMap<String, Candidates>,
}

/// All the programs that might have been meant for one problem.
pub struct Candidates {
    pub paths: Vec<String>,
    /// Each as a submission of its own; none if there are too many to try.
    pub programs: Vec<Submission>,
}

/// A file in which a program starts, and the folder that its other files lie in.
#[derive(Clone, Copy)]
struct Claim<'f> {
    entry: &'f SourceFile,
    project: &'f str,
}

impl<'a> ProblemMatcher<'a> {
    pub fn new(languages: &'a Languages, problems: &'a [Problem], only: Option<usize>) -> Self {
        Self {
            languages,
            problems,
            names: Names::new(problems),
            only,
        }
    }

    pub fn sort(&self, student: &str, files: &[SourceFile]) -> MatchedWork {
        let entries: Vec<&SourceFile> = entry_points(self.languages, files)
            .into_iter()
            .map(|entry| entry.file)
            .collect();
        let mentions = Mentions::among(files);
        let mut claims: BTreeMap<usize, Vec<Claim<'_>>> = BTreeMap::new();
        let mut strays = Vec::new();
        for &entry in &entries {
            match self.named(student, entry, true) {
                (found, project) if found.len() == 1 => claims
                    .entry(found[0])
                    .or_default()
                    .push(Claim { entry, project }),
                (found, _) => strays.push((entry, found)),
            }
        }
        // Work without a `main` is still work: the compiler will say what is wrong with it.
        let others: Vec<&SourceFile> = files
            .iter()
            .filter(|file| !entries.contains(file) && (entries.is_empty() || !is_unit_test(file)))
            .collect();
        for &file in others
            .iter()
            .filter(|file| self.languages.of_file(&file.path).is_some())
        {
            match self.named(student, file, false) {
                (found, project)
                    if found.len() == 1
                        && (!mentions.any(entries.iter().copied(), file)
                            || self.runs_by_itself(file)) =>
                {
                    claims.entry(found[0]).or_insert_with(|| {
                        vec![Claim {
                            entry: file,
                            project,
                        }]
                    });
                }
                (found, _)
                    if found.len() != 1
                        && (entries.is_empty()
                            || (self.may_be_orphan(file, &entries)
                                && !mentions.any(files, file))) =>
                {
                    strays.push((file, found));
                }
                _ => {}
            }
        }
        let mut passed_over = Vec::new();
        if let Some(only) = self.only {
            let nameless: Vec<&SourceFile> = strays.drain(..).map(|(entry, _)| entry).collect();
            let has_named = claims.contains_key(&only);
            if has_named {
                // Next to a file that is named after the problem, a nameless one is a draft or something else.
                passed_over = nameless;
            } else if !nameless.is_empty() {
                claims.insert(
                    only,
                    nameless
                        .into_iter()
                        .map(|entry| Claim { entry, project: "" })
                        .collect(),
                );
            } else if claims.len() == 1 {
                claims = claims.into_values().map(|found| (only, found)).collect();
            }
        }
        let mut sorted = MatchedWork::default();
        let shared = claims.len() > 1 || !strays.is_empty() || !passed_over.is_empty();
        let projects: Vec<&str> = claims
            .values()
            .flatten()
            .map(|claim| claim.project)
            .collect();
        for (index, mut found) in claims {
            let mut repairs = drop_earlier_copies(&mut found);
            let gather = |claims: &[Claim<'_>]| {
                self.gather(
                    student,
                    index,
                    claims,
                    (&others, &mentions),
                    shared.then_some(&projects[..]),
                )
            };
            let nameless = passed_over
                .iter()
                .filter(|_| self.only == Some(index))
                .map(|&entry| Claim {
                    entry,
                    project: folder(&entry.path),
                });
            let candidates: Vec<Claim<'_>> = found.iter().copied().chain(nameless).collect();
            if candidates.len() > 1 {
                let alone = |claim: &Claim<'_>| Submission {
                    entry_names: vec![claim.entry.path.clone()],
                    ..gather(&[*claim])
                };
                let programs = candidates
                    .iter()
                    .filter(|_| candidates.len() <= MOST_RIVALS_TRIED)
                    .map(alone)
                    .collect();
                let paths = candidates
                    .iter()
                    .map(|claim| claim.entry.path.clone())
                    .collect();
                sorted.candidates.insert(
                    self.problems[index].id.clone(),
                    Candidates { paths, programs },
                );
            }
            if self.only == Some(index) && !passed_over.is_empty() {
                let paths = list(passed_over.iter().map(|file| &file.path), 4);
                repairs.push(format!("left out {paths}, not named after the problem"));
            }
            let submission = Submission {
                repairs: repairs.into_iter().map(Repair::Packaging).collect(),
                ..gather(&found)
            };
            sorted
                .work
                .insert(self.problems[index].id.clone(), submission);
        }
        sorted.unmatched = strays
            .into_iter()
            .map(|(file, found)| self.explain(file, &found))
            .collect();
        sorted
    }

    /// The problems that a file's name and its nearest named folder point to, and the folder that holds its project.
    fn named<'f>(
        &self,
        student: &str,
        file: &'f SourceFile,
        is_entry: bool,
    ) -> (Vec<usize>, &'f str) {
        let by_name = self.names.matches(stem(&file.path), student);
        let mut above = folder(&file.path);
        while let Some(name) = above.strip_suffix('/') {
            let by_folder = self.names.matches(file_name(name), student);
            let agreed: Vec<usize> = by_folder
                .iter()
                .copied()
                .filter(|index| by_name.contains(index))
                .collect();
            match (by_folder.is_empty(), agreed.is_empty()) {
                (true, _) => above = folder(name),
                // In `Snake Moves/Miner.cs`, a class without a `main` is part of that project.
                (false, true) if !is_entry => return (by_folder, above),
                (false, false) => return (agreed, above),
                (false, true) => return ([by_name, by_folder].concat(), above),
            }
        }
        (by_name, folder(&file.path))
    }

    /// The problems that any file, such as a document, is named after.
    pub fn named_after(&self, student: &str, path: &str) -> Vec<String> {
        let found = self.named(student, &SourceFile::new(path, []), true).0;
        found
            .into_iter()
            .map(|index| self.problems[index].id.clone())
            .collect()
    }

    /// A script that another imports may still be a program of its own.
    fn runs_by_itself(&self, file: &SourceFile) -> bool {
        self.languages
            .of_file(&file.path)
            .is_some_and(|language| language.runs_any_file())
            && ["__main__", "require.main", "input", "stdin"]
                .iter()
                .any(|word| file.mentions(word))
    }

    /// A file without a `main` that is part of no program, unless another file speaks of it.
    fn may_be_orphan(&self, file: &SourceFile, entries: &[&SourceFile]) -> bool {
        self.only.is_none()
            && !entries.iter().any(|entry| {
                !folder(&entry.path).is_empty() && file.path.starts_with(folder(&entry.path))
            })
            && !file.bytes.trim_ascii().is_empty()
            && !["__init__", "setup", "build", "conftest"].contains(&stem(&file.path))
            && !file.path.contains(".config.")
    }

    fn gather(
        &self,
        student: &str,
        index: usize,
        claims: &[Claim<'_>],
        (others, mentions): (&[&SourceFile], &Mentions<'_>),
        // Every project of this student's, if there is more than this one.
        shared: Option<&[&str]>,
    ) -> Submission {
        let mut files: Vec<&SourceFile> = claims.iter().map(|claim| claim.entry).collect();
        for claim in claims.iter().take(MOST_CLAIMS_HELPED) {
            let has_own_folder = shared.is_none()
                || self
                    .names
                    .matches(file_name(claim.project.trim_end_matches('/')), student)
                    == [index];
            let is_foreign = |file: &SourceFile| {
                shared.into_iter().flatten().any(|project| {
                    !claim.project.starts_with(project) && file.path.starts_with(project)
                })
            };
            // Outside the problem's own folder, only what is used: another problem's broken helper must not break this one.
            let (inside, outside): (Vec<&SourceFile>, Vec<&SourceFile>) = others
                .iter()
                .filter(|other| !files.contains(other))
                .partition(|other| other.path.starts_with(claim.project));
            files.extend(inside.iter().filter(|_| has_own_folder));
            let mut names: HashSet<&str> = files
                .iter()
                .chain(&inside)
                .map(|file| file.name())
                .collect();
            let outside = outside
                .into_iter()
                .filter(|other| !is_foreign(other) && names.insert(other.name()));
            add_needed(&mut files, inside.into_iter().chain(outside), |by, file| {
                mentions.links(by, file)
            });
        }
        let problem = &self.problems[index];
        // Between `sum.py` and `sum_fixed.py` the exact name is no better a sign than the other.
        let is_named =
            |claim: &&Claim<'_>| self.names.matches(stem(&claim.entry.path), student) == [index];
        let has_rivals = claims.iter().filter(is_named).count() > 1;
        let names = problem.names();
        Submission {
            name: list(claims.iter().map(|claim| &claim.entry.path), 3),
            files: files.into_iter().cloned().collect(),
            entry_names: names.filter(|_| !has_rivals).cloned().collect(),
            ..Submission::default()
        }
    }

    fn explain(&self, file: &SourceFile, found: &[usize]) -> UnmatchedFile {
        let ids = |indexes: &[usize]| {
            indexes
                .iter()
                .map(|&index| self.problems[index].id.clone())
                .collect::<Vec<_>>()
        };
        let (reason, suggestions) = match found {
            [] => (
                "matches no problem".to_owned(),
                ids(&self.names.resembles(&file.path)),
            ),
            _ => (format!("matches both {}", list(ids(found), 4)), ids(found)),
        };
        UnmatchedFile {
            file: file.path.clone(),
            reason,
            suggestions,
        }
    }
}

/// `sum-1.py` is a resubmitted `sum.py` once both are known to be for one problem. Equal files count once.
fn drop_earlier_copies(claims: &mut Vec<Claim<'_>>) -> Vec<String> {
    let series = |file: &SourceFile| {
        let (name, copy) = split_dash(stem(&file.path)).unwrap_or((stem(&file.path), 0));
        (
            format!("{}{name}.{}", folder(&file.path), extension(&file.path)),
            copy,
        )
    };
    let entries: Vec<(&SourceFile, (String, u32))> = claims
        .iter()
        .map(|claim| (claim.entry, series(claim.entry)))
        .collect();
    let mut repairs = Vec::new();
    claims.retain(|Claim { entry, .. }| {
        let (plain, copy) = series(entry);
        let has_plain = entries.iter().any(|(file, _)| file.path == plain);
        let replaces = |(other, (name, later)): &&(&SourceFile, (String, u32))| match *name == plain
        {
            true => *later > copy && has_plain,
            false => {
                other.bytes == entry.bytes
                    && folder(&other.path) == folder(&entry.path)
                    && other.path < entry.path
                    && copy == 0
                    && *later == 0
            }
        };
        let later = entries.iter().find(replaces).map(|(file, _)| file);
        repairs.extend(
            later.map(|later| format!("left out {} for its copy {}", entry.path, later.path)),
        );
        later.is_none()
    });
    repairs
}
