//! Gets from a name on `PATH`, which may be a version manager's shim, to the real program.
//!
//! A shim needs the teacher's home folder and costs time on every run, so it is asked once what it would start.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use judge_model::encoding::decode;
use judge_model::settings::Words;
use serde::Deserialize;

use super::files::{in_canonical_folder, is_executable, link_chain};
use super::{Toolchain, probe};
use crate::pattern::Pattern;

/// How much of a script is searched for the programs that it starts.
const SCRIPT_BYTES: u64 = 8192;

/// A `[[shim]]` row of `languages.toml`.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Shim {
    /// The file names that this row is for.
    pub names: Pattern,
    /// Ask even a program that is not a script.
    #[serde(default)]
    always: bool,
    /// The arguments that make it say where it is installed.
    ask: Words,
    /// Matches what it says. Each named group becomes a placeholder, and those named `root...` are exposed.
    pub answer: Pattern,
    /// The real program's path, with those placeholders.
    program: String,
}

/// The program to start in place of `found`. What is learnt on the way goes into `toolchain`.
pub fn real_program(
    shims: &[Shim],
    found: &Path,
    toolchain: &mut Toolchain,
) -> Result<PathBuf, String> {
    let name = found.file_name().unwrap_or_default().to_string_lossy();
    let script = script_start(found);
    let shim = shims
        .iter()
        .find(|shim| shim.names.is_match(&name) && (shim.always || script.is_some()));
    if let Some(shim) = shim {
        let answer = probe::ask(found, &shim.ask.0)?;
        if let Some(program) = shim.read_answer(&answer, toolchain) {
            return Ok(program);
        }
    }
    if let Some(script) = script {
        if let Some(program) = behind_conda_wrapper(found, &script) {
            return Ok(program);
        }
        expose_programs_named_in(&script, toolchain);
    }
    Ok(last_link_of_same_name(found))
}

impl Shim {
    /// Records the answer's placeholders and roots in `toolchain`, and returns the real program if there is one.
    fn read_answer(&self, answer: &str, toolchain: &mut Toolchain) -> Option<PathBuf> {
        let groups = self.answer.regex().captures(answer)?;
        for name in self.answer.regex().capture_names().flatten() {
            let value = &groups[name];
            toolchain
                .values
                .insert(name.to_owned(), vec![value.to_owned()]);
            if name.starts_with("root") {
                toolchain.add_root(value.as_ref());
            }
        }
        let path = toolchain.placeholders().fill(&self.program).concat();
        let program = in_canonical_folder(path.as_ref())?;
        if !is_executable(&program) {
            return None;
        }
        Some(program)
    }
}

/// The first part of a script's text, or `None` if the file does not start with `#!`.
pub fn script_start(path: &Path) -> Option<String> {
    let mut start = Vec::new();
    let file = File::open(path).ok()?;
    file.take(SCRIPT_BYTES).read_to_end(&mut start).ok()?;
    if !start.starts_with(b"#!") {
        return None;
    }
    Some(decode(&start).text.into_owned())
}

/// Some of conda's packages start their program by a line that works only in an activated environment.
fn behind_conda_wrapper(wrapper: &Path, script: &str) -> Option<PathBuf> {
    let command = script
        .lines()
        .nth(1)?
        .strip_prefix("exec ${CONDA_PREFIX}/")?;
    let real_wrapper = wrapper.canonicalize().ok()?;
    let prefix = real_wrapper.parent()?.parent()?;
    let program = prefix.join(command.strip_suffix(" \"$@\"")?);
    is_executable(&program).then_some(program)
}

/// A script that we cannot ask is run as it is, and so needs whatever it starts.
fn expose_programs_named_in(script: &str, toolchain: &mut Toolchain) {
    for word in script.split(ends_shell_word) {
        let path = Path::new(word);
        if path.is_absolute() && is_executable(path) {
            toolchain.add_installation_of(path);
        }
    }
}

fn ends_shell_word(letter: char) -> bool {
    letter.is_whitespace() || "\"'!=".contains(letter)
}

/// Follows a program's links to the last path that has the same file name. The name must stay, since `clang++` and
/// `clang` are one file that looks at what it is called.
fn last_link_of_same_name(program: &Path) -> PathBuf {
    let mut last = program.to_owned();
    for hop in link_chain(program) {
        if hop.file_name() == program.file_name() {
            last = hop;
        }
    }
    last
}
