//! Splits a file's name into words, and knows the words that say nothing about which problem is meant.

use judge_model::names::simplify_name;
use unicode_normalization::UnicodeNormalization;

/// Matching tries runs of words, so an absurd name is cut short.
const MOST_WORDS: usize = 64;

/// What students write before a problem's number.
const TASK_WORDS: &[&str] = &[
    "p",
    "pr",
    "prob",
    "problem",
    "t",
    "task",
    "e",
    "ex",
    "exercise",
    "q",
    "question",
    "z",
    "zad",
    "zadacha",
    "задача",
    "aufgabe",
    "ejercicio",
];

/// What else students put around a problem's name.
const OTHER_FILLER: &[&str] = &[
    "hw",
    "homework",
    "lab",
    "assignment",
    "week",
    "part",
    "no",
    "nr",
    "the",
    "my",
    "solution",
    "sol",
    "solved",
    "answer",
    "main",
    "program",
    "project",
    "app",
    "final",
    "fixed",
    "new",
    "old",
    "copy",
    "v",
    "version",
    "master",
    "submission",
    "py",
    "cpp",
    "java",
];

pub fn is_filler(word: &str) -> bool {
    TASK_WORDS.contains(&word) || OTHER_FILLER.contains(&word)
}

/// Whether it is a name such as `task2`: surely the work on some problem, though nothing says which.
pub fn is_numbered_task(name: &str) -> bool {
    let words = simple_words(name);
    let [word, number] = &words[..] else {
        return false;
    };
    TASK_WORDS.contains(&word.as_str()) && number.parse::<u8>().is_ok()
}

/// The words in lower case, without accents or punctuation.
pub fn simple_words(name: &str) -> Vec<String> {
    let mut words = Vec::new();
    for written in split_as_written(name) {
        let word = simplify_name(&written);
        if !word.is_empty() && words.len() < MOST_WORDS {
            words.push(word);
        }
    }
    words
}

/// The words, and each mark of punctuation by itself.
pub fn split_as_written(name: &str) -> Vec<String> {
    let characters: Vec<char> = name.nfc().collect();
    characters
        .chunk_by(are_in_one_word)
        .map(String::from_iter)
        .collect()
}

/// A word ends at punctuation, between letters and digits, and where a capital follows a small letter.
fn are_in_one_word(one: &char, next: &char) -> bool {
    one.is_alphanumeric()
        && next.is_alphanumeric()
        && one.is_numeric() == next.is_numeric()
        && !(one.is_lowercase() && next.is_uppercase())
}
