//! File names that a format accepts, and that sort in the order in which the tests ran.

use judge_model::names::natural_order;
use judge_model::problem::Test;

const LONGEST_NAME: usize = 100;
/// In the native format, a folder of such a name says what its files are, or that they are samples.
const RESERVED_FOLDERS: [&str; 14] = [
    "in", "input", "inputs", "inp", "ans", "answer", "answers", "expected", "sol", "out", "output",
    "outputs", "sample", "samples",
];

/// Keeps underscores and the letters that are allowed. A run of other letters between them becomes one hyphen.
pub fn safe_name(name: &str, is_allowed: fn(char) -> bool) -> String {
    let mut words = Vec::new();
    for word in name.split(|letter| !is_allowed(letter) && letter != '_') {
        if !word.is_empty() {
            words.push(word);
        }
    }
    words.join("-").chars().take(LONGEST_NAME).collect()
}

/// The native file names, without extensions, for the tests of one group.
pub fn native_test_names(tests: &[&Test]) -> Vec<String> {
    let names = safe_test_names(tests, char::is_alphanumeric);
    numbered_unless_sorted(names, is_before_naturally)
}

/// The ICPC file names, without extensions, for the tests of one group.
pub fn icpc_test_names(tests: &[&Test]) -> Vec<String> {
    let names = safe_test_names(tests, is_ascii_alphanumeric);
    numbered_unless_sorted(names, is_before_with_any_extension)
}

pub fn native_group_names(names: &[&str]) -> Vec<String> {
    let names = safe_group_names(names, char::is_alphanumeric);
    numbered_unless_sorted(names, is_before_naturally)
}

pub fn icpc_group_names(names: &[&str]) -> Vec<String> {
    let names = safe_group_names(names, is_ascii_alphanumeric);
    numbered_unless_sorted(names, is_before_by_bytes)
}

fn safe_test_names(tests: &[&Test], is_allowed: fn(char) -> bool) -> Vec<String> {
    let mut names: Vec<&str> = tests.iter().map(|test| test.name.as_str()).collect();
    while let Some(shorter) = without_common_top_folder(&names) {
        names = shorter;
    }
    let mut safe_names = Vec::new();
    for name in names {
        safe_names.push(safe_name(name, is_allowed));
    }
    safe_names
}

/// The names without their first folder, if they all start with the same one.
fn without_common_top_folder<'a>(names: &[&'a str]) -> Option<Vec<&'a str>> {
    let (top, _) = names.first()?.split_once('/')?;
    let mut shorter = Vec::new();
    for name in names {
        shorter.push(name.strip_prefix(top)?.strip_prefix('/')?);
    }
    Some(shorter)
}

fn safe_group_names(names: &[&str], is_allowed: fn(char) -> bool) -> Vec<String> {
    let mut safe_names = Vec::new();
    for name in names {
        let name = safe_name(name.strip_prefix("secret/").unwrap_or(name), is_allowed);
        if name.is_empty() || name == "secret" {
            safe_names.push("hidden".to_owned());
        } else if RESERVED_FOLDERS.contains(&name.to_lowercase().as_str()) {
            safe_names.push(format!("{name}-tests"));
        } else {
            safe_names.push(name);
        }
    }
    safe_names
}

/// Puts a number before each name if the names are out of order, or if one is empty.
fn numbered_unless_sorted(names: Vec<String>, is_before: fn(&str, &str) -> bool) -> Vec<String> {
    let is_sorted = names.is_sorted_by(|left, right| is_before(left, right));
    if is_sorted && !names.iter().any(String::is_empty) {
        return names;
    }
    let width = names.len().to_string().len();
    let mut numbered = Vec::new();
    for (index, name) in names.iter().enumerate() {
        let name = format!("{:0width$}-{name}", index + 1);
        numbered.push(name.trim_end_matches('-').to_owned());
    }
    numbered
}

fn is_ascii_alphanumeric(letter: char) -> bool {
    letter.is_ascii_alphanumeric()
}

fn is_before_naturally(left: &str, right: &str) -> bool {
    natural_order(left, right).is_lt()
}

fn is_before_by_bytes(left: &str, right: &str) -> bool {
    left < right
}

/// ICPC systems sort by bytes, some with the extension and some without. They may disagree on `a` and `a-b`.
fn is_before_with_any_extension(left: &str, right: &str) -> bool {
    left < right && !right.starts_with(left)
}
