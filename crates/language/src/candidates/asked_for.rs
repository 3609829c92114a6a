//! The teacher's `submit` and `entry`: which files count, and where the program starts.

use globset::{GlobBuilder, GlobMatcher};
use judge_model::error::{Error, Result};
use judge_model::hand_in::HandInRules;
use judge_model::repair::{LeftOutReason, Repair};
use judge_model::submission::{SourceFile, Submission, extension, folder, stem, with_extension_of};

use crate::Languages;

/// Fails if one of the globs of `submit` cannot be read.
pub fn check_globs(globs: &[String]) -> Result<()> {
    globs.iter().try_for_each(|glob| matcher(glob).map(drop))
}

/// A glob holds in any folder and in either letter case, since students and their tools add the one and change the
/// other.
fn matcher(glob: &str) -> Result<GlobMatcher> {
    if has_bare_comma(glob) {
        return Err(
            Error::input(format!("`{glob}` in submit has a comma")).help(
                "write a list, such as [\"caesar.c\", \"util.h\"], or [,] for a comma in a name",
            ),
        );
    }
    let anywhere = format!("**/{}", glob.replace('\\', "/").trim_start_matches("./"));
    let anywhere = match anywhere.strip_suffix('/') {
        Some(whole_folder) => format!("{whole_folder}/**"),
        None => anywhere,
    };
    let mut builder = GlobBuilder::new(&anywhere);
    match builder
        .case_insensitive(true)
        .literal_separator(true)
        .build()
    {
        Ok(built) => Ok(built.compile_matcher()),
        Err(error) => Err(
            Error::input(format!("`{glob}` in submit is no glob: {}", error.kind()))
                .help("write a name such as \"caesar.c\", or a pattern such as \"*.h\""),
        ),
    }
}

/// One outside `{}` and `[]`, as `submit = "caesar.c, util.h"` leaves.
fn has_bare_comma(glob: &str) -> bool {
    let mut depth = 0_usize;
    for letter in glob.chars() {
        match letter {
            '{' | '[' => depth += 1,
            '}' | ']' => depth = depth.saturating_sub(1),
            ',' if depth == 0 => return true,
            _ => {}
        }
    }
    false
}

/// The submission without the files that `submit` does not ask for. Its repairs name those, and any that are missing.
pub fn keep_files_asked_for(
    languages: &Languages,
    submission: &Submission,
    rules: &HandInRules,
) -> Result<Submission> {
    let mut kept = submission.clone();
    if rules.submit.is_empty() {
        return Ok(kept);
    }
    let matchers = rules.submit.iter().map(|glob| matcher(glob));
    let matchers = matchers.collect::<Result<Vec<_>>>()?;
    let mut paths = Vec::new();
    kept.files.clear();
    kept.beside.clear();
    for file in submission.all_files() {
        if !matchers.iter().any(|matcher| matches(matcher, file)) {
            paths.push(file.path.clone());
        } else if languages.is_source(&file.path) || submission.files.contains(file) {
            kept.files.push(file.clone());
        } else {
            kept.beside.push(file.clone());
        }
    }
    if !paths.is_empty() {
        let reason = LeftOutReason::NotAskedFor;
        kept.repairs.push(Repair::LeftOut { paths, reason });
    }
    let mut names = Vec::new();
    for name in rules.required_files() {
        let matcher = matcher(name)?;
        if !submission.all_files().any(|file| matches(&matcher, file)) {
            names.push(name.clone());
        }
    }
    if !names.is_empty() {
        kept.repairs.push(Repair::MissingFiles { names });
    }
    Ok(kept)
}

fn matches(matcher: &GlobMatcher, file: &SourceFile) -> bool {
    matcher.is_match(&file.path) || matcher.is_match(without_copy_number(&file.path))
}

/// `caesar.c` for `caesar-1.c` or `caesar (1).c`, which is what Canvas and browsers call a second file of a name.
pub fn without_copy_number(path: &str) -> String {
    let in_brackets = stem(path)
        .strip_suffix(')')
        .and_then(|rest| rest.rsplit_once('('));
    match in_brackets.or(stem(path).rsplit_once('-')) {
        Some((name, number)) if number.parse::<u8>().is_ok() => {
            format!(
                "{}{}",
                folder(path),
                with_extension_of(name.trim_end(), path)
            )
        }
        _ => path.to_owned(),
    }
}

/// Whether `entry` names this file: as a path, without its extension, or as a module.
pub fn names_file(entry: &str, file: &SourceFile) -> bool {
    let path = format!("/{}", without_copy_number(&file.path)).to_lowercase();
    let own_path = format!("/{}", file.path).to_lowercase();
    let entry = entry.trim_start_matches("./").to_lowercase();
    let module = entry.replace('.', "/");
    let extension = extension(&path);
    let endings = [
        format!("/{entry}"),
        format!("/{module}.{extension}"),
        format!("/{module}/__main__.py"),
    ];
    endings
        .iter()
        .any(|ending| path.ends_with(ending) || own_path.ends_with(ending))
}

/// Whether `entry` names this class, with or without its package.
pub fn names_class(entry: &str, full_name: &str) -> bool {
    let dotted = format!(".{}", full_name.replace('$', "."));
    dotted.ends_with(&format!(".{}", entry.replace('$', ".")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_number_goes_with_or_without_an_extension() {
        assert_eq!(without_copy_number("a/caesar (1).c"), "a/caesar.c");
        assert_eq!(without_copy_number("Makefile-1"), "Makefile");
    }

    #[test]
    fn a_comma_may_stand_in_braces_or_brackets() {
        assert!(matcher("*.{c,h}").unwrap().is_match("a.h"));
        assert!(matcher("a[,]b.c").unwrap().is_match("a,b.c"));
    }
}
