//! Just enough of each language's syntax to tell code from comments, and to see which files use which.

use std::collections::HashSet;

use crate::Style;
use judge_model::submission::{file_name, folder, stem};

/// In bytes, with its quotes and escapes.
const LONGEST_CHARACTER: usize = 16;
/// No path is longer, so no longer name can be a file's.
const LONGEST_MODULE: usize = 1000;

/// The source with comments and string literals blanked out, for languages with C's lexical rules.
pub fn code_only(source: &str) -> String {
    let mut code = String::with_capacity(source.len());
    let mut rest = source;
    // So much was left at the end of the last line with an unclosed quote. Each further quote would scan it again.
    let mut unclosed_until = usize::MAX;
    while let Some(next) = rest.chars().next() {
        let until = |open: usize, close: &str| {
            rest[open..]
                .find(close)
                .map_or(rest.len(), |at| open + at + close.len())
        };
        let skipped = match next {
            '/' if rest.starts_with("//") => rest.find('\n').unwrap_or(rest.len()),
            '/' if rest.starts_with("/*") => until(2, "*/"),
            '"' if rest.starts_with("\"\"\"") => until(3, "\"\"\""),
            '`' => until(1, "`"),
            '"' if rest.len() > unclosed_until => 0,
            '"' => literal_length(rest, next).unwrap_or_else(|scanned| {
                unclosed_until = rest.len() - scanned;
                0
            }),
            '\'' => literal_length(&rest[..rest.floor_char_boundary(LONGEST_CHARACTER)], next)
                .unwrap_or(0),
            _ => 0,
        };
        if skipped == 0 {
            code.push(next);
        } else {
            code.extend(
                rest[..skipped]
                    .chars()
                    .map(|letter| if letter == '\n' { '\n' } else { ' ' }),
            );
        }
        rest = &rest[skipped.max(next.len_utf8())..];
    }
    code
}

/// If the quote opens no literal, as with Rust's `'a` and C++'s `1'000`, how far it took to find that out.
fn literal_length(text: &str, quote: char) -> Result<usize, usize> {
    let mut letters = text.char_indices().skip(1);
    while let Some((index, letter)) = letters.next() {
        match letter {
            '\\' => drop(letters.next()),
            '\n' => return Err(index),
            _ if letter == quote => return Ok(index + 1),
            _ if quote == '\'' && index > 1 && !text[1..].starts_with('\\') => return Err(index),
            _ => {}
        }
    }
    Err(text.len())
}

/// What one file imports or includes. It is read once, since every file is then held against every other.
pub struct Imports<'a> {
    style: Style,
    from: &'a str,
    names: HashSet<String>,
}

impl<'a> Imports<'a> {
    /// Of the file at `from`, which holds `source`.
    pub fn new(style: Style, from: &'a str, source: &str) -> Self {
        let names = match style {
            Style::C => local_includes(source)
                .map(|name| included_name(name).to_ascii_lowercase())
                .collect(),
            Style::Python => source.lines().flat_map(python_modules).collect(),
            Style::JavaScript => {
                let relative = source
                    .split(['"', '\''])
                    .filter(|text| text.starts_with("./") || text.starts_with("../"));
                relative
                    .map(|relative| resolve(folder(from), relative))
                    .collect()
            }
            Style::Rust => {
                let code = code_only(source);
                code.split("mod ")
                    .skip(1)
                    .filter_map(|rest| Some(rest.split_once(';')?.0.to_owned()))
                    .collect()
            }
            _ => HashSet::new(),
        };
        Self { style, from, names }
    }

    pub fn include(&self, path: &str) -> bool {
        let Self { style, from, names } = self;
        if names.is_empty() || *from == path {
            return false;
        }
        let bare = &path[..folder(path).len() + stem(path).len()];
        match style {
            Style::C => names.contains(&file_name(path).to_ascii_lowercase()),
            Style::Python => {
                // Found from the importing file's folder, or from one above it.
                let bases = [0]
                    .into_iter()
                    .chain(bare.match_indices('/').map(|(at, _)| at + 1));
                bases
                    .take_while(|&end| from.starts_with(&bare[..end]))
                    .any(|end| names.contains(&bare[end..]))
            }
            Style::JavaScript => [path, bare]
                .into_iter()
                .chain(bare.strip_suffix("/index"))
                .any(|name| names.contains(name)),
            Style::Rust => {
                let name = if stem(path) == "mod" {
                    file_name(folder(path).trim_end_matches('/'))
                } else {
                    stem(path)
                };
                path.starts_with(folder(from)) && names.contains(name)
            }
            _ => false,
        }
    }
}

/// Without its folders, however they are separated.
pub fn included_name(written: &str) -> &str {
    written.rsplit(['/', '\\']).next().unwrap_or(written)
}

/// The names in `#include "..."` lines.
pub fn local_includes(source: &str) -> impl Iterator<Item = &str> {
    let directives = source.lines().filter_map(|line| {
        line.trim_start()
            .strip_prefix('#')?
            .trim_start()
            .strip_prefix("include")
    });
    directives.filter_map(|rest| rest.trim_start().strip_prefix('"')?.split('"').next())
}

/// The modules that a line may import, as paths: `from a import b` gives `a` and `a/b`.
fn python_modules(line: &str) -> Vec<String> {
    let code = line.split('#').next().unwrap_or_default().trim();
    let as_path = |name: &str| name.trim_start_matches('.').replace('.', "/");
    let names = |list: &str| -> Vec<String> {
        list.split([',', ';'])
            .filter_map(|item| item.trim_matches([' ', '(', ')']).split(' ').next())
            .map(as_path)
            .collect()
    };
    match code
        .strip_prefix("from ")
        .and_then(|rest| rest.split_once(" import "))
    {
        Some((package, _)) if package.len() > LONGEST_MODULE => Vec::new(),
        Some((package, items)) => {
            let package = as_path(package.trim());
            let inside = names(items).into_iter().map(|name| {
                format!("{package}/{name}")
                    .trim_start_matches('/')
                    .to_owned()
            });
            inside
                .chain([package.clone()])
                .filter(|module| !module.is_empty())
                .collect()
        }
        None => code.strip_prefix("import ").map(names).unwrap_or_default(),
    }
}

fn resolve(base: &str, relative: &str) -> String {
    let mut parts: Vec<&str> = Vec::new();
    for part in base.split('/').chain(relative.split('/')) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()),
            name => parts.push(name),
        }
    }
    parts.join("/")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_and_literals_are_not_code() {
        let source = "a /* main( */ b // main(\n\"main(\\\"\" '\"' c<'x> '\\'' 1'000 main(";
        assert_eq!(
            code_only(source).split_whitespace().collect::<Vec<_>>(),
            ["a", "b", "c<'x>", "1'000", "main("]
        );
    }
}
