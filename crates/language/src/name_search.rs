//! Finds names in a source's code. Comments, strings and longer names do not count.

use judge_model::submission::SourceFile;

use crate::syntax::{ScannedSource, code_only};
use crate::{Language, LanguageFamily};

const BEFORE_PATTERN: [char; 9] = ['(', '[', ',', '=', ':', '!', '&', '|', '?'];

/// A name, or one mark such as a dot.
struct Token<'a> {
    text: &'a str,
    line: usize,
}

/// Each use of one of the names, with its line. A name may have several parts, as `os.system` has.
pub fn find_names<'n>(
    language: &Language,
    file: &SourceFile,
    names: &'n [String],
) -> Vec<(&'n str, usize)> {
    let family = language.family;
    let text = language
        .text_of(file)
        .replace("\r\n", "\n")
        .replace('\r', "\n");
    let layers = [code_of(family, &text), interpolated_code(family, &text)];
    let mut uses = Vec::new();
    for code in layers.iter().map(|layer| tokens(family, layer)) {
        for name in names {
            let parts = tokens(family, name);
            let is_name = |window: &&[Token<'_>]| {
                window
                    .iter()
                    .zip(&parts)
                    .all(|(own, part)| is_same(family, own, part))
            };
            let found = code.windows(parts.len().max(1)).filter(is_name);
            uses.extend(found.map(|window| (name.as_str(), window[0].line)));
        }
    }
    uses.sort_by_key(|&(name, line)| (line, name));
    uses.dedup();
    uses
}

fn code_of(family: LanguageFamily, text: &str) -> String {
    // Of a language that we do not know, only what is code by both of the usual rules counts.
    if matches!(family, LanguageFamily::Other | LanguageFamily::Executable) {
        return code_only(LanguageFamily::C, &code_only(LanguageFamily::Python, text));
    }
    let code = code_only(family, text);
    match family {
        LanguageFamily::JavaScript | LanguageFamily::TypeScript => without_patterns(&code),
        _ => code,
    }
}

/// Takes out JavaScript's regular expressions. A slash that follows no value starts one.
fn without_patterns(code: &str) -> String {
    let mut kept = String::new();
    for line in code.lines() {
        let mut pieces = line.split('/').peekable();
        while let Some(piece) = pieces.next() {
            kept += piece;
            if pieces.peek().is_some() {
                kept.push('/');
            }
            if piece.trim_end().ends_with(BEFORE_PATTERN) {
                pieces.next();
            }
        }
        kept.push('\n');
    }
    kept
}

/// The code inside strings such as `f"{x}"`, on its own lines. For the other languages, `code_only` keeps it.
fn interpolated_code(family: LanguageFamily, text: &str) -> String {
    let mut code = String::new();
    let mut done = 0;
    for range in ScannedSource::new(family, text).literal_ranges() {
        let Some(opening) = opening_of_holes(family, &text[..range.start], &text[range.clone()])
        else {
            continue;
        };
        code.extend(text[done..range.start].matches('\n'));
        code += &code_only(family, &holes_in(&text[range.clone()], opening));
        done = range.end;
    }
    code
}

/// What opens code inside this literal, if anything does.
fn opening_of_holes(family: LanguageFamily, before: &str, literal: &str) -> Option<&'static str> {
    let prefix = &before[before.trim_end_matches(char::is_alphabetic).len()..];
    match family {
        LanguageFamily::Python if ["f", "fr", "rf"].contains(&prefix.to_lowercase().as_str()) => {
            Some("{")
        }
        LanguageFamily::CSharp if before.ends_with('$') || literal.starts_with("@$") => Some("{"),
        LanguageFamily::JavaScript | LanguageFamily::TypeScript if literal.starts_with('`') => {
            Some("${")
        }
        _ => None,
    }
}

/// What stands in the literal's braces, and its line breaks.
fn holes_in(literal: &str, opening: &str) -> String {
    let mut code = String::new();
    let mut depth = 0;
    let mut letters = literal.char_indices();
    while let Some((index, letter)) = letters.next() {
        match letter {
            '\n' => code.push('\n'),
            // A doubled brace stands for itself.
            '{' if depth == 0 && opening == "{" && literal[index..].starts_with("{{") => {
                letters.next();
            }
            '{' if depth > 0 || literal[..=index].ends_with(opening) => {
                depth += 1;
                code.push(letter);
            }
            _ if depth > 0 => {
                depth -= usize::from(letter == '}');
                code.push(letter);
            }
            _ => {}
        }
    }
    code
}

fn tokens(family: LanguageFamily, code: &str) -> Vec<Token<'_>> {
    let name_marks = match family {
        LanguageFamily::R => "_.",
        LanguageFamily::Haskell => "_'",
        LanguageFamily::Bash => "_$-",
        _ => "_$",
    };
    let is_in_name = |letter: char| letter.is_alphanumeric() || name_marks.contains(letter);
    let mut tokens = Vec::new();
    for (line, mut rest) in (1..).zip(code.lines()) {
        while let Some(first) = rest.chars().next() {
            let name_length = rest
                .find(|letter| !is_in_name(letter))
                .unwrap_or(rest.len());
            let (text, after) = rest.split_at(name_length.max(first.len_utf8()));
            if !first.is_whitespace() {
                tokens.push(Token { text, line });
            }
            rest = after;
        }
    }
    tokens
}

fn is_same(family: LanguageFamily, one: &Token<'_>, other: &Token<'_>) -> bool {
    match family {
        LanguageFamily::Pascal | LanguageFamily::Php | LanguageFamily::Sql => {
            one.text.eq_ignore_ascii_case(other.text)
        }
        _ => one.text == other.text,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Languages;

    /// In each, only the last line uses `sort`.
    const SOURCES: [(&str, &str); 22] = [
        (
            "c",
            "/* sort */ // sort\nputs(\"\\\"sort\"); qsort(); '\"';\nsort();",
        ),
        ("cpp", "R\"(\nsort)\"; sort_by(1'000);\nstd::sort();"),
        (
            "rs",
            "/* /* */ sort */ r#\"sort\"#; fn f<'a>() {}\nv.sort();",
        ),
        (
            "py",
            "# sort\n'''\nsort'''; f'sort {{sort}} {x[\"sort\"]}'; elif'{sort}'\nf'{x.sort()}'",
        ),
        (
            "java",
            "\"\"\"\nsort\"\"\"; $sort(); Sort();\nArrays.sort(a);",
        ),
        (
            "cs",
            "@\"\\\"; // sort\n$\"sort {{sort}}\";\n$\"{sort(a)}\";",
        ),
        ("js", "'sort'; `sort {sort}\n${a}`;\n`${a.sort()}`"),
        ("js", "text.split(/sort/); // sort\nx = a / sort / 2"),
        ("go", "`\nsort` // sort\nsort.Ints(a)"),
        ("ts", "/* sort */ `sort`\na.sort()"),
        ("kt", "\"\"\"\nsort\"\"\" // sort\n\"${a.sort()}\""),
        ("hs", "-- sort\n{- {- -} sort -} sort' \"sort\"\nsort xs"),
        (
            "rb",
            "# sort\n=begin\nsort\n=end\n%w[sort]; 'sort'\n\"#{a.sort}\"",
        ),
        ("rb", "x = <<~END\nsort\nEND\na.sort!"),
        ("php", "sort <?php # sort\n$sort = 'sort';\nSORT($a);"),
        ("r", "# sort\nmy.sort('sort')\nsort(a)"),
        (
            "pas",
            "{ sort } (* sort *) // sort\nwrite('it''s sort');\nSort(a);",
        ),
        (
            "sh",
            "# sort\nls --sort $sort 'sort' \"sort\"\necho \"$(sort a)\"",
        ),
        ("sh", "cat <<'END'\nsort\nEND\nls | sort"),
        ("sql", "-- sort\n/* sort */ SELECT 'sort',\nSORT(a);"),
        (
            "ipynb",
            r##"{"cells": [{"cell_type": "markdown", "source": "sort"}, {"cell_type": "code", "source": "# sort\na.sort()"}]}"##,
        ),
        ("h", "#include \"sort.h\"\n#define ORDER sort"),
    ];

    #[test]
    fn in_every_language_only_code_counts() {
        let languages = Languages::built_in();
        for (extension, source) in SOURCES {
            let file = SourceFile::new(format!("a.{extension}"), source.as_bytes());
            let language = languages.of_file(&file.path).unwrap_or(&languages.all()[0]);
            let last_line = language.text_of(&file).trim_end().lines().count();
            let names = ["sort".to_owned()];
            assert_eq!(
                find_names(language, &file, &names),
                [("sort", last_line)],
                "{source}"
            );
        }
    }
}
