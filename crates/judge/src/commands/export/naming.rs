//! File names that every format accepts, and that sort in the order in which the tests ran.

use std::cmp::Ordering;

use judge_model::names::natural_order;

/// Natively, a folder of such a name says what its files are, or that they are samples.
const RESERVED: [&str; 14] = [
    "in", "input", "inputs", "inp", "ans", "answer", "answers", "expected", "sol", "out", "output",
    "outputs", "sample", "samples",
];

pub fn plain(name: &str, keeps: impl Fn(char) -> bool) -> String {
    let words = name
        .split(|letter: char| !keeps(letter) && letter != '_')
        .filter(|word| !word.is_empty());
    words
        .collect::<Vec<_>>()
        .join("-")
        .chars()
        .take(100)
        .collect()
}

/// Without the folders that all the names share.
pub fn without_common_folder<'a>(names: &[&'a str]) -> Vec<&'a str> {
    let mut names = names.to_vec();
    while let Some((top, _)) = names.first().and_then(|first| first.split_once('/')) {
        let below = names
            .iter()
            .map(|name| name.strip_prefix(top)?.strip_prefix('/'));
        let Some(below) = below.collect() else { break };
        names = below;
    }
    names
}

/// Numbers the names, unless they already differ and are in order.
fn ordered(names: Vec<String>, order: impl Fn(&str, &str) -> Ordering) -> Vec<String> {
    if names
        .windows(2)
        .all(|pair| order(&pair[0], &pair[1]).is_lt())
        && names.iter().all(|name| !name.is_empty())
    {
        return names;
    }
    let width = names.len().to_string().len();
    let numbered = |(index, name)| {
        format!("{:0width$}-{name}", index + 1)
            .trim_end_matches('-')
            .to_owned()
    };
    names.iter().enumerate().map(numbered).collect()
}

pub fn native_tests(names: &[&str]) -> Vec<String> {
    let names = without_common_folder(names)
        .into_iter()
        .map(|name| plain(name, char::is_alphanumeric));
    ordered(names.collect(), natural_order)
}

fn group_name(name: &str, keeps: impl Fn(char) -> bool) -> String {
    match plain(name.strip_prefix("secret/").unwrap_or(name), keeps) {
        name if name.is_empty() || name == "secret" => "hidden".to_owned(),
        name if RESERVED.contains(&name.to_lowercase().as_str()) => format!("{name}-tests"),
        name => name,
    }
}

pub fn native_groups(names: &[&str]) -> Vec<String> {
    ordered(
        names
            .iter()
            .map(|name| group_name(name, char::is_alphanumeric))
            .collect(),
        natural_order,
    )
}

/// ICPC systems sort by bytes, some with the extension and some without.
pub fn icpc_tests(names: &[&str]) -> Vec<String> {
    let names = without_common_folder(names)
        .into_iter()
        .map(|name| plain(name, |c| c.is_ascii_alphanumeric()));
    ordered(names.collect(), |left, right| {
        if right.starts_with(left) {
            Ordering::Equal
        } else {
            left.cmp(right)
        }
    })
}

pub fn icpc_groups(names: &[&str]) -> Vec<String> {
    ordered(
        names
            .iter()
            .map(|name| group_name(name, |letter| letter.is_ascii_alphanumeric()))
            .collect(),
        str::cmp,
    )
}
