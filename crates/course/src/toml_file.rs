//! Reads TOML however it was saved, with errors that name the line and the remedy.

use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::shorten;
use judge_model::error::{Error, Result};
use judge_model::names::suggest;
use judge_model::text::escape_to_width;

/// The keys inside these tables are names that the teacher chose, and are left as they are.
const TABLES_OF_NAMES: [&str; 5] = ["groups", "solutions", "generated", "languages", "env"];

/// Whether a file's name is `proper` but for its case, or the second extension that Notepad adds and Windows hides.
pub fn is_meant_as(proper: &str, name: &str) -> bool {
    name.to_lowercase()
        .strip_prefix(proper)
        .is_some_and(|rest| ["", ".txt", ".toml", ".toml.txt"].contains(&rest.trim_end()))
}

/// The file of that name in `dir`, if there is one. Settings that silently do not apply would change grades.
pub fn find(dir: &Path, name: &str) -> Result<Option<PathBuf>> {
    if dir.join(name).exists() {
        return Ok(Some(shorten(&dir.join(name))));
    }
    let mut others = dir.read_dir().into_iter().flatten().flatten();
    match others.find(|other| {
        is_meant_as(name, &other.file_name().to_string_lossy()) && other.path().is_file()
    }) {
        Some(other) => Err(Error::in_file(
            &shorten(&other.path()),
            format!("only a file called {name} is read"),
        )
        .help("rename it, or move it away")),
        None => Ok(None),
    }
}

pub fn read<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let text = crate::read_text(path)?;
    let explain = |error: toml::de::Error| {
        explain(
            path,
            &text,
            error.span().map(|span| span.start),
            error.message(),
        )
    };
    let mut table = DeTable::parse(&text).map_err(explain)?;
    if let Some(twice) = use_hyphens(table.get_mut(), false) {
        return Err(self::explain(
            path,
            &text,
            Some(twice),
            "this key is given twice, in two spellings",
        ));
    }
    T::deserialize(toml::de::Deserializer::from(table)).map_err(explain)
}

/// Reads `time_limit` as `time-limit`. Returns the place of a key that thereby clashes with another.
fn use_hyphens(table: &mut DeTable<'_>, holds_names: bool) -> Option<usize> {
    let mut clash = None;
    for (key, mut value) in std::mem::take(table) {
        let name = if holds_names {
            key.get_ref().clone()
        } else {
            key.get_ref().replace('_', "-").into()
        };
        let names_below = !holds_names && TABLES_OF_NAMES.contains(&&*name);
        match value.get_mut() {
            DeValue::Table(inner) => clash = clash.or(use_hyphens(inner, names_below)),
            DeValue::Array(items) => {
                for item in items.iter_mut() {
                    if let DeValue::Table(inner) = item.get_mut() {
                        clash = clash.or(use_hyphens(inner, false));
                    }
                }
            }
            _ => {}
        }
        if table
            .insert(Spanned::new(key.span(), name), value)
            .is_some()
        {
            clash = Some(key.span().start);
        }
    }
    clash
}

fn explain(path: &Path, text: &str, offset: Option<usize>, message: &str) -> Error {
    let line = text.as_bytes()[..offset.unwrap_or(0).min(text.len())]
        .iter()
        .filter(|&&byte| byte == b'\n')
        .count();
    let source = text.lines().nth(line).unwrap_or_default().trim();
    // Serde says: unknown field `given`, expected one of `a`, `b`
    let quoted: Vec<&str> = message.split('`').skip(1).step_by(2).collect();
    let kind = [("unknown field", "key"), ("unknown variant", "value")]
        .into_iter()
        .find(|kind| message.starts_with(kind.0));
    if let (Some((_, kind)), [given, known @ ..]) = (kind, &quoted[..]) {
        let known = known.iter().copied().filter(|name| !name.contains('_'));
        let as_typed = [given.replace('-', "_"), given.to_string()]
            .into_iter()
            .find(|form| source.contains(form.as_str()));
        let given = as_typed.unwrap_or_else(|| given.to_string());
        return Error::at_line(path, line + 1, format!("unknown {kind} `{given}`"))
            .help(suggest(&given, known));
    }
    let plain = [
        ("f64", "a number"),
        ("usize", "a whole number"),
        ("a sequence", "a list in [brackets]"),
    ];
    let message = plain
        .into_iter()
        .fold(message.trim().to_owned(), |text, (from, to)| {
            text.replace(from, to)
        });
    let value = source
        .split_once('=')
        .and_then(|(_, rest)| rest.split('#').next())
        .unwrap_or_default();
    let unquoted = !value.contains(['"', '\'']) && value.contains(char::is_alphabetic);
    let remedy = match unquoted && !message.contains("expected a") {
        true => "text and units go in straight double quotes",
        false => "correct it",
    };
    Error::at_line(path, line + 1, message).help(format!(
        "the line reads `{}`; {remedy}",
        escape_to_width(source, 60)
    ))
}

/// An error about a value that parsed but makes no sense, placed at the first line that mentions `word`.
pub fn error_at(path: &Path, word: &str, message: impl std::fmt::Display) -> Error {
    let text = crate::read_text(path).unwrap_or_default();
    match text
        .lines()
        .position(|line| line.split('#').next().unwrap_or(line).contains(word))
    {
        Some(line) => Error::at_line(path, line + 1, message),
        None => Error::in_file(path, message),
    }
}
