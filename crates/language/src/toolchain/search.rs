//! Looks for a language's toolchain on this machine.

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};

use judge_model::digest::Digest;
use judge_model::fault::Fault;
use judge_model::text::escape_to_width;

use super::files::{FileStamp, folder_entries, glob, path_text};
use super::program_path::find_program;
use super::shim::real_program;
use super::{Toolchain, probe};
use crate::{Language, Languages, ToolchainRecipe};

const VERSION_COLUMNS: usize = 100;
/// How the names of the variables begin that decide where a version manager's shim leads.
const VERSION_VARIABLES: [&str; 11] = [
    "PYENV_",
    "RBENV_",
    "RUSTUP_",
    "ASDF_",
    "MISE_",
    "JENV_",
    "NODENV_",
    "JAVA_HOME",
    "DOTNET_ROOT",
    "GOROOT",
    "GOTOOLCHAIN",
];
/// The files in the home folder that decide the same.
const VERSION_FILES: [&str; 9] = [
    ".rbenv/version",
    ".pyenv/version",
    ".rustup/settings.toml",
    ".tool-versions",
    ".config/mise/config.toml",
    ".jenv/version",
    ".nodenv/version",
    ".goenv/version",
    ".volta/tools/user/platform.json",
];
/// Variables that move such a file to another folder, each with the file's name there.
const MOVED_VERSION_FILES: [(&str, &str); 2] =
    [("PYENV_ROOT", "version"), ("RUSTUP_HOME", "settings.toml")];

pub struct ToolchainSearch<'a> {
    pub languages: &'a Languages,
    pub language: &'a Language,
    /// Where a command's relative path starts.
    pub course_root: &'a Path,
}

impl ToolchainSearch<'_> {
    /// Changes whenever `find` might find something else, and costs no process to compute.
    pub fn key(&self) -> Digest {
        let mut programs = Vec::new();
        for recipe in &self.language.toolchains {
            for word in recipe.program_words() {
                let found = find_program(word, recipe, None, self.course_root);
                programs.push(found.map(|path| (path_text(&path), FileStamp::of(&path))));
            }
        }
        // A framework may be found through either.
        let mut places = None;
        if self.language.framework.is_some() {
            let path = env::var_os("PATH").unwrap_or_default();
            places = Some((path_text(path.as_ref()), path_text(self.course_root)));
        }
        Digest::of(&(
            &self.language.toolchains,
            places,
            programs,
            version_variables(),
            version_file_stamps(),
        ))
    }

    /// The first of the language's toolchains that is installed.
    pub fn find(&self) -> Result<Toolchain, Fault> {
        let mut causes = Vec::new();
        let mut remedies = Vec::new();
        for (recipe_index, recipe) in self.language.toolchains.iter().enumerate() {
            match self.find_recipe(recipe_index, recipe) {
                Ok(toolchain) => return Ok(toolchain),
                Err(cause) => causes.push(cause),
            }
            remedies.push(recipe.install.clone());
        }
        causes.dedup();
        remedies.dedup();
        Err(Fault::ToolchainMissing {
            language: self.language.title.clone(),
            causes,
            remedies,
        })
    }

    /// An error says what is missing.
    fn find_recipe(
        &self,
        recipe_index: usize,
        recipe: &ToolchainRecipe,
    ) -> Result<Toolchain, String> {
        let mut toolchain = Toolchain {
            recipe_index,
            ..Toolchain::default()
        };
        for word in recipe.program_words() {
            if !toolchain.programs.contains_key(word) {
                self.add_program(word, recipe, &mut toolchain)?;
            }
        }
        let beside = recipe.find_beside.as_ref();
        let beside = beside.and_then(|word| toolchain.programs.get(word));
        let compiler = PathBuf::from(beside.unwrap_or(&toolchain.path));
        for (placeholder, patterns) in &recipe.find {
            add_files_beside(&compiler, placeholder, patterns, &mut toolchain)?;
        }
        if let Some(lookup) = &recipe.lookup {
            lookup.add_to(&mut toolchain, recipe, self.course_root)?;
        }
        add_settings_in_etc(recipe, &mut toolchain);
        for path in &recipe.expose {
            toolchain.add_root(path.as_ref());
        }
        if !toolchain.path.is_empty() {
            toolchain.version = version_line(recipe, &toolchain);
        }
        Ok(toolchain)
    }

    fn add_program(
        &self,
        word: &str,
        recipe: &ToolchainRecipe,
        toolchain: &mut Toolchain,
    ) -> Result<(), String> {
        // `java` must be the one that came with `javac`.
        let beside_compiler = Path::new(&toolchain.path).parent();
        let interpreter = match &recipe.lookup {
            Some(lookup) => lookup.interpreter(recipe)?,
            None => None,
        };
        let on_path = || find_program(word, recipe, beside_compiler, self.course_root);
        let Some(found) = interpreter.or_else(on_path) else {
            let preferred_name = word.split('|').next().unwrap_or(word);
            return Err(format!("`{preferred_name}` was not found"));
        };
        let program = real_program(&self.languages.shims, &found, toolchain)?;
        toolchain.add_installation_of(&program);
        toolchain
            .programs
            .insert(word.to_owned(), path_text(&program));
        if toolchain.path.is_empty() {
            toolchain.path = path_text(&program);
        }
        Ok(())
    }
}

fn add_files_beside(
    compiler: &Path,
    placeholder: &str,
    patterns: &str,
    toolchain: &mut Toolchain,
) -> Result<(), String> {
    let folder = compiler.parent().unwrap_or(compiler);
    let mut places = patterns.split('|');
    let pattern = places.find(|pattern| !glob(folder, pattern).is_empty());
    let pattern = pattern.or(patterns.split('|').next()).unwrap_or_default();
    let files = glob(folder, pattern);
    let Some(first) = files.first() else {
        return Err(format!("{} has no {pattern}", folder.display()));
    };
    // A new version that is installed beside this one changes the folder that holds both.
    let folder_of_versions = folder.join(pattern.split('*').next().unwrap_or_default());
    toolchain.watch(first.as_ref());
    toolchain.watch(&folder_of_versions);
    toolchain.values.insert(placeholder.to_owned(), files);
    Ok(())
}

fn add_settings_in_etc(recipe: &ToolchainRecipe, toolchain: &mut Toolchain) {
    for path in folder_entries("/etc".as_ref()) {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if recipe.etc.iter().any(|start| name.starts_with(start)) {
            toolchain.add_root(&path);
        }
    }
}

fn version_line(recipe: &ToolchainRecipe, toolchain: &Toolchain) -> String {
    let program = Path::new(&toolchain.path);
    let args = toolchain.placeholders().fill_all(&recipe.version.0);
    let printed = match probe::ask(program, &args) {
        Ok(printed) => printed,
        // Java 8 knows only this spelling.
        Err(_) => probe::ask(program, &["-version".to_owned()]).unwrap_or_default(),
    };
    for line in printed.lines() {
        // A JVM first prints "Picked up JAVA_TOOL_OPTIONS", if that is set.
        if line.contains(char::is_numeric) && !line.starts_with("Picked up") {
            return escape_to_width(line.trim(), VERSION_COLUMNS);
        }
    }
    "unknown version".to_owned()
}

fn version_variables() -> BTreeMap<String, String> {
    let mut variables = BTreeMap::new();
    for (name, value) in env::vars_os() {
        let name = name.to_string_lossy();
        if VERSION_VARIABLES
            .iter()
            .any(|start| name.starts_with(start))
        {
            variables.insert(name.into_owned(), value.to_string_lossy().into_owned());
        }
    }
    variables
}

fn version_file_stamps() -> Vec<Option<FileStamp>> {
    let home = env::home_dir().unwrap_or_default();
    let mut stamps = Vec::new();
    for file in VERSION_FILES {
        stamps.push(FileStamp::of(&home.join(file)));
    }
    for (variable, file) in MOVED_VERSION_FILES {
        if let Some(folder) = env::var_os(variable) {
            stamps.push(FileStamp::of(&Path::new(&folder).join(file)));
        }
    }
    stamps
}
