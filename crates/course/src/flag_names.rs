//! Checks that each key under `[flags]` names a language.

use std::path::Path;

use judge_language::Languages;
use judge_model::error::{Error, Result};
use judge_model::package::ProblemPackage;

use crate::files::read_text;
use crate::{Course, native};

pub(crate) fn check(course: &Course, package: &ProblemPackage) -> Result<()> {
    if package.problem.flags.is_empty() {
        return Ok(());
    }
    let course_languages = course.languages();
    let languages = Languages::new(&course_languages)?;
    for name in package.problem.flags.keys() {
        let Err(error) = languages.named(name) else {
            continue;
        };
        let mut file = package.dir.join(native::SETTINGS_FILE);
        if line_of_key(&file, name).is_none() {
            file.clone_from(&course_languages.settings_file);
        }
        let placed = match line_of_key(&file, name) {
            Some(line) => Error::at_line(&file, line, error.message),
            None => Error::in_file(&file, error.message),
        };
        return Err(placed.help(error.help.unwrap_or_default()));
    }
    Ok(())
}

/// The first line, from the one that has `flags`, on which `name` is given a value.
fn line_of_key(file: &Path, name: &str) -> Option<usize> {
    let text = read_text(file).ok()?;
    let mut from_flags = (1..)
        .zip(text.lines())
        .skip_while(|(_, line)| !line.contains("flags"));
    let key = format!("{name}=");
    let (number, _) =
        from_flags.find(|(_, line)| line.replace([' ', '\t', '"', '\''], "").contains(&key))?;
    Some(number)
}
