//! Recognises a checker or another helper that brings its own `build` or `run` script.

use judge_model::problem::Program;

/// The language of a program that is built and run by its own scripts.
pub const SCRIPT_LANGUAGE: &str = "script";

/// Sets the program's language to `SCRIPT_LANGUAGE` if it is a folder with such a script.
pub(crate) fn use_own_scripts(program: &mut Program) {
    if program.path.join("build").is_file() || program.path.join("run").is_file() {
        program.language = Some(SCRIPT_LANGUAGE.to_owned());
    }
}
