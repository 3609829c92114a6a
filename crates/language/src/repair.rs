//! Makes the copy of a submission that is compiled: UTF-8, under names that its compiler accepts.

use encoding_rs::UTF_8;
use serde::Serialize;

use crate::detect::{has_top_level_statements, is_unit_test, starts_program};
use crate::mend::mend;
use crate::syntax::{Imports, code_only};
use crate::{Language, Style, ToolchainRecipe, java};
use judge_model::submission::{SourceFile, Submission, extension, file_name, folder, hashes, stem};
use judge_model::text::{decode, escape_line};

/// No module or class can be called this.
const NEUTRAL_NAME: &str = "judged-source";

/// A submission, ready to compile.
#[derive(Clone, Debug, Default)]
pub struct BuildSources {
    pub files: Vec<SourceFile>,
    /// The files that are named to the compiler.
    pub compiled: Vec<String>,
    pub main: String,
    /// The Java class to start.
    pub class: String,
    pub repairs: Vec<String>,
    /// Our names for files whose own names reports should show.
    pub disguises: Vec<(String, String)>,
    /// Of the files that were used, as they were handed in.
    pub size: u64,
}

impl BuildSources {
    /// Names the files by hash, so it can stand for them in a cache key.
    pub fn manifest(&self) -> impl Serialize {
        (
            hashes(&self.files),
            self.compiled.clone(),
            self.main.clone(),
            self.class.clone(),
        )
    }

    /// The folders that hold files which are not named to the compiler, such as headers.
    pub fn header_folders(&self) -> Vec<String> {
        let headers = self
            .files
            .iter()
            .filter(|file| !self.compiled.contains(&file.path));
        let folders: std::collections::BTreeSet<String> = headers
            .map(|file| format!("./{}", folder(&file.path)))
            .collect();
        folders.into_iter().collect()
    }

    pub fn texts(&self) -> impl Iterator<Item = std::borrow::Cow<'_, str>> {
        self.files
            .iter()
            .map(|file| String::from_utf8_lossy(&file.bytes))
    }

    /// Puts the author's file names back into a message.
    pub fn undisguise(&self, text: &str) -> String {
        self.disguises
            .iter()
            .fold(text.to_owned(), |text, (ours, theirs)| {
                text.replace(ours, &escape_line(theirs))
            })
    }

    /// The remedy, if a failed build may be the fault of an old compiler.
    pub fn needs_newer<'a>(&self, recipe: &'a ToolchainRecipe, messages: &str) -> Option<&'a str> {
        let too_old = recipe.too_old.as_ref()?;
        let is_modern = |code: String| {
            too_old.source.regex().is_match(&code) || has_top_level_statements(&code)
        };
        let suspect = too_old.messages.regex().is_match(messages)
            || self.texts().any(|text| is_modern(code_only(&text)));
        suspect.then_some(&too_old.remedy)
    }
}

pub fn repair(language: &Language, submission: &Submission, main: &SourceFile) -> BuildSources {
    let mut source = BuildSources::default();
    if language.style == Style::Executable {
        source.main = "program".to_owned();
        source
            .files
            .push(SourceFile::new(&source.main, main.bytes.clone()));
        return source;
    }
    if language.style == Style::Script {
        return BuildSources {
            files: submission.files.clone(),
            ..source
        };
    }
    let kept = select(language, submission, main, &mut source.repairs);
    source.size = kept.iter().map(|file| file.bytes.len() as u64).sum();
    let repaired = |file: &&SourceFile| {
        let text = to_utf8(language.style, file, &mut source.repairs);
        mend(language, file, text, &kept, &mut source.repairs)
    };
    let texts: Vec<String> = kept.iter().map(repaired).collect();
    let imports: Vec<_> = kept
        .iter()
        .zip(&texts)
        .map(|(file, text)| Imports::new(language.style, &file.path, text))
        .collect();
    let is_used = |file: &SourceFile| imports.iter().any(|imports| imports.include(&file.path));
    let root = common_folder(&kept);
    for (file, text) in kept.iter().zip(&texts) {
        let (is_main, is_used) = (file.path == main.path, is_used(file));
        let own = &file.path[root.len()..];
        let mut path = if is_used && !is_main {
            own.to_owned()
        } else {
            compiler_name(language, own, is_main)
        };
        if language.style == Style::Java {
            let outline = java::outline(text);
            let name = outline.public_type.filter(|name| {
                name.chars()
                    .all(|letter| letter.is_alphanumeric() || "_$".contains(letter))
            });
            if let Some(name) = name.or(outline.bare_main.then(|| "Main".to_owned())) {
                path = format!("{}{name}.java", folder(&path));
            }
            if is_main {
                source.class = outline.main_class.unwrap_or_else(|| stem(&path).to_owned());
            }
            if file_name(&path) != file.name() {
                source
                    .repairs
                    .push(format!("compiled {} as {}", file.name(), file_name(&path)));
            }
        }
        // Run under its own name, `random.py` would import itself in place of the standard module. And under one
        // name, identical files are built once.
        let is_alone = kept.len() == 1 && language.style != Style::Java;
        if is_main && !is_used && (is_alone || language.style == Style::Python) {
            path = format!("{}{NEUTRAL_NAME}.{}", folder(&path), extension(&path));
            source
                .disguises
                .push((file_name(&path).to_owned(), file.name().to_owned()));
        }
        while source.files.iter().any(|earlier| earlier.path == path) {
            path = format!("{}again/{}", folder(&path), file_name(&path));
        }
        let in_main_package =
            language.style != Style::Go || folder(&file.path) == folder(&main.path);
        let is_unit =
            language.owns(&path) || (language.style == Style::C && extension(&path) == "c");
        if is_main || (is_unit && in_main_package && !(language.style == Style::C && is_used)) {
            source.compiled.push(path.clone());
        }
        if is_main {
            source.main.clone_from(&path);
        }
        source.files.push(SourceFile::new(path, text.as_bytes()));
    }
    if language.style == Style::JavaScript {
        // Also keeps Node from obeying some `package.json` above the program.
        let kind = if texts.iter().any(|text| is_es_module(text)) {
            "module"
        } else {
            "commonjs"
        };
        source.files.push(SourceFile::new(
            "package.json",
            format!("{{\"type\": \"{kind}\"}}").as_bytes(),
        ));
    }
    source
}

/// Leaves out other languages' files, and other programs that would clash with the main one.
fn select<'a>(
    language: &Language,
    submission: &'a Submission,
    main: &SourceFile,
    repairs: &mut Vec<String>,
) -> Vec<&'a SourceFile> {
    let links_everything = matches!(
        language.style,
        Style::C | Style::CSharp | Style::Go | Style::Java
    );
    let main_text = decode(&main.bytes).0;
    let (main_code, main_imports) = (
        code_only(&main_text),
        Imports::new(language.style, &main.path, &main_text),
    );
    let keep = |file: &&SourceFile| {
        if file.path == main.path {
            return true;
        }
        let is_rival =
            links_everything && language.accepts(&file.path) && starts_program(language, file) && {
                let is_helper_class =
                    language.style == Style::Java && main_code.contains(stem(&file.path));
                !is_helper_class
                    && !main_imports.include(&file.path)
                    && !extension(&file.path).starts_with('h')
            };
        if is_rival {
            repairs.push(format!(
                "left out {}, a second program beside {}",
                file.path,
                main.name()
            ));
        }
        language.accepts(&file.path) && !is_rival && !is_unit_test(file)
    };
    submission.files.iter().filter(keep).collect()
}

fn common_folder<'a>(files: &[&'a SourceFile]) -> &'a str {
    let mut common = files.first().map_or("", |file| folder(&file.path));
    while !files.iter().all(|file| file.path.starts_with(common)) {
        common = folder(&common[..common.len() - 1]);
    }
    common
}

fn to_utf8(style: Style, file: &SourceFile, repairs: &mut Vec<String>) -> String {
    let (decoded, encoding) = decode(&file.bytes);
    let mut text = decoded
        .trim_end_matches('\x1a')
        .replace("\r\n", "\n")
        .replace('\r', "\n");
    let mut encoding = encoding;
    if let Some((line, declared)) = declared_encoding(&text).filter(|_| style == Style::Python) {
        // The author's word beats our guess. Then it must go, since it would no longer be true.
        let declared =
            encoding_rs::Encoding::for_label(declared.replace("latin-1", "latin1").as_bytes());
        if let Some(declared) =
            declared.filter(|_| encoding.is_ascii_compatible() && encoding != UTF_8)
        {
            (text, encoding) = (
                declared.decode(&file.bytes).0.replace("\r\n", "\n"),
                declared,
            );
        }
        text = text
            .split('\n')
            .enumerate()
            .map(|(index, text)| if index == line { "#" } else { text })
            .collect::<Vec<_>>()
            .join("\n");
    }
    if encoding != UTF_8 {
        repairs.push(format!(
            "converted {} from {} to UTF-8",
            file.name(),
            encoding.name()
        ));
    } else if file.bytes.starts_with(b"\xef\xbb\xbf") {
        repairs.push(format!("removed the byte order mark from {}", file.name()));
    }
    text
}

/// Python's `# coding: name`, and which of the first two lines holds it.
fn declared_encoding(text: &str) -> Option<(usize, String)> {
    text.lines().take(2).enumerate().find_map(|(index, line)| {
        let after = line
            .trim_start()
            .strip_prefix('#')?
            .split_once("coding")?
            .1
            .strip_prefix([':', '='])?;
        Some((index, after.split_whitespace().next()?.to_lowercase()))
    })
}

/// A name that no compiler takes for an option, a list, a pattern or another kind of file.
fn compiler_name(language: &Language, path: &str, is_main: bool) -> String {
    let own_extension = extension(path);
    let extension = match language.extensions.first() {
        Some(usual) if is_main && !language.accepts(path) => usual,
        Some(usual) if language.style == Style::Python => usual,
        _ if language.extensions.contains(&own_extension) => &own_extension,
        _ => return path.to_owned(),
    };
    // Go skips `_a.go`, and builds `a_windows.go` only on Windows.
    let safe = |letter: char| {
        letter.is_alphanumeric() || letter == '-' || (letter == '_' && language.style != Style::Go)
    };
    let keeps_name = language.style == Style::Python && !is_main;
    let name: String = stem(path)
        .chars()
        .take(60)
        .map(|letter| {
            if safe(letter) || keeps_name {
                letter
            } else {
                '-'
            }
        })
        .collect();
    let name = Some(name.trim_matches('-'))
        .filter(|name| !name.is_empty())
        .unwrap_or("main");
    format!(
        "{}{name}.{extension}",
        folder(path).replace([',', ';', '"', '*', '?'], "_")
    )
}

fn is_es_module(text: &str) -> bool {
    let code = code_only(text);
    let declares = |line: &str| {
        ["import ", "import{", "export "]
            .iter()
            .any(|start| line.starts_with(start))
    };
    // An `await` outside every brace, which a script may not have.
    let (mut depth, mut in_async) = (0, false);
    let awaits = code.split_inclusive(['{', '}', '\n']).any(|piece| {
        let before = piece.split_once("await ").map(|(before, _)| before);
        let found =
            depth == 0 && !in_async && before.is_some_and(|before| !before.contains("async"));
        in_async = (in_async || piece.contains("async")) && !piece.ends_with('\n');
        depth += i32::from(piece.ends_with('{')) - i32::from(piece.ends_with('}'));
        found
    });
    code.lines().any(declares) || (awaits && !code.contains("require("))
}
