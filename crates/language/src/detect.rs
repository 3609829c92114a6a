//! Decides a submission's language and main file, and refuses where that would be a guess.

use crate::syntax::{Imports, code_only};
use crate::{Language, Languages, Style};
use judge_model::error::{Error, Result};
use judge_model::names::simplify_name;
use judge_model::submission::{SourceFile, Submission, extension, stem};
use judge_model::text::{decode, list};

const USUAL_MAIN_NAMES: [&str; 5] = ["main", "program", "startup", "solution", "index"];

pub fn choose<'a, 'b>(
    languages: &'a Languages,
    submission: &'b Submission,
) -> Result<(&'a Language, &'b SourceFile)> {
    let files = &submission.files;
    let forced = submission
        .language
        .as_ref()
        .map(|name| languages.named(name))
        .transpose()?;
    let stated = files
        .iter()
        .find(|file| submission.entry_names.contains(&file.path));
    if let Some(only) = stated.or(files.first().filter(|_| {
        files.len() == 1 || forced.is_some_and(|language| language.style == Style::Script)
    })) && let Some(language) = forced.or_else(|| language_of(languages, only))
    {
        return Ok((language, only));
    }
    let mut candidates = entry_points(languages, files);
    candidates.retain(|(language, _)| forced.is_none_or(|forced| forced.name == language.name));
    if candidates.is_empty() {
        // With no entry point, the compiler's own message says it best.
        let sources = files
            .iter()
            .filter_map(|file| Some((languages.of_file(&file.path)?, file)));
        candidates.extend(
            sources
                .filter(|(language, _)| forced.is_none_or(|forced| forced.name == language.name))
                .take(1),
        );
    }
    let problem_names: Vec<String> = submission
        .entry_names
        .iter()
        .map(|name| simplify_name(name))
        .collect();
    let is_named = |file: &SourceFile| {
        let name = simplify_name(stem(&file.path));
        problem_names.contains(&name) || USUAL_MAIN_NAMES.contains(&name.as_str())
    };
    // A well-named file stands out from its drafts, but two well-named ones are a choice that is not ours to make.
    if candidates.iter().filter(|(_, file)| is_named(file)).count() == 1 {
        candidates.retain(|(_, file)| is_named(file));
    }
    match candidates[..] {
        [(language, main)] => Ok((widen_to_cpp(languages, language, files, forced), main)),
        [] => {
            let known = languages
                .all()
                .iter()
                .filter_map(|language| language.extensions.first())
                .map(|one| format!(".{one}"));
            Err(Error::input(format!(
                "{} holds no program in a known language",
                submission.name
            ))
            .help(format!(
                "the usual extensions are {}; --language names a language for any file",
                list(known, 20)
            )))
        }
        _ => {
            let names = list(candidates.iter().map(|(_, file)| &file.path), 5);
            Err(Error::input(format!(
                "{} holds several programs: {names}",
                submission.name
            ))
            .help("keep only the one that counts, or name that file"))
        }
    }
}

/// `main.c` with C++ files beside it is a C++ program.
fn widen_to_cpp<'a>(
    languages: &'a Languages,
    found: &'a Language,
    files: &[SourceFile],
    forced: Option<&Language>,
) -> &'a Language {
    let libraries = files.iter().filter_map(|file| {
        languages
            .of_file(&file.path)
            .filter(|language| !starts_program(language, file))
    });
    let mut wider =
        libraries.filter(|language| language.style == Style::C && language.name == "cpp");
    wider
        .next()
        .filter(|_| found.style == Style::C && forced.is_none())
        .unwrap_or(found)
}

fn language_of<'a>(languages: &'a Languages, file: &SourceFile) -> Option<&'a Language> {
    let first_line = file
        .bytes
        .split(|&byte| byte == b'\n')
        .next()
        .unwrap_or_default();
    let shebang = first_line.strip_prefix(b"#!").map(String::from_utf8_lossy);
    let by_name = languages
        .of_file(&file.path)
        .filter(|_| !file.is_native_executable());
    // `.C` is C++ by Unix tradition, and C from a Windows keyboard.
    if file.path.ends_with(".C")
        && ["iostream", "namespace", "bits/"]
            .iter()
            .any(|word| decode(&file.bytes).0.contains(word))
    {
        return languages.named("cpp").ok();
    }
    by_name.or_else(|| match shebang {
        Some(line) if line.contains("python") => languages.named("python").ok(),
        Some(line) if line.contains("node") => languages.named("javascript").ok(),
        None if !file.is_native_executable() => None,
        _ => languages.named("executable").ok(),
    })
}

pub fn starts_program(language: &Language, file: &SourceFile) -> bool {
    let Some(entry) = &language.entry else {
        return true;
    };
    let code = code_only(&decode(&file.bytes).0);
    entry.regex().is_match(&code)
        || (language.style == Style::CSharp && has_top_level_statements(&code))
}

/// A statement ends outside every brace, and it is not a `using` or `namespace` line.
pub fn has_top_level_statements(code: &str) -> bool {
    let code: String = code
        .lines()
        .filter(|line| !line.trim_start().starts_with(['#', '[']))
        .collect::<Vec<_>>()
        .join(" ");
    let mut statements = code.split_inclusive([';', '{']).map(str::trim);
    let first = statements.find(|text| {
        !["using ", "global using ", "extern "]
            .iter()
            .any(|start| text.starts_with(start))
    });
    let declares = [
        "namespace",
        "class",
        "struct",
        "interface",
        "enum",
        "record",
        "delegate",
    ];
    first.is_some_and(|text| {
        !text.is_empty() && !text.split_whitespace().any(|word| declares.contains(&word))
    })
}

/// The files in which a program could start: they have a `main`, and no other file uses them.
pub fn entry_points<'a, 'b>(
    languages: &'a Languages,
    files: &'b [SourceFile],
) -> Vec<(&'a Language, &'b SourceFile)> {
    let sources: Vec<_> = files
        .iter()
        .filter(|file| !is_unit_test(file))
        .filter_map(|file| Some((languages.of_file(&file.path)?, file, decode(&file.bytes).0)))
        .collect();
    if sources.is_empty() {
        let programs = files.iter().filter(|file| file.is_native_executable());
        return programs
            .filter_map(|file| Some((language_of(languages, file)?, file)))
            .collect();
    }
    let imports: Vec<(Style, Imports<'_>)> = sources
        .iter()
        .map(|(language, file, text)| {
            (
                language.style,
                Imports::new(language.style, &file.path, text),
            )
        })
        .collect();
    let starts = sources.iter().filter(|(language, file, _)| {
        let is_used = |(style, imports): &(Style, Imports<'_>)| {
            *style == language.style && imports.include(&file.path)
        };
        let is_plumbing = ["__init__.py", "build.rs", "setup.py", "conftest.py"]
            .contains(&file.name())
            || stem(&file.path).ends_with(".config")
            || file.bytes.trim_ascii().is_empty();
        !is_plumbing && starts_program(language, file) && !imports.iter().any(is_used)
    });
    let mut starts: Vec<_> = starts.collect();
    // Any script could start, but one that only defines things is not the program beside one that does something.
    let only_defines =
        |(language, _, text): &&(&Language, &SourceFile, std::borrow::Cow<'_, str>)| {
            let defines = |line: &str| {
                ["def ", "class ", "import ", "from ", "#", "@"]
                    .iter()
                    .any(|start| line.starts_with(start))
            };
            language.style == Style::Python
                && text
                    .lines()
                    .all(|line| line.is_empty() || line.starts_with([' ', '\t']) || defines(line))
        };
    if !starts.iter().all(only_defines) {
        starts.retain(|start| !only_defines(start));
    }
    starts
        .into_iter()
        .map(|(language, file, _)| (*language, *file))
        .collect()
}

/// The student's own tests, which are no part of the program. The name alone does not tell: `primality_test.py`.
pub fn is_unit_test(file: &SourceFile) -> bool {
    let frameworks = [
        "unittest",
        "pytest",
        "junit",
        "gtest",
        "catch2",
        "doctest.h",
        "NUnit",
        "Xunit",
        "TestTools",
        "\"testing\"",
        "node:test",
        "describe(",
        "expect(",
    ];
    let (path, has) = (file.path.to_lowercase(), |word: &str| {
        memchr::memmem::find(&file.bytes, word.as_bytes()).is_some()
    });
    let is_marked = file.name().starts_with("test_")
        || path.contains(".test.")
        || path.split('/').any(|part| part == "tests");
    (path.contains("test") || path.contains(".spec."))
        && extension(&path) != "rs"
        && (frameworks.into_iter().any(has) || (is_marked && has("assert")))
}
