//! Just enough of each language's syntax to tell code from comments, and to see which files use which.

use super::Style;
use crate::model::submission::{file_name, folder, stem};

/// The source with comments and string literals blanked out, for languages with C's lexical rules.
pub fn code_only(source: &str) -> String {
    let mut code = String::with_capacity(source.len());
    let mut rest = source;
    while let Some(next) = rest.chars().next() {
        let until =
            |open: usize, close: &str| rest[open..].find(close).map_or(rest.len(), |at| open + at + close.len());
        let skipped = match next {
            '/' if rest.starts_with("//") => rest.find('\n').unwrap_or(rest.len()),
            '/' if rest.starts_with("/*") => until(2, "*/"),
            '"' if rest.starts_with("\"\"\"") => until(3, "\"\"\""),
            '`' => until(1, "`"),
            '"' | '\'' => literal_length(rest, next),
            _ => 0,
        };
        if skipped == 0 {
            code.push(next);
        } else {
            code.extend(rest[..skipped].chars().map(|letter| if letter == '\n' { '\n' } else { ' ' }));
        }
        rest = &rest[skipped.max(next.len_utf8())..];
    }
    code
}

/// Zero if the quote opens no literal, as with Rust's `'a` and C++'s `1'000`.
fn literal_length(text: &str, quote: char) -> usize {
    let mut letters = text.char_indices().skip(1);
    while let Some((index, letter)) = letters.next() {
        match letter {
            '\\' => drop(letters.next()),
            '\n' => return 0,
            _ if letter == quote => return index + 1,
            _ if quote == '\'' && index > 1 && !text[1..].starts_with('\\') => return 0,
            _ => {}
        }
    }
    0
}

/// Whether the file at `from`, which holds `source`, imports or includes the file at `path`.
pub fn uses(style: Style, (from, source): (&str, &str), path: &str) -> bool {
    let without_extension = format!("{}{}", folder(path), stem(path));
    match style {
        _ if from == path => false,
        Style::C => {
            local_includes(source).any(|name| file_name(&name.replace('\\', "/")).eq_ignore_ascii_case(file_name(path)))
        }
        Style::Python => source.lines().flat_map(python_modules).any(|module| {
            // Found from the importing file's folder, or from one above it.
            without_extension.strip_suffix(&module).is_some_and(|base| base == folder(base) && from.starts_with(base))
        }),
        Style::JavaScript => {
            source.split(['"', '\'']).filter(|text| text.starts_with("./") || text.starts_with("../")).any(|relative| {
                let target = resolve(folder(from), relative);
                [path, &without_extension].contains(&target.as_str()) || format!("{target}/index") == without_extension
            })
        }
        Style::Rust => {
            let name = if stem(path) == "mod" { file_name(folder(path).trim_end_matches('/')) } else { stem(path) };
            path.starts_with(folder(from))
                && source.contains(name)
                && code_only(source).contains(&format!("mod {name};"))
        }
        _ => false,
    }
}

/// The names in `#include "..."` lines.
pub fn local_includes(source: &str) -> impl Iterator<Item = &str> {
    let directives =
        source.lines().filter_map(|line| line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include"));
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
    match code.strip_prefix("from ").and_then(|rest| rest.split_once(" import ")) {
        Some((package, items)) => {
            let package = as_path(package.trim());
            let inside =
                names(items).into_iter().map(|name| format!("{package}/{name}").trim_start_matches('/').to_owned());
            inside.chain([package.clone()]).filter(|module| !module.is_empty()).collect()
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
        assert_eq!(code_only(source).split_whitespace().collect::<Vec<_>>(), ["a", "b", "c<'x>", "1'000", "main("]);
    }
}
