//! Keeps a `main` of the student's from clashing with the teacher's. No line moves.

use std::sync::LazyLock;

use judge_model::submission::SourceFile;
use regex_lite::Regex;

use super::edit_text;
use crate::syntax::{included_file_name, local_include};
use crate::{Language, LanguageFamily};

/// The linker passes over a definition with this, if there is another.
pub const WEAK_MARK: &str = "__attribute__((weak)) ";

static C_MAIN: LazyLock<Regex> =
    LazyLock::new(|| regex(r"(?m)(\b(?:int|void|auto|signed|int32_t)\s+|^)main(\s*\()"));
static GO_MAIN: LazyLock<Regex> = LazyLock::new(|| regex(r"(?m)^(func\s+)main(\s*\()"));
static RENAMES_MAIN: LazyLock<Regex> = LazyLock::new(|| regex(r"#\s*define\s+main\b"));

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

/// `drivers` are the teacher's files that start the program. Other languages allow a second `main`.
pub fn give_way_to_driver(language: &Language, file: &mut SourceFile, drivers: &[&SourceFile]) {
    if !language.accepts(&file.path) || !file.text().contains("main") {
        return;
    }
    let (pattern, new_name) = match language.family {
        LanguageFamily::Go => (&GO_MAIN, "_".to_owned()),
        LanguageFamily::C => match drivers.iter().find(|driver| includes(driver, file)) {
            None => (&C_MAIN, format!("{WEAK_MARK}main")),
            Some(driver) if RENAMES_MAIN.is_match(&driver.text()) => return,
            Some(_) => (&C_MAIN, "students_main".to_owned()),
        },
        _ => return,
    };
    let replacement = format!("${{1}}{new_name}${{2}}");
    edit_text(file, |text| {
        pattern.replace_all(text, &replacement).into_owned()
    });
}

fn includes(driver: &SourceFile, file: &SourceFile) -> bool {
    let text = driver.text();
    let mut included = text.lines().filter_map(local_include);
    included.any(|written| included_file_name(written) == file.name())
}
