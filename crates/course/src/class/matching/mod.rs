//! Sorts one student's files into a submission for each problem.
//!
//! `name_reader` says which problem a path names. `programs` finds the student's programs and the problem of each.
//! `assembler` adds to a program the files that it needs. `garbled` finds where a guessed name puts a grade in doubt.

mod assembler;
mod duplicates;
mod garbled;
mod mentions;
mod name_reader;
mod programs;
mod student_files;

use std::collections::BTreeMap;

use judge_language::Languages;
use judge_model::packaging::{PackagingRepair, UnmatchedFile, UnmatchedReason};
use judge_model::problem::Problem;
use judge_model::repair::Repair;
use judge_model::submission::{SourceFile, Submission};

use self::assembler::WorkAssembler;
use self::duplicates::drop_duplicates;
pub use self::garbled::GarbledFiles;
use self::name_reader::{FileRole, NameReader};
use self::programs::{FoundPrograms, StrayProgram, StudentProgram};
use self::student_files::StudentFiles;
use super::Student;
use super::guessed_encodings::GuessedEncodings;
use super::problem_names::ProblemNames;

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
    /// The programs to choose from, by problem id, for the problems that have several.
    pub candidates: BTreeMap<String, Candidates>,
}

/// All the programs that might have been meant for one problem.
pub struct Candidates {
    pub paths: Vec<String>,
    /// Each program as a submission of its own. The list is empty if there are too many to try.
    pub programs: Vec<Submission>,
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

    /// Makes a submission for each problem that the files hold work on, and lists the programs that match none.
    pub fn sort(&self, owner: FileOwner<'_>, files: &[SourceFile]) -> MatchedWork {
        let reader = NameReader::new(&self.names, owner);
        let files = StudentFiles::new(self.languages, files);
        let found = FoundPrograms::find(&files, &reader, self.only);
        let assembler = WorkAssembler::new(self.problems, &files, &reader, &found);

        let mut matched = MatchedWork::default();
        for (&problem, programs) in &found.by_problem {
            let passed_over = if self.only == Some(problem) {
                &found.passed_over[..]
            } else {
                &[]
            };
            self.add_work(&mut matched, &assembler, problem, programs, passed_over);
        }
        for stray in &found.strays {
            matched.unmatched.push(self.explain(stray, &reader));
        }
        matched
    }

    /// The ids of the problems that a path is named after. The file need not be a source.
    pub fn named_after(&self, owner: FileOwner<'_>, path: &str) -> Vec<String> {
        let reader = NameReader::new(&self.names, owner);
        self.ids(&reader.read_path(path, FileRole::Main).problems)
    }

    /// Finds the files whose names may be garbled in a way that could change a grade. `matched` is what `sort` made of
    /// the student's files, with the teacher's own decisions added.
    pub fn garbled_files(&self, student: &Student, matched: &MatchedWork) -> GarbledFiles {
        if student.guessed_encodings.is_empty() {
            return GarbledFiles::default();
        }
        let reader = NameReader::new(&self.names, student.as_owner());
        GarbledFiles::find(self.problems, &reader, student, matched)
    }

    /// Adds one problem's submission to `matched`, with its candidates if there are several programs. The programs that
    /// were `passed_over` stay out of the submission, but count as candidates.
    fn add_work(
        &self,
        matched: &mut MatchedWork,
        assembler: &WorkAssembler<'_>,
        problem: usize,
        programs: &[StudentProgram<'_>],
        passed_over: &[StudentProgram<'_>],
    ) {
        let id = &self.problems[problem].id;
        let mut repairs = Vec::new();
        let programs = drop_duplicates(programs, &mut repairs);
        if !passed_over.is_empty() {
            let paths = passed_over.iter().map(StudentProgram::path).collect();
            repairs.push(PackagingRepair::LeftOutUnnamed { paths });
        }

        let mut work = assembler.submission(problem, &programs);
        work.repairs = repairs.into_iter().map(Repair::Packaging).collect();
        matched.work.insert(id.clone(), work);

        let all_programs = [&programs, passed_over].concat();
        if all_programs.len() > 1 {
            let candidates = assembler.candidates(problem, &all_programs);
            matched.candidates.insert(id.clone(), candidates);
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
