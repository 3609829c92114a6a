//! Small edits that make code do here what it did on its author's machine. No line moves.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use crate::syntax::{code_only, included_name, local_includes};
use crate::{Language, Style};
use judge_model::submission::{SourceFile, file_name, folder};

/// A library is named near the top, and each path costs a search of the whole program.
const MOST_PATHS: usize = 200;

pub fn mend(
    language: &Language,
    file: &SourceFile,
    text: String,
    all: &[&SourceFile],
    repairs: &mut Vec<String>,
) -> String {
    match language.style {
        Style::C if language.name == "c" => void_main(
            windows_includes(visual_studio_headers(text, all, repairs), all, repairs),
            repairs,
        ),
        Style::C => windows_includes(visual_studio_headers(text, all, repairs), all, repairs),
        Style::Rust if file.name() == "main.rs" => own_library(file, text, all, repairs),
        _ => text,
    }
}

/// Visual Studio writes these lines into every new project. The headers declare nothing that portable code uses.
fn visual_studio_headers(text: String, all: &[&SourceFile], repairs: &mut Vec<String>) -> String {
    const HEADERS: [&str; 5] = ["stdafx.h", "pch.h", "targetver.h", "SDKDDKVer.h", "tchar.h"];
    let is_absent = |header: &&str| {
        all.iter()
            .all(|file| !file.name().eq_ignore_ascii_case(header))
    };
    let mut text = text;
    for header in HEADERS.into_iter().filter(is_absent) {
        for line in [
            format!("#include \"{header}\""),
            format!("#include <{header}>"),
        ] {
            if text.contains(&line) {
                text = text.replace(&line, "");
                repairs.push(format!("left out Visual Studio's {line}"));
            }
        }
    }
    text
}

/// Windows finds `lib\Util.h` for `lib/util.h`.
fn windows_includes(text: String, all: &[&SourceFile], repairs: &mut Vec<String>) -> String {
    if local_includes(&text).next().is_none() {
        return text;
    }
    let mut mended = HashSet::new();
    let by_name: HashMap<String, &SourceFile> = all
        .iter()
        .rev()
        .map(|file| (file.name().to_ascii_lowercase(), *file))
        .collect();
    let exact: HashSet<&str> = all.iter().map(|file| file.name()).collect();
    let mend_line = |line| {
        let written = local_includes(line).next()?;
        let is_fine = !written.contains('\\') && exact.contains(included_name(written));
        let meant = by_name
            .get(&included_name(written).to_ascii_lowercase())
            .filter(|_| !is_fine)?;
        if mended.insert(&meant.path) {
            repairs.push(format!("read #include \"{written}\" as {}", meant.path));
        }
        Some(str::replacen(
            line,
            &format!("\"{written}\""),
            &format!("\"{}\"", meant.name()),
            1,
        ))
    };
    let replacements = text.split_inclusive('\n').map(mend_line);
    text.split_inclusive('\n')
        .zip(replacements)
        .map(|(line, new)| new.map_or(Cow::from(line), Cow::from))
        .collect()
}

/// Its exit code would be whatever a register held, and so a runtime error.
fn void_main(text: String, repairs: &mut Vec<String>) -> String {
    let declares = |line: &str| {
        line.split_whitespace()
            .collect::<String>()
            .starts_with("voidmain(")
    };
    if !code_only(&text).lines().any(declares) {
        return text;
    }
    repairs.push("made `void main` end with exit code 0".to_owned());
    let renamed = text.split('\n').map(|line| {
        if declares(line) {
            line.replacen("main", "void_main", 1)
        } else {
            line.to_owned()
        }
    });
    renamed.collect::<Vec<_>>().join("\n")
        + "\nint main(int count, char **words) { void (*volatile start)() = (void (*)())void_main; start(count, words); return 0; }\n"
}

/// Cargo would build `lib.rs` as a crate named after the package. As a module of that name it serves the same paths.
fn own_library(
    main: &SourceFile,
    text: String,
    all: &[&SourceFile],
    repairs: &mut Vec<String>,
) -> String {
    let library = all
        .iter()
        .find(|file| folder(&file.path) == folder(&main.path) && file_name(&file.path) == "lib.rs");
    let Some(library) = library.map(|file| code_only(&String::from_utf8_lossy(&file.bytes))) else {
        return text;
    };
    let code = code_only(&text);
    let is_exported = |item: &str| {
        ["fn", "mod", "struct", "enum", "trait", "const"]
            .iter()
            .any(|kind| library.contains(&format!("pub {kind} {item}")))
    };
    let paths = code
        .split(|letter: char| !letter.is_alphanumeric() && !"_:*{".contains(letter))
        .filter_map(|path| path.split_once("::"));
    let mut roots = paths.take(MOST_PATHS).filter(|(root, rest)| {
        let is_other = ["std", "core", "alloc", "crate", "self", "super", ""].contains(root)
            || code.contains(&format!("mod {root}"))
            || code.contains(&format!("::{root}"));
        !is_other
            && root.starts_with(char::is_lowercase)
            && (rest.starts_with(['*', '{']) || is_exported(rest.split(':').next().unwrap_or(rest)))
    });
    let Some((name, _)) = roots.next() else {
        return text;
    };
    repairs.push(format!("built lib.rs as the module `{name}`"));
    format!("{text}\n#[path = \"lib.rs\"]\nmod {name};\n#[allow(unused_imports)]\nuse {name}::*;\n")
}
