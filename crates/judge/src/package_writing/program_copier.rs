//! Copies a problem's programs, with just the libraries that they use.

use std::path::PathBuf;

use judge_language::Language;
use judge_model::error::Result;
use judge_model::names::name_of;
use judge_model::package::ProblemPackage;
use judge_model::problem::Program;
use judge_model::submission::stem;

use super::FileTree;

use super::program_files::used_libraries;
use crate::course_engine::CourseEngine;

#[derive(Clone, Copy)]
pub struct ProgramCopier<'a> {
    pub engine: &'a CourseEngine,
    pub package: &'a ProblemPackage,
}

impl ProgramCopier<'_> {
    /// The program's name, with an extension that shows its language even where the package stated that another way.
    pub fn name_for_copy(&self, program: &Program) -> String {
        let name = program.name();
        let Some(language) = self.stated_language(program) else {
            return name;
        };
        if !program.path.is_file() || language.owns(&name) {
            return name;
        }
        let extension = language.extensions.first().cloned().unwrap_or_default();
        format!("{}.{extension}", stem(&name))
    }

    fn stated_language(&self, program: &Program) -> Option<&Language> {
        let name = program.language.as_deref()?;
        self.engine.languages().named(name).ok()
    }

    /// Copies the program's own file or folder to `path`, without libraries.
    pub fn copy_alone(&self, tree: &mut FileTree, path: &str, program: &Program) -> Result<()> {
        tree.copy(path, &program.path, &self.package.dir)
    }

    /// Copies libraries to the top of the tree.
    pub fn copy_libraries(&self, tree: &mut FileTree, libraries: &[PathBuf]) -> Result<()> {
        for library in libraries {
            tree.copy(&name_of(library), library, &self.package.dir)?;
        }
        Ok(())
    }

    /// Makes a folder that holds all that the program needs.
    pub fn copy_as_folder(
        &self,
        tree: &mut FileTree,
        folder: &str,
        program: &Program,
    ) -> Result<()> {
        let mut libraries = FileTree::default();
        self.copy_libraries(&mut libraries, &used_libraries(program)?)?;
        tree.add_folder(folder, libraries);
        if program.path.is_dir() {
            return self.copy_alone(tree, folder, program);
        }
        let path = format!("{folder}/{}", self.name_for_copy(program));
        self.copy_alone(tree, &path, program)
    }
}
