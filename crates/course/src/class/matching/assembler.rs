//! Makes a submission from a student's programs for one problem and the files that they need.

use std::collections::HashSet;

use judge_language::Link;
use judge_model::problem::Problem;
use judge_model::submission::{Entry, SourceFile, Submission, file_name, stem};
use judge_model::text::list;

use super::name_reader::NameReader;
use super::programs::{FoundPrograms, StudentProgram};
use super::student_files::StudentFiles;

/// Where there are more programs for one problem, no helper will make it clear which is meant.
const MOST_PROGRAMS_GIVEN_HELPERS: usize = 20;
const MOST_PATHS_IN_NAME: usize = 3;
/// A word that happens to be another program's name is too weak a sign to take that program along.
const LINKS_TO_OTHER_PROGRAMS: &[Link] = &[Link::Import, Link::Literal, Link::Definition];

/// Problems are given by their index in the course.
pub struct WorkAssembler<'a> {
    problems: &'a [Problem],
    files: &'a StudentFiles<'a>,
    reader: &'a NameReader<'a>,
    /// Whether the student's files hold anything besides the work on one problem.
    has_other_work: bool,
    /// The folders of all the programs that were matched to a problem.
    projects: Vec<&'a str>,
}

impl<'a> WorkAssembler<'a> {
    pub fn new(
        problems: &'a [Problem],
        files: &'a StudentFiles<'a>,
        reader: &'a NameReader<'a>,
        found: &FoundPrograms<'a>,
    ) -> Self {
        let programs = found.by_problem.values().flatten();
        Self {
            problems,
            files,
            reader,
            has_other_work: found.has_other_work() || !files.decided.is_empty(),
            projects: programs.map(|program| program.project).collect(),
        }
    }

    /// One submission that holds all these programs. Those that were `passed_over` lie beside them.
    pub fn submission(
        &self,
        problem: usize,
        programs: &[StudentProgram<'a>],
        passed_over: &[StudentProgram<'a>],
    ) -> Submission {
        let files = self.with_helpers(programs, problem);
        let mut rivals: Vec<&SourceFile> = passed_over.iter().map(|program| program.main).collect();
        rivals.extend(self.tests_that_could_start(&files));
        let mut all = [&files[..], &rivals].concat();
        all.extend(self.with_helpers(passed_over, problem));
        add_other_programs_used(self.files, &mut all);
        // With nothing else that they could be for, the other helpers are at hand in case we have missed a use.
        if !self.has_other_work {
            all.extend(&self.files.helpers);
        }
        let data = self.files.beside.iter().filter(|file| {
            programs
                .iter()
                .any(|program| !self.is_in_other_project(file, program))
                || all.iter().any(|user| self.files.uses.names(user, file))
        });
        let all: Vec<&SourceFile> = all.iter().copied().chain(data).collect();
        Submission {
            name: list(
                programs.iter().map(StudentProgram::path),
                MOST_PATHS_IN_NAME,
            ),
            entry: Entry::Unstated {
                likely_names: self.entry_names(problem, programs),
                rivals: rivals.iter().map(|file| file.path.clone()).collect(),
            },
            ..submission_of(&files, &all)
        }
    }

    fn with_helpers(&self, programs: &[StudentProgram<'a>], problem: usize) -> Vec<&'a SourceFile> {
        let mut files: Vec<&SourceFile> = programs.iter().map(|program| program.main).collect();
        for program in programs.iter().take(MOST_PROGRAMS_GIVEN_HELPERS) {
            self.add_helpers(&mut files, program, problem);
        }
        files
    }

    /// What looks like a test of these files may be the program itself.
    fn tests_that_could_start(&self, files: &[&'a SourceFile]) -> Vec<&'a SourceFile> {
        let mut tests = self.files.tests.clone();
        tests.retain(|test| {
            let uses_them = files.iter().any(|file| self.files.uses.may_use(test, file));
            self.files.starts.contains(test) && uses_them && !files.contains(test)
        });
        tests
    }

    /// Adds the program's helpers to `files`. It gets every helper in its problem's own folder. From elsewhere it gets
    /// only what it uses, so that another problem's broken helper cannot break this one.
    fn add_helpers(
        &self,
        files: &mut Vec<&'a SourceFile>,
        program: &StudentProgram<'a>,
        problem: usize,
    ) {
        let mut inside = Vec::new();
        let mut outside = Vec::new();
        for &helper in &self.files.helpers {
            if files.contains(&helper) {
                continue;
            }
            if helper.path.starts_with(program.project) {
                inside.push(helper);
            } else if !self.is_in_other_project(helper, program) {
                outside.push(helper);
            }
        }
        if self.has_own_folder(program, problem) {
            files.extend(&inside);
        }

        // Of two files of the same name, the one in the project is meant, or else the first.
        let mut names: HashSet<&str> = files
            .iter()
            .chain(&inside)
            .map(|file| file.name())
            .collect();
        let mut available = inside;
        for helper in outside {
            // Each Python package has its own `__init__.py`, and each Rust module may have a `mod.rs`.
            if names.insert(helper.name())
                || ["__init__", "mod", "index"].contains(&stem(&helper.path))
            {
                available.push(helper);
            }
        }
        available.extend(&self.files.tests);
        self.files.uses.add_needed(files, available, Link::ANY);
    }

    /// Whether the program's folder is for this problem alone: it is named after it, or the student has no other work.
    fn has_own_folder(&self, program: &StudentProgram<'_>, problem: usize) -> bool {
        let folder_name = file_name(program.project.trim_end_matches('/'));
        !self.has_other_work || self.reader.read_name(folder_name) == [problem]
    }

    /// Whether the helper lies in another program's folder. A folder around this program's own does not count.
    fn is_in_other_project(&self, helper: &SourceFile, program: &StudentProgram<'_>) -> bool {
        if !self.has_other_work {
            return false;
        }
        self.projects.iter().any(|project| {
            helper.path.starts_with(project) && !program.project.starts_with(project)
        })
    }

    /// The names that mark the main file, should several qualify.
    fn entry_names(&self, problem: usize, programs: &[StudentProgram<'_>]) -> Vec<String> {
        let mut named_after_problem = 0;
        for program in programs {
            if self.reader.read_name(stem(&program.main.path)) == [problem] {
                named_after_problem += 1;
            }
        }
        // Between `sum.py` and `sum_fixed.py`, the exact name is no better a sign than the other.
        if named_after_problem > 1 {
            return Vec::new();
        }
        self.problems[problem].names().cloned().collect()
    }
}

/// Adds the student's other programs that these files use, and what those need in turn.
pub fn add_other_programs_used<'a>(student: &StudentFiles<'a>, files: &mut Vec<&'a SourceFile>) {
    student.uses.add_needed(
        files,
        student.all.iter().chain(student.beside),
        LINKS_TO_OTHER_PROGRAMS,
    );
}

/// A submission of `files`, with the rest of `all` beside them.
pub fn submission_of(files: &[&SourceFile], all: &[&SourceFile]) -> Submission {
    let mut taken: HashSet<&str> = files.iter().map(|file| file.path.as_str()).collect();
    let beside = all.iter().filter(|file| taken.insert(&file.path));
    Submission {
        files: files.iter().copied().cloned().collect(),
        beside: beside.copied().cloned().collect(),
        ..Submission::default()
    }
}
