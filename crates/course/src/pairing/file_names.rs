//! Tells from a file's path whether it is an input or an answer, and of which test.

use crate::files::has_extension;
use judge_model::submission::{extension, file_name, folder, stem};

const INPUT_WORDS: [&str; 4] = ["in", "input", "inputs", "inp"];
/// Where a test has several answers, the one with the earliest word wins. A Kattis `.out` is only for display.
const ANSWER_WORDS: [&str; 7] = ["ans", "answer", "a", "expected", "sol", "out", "output"];
/// These rank equally, below all of `ANSWER_WORDS`.
const PLURAL_ANSWER_WORDS: [&str; 2] = ["outputs", "answers"];
const SEPARATORS: [char; 4] = ['.', '_', '-', ' '];
/// The name of a test whose files are called only `input.txt` and `output.txt`.
const UNNAMED_TEST: &str = "1";
const NOTE_EXTENSIONS: [&str; 13] = [
    "md",
    "desc",
    "hint",
    "yaml",
    "yml",
    "json",
    "toml",
    "png",
    "jpg",
    "svg",
    "pdf",
    "interaction",
    "gitkeep",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum TestFileRole {
    Input,
    /// The number is the rank of the word that marks the file. Of a test's answers, the lowest rank wins.
    Answer(usize),
}

/// A file's role, and the name of its test. `path` is relative to the folder of tests.
pub(super) fn classify(path: &str) -> Option<(TestFileRole, String)> {
    let mut name_parts: Vec<&str> = folder(path).split_terminator('/').collect();
    let folder_role = remove_role_folder(&mut name_parts);
    let (role, own_name) = classify_file_name(file_name(path), folder_role)?;
    if !own_name.is_empty() {
        name_parts.push(own_name);
    }
    if name_parts.is_empty() {
        name_parts.push(UNNAMED_TEST);
    }
    Some((role, name_parts.join("/")))
}

pub(crate) fn is_input(path: &str) -> bool {
    matches!(classify(path), Some((TestFileRole::Input, _)))
}

/// Whether the file is the author's description of the tests, which needs no warning.
pub(crate) fn is_note(path: &str) -> bool {
    has_extension(path, &NOTE_EXTENSIONS) || path.to_lowercase().contains("readme")
}

/// Takes the innermost folder such as `input` or `out` from the list, and returns the role that it stands for.
fn remove_role_folder(folders: &mut Vec<&str>) -> Option<TestFileRole> {
    for index in (0..folders.len()).rev() {
        if let Some(role) = role_of_long_word(folders[index]) {
            folders.remove(index);
            return Some(role);
        }
    }
    None
}

/// The file's role, and what is left of its name without the word for that role.
fn classify_file_name(
    name: &str,
    folder_role: Option<TestFileRole>,
) -> Option<(TestFileRole, &str)> {
    let bare_name = if extension(name) == "txt" {
        stem(name)
    } else {
        name
    };
    if let Some(found) = classify_by_last_word(bare_name) {
        return Some(found);
    }
    if let Some(found) = classify_by_first_word(bare_name) {
        return Some(found);
    }
    if let Some(role) = folder_role
        && !has_extension(name, &NOTE_EXTENSIONS)
    {
        return Some((role, bare_name));
    }
    // Polygon calls a test's files `01` and `01.a`.
    if name.bytes().all(|byte| byte.is_ascii_digit()) {
        return Some((TestFileRole::Input, name));
    }
    None
}

/// Splits a name such as `1.in` or `case4_input` into its role and the rest. In a name that has an extension, only
/// the extension can give the role.
fn classify_by_last_word(name: &str) -> Option<(TestFileRole, &str)> {
    if let Some((rest, word)) = name.rsplit_once('.') {
        return Some((role_of_word(word)?, rest));
    }
    let (rest, word) = name.rsplit_once(SEPARATORS)?;
    Some((role_of_long_word(word)?, rest))
}

/// Splits a name such as `input1` or `in.1` into its role and the rest.
fn classify_by_first_word(name: &str) -> Option<(TestFileRole, &str)> {
    let after_word = name.trim_start_matches(char::is_alphabetic);
    let word = &name[..name.len() - after_word.len()];
    let rest = after_word.trim_start_matches(SEPARATORS);
    // `input_validator.py` is no test, but `in.2.1` is one.
    if rest.contains('.') && !rest.ends_with(|last: char| last.is_ascii_digit()) {
        return None;
    }
    Some((role_of_long_word(word)?, rest))
}

/// Like `role_of_word`, but a lone `a` has no role. Except as an extension, it is too likely to be a name.
fn role_of_long_word(word: &str) -> Option<TestFileRole> {
    if word.len() == 1 {
        return None;
    }
    role_of_word(word)
}

fn role_of_word(word: &str) -> Option<TestFileRole> {
    let word = word.to_lowercase();
    if INPUT_WORDS.contains(&word.as_str()) {
        return Some(TestFileRole::Input);
    }
    if PLURAL_ANSWER_WORDS.contains(&word.as_str()) {
        return Some(TestFileRole::Answer(ANSWER_WORDS.len()));
    }
    let rank = ANSWER_WORDS.iter().position(|known| *known == word)?;
    Some(TestFileRole::Answer(rank))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_convention_pairs_under_one_name() {
        let table = [
            ("sample/1.in", "sample/1.out", "sample/1"),
            ("2.1.IN", "2.1.ANS", "2.1"),
            ("in-range.in", "in-range.sol", "in-range"),
            ("3-no-output.in", "3-no-output.out", "3-no-output"),
            ("input1.txt", "output1.txt", "1"),
            ("big/in_7.txt", "big/ans_7.txt", "big/7"),
            ("input/input00.txt", "output/output00.txt", "00"),
            ("01", "01.a", "01"),
            ("in/x.in", "out/x.out", "x"),
            ("input/5.txt", "output/5.txt", "5"),
            (
                "test.000.001.in.txt",
                "test.000.001.out.txt",
                "test.000.001",
            ),
            ("in.1", "out.1", "1"),
            ("case4_input.txt", "case4_expected.txt", "case4"),
            ("9/input.txt", "9/output.txt", "9"),
        ];
        for (input, answer, name) in table {
            assert_eq!(
                classify(input),
                Some((TestFileRole::Input, name.to_owned())),
                "{input}"
            );
            assert!(
                matches!(classify(answer), Some((TestFileRole::Answer(_), found)) if found == name),
                "{answer}"
            );
        }
        for other in [
            "README.md",
            "1.desc",
            "gen.py",
            "input_validator.py",
            "a.cpp",
            "notes.txt",
            "in/README.md",
        ] {
            assert_eq!(classify(other), None, "{other}");
        }
    }
}
