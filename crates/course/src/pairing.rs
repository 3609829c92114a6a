//! Pairs the inputs and answers in a folder, under any of the common naming conventions.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use judge_model::error::{Error, FileContext, Result};
use judge_model::names::{is_junk, natural_order};
use judge_model::problem::Test;
use judge_model::submission::{extension, file_name, folder};

/// Where several answers exist the earliest wins: a Kattis `.out` is only for display.
const ANSWER_WORDS: [&str; 7] = ["ans", "answer", "a", "expected", "sol", "out", "output"];
const NOTES: [&str; 13] = [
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
enum Role {
    Input,
    /// With its rank among the ways to name an answer.
    Answer(usize),
}

#[derive(Default)]
struct Pair {
    name: String,
    input: Option<PathBuf>,
    answers: BTreeMap<usize, PathBuf>,
}

#[derive(Default)]
pub struct Paired {
    pub tests: Vec<Test>,
    /// Files that look like neither inputs, answers nor notes.
    pub strays: Vec<PathBuf>,
}

fn role_of(word: &str) -> Option<Role> {
    match word.to_lowercase().as_str() {
        "in" | "input" | "inputs" | "inp" => Some(Role::Input),
        "outputs" | "answers" => Some(Role::Answer(ANSWER_WORDS.len())),
        word => ANSWER_WORDS
            .iter()
            .position(|known| *known == word)
            .map(Role::Answer),
    }
}

/// A file's role, and the name of its test. `path` is relative to the folder of tests.
fn classify(path: &str) -> Option<(Role, String)> {
    let mut folders: Vec<&str> = folder(path).split_terminator('/').collect();
    let by_folder = folders
        .iter()
        .rposition(|name| name.len() > 1 && role_of(name).is_some());
    let by_folder = by_folder.and_then(|index| role_of(folders.remove(index)));
    let name = file_name(path);
    let bare = if extension(name) == "txt" {
        name.rsplit_once('.')?.0
    } else {
        name
    };
    let separators = ['.', '_', '-', ' '];
    let by_ending = bare.rsplit_once(separators).and_then(|(stem, word)| {
        let dotted = bare[stem.len()..].starts_with('.');
        Some((
            role_of(word).filter(|_| dotted || (word.len() > 1 && !bare.contains('.')))?,
            stem,
        ))
    });
    let by_beginning = || {
        let (word, rest) = bare.split_at(
            bare.find(|letter: char| !letter.is_alphabetic())
                .unwrap_or(bare.len()),
        );
        let rest = rest.trim_start_matches(separators);
        let plain = !rest.contains('.') || rest.ends_with(|letter: char| letter.is_ascii_digit());
        Some((role_of(word).filter(|_| word.len() > 1 && plain)?, rest))
    };
    let numbered = (bare == name && name.bytes().all(|byte| byte.is_ascii_digit()))
        .then_some((Role::Input, bare));
    let in_role_folder = by_folder
        .filter(|_| !NOTES.contains(&extension(name).as_str()))
        .map(|role| (role, bare));
    let (role, stem) = by_ending
        .or_else(by_beginning)
        .or(in_role_folder)
        .or(numbered)?;
    folders.extend(Some(stem).filter(|stem| !stem.is_empty()));
    Some((
        role,
        if folders.is_empty() {
            "1".to_owned()
        } else {
            folders.join("/")
        },
    ))
}

pub fn is_input(file: &str) -> bool {
    matches!(classify(file), Some((Role::Input, _)))
}

pub fn is_sample(name: &str) -> bool {
    let group = name.split_once('/').map(|(group, _)| group.to_lowercase());
    // SoftUni's "zero tests".
    matches!(group.as_deref(), Some("sample" | "samples")) || file_name(name).contains(".000.")
}

/// Samples first, then natural order.
pub fn sort(tests: &mut [Test]) {
    tests.sort_by(|left, right| {
        right
            .sample
            .cmp(&left.sample)
            .then_with(|| natural_order(&left.name, &right.name))
    });
}

/// `may_lack(name)` tells which tests need not have both files.
pub fn pair(top: &Path, may_lack: impl Fn(&str) -> (bool, bool)) -> Result<Paired> {
    let mut pairs: BTreeMap<String, Pair> = BTreeMap::new();
    let mut paired = Paired::default();
    let walk = WalkDir::new(top)
        .follow_links(true)
        .min_depth(1)
        .sort_by_file_name()
        .into_iter();
    for entry in walk.filter_entry(|entry| !is_junk(&entry.file_name().to_string_lossy())) {
        let entry = match entry {
            Ok(entry) if entry.file_type().is_dir() => continue,
            Ok(entry) => entry,
            Err(error) => match error.path().unwrap_or(top).to_owned() {
                lock if lock
                    .file_name()
                    .is_some_and(|name| is_junk(&name.to_string_lossy())) =>
                {
                    continue;
                }
                path => return Err(std::io::Error::from(error).kind()).reading(&path),
            },
        };
        let relative = entry
            .path()
            .strip_prefix(top)
            .unwrap_or(entry.path())
            .to_string_lossy()
            .into_owned();
        let Some((role, name)) = classify(&relative) else {
            if !NOTES.contains(&extension(&relative).as_str())
                && !relative.to_lowercase().contains("readme")
            {
                paired.strays.push(entry.into_path());
            }
            continue;
        };
        if !entry.file_type().is_file() {
            return Err(
                Error::in_file(entry.path(), "is not a plain file").help("replace it with one")
            );
        }
        // `a.in` and `A.in` are two tests, but `Big.in` may pair with `big.out`; see below.
        let pair = pairs.entry(name.clone()).or_default();
        pair.name = name;
        let earlier = match role {
            Role::Input => pair.input.replace(entry.path().to_owned()),
            Role::Answer(rank) => pair.answers.insert(rank, entry.path().to_owned()),
        };
        if let Some(earlier) = earlier {
            let clash = format!(
                "it and {} are the same file of the test `{}`",
                earlier.display(),
                pair.name
            );
            return Err(Error::in_file(entry.path(), clash).help("remove or rename one of them"));
        }
    }
    let (mut with_input, answers_only): (Vec<Pair>, Vec<Pair>) =
        pairs.into_values().partition(|pair| pair.input.is_some());
    for lone in answers_only {
        let same_but_for_case = |pair: &&mut Pair| {
            pair.answers.is_empty() && pair.name.eq_ignore_ascii_case(&lone.name)
        };
        match (
            with_input.iter_mut().find(same_but_for_case),
            lone.answers.values().next(),
        ) {
            (Some(pair), _) => pair.answers = lone.answers,
            (None, Some(answer)) if !may_lack(&lone.name).0 => {
                return Err(
                    Error::in_file(answer, "this answer has no input").help(format!(
                        "add {}.in, or remove the answer",
                        file_name(&lone.name)
                    )),
                );
            }
            (None, _) => {}
        }
    }
    for Pair {
        name,
        input,
        answers,
    } in with_input
    {
        let (input, answer) = (input.unwrap_or_default(), answers.into_values().next());
        if answer.is_none() && !may_lack(&name).1 {
            return Err(Error::in_file(&input, "this input has no answer")
                .help(format!("add {}.out, or remove the input", file_name(&name))));
        }
        paired.tests.push(Test {
            sample: is_sample(&name),
            name,
            input,
            answer,
            ..Test::default()
        });
    }
    sort(&mut paired.tests);
    Ok(paired)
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
                Some((Role::Input, name.to_owned())),
                "{input}"
            );
            assert!(
                matches!(classify(answer), Some((Role::Answer(_), found)) if found == name),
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
