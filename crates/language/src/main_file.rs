//! Decides a submission's language and main file, and refuses where that would be a guess.

use judge_model::encoding::is_utf16_without_mark;
use judge_model::fault::{Fault, UnclearProgram};
use judge_model::names::simplify_name;
use judge_model::submission::{SourceFile, Submission, stem};

use crate::entry_points::has_main_or_needs_none;
use crate::{EntryPoint, Language, LanguageFamily, Languages, entry_points};

const USUAL_MAIN_NAMES: [&str; 5] = ["main", "program", "startup", "solution", "index"];
/// Text that C++ programs have and C programs do not.
const CPP_MARKS: [&str; 3] = ["iostream", "namespace", "bits/"];

/// Where the submission's one program starts.
pub fn find_main_file<'languages, 'files>(
    languages: &'languages Languages,
    submission: &'files Submission,
) -> Result<EntryPoint<'languages, 'files>, Fault> {
    let mut chosen_language = None;
    if let Some(name) = &submission.language {
        chosen_language = Some(languages.named(name)?);
    }
    let main = match obvious_main_file(languages, submission, chosen_language) {
        Some(main) => main,
        None => likeliest_main_file(languages, submission, chosen_language)?,
    };
    refuse_unreadable_sources(submission, main)?;
    Ok(main)
}

/// The file that the user named, or the only one that there is.
fn obvious_main_file<'languages, 'files>(
    languages: &'languages Languages,
    submission: &'files Submission,
    chosen_language: Option<&'languages Language>,
) -> Option<EntryPoint<'languages, 'files>> {
    let files = &submission.files;
    let stated = files
        .iter()
        .find(|file| submission.entry_names.contains(&file.path));
    // Scripts say for themselves what runs, so there any file will do.
    let has_scripts =
        chosen_language.is_some_and(|language| language.family == LanguageFamily::Script);
    let file = match stated {
        Some(file) => file,
        None if files.len() == 1 || has_scripts => files.first()?,
        None => return None,
    };
    let language = match chosen_language {
        Some(language) => language,
        None => detect_language(languages, file)?,
    };
    Some(EntryPoint { language, file })
}

fn likeliest_main_file<'languages, 'files>(
    languages: &'languages Languages,
    submission: &'files Submission,
    chosen_language: Option<&Language>,
) -> Result<EntryPoint<'languages, 'files>, UnclearProgram> {
    let mut candidates = entry_points(languages, &submission.files);
    candidates.retain(|candidate| is_allowed(candidate.language, chosen_language));
    if candidates.is_empty() {
        // With no entry point, the compiler's own message says it best.
        candidates.extend(first_source(languages, submission, chosen_language));
    }
    prefer_well_named(&mut candidates, submission);
    match candidates[..] {
        [] => Err(no_program(languages, submission)),
        [main] if chosen_language.is_some() => Ok(main),
        [main] => Ok(widen_c_to_cpp(languages, main, &submission.files)),
        _ => Err(UnclearProgram::SeveralPrograms {
            submission: submission.name.clone(),
            paths: candidates
                .iter()
                .map(|candidate| candidate.file.path.clone())
                .collect(),
        }),
    }
}

fn is_allowed(language: &Language, chosen_language: Option<&Language>) -> bool {
    chosen_language.is_none_or(|chosen| chosen.name == language.name)
}

fn first_source<'languages, 'files>(
    languages: &'languages Languages,
    submission: &'files Submission,
    chosen_language: Option<&Language>,
) -> Option<EntryPoint<'languages, 'files>> {
    for file in &submission.files {
        if let Some(language) = languages.of_file(&file.path)
            && is_allowed(language, chosen_language)
        {
            return Some(EntryPoint { language, file });
        }
    }
    None
}

/// Narrows the candidates to the one that has a usual or a stated name, if exactly one has. Such a file stands out
/// from its drafts, but two well-named ones are a choice that is not ours to make.
fn prefer_well_named(candidates: &mut Vec<EntryPoint<'_, '_>>, submission: &Submission) {
    let mut good_names = USUAL_MAIN_NAMES.map(String::from).to_vec();
    for name in &submission.entry_names {
        good_names.push(simplify_name(name));
    }
    let mut well_named = candidates.clone();
    well_named.retain(|candidate| good_names.contains(&simplify_name(stem(&candidate.file.path))));
    if well_named.len() == 1 {
        *candidates = well_named;
    }
}

fn no_program(languages: &Languages, submission: &Submission) -> UnclearProgram {
    let mut known_extensions = Vec::new();
    for language in languages.all() {
        known_extensions.extend(language.extensions.first().cloned());
    }
    UnclearProgram::NoProgram {
        submission: submission.name.clone(),
        known_extensions,
    }
}

/// `main.c` with C++ files beside it is a C++ program, unless those are programs of their own.
fn widen_c_to_cpp<'languages, 'files>(
    languages: &'languages Languages,
    main: EntryPoint<'languages, 'files>,
    files: &[SourceFile],
) -> EntryPoint<'languages, 'files> {
    if main.language.family != LanguageFamily::C {
        return main;
    }
    for file in files {
        if let Some(language) = languages.of_file(&file.path)
            && language.name == "cpp"
            && !has_main_or_needs_none(language, &file.text())
        {
            return EntryPoint { language, ..main };
        }
    }
    main
}

/// A file's language, by its contents where they tell more than its extension.
fn detect_language<'a>(languages: &'a Languages, file: &SourceFile) -> Option<&'a Language> {
    if file.is_native_executable() {
        return languages.named("executable").ok();
    }
    // `.C` is C++ by Unix tradition, and C from a Windows keyboard.
    if file.path.ends_with(".C") && looks_like_cpp(&file.text()) {
        return languages.named("cpp").ok();
    }
    if let Some(language) = languages.of_file(&file.path) {
        return Some(language);
    }
    languages.named(language_of_shebang(file)?).ok()
}

fn looks_like_cpp(text: &str) -> bool {
    CPP_MARKS.iter().any(|mark| text.contains(mark))
}

/// Our name for the language of a file that starts with `#!`.
fn language_of_shebang(file: &SourceFile) -> Option<&'static str> {
    if !file.bytes.starts_with(b"#!") {
        return None;
    }
    let text = file.text();
    let first_line = text.lines().next()?;
    if first_line.contains("python") {
        Some("python")
    } else if first_line.contains("node") {
        Some("javascript")
    } else {
        Some("executable")
    }
}

/// Fails if a source is UTF-16 without a byte order mark. A compiler would reject such a file, which would score
/// zero for the way that it was saved.
fn refuse_unreadable_sources(
    submission: &Submission,
    main: EntryPoint<'_, '_>,
) -> Result<(), UnclearProgram> {
    for file in &submission.files {
        let is_used = file.path == main.file.path || main.language.accepts(&file.path);
        if is_used && is_utf16_without_mark(&file.bytes) {
            return Err(UnclearProgram::Utf16WithoutMark {
                path: file.path.clone(),
            });
        }
    }
    Ok(())
}
