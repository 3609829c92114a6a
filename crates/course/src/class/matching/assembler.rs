//! Makes a submission from a student's programs for one problem and the files that they need.

use std::collections::HashSet;

use judge_model::problem::Problem;
use judge_model::submission::{SourceFile, Submission, add_needed, file_name, stem};
use judge_model::text::list;

use super::Candidates;
use super::name_reader::NameReader;
use super::programs::{FoundPrograms, StudentProgram};
use super::student_files::StudentFiles;

/// Where there are more programs for one problem, no helper will make it clear which is meant.
const MOST_PROGRAMS_GIVEN_HELPERS: usize = 20;
const MOST_CANDIDATES_TRIED: usize = 6;
const MOST_PATHS_IN_NAME: usize = 3;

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
            has_other_work: found.has_other_work(),
            projects: programs.map(|program| program.project).collect(),
        }
    }

    /// One submission that holds all these programs.
    pub fn submission(&self, problem: usize, programs: &[StudentProgram<'a>]) -> Submission {
        let mut files: Vec<&SourceFile> = programs.iter().map(|program| program.main).collect();
        for program in programs.iter().take(MOST_PROGRAMS_GIVEN_HELPERS) {
            self.add_helpers(&mut files, program, problem);
        }
        let paths = programs.iter().map(StudentProgram::path);
        Submission {
            name: list(paths, MOST_PATHS_IN_NAME),
            files: files.into_iter().cloned().collect(),
            entry_names: self.entry_names(problem, programs),
            ..Submission::default()
        }
    }

    /// Lists these programs, and makes a submission of each unless there are too many to try.
    pub fn candidates(&self, problem: usize, programs: &[StudentProgram<'a>]) -> Candidates {
        let mut submissions = Vec::new();
        if programs.len() <= MOST_CANDIDATES_TRIED {
            for program in programs {
                let mut alone = self.submission(problem, &[*program]);
                alone.entry_names = vec![program.path()];
                submissions.push(alone);
            }
        }
        Candidates {
            paths: programs.iter().map(StudentProgram::path).collect(),
            programs: submissions,
        }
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
            if names.insert(helper.name()) {
                available.push(helper);
            }
        }
        add_needed(files, available, |user, file| {
            self.files.mentions.uses(user, file)
        });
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
