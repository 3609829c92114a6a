//! Finds out which programs a teacher's shell line needs, so that the sandbox can show them to it.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use judge_model::settings::Words;
use judge_model::submission::file_name;

use crate::toolchain::find_program;
use crate::{Language, ToolchainRecipe};

/// A program's name follows each of these.
const BEFORE_PROGRAM: [&str; 13] = [
    "&&", "||", "|", ";", "!", "if", "then", "else", "do", "while", "exec", "env", "xargs",
];
/// The shell's own, with which a line may start.
const SHELL_WORDS: [&str; 14] = [
    "if", "for", "while", "until", "case", "cd", "set", "exit", "export", "exec", "eval",
    "command", "read", "trap",
];
const LONGEST_SHEBANG: u64 = 256;

impl Language {
    /// A stand-in whose toolchain is the shell with the programs that `line` starts. `scripts` are the teacher's own.
    /// The error names the first program, if that is not installed.
    pub fn for_shell_line(
        line: &str,
        scripts: &[&Path],
        course_root: &Path,
    ) -> Result<Self, String> {
        let mut recipe = ToolchainRecipe {
            compile: Words(vec!["sh".to_owned()]),
            // Otherwise a student's file could stand in for the module that `python3 -m` starts.
            env: [("PYTHONSAFEPATH".to_owned(), "1".to_owned())].into(),
            ..ToolchainRecipe::default()
        };
        let mut names: Vec<String> = scripts
            .iter()
            .filter_map(|script| interpreter_of(script))
            .collect();
        let words = shlex::split(line).unwrap_or_default();
        for name in program_names(&words) {
            match find_program(name, &recipe, None, course_root) {
                Some(path) => {
                    names.push(name.to_owned());
                    names.extend(interpreter_of(&path));
                }
                None if name == words[0] && !SHELL_WORDS.contains(&name) => {
                    return Err(name.to_owned());
                }
                None => {}
            }
        }
        names.retain(|name| find_program(name, &recipe, None, course_root).is_some());
        recipe.needs = names;
        let mut language = Self::blank(&format!("sh {}", recipe.needs.join(" ")));
        language.toolchains = vec![recipe];
        Ok(language)
    }
}

/// Without the teacher's own scripts, which have relative paths.
fn program_names(words: &[String]) -> Vec<&str> {
    let mut names = Vec::new();
    let mut is_program = true;
    for word in words {
        let is_plain = word
            .chars()
            .all(|letter| letter.is_alphanumeric() || "-_+.".contains(letter));
        if is_program && (is_plain || word.starts_with('/')) {
            names.push(word.as_str());
        }
        let sets_variable = is_program && word.contains('=');
        is_program =
            sets_variable || BEFORE_PROGRAM.contains(&word.as_str()) || word.ends_with(';');
    }
    names
}

/// The path or the name that a script's first line gives.
fn interpreter_of(script: &Path) -> Option<String> {
    let mut start = Vec::new();
    File::open(script)
        .ok()?
        .take(LONGEST_SHEBANG)
        .read_to_end(&mut start)
        .ok()?;
    let text = String::from_utf8_lossy(start.strip_prefix(b"#!")?);
    let mut words = text.lines().next()?.split_whitespace();
    let interpreter = words.find(|word| file_name(word) != "env" && !word.starts_with('-'))?;
    Some(interpreter.to_owned())
}
