//! Tries a problem's solutions, and copies each under a name of its own.

use judge_model::error::Result;
use judge_model::judgement::Judgement;
use judge_model::package::Solution;
use judge_model::problem::Program;
use judge_model::submission::stem;

use super::program_files::used_libraries;
use super::{FileTree, ProgramCopier};
use crate::course_engine::{CourseEngine, JobOptions};
use crate::prepared_problem::PreparedProblem;

/// Runs the tests afresh, and shows their progress.
pub async fn judge_solution(
    engine: &CourseEngine,
    prepared: &PreparedProblem,
    solution: &Solution,
) -> Result<Judgement> {
    engine.events.planned(prepared.problem.tests.len());
    engine
        .judge_program(prepared, &solution.program, &JobOptions::default())
        .await
}

pub struct SolutionCopier<'a> {
    programs: ProgramCopier<'a>,
    taken_paths: Vec<String>,
}

impl<'a> SolutionCopier<'a> {
    pub fn new(programs: ProgramCopier<'a>) -> Self {
        Self {
            programs,
            taken_paths: Vec::new(),
        }
    }

    /// Copies a solution into `folder`, as `name` if it can, and returns the copy's path.
    pub fn copy(
        &mut self,
        tree: &mut FileTree,
        folder: &str,
        name: &str,
        program: &Program,
    ) -> Result<String> {
        let is_single_file = program.path.is_file() && used_libraries(program)?.is_empty();
        let mut path = if is_single_file || program.path.is_dir() {
            format!("{folder}/{name}")
        } else {
            format!("{folder}/{}", stem(name))
        };
        if self.taken_paths.contains(&path) {
            // In a numbered folder the file keeps its own name, on which Java depends.
            path = format!("{folder}/{}-{}", stem(name), self.taken_paths.len());
            self.programs.copy_as_folder(tree, &path, program)?;
        } else if is_single_file {
            self.programs.copy_alone(tree, &path, program)?;
        } else {
            self.programs.copy_as_folder(tree, &path, program)?;
        }
        self.taken_paths.push(path.clone());
        Ok(path)
    }
}
