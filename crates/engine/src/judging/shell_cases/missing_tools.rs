//! Tells when a shell line failed because this machine lacks a program, which is no fault of the student's.

use judge_language::Language;

use crate::build::Shell;

/// How a shell, `make`, `env` and Python say that a name leads nowhere.
const AFTER_NAME: [&str; 3] = [
    ": not found",
    ": command not found",
    ": No such file or directory",
];
const BEFORE_MODULE: &str = ": No module named ";
/// A student's Makefile or package.json may start these, and the programs of any language's toolchain. Any other name
/// counts only where the teacher's own line starts it.
const BUILD_TOOLS: [&str; 19] = [
    "make", "cmake", "cc", "c++", "gcc", "g++", "clang", "clang++", "javac", "java", "python",
    "python3", "rustc", "valgrind", "pytest", "jest", "mocha", "cargo", "npm",
];
const TEST_MODULES: [&str; 1] = ["pytest"];
/// They are on no `PATH`, and are never missing.
const SHELL_WORDS: [&str; 16] = [
    "cd", "exit", "export", "set", "exec", "read", "if", "then", "else", "fi", "for", "while",
    "do", "done", "ulimit", "eval",
];

/// The first program that `messages` say was not found, if a line needs it and it really is missing.
pub fn missing_tool(
    lines: &[&str],
    messages: &str,
    shell: &Shell,
    languages: &[Language],
) -> Option<String> {
    for message in messages.lines() {
        if let Some((_, module)) = message.split_once(BEFORE_MODULE)
            && TEST_MODULES.contains(&module)
            && lines.iter().any(|line| line.contains(module))
        {
            return Some(module.to_owned());
        }
        let Some(before) = AFTER_NAME
            .iter()
            .find_map(|ending| message.strip_suffix(ending))
        else {
            continue;
        };
        let name = before
            .rsplit(": ")
            .next()
            .unwrap_or(before)
            .trim_matches(['\'', '‘', '’']);
        let is_needed =
            is_build_tool(name, languages) || lines.iter().any(|line| starts(line, name));
        if is_needed && !name.contains('/') && !SHELL_WORDS.contains(&name) && !shell.finds(name) {
            return Some(name.to_owned());
        }
    }
    None
}

fn is_build_tool(name: &str, languages: &[Language]) -> bool {
    let recipes = languages.iter().flat_map(|language| &language.toolchains);
    let mut programs = recipes.flat_map(|recipe| recipe.program_names());
    BUILD_TOOLS.contains(&name) || programs.any(|program| program == name)
}

/// Whether one of the line's commands begins with this name.
fn starts(line: &str, name: &str) -> bool {
    line.split(['|', '&', ';', '(', '`', '\n']).any(|command| {
        let is_prefix = |word: &&str| {
            let is_number = word.starts_with(|first: char| first.is_ascii_digit());
            word.contains('=')
                || is_number
                || ["timeout", "env", "exec", "then", "do"].contains(word)
        };
        command.split_whitespace().find(|word| !is_prefix(word)) == Some(name)
    })
}

#[cfg(test)]
mod tests {
    use judge_language::Languages;

    use super::*;

    #[test]
    fn a_makefile_may_start_any_languages_toolchain() {
        let languages = Languages::built_in();
        for name in ["go", "node", "cargo", "npm", "mcs", "ghc", "fpc", "kotlinc"] {
            assert!(is_build_tool(name, languages.all()), "{name}");
        }
        assert!(!is_build_tool("count", languages.all()));
    }
}
