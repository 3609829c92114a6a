//! Finds an installed test framework: an edition's `lookup` in `frameworks.toml`.

use std::env;
use std::path::{Path, PathBuf};

use judge_model::settings::Words;
use serde::{Deserialize, Serialize};

use super::files::{glob, is_executable, path_text};
use super::program_path::find_program;
use super::shim::script_start;
use super::{Toolchain, probe};
use crate::ToolchainRecipe;
use crate::pattern::Pattern;

const NOT_FOUND: &str = "it was not found";

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct FrameworkLookup {
    /// The toolchain's program is the one that runs the script of this name on `PATH`.
    interpreter_of: Option<String>,
    /// The framework is the first of these that exists. Each may have a `*`, and may start with `$HOME`.
    files: Vec<String>,
    /// Or else the toolchain's program is asked with these arguments, which may have `{flags}` and `{course}`.
    pub ask: Words,
    /// Matches what it says, with the groups `framework`, `file` (which an upgrade changes), and perhaps `version` and
    /// `root` (a further folder that it needs).
    pub answer: Option<Pattern>,
}

impl FrameworkLookup {
    /// The program to use in place of the one on `PATH`, if there is to be one.
    pub(super) fn interpreter(&self, recipe: &ToolchainRecipe) -> Result<Option<PathBuf>, String> {
        let Some(name) = &self.interpreter_of else {
            return Ok(None);
        };
        let script =
            find_program(name, recipe, None, "/".as_ref()).and_then(|path| script_start(&path));
        let first_line = script.as_deref().and_then(|text| text.lines().next());
        let path =
            first_line.and_then(|line| line.trim_start_matches("#!").split_whitespace().next());
        match path.map(PathBuf::from) {
            Some(path) if is_executable(&path) && path_text(&path).contains("python") => {
                Ok(Some(path))
            }
            _ => Err(NOT_FOUND.to_owned()),
        }
    }

    pub(super) fn add_to(
        &self,
        toolchain: &mut Toolchain,
        recipe: &ToolchainRecipe,
        course_root: &Path,
    ) -> Result<(), String> {
        let found = match &self.answer {
            Some(answer) => self.ask(answer, toolchain, recipe, course_root),
            None => self.first_file(toolchain),
        };
        let path = found.ok_or(NOT_FOUND)?;
        toolchain.add_root(path.as_ref());
        toolchain
            .values
            .insert("framework".to_owned(), vec![path.clone()]);
        toolchain.framework_path = Some(path);
        Ok(())
    }

    fn first_file(&self, toolchain: &mut Toolchain) -> Option<String> {
        let home = path_text(&env::home_dir().unwrap_or_default());
        let path = self.files.iter().find_map(|pattern| {
            let pattern = pattern.replace("$HOME", &home);
            glob("/".as_ref(), pattern.trim_start_matches('/')).pop()
        })?;
        toolchain.watch(path.as_ref());
        Some(path)
    }

    fn ask(
        &self,
        answer: &Pattern,
        toolchain: &mut Toolchain,
        recipe: &ToolchainRecipe,
        course_root: &Path,
    ) -> Option<String> {
        let mut arguments = Vec::new();
        for word in &self.ask.0 {
            match word.as_str() {
                "{flags}" => arguments.extend_from_slice(&recipe.flags.0),
                "{course}" => arguments.push(path_text(course_root)),
                _ => arguments.push(word.clone()),
            }
        }
        let printed = probe::ask(toolchain.path.as_ref(), &arguments).ok()?;
        let groups = answer.regex().captures(&printed)?;
        toolchain.watch(groups.name("file")?.as_str().as_ref());
        if let Some(root) = groups.name("root") {
            toolchain.add_root(root.as_str().as_ref());
        }
        toolchain.framework_version = groups
            .name("version")
            .map(|version| version.as_str().to_owned());
        Some(groups.name("framework")?.as_str().to_owned())
    }
}
