//! Finds a student's programs, and the problem that each is for.

use std::collections::BTreeMap;

use judge_model::problem::Problem;
use judge_model::submission::{SourceFile, folder};

use super::name_reader::{FileRole, NameReader};
use super::student_files::StudentFiles;

#[derive(Clone, Copy)]
pub struct StudentProgram<'a> {
    /// The file in which it starts.
    pub main: &'a SourceFile,
    /// The folder that its other files lie in, with its last `/`.
    pub project: &'a str,
}

impl StudentProgram<'_> {
    pub fn path(&self) -> String {
        self.main.path.clone()
    }
}

/// A program whose path names no problem, or several.
pub struct StrayProgram<'a> {
    pub main: &'a SourceFile,
    pub problems: Vec<usize>,
}

/// Problems are given by their index in the course.
#[derive(Default)]
pub struct FoundPrograms<'a> {
    pub by_problem: BTreeMap<usize, Vec<StudentProgram<'a>>>,
    pub strays: Vec<StrayProgram<'a>>,
    /// Where just one problem is graded, the strays beside a program that is named after it.
    pub passed_over: Vec<StudentProgram<'a>>,
}

impl<'a> FoundPrograms<'a> {
    /// Sorts the programs by problem, and keeps the rest as strays. `only` is the problem that is being graded, if
    /// there is just one.
    pub fn find(
        files: &StudentFiles<'a>,
        reader: &NameReader<'_>,
        problems: &[Problem],
        only: Option<usize>,
    ) -> Self {
        let takes_headers = || problems.iter().any(Problem::takes_parts_of_programs);
        let mut found = Self::default();
        for main in &files.mains {
            found.add_main(main, reader);
        }
        // Work without a `main` is still work: the compiler will say what is wrong with it.
        for helper in &files.helpers {
            if files.has_language(helper) || (takes_headers() && files.is_lone_header(helper)) {
                found.add_if_work(helper, files, reader, problems, only);
            }
        }
        if let Some(only) = only {
            found.count_any_name_for(only, files, reader);
        }
        found
    }

    /// Whether the student's files hold anything besides the work on one problem.
    pub fn has_other_work(&self) -> bool {
        self.by_problem.len() > 1 || !self.strays.is_empty() || !self.passed_over.is_empty()
    }

    fn add_main(&mut self, main: &'a SourceFile, reader: &NameReader<'_>) {
        let reading = reader.read_path(&main.path, FileRole::Main);
        if let [problem] = reading.problems[..] {
            let project = reading.project;
            let programs = self.by_problem.entry(problem).or_default();
            programs.push(StudentProgram { main, project });
        } else {
            let problems = reading.problems;
            self.strays.push(StrayProgram { main, problems });
        }
    }

    /// Takes a file without a `main` for the program of the problem that it names, if that has none yet. A file that
    /// names no single problem becomes a stray, if the student has no `main` at all, or if several problems are graded
    /// and it is part of no program.
    fn add_if_work(
        &mut self,
        file: &'a SourceFile,
        files: &StudentFiles<'a>,
        reader: &NameReader<'_>,
        problems: &[Problem],
        only: Option<usize>,
    ) {
        let reading = reader.read_path(&file.path, FileRole::Helper);
        if let [problem] = reading.problems[..] {
            let is_work =
                problems[problem].takes_parts_of_programs() || files.may_stand_alone(file);
            if is_work && !self.by_problem.contains_key(&problem) {
                let program = StudentProgram {
                    main: file,
                    project: reading.project,
                };
                self.by_problem.insert(problem, vec![program]);
            }
        } else if files.starts.leads.is_empty() || (only.is_none() && files.is_orphan(file)) {
            self.strays.push(StrayProgram {
                main: file,
                problems: reading.problems,
            });
        }
    }

    /// Finds work for the `only` problem that is graded, whatever its files are called. A program that is named after
    /// it comes first, then the strays, and then the work on another problem if the student has nothing else.
    fn count_any_name_for(
        &mut self,
        only: usize,
        files: &StudentFiles<'a>,
        reader: &NameReader<'_>,
    ) {
        if self.by_problem.contains_key(&only) {
            // Next to a file that is named after the problem, a stray is a draft or something else.
            for StrayProgram { main, .. } in self.strays.drain(..) {
                let project = folder(&main.path);
                self.passed_over.push(StudentProgram { main, project });
            }
            return;
        }
        if self.choice_needs_garbled_name(files, reader) {
            // The strays stay unmatched, so the teacher chooses.
            return;
        }
        if !self.strays.is_empty() {
            let programs = self.by_problem.entry(only).or_default();
            for StrayProgram { main, .. } in self.strays.drain(..) {
                programs.push(StudentProgram { main, project: "" });
            }
        } else if self.by_problem.len() == 1
            && let Some((_, misnamed)) = self.by_problem.pop_first()
        {
            // The student's only work is named after another problem, which is taken for a slip.
            self.by_problem.insert(only, misnamed);
        }
    }

    /// Whether there are several programs, and a garbled name might have said which problem one of them is for.
    fn choice_needs_garbled_name(&self, files: &StudentFiles<'a>, reader: &NameReader<'_>) -> bool {
        if self.strays.len() + self.by_problem.len() < 2 {
            return false;
        }
        // A folder that all the files lie in does not tell one from another.
        let shared_length = files.shared_folder().len();
        for stray in &self.strays {
            let own_path = &stray.main.path[shared_length..];
            if !reader.problems_possibly_meant_by(own_path).is_empty() {
                return true;
            }
        }
        false
    }
}
