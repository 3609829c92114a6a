//! Sorts one student's files into a submission for each problem.
//!
//! `name_reader` says which problem a path names. `programs` finds the student's programs and the problem of each.
//! `assembler` adds to a program the files that it needs. `decided` does so for the teacher's choices. `garbled` finds
//! where a guessed name puts a grade in doubt. `secondary` finds work among the files that were taken for data.

mod assembler;
mod decided;
mod duplicates;
mod garbled;
mod name_reader;
mod programs;
mod secondary;
mod student_files;
mod whole_folder;

use std::collections::{BTreeMap, HashSet};

use judge_language::Languages;
use judge_model::packaging::{UnmatchedFile, UnmatchedReason};
use judge_model::problem::Problem;
use judge_model::repair::Repair;
use judge_model::submission::{Submission, stem};

use self::assembler::WorkAssembler;
pub use self::decided::{Decided, is_at_or_under};
use self::duplicates::drop_duplicates;
pub use self::garbled::GarbledFiles;
use self::name_reader::{FileRole, NameReader};
use self::programs::{FoundPrograms, StrayProgram, StudentProgram};
use self::secondary::SecondaryWork;
use self::student_files::StudentFiles;
use super::guessed_encodings::GuessedEncodings;
use super::problem_names::ProblemNames;
use super::{HandedInFiles, Student, is_numbered_task};

pub struct ProblemMatcher<'a> {
    languages: &'a Languages,
    /// The whole course, so that work on a problem that is not being graded is not taken for unmatched.
    problems: &'a [Problem],
    names: ProblemNames<'a>,
    /// The index of the one problem that is being graded, for which a file of any name counts.
    only: Option<usize>,
}

/// What matching needs to know about the student whose files these are.
#[derive(Clone, Copy)]
pub struct FileOwner<'a> {
    /// Students put their own name into their files' names.
    pub name: &'a str,
    pub guessed_encodings: &'a GuessedEncodings,
}

#[derive(Default)]
pub struct MatchedWork {
    /// The submission for each problem, by problem id.
    pub work: BTreeMap<String, Submission>,
    pub unmatched: Vec<UnmatchedFile>,
    /// The main files of the problems that have several programs.
    pub rival_paths: Vec<String>,
    /// The files that are in no work, and are not listed as unmatched or as a copy either.
    pub unused: Vec<String>,
}

impl MatchedWork {
    fn has_work_with(&self, path: &str) -> bool {
        let mut files = self.work.values().flat_map(Submission::all_files);
        files.any(|file| file.path == path)
    }

    fn paths_not_accounted_for(&self, handed_in: &HandedInFiles) -> Vec<String> {
        let mut known: HashSet<&String> = self.unmatched.iter().map(|stray| &stray.file).collect();
        for work in self.work.values() {
            known.extend(work.all_files().map(|file| &file.path));
            known.extend(work.repairs.iter().flat_map(Repair::left_out));
        }
        let paths = handed_in
            .sources
            .iter()
            .chain(&handed_in.beside)
            .map(|file| &file.path);
        paths
            .filter(|path| !known.contains(path))
            .cloned()
            .collect()
    }
}

impl<'a> ProblemMatcher<'a> {
    pub fn new(languages: &'a Languages, problems: &'a [Problem], only: Option<usize>) -> Self {
        Self {
            languages,
            problems,
            names: ProblemNames::new(problems),
            only,
        }
    }

    /// Makes a submission for each problem that the files hold work on, and lists the programs that match none. What
    /// the teacher has `decided` replaces whatever else fits that problem.
    pub fn sort(
        &self,
        owner: FileOwner<'_>,
        handed_in: &HandedInFiles,
        decided: &[Decided],
    ) -> MatchedWork {
        let sort_sources =
            |files: &HandedInFiles, only| self.sort_sources(owner, files, decided, only);
        let mut matched = sort_sources(handed_in, self.only);
        let secondary =
            SecondaryWork::find(self.languages, handed_in, |files| sort_sources(files, None));
        if let Some(only) = self.only
            && secondary.is_on(&self.problems[only].id)
        {
            // With work that is named after the problem, that on another is no slip.
            let by_names = sort_sources(handed_in, None);
            if by_names.unmatched.is_empty() && !by_names.work.contains_key(&self.problems[only].id)
            {
                matched = by_names;
            }
        }
        secondary.fill_gaps(&mut matched, self.problems);
        matched.unused = matched.paths_not_accounted_for(handed_in);
        matched
    }

    fn sort_sources(
        &self,
        owner: FileOwner<'_>,
        handed_in: &HandedInFiles,
        decided: &[Decided],
        only: Option<usize>,
    ) -> MatchedWork {
        let reader = NameReader::new(&self.names, owner);
        let files = StudentFiles::new(self.languages, handed_in, decided);
        let found = FoundPrograms::find(&files, &reader, self.problems, only);
        let assembler = WorkAssembler::new(self.problems, &files, &reader, &found);

        let mut matched = MatchedWork::default();
        for (&problem, programs) in &found.by_problem {
            let passed_over = if only == Some(problem) {
                &found.passed_over[..]
            } else {
                &[]
            };
            if decided
                .iter()
                .all(|own| own.problem != self.problems[problem].id)
            {
                self.add_work(&mut matched, &assembler, problem, programs, passed_over);
            }
        }
        for (index, problem) in self.problems.iter().enumerate() {
            if problem.has_shell_lines() {
                let work = matched.work.remove(&problem.id);
                let completed =
                    whole_folder::complete(work, index, self.only, &files, &reader, &found);
                matched
                    .work
                    .extend(completed.map(|work| (problem.id.clone(), work)));
            }
        }
        for own in decided {
            matched
                .work
                .insert(own.problem.clone(), own.work(self.languages, handed_in));
        }
        for stray in &found.strays {
            let unmatched = self.explain(stray, &reader);
            // A helper with a demonstration of its own, or a script that another one runs.
            let is_helper =
                unmatched.suggestions.is_empty() && !is_numbered_task(stem(&unmatched.file));
            let is_part_of_work = self.is_for_shell_lines(&matched, &unmatched.file)
                || (is_helper && matched.has_work_with(&unmatched.file));
            if !is_part_of_work {
                matched.unmatched.push(unmatched);
            }
        }
        matched
    }

    /// The ids of the problems that a path is named after. The file need not be a source.
    pub fn named_after(&self, owner: FileOwner<'_>, path: &str) -> Vec<String> {
        let reader = NameReader::new(&self.names, owner);
        self.ids(&reader.read_path(path, FileRole::Main).problems)
    }

    /// Finds the files whose names may be garbled in a way that could change a grade. `matched` is what `sort` made of
    /// the student's `files`.
    pub fn garbled_files(
        &self,
        student: &Student,
        files: &HandedInFiles,
        matched: &MatchedWork,
    ) -> GarbledFiles {
        if student.guessed_encodings.is_empty() {
            return GarbledFiles::default();
        }
        let reader = NameReader::new(&self.names, student.as_owner());
        GarbledFiles::find(self.problems, &reader, student, &files.sources, matched)
    }

    fn is_for_shell_lines(&self, matched: &MatchedWork, path: &str) -> bool {
        let problems = self
            .problems
            .iter()
            .filter(|problem| problem.has_shell_lines());
        let works = problems.filter_map(|problem| matched.work.get(&problem.id));
        works
            .flat_map(Submission::all_files)
            .any(|file| file.path == path)
    }

    /// Adds one problem's submission to `matched`.
    fn add_work<'f>(
        &self,
        matched: &mut MatchedWork,
        assembler: &WorkAssembler<'f>,
        problem: usize,
        programs: &[StudentProgram<'f>],
        passed_over: &[StudentProgram<'f>],
    ) {
        let id = &self.problems[problem].id;
        let mut repairs = Vec::new();
        let programs = drop_duplicates(programs, &mut repairs);
        let mut work = assembler.submission(problem, &programs, passed_over);
        work.repairs = repairs.into_iter().map(Repair::Packaging).collect();
        matched.work.insert(id.clone(), work);

        let all_programs = [&programs, passed_over].concat();
        if all_programs.len() > 1 {
            matched
                .rival_paths
                .extend(all_programs.iter().map(StudentProgram::path));
        }
    }

    /// Says why a stray program is unmatched, and which problems it may be for.
    fn explain(&self, stray: &StrayProgram<'_>, reader: &NameReader<'_>) -> UnmatchedFile {
        let file = stray.main.path.clone();
        if !stray.problems.is_empty() {
            let ids = self.ids(&stray.problems);
            return UnmatchedFile {
                file,
                suggestions: ids.clone(),
                reason: UnmatchedReason::SeveralProblems { ids },
            };
        }
        let reason = match reader.doubtful_names(&file).first() {
            Some(doubtful) => UnmatchedReason::GarbledName(doubtful.origin),
            None => UnmatchedReason::NoProblem,
        };
        UnmatchedFile {
            suggestions: self.ids(&self.names.resembles(&file)),
            file,
            reason,
        }
    }

    fn ids(&self, problems: &[usize]) -> Vec<String> {
        problems
            .iter()
            .map(|&index| self.problems[index].id.clone())
            .collect()
    }
}
