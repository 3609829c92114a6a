//! Finds names in a source's code. Comments, strings and longer names do not count.

use judge_model::submission::SourceFile;

use crate::syntax::{TokenKind, code_only, tokenise};
use crate::{Language, LanguageFamily};

/// A word, a number or one sign such as a dot.
struct NamePart<'a> {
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
    let text = without_unknown_comments(family, &text);
    let code = parts_of(family, &text);
    let mut uses = Vec::new();
    for name in names {
        let parts = parts_of(family, name);
        if parts.is_empty() {
            continue;
        }
        let is_name = |window: &&[NamePart<'_>]| {
            window
                .iter()
                .zip(&parts)
                .all(|(own, part)| is_same(family, own, part))
        };
        let found = code.windows(parts.len()).filter(is_name);
        uses.extend(found.map(|window| (name.as_str(), window[0].line)));
    }
    uses.sort_by_key(|&(name, line)| (line, name));
    uses.dedup();
    uses
}

/// Of a language that we do not know, only what is code by both of the usual rules counts. The tokeniser follows C's.
fn without_unknown_comments(family: LanguageFamily, text: &str) -> String {
    match family {
        LanguageFamily::Other | LanguageFamily::Executable => {
            code_only(LanguageFamily::Python, text)
        }
        _ => text.to_owned(),
    }
}

/// Operators are taken apart, so that `vector<int>` is found in `vector<vector<int>>`.
fn parts_of(family: LanguageFamily, code: &str) -> Vec<NamePart<'_>> {
    let mut parts = Vec::new();
    for token in tokenise(family, code) {
        let (text, line) = (token.text, token.line);
        match token.kind {
            TokenKind::Word | TokenKind::Number => parts.push(NamePart { text, line }),
            TokenKind::Mark => {
                let signs = text.split_inclusive(|_| true);
                parts.extend(signs.map(|text| NamePart { text, line }));
            }
            TokenKind::Literal | TokenKind::Comment => {}
        }
    }
    parts
}

fn is_same(family: LanguageFamily, one: &NamePart<'_>, other: &NamePart<'_>) -> bool {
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
