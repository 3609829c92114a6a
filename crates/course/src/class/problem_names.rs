//! Tells which problem a file or folder is named after, as students really name them.

use std::collections::HashMap;

use judge_language::USUAL_MAIN_NAMES;
use judge_model::names::simplify_name;
use judge_model::problem::Problem;
use judge_model::submission::stem;

use super::copies::NumberedName;
use super::words::{is_filler, simple_words};

/// On a scale from 0 to 1, how alike two names must be for one to be suggested for the other.
const LEAST_LIKENESS: f64 = 0.6;
/// The likeness of two names of which one contains the other.
const CONTAINED_LIKENESS: f64 = 0.95;
/// In bytes. A shorter name turns up inside others by chance.
const SHORTEST_CONTAINED: usize = 3;
/// Stands between two numbers, so that `task1-1` is not `task11`.
const NUMBER_GAP: char = '-';

/// Problems are given by their index in the slice that it was made from.
pub struct ProblemNames<'a> {
    problems: &'a [Problem],
    by_simple_name: HashMap<String, Vec<usize>>,
}

impl<'a> ProblemNames<'a> {
    pub fn new(problems: &'a [Problem]) -> Self {
        let mut by_simple_name: HashMap<String, Vec<usize>> = HashMap::new();
        for (index, problem) in problems.iter().enumerate() {
            let mut names: Vec<String> = problem.names().map(|name| name_key(name)).collect();
            names.retain(|name| !name.is_empty());
            names.extend(id_without_number(&problem.id).map(name_key));
            for name in names {
                let bearers = by_simple_name.entry(name).or_default();
                if !bearers.contains(&index) {
                    bearers.push(index);
                }
            }
        }
        for (name, bearers) in &mut by_simple_name {
            prefer_ids(name, bearers, problems);
        }
        let stated: Vec<Option<String>> = problems.iter().map(stated_main_name).collect();
        for (index, name) in stated.iter().enumerate() {
            if let Some(own) = name
                && stated.iter().filter(|other| *other == name).count() == 1
            {
                by_simple_name.entry(own.clone()).or_insert(vec![index]);
            }
        }
        add_names_without_gaps(&mut by_simple_name);
        Self {
            problems,
            by_simple_name,
        }
    }

    /// The problems whose name this is, once numbers, filler and the student's own name are set aside at either end.
    /// The longest reading wins, so `sum-2` is not `sum` where both exist.
    pub fn matches(&self, name: &str, student: &str) -> Vec<usize> {
        let mut longest = 0;
        let mut best = Vec::new();
        for reading in readings(name, student) {
            let Some(bearers) = self.by_simple_name.get(&reading) else {
                continue;
            };
            let length = without_gaps(&reading).len();
            if length > longest {
                longest = length;
                best.clear();
            }
            if length == longest {
                best.extend(bearers);
            }
        }
        best.sort_unstable();
        best.dedup();
        best
    }

    /// The problems that a path resembles most. This is only ever a suggestion.
    pub fn resembles(&self, path: &str) -> Vec<usize> {
        let path = match path.rsplit_once('.') {
            Some((without_extension, _)) => without_extension,
            None => path,
        };
        let with_joined_numbers = self.named_if_numbers_are_joined(path);
        if !with_joined_numbers.is_empty() {
            return with_joined_numbers;
        }
        let parts: Vec<String> = path.split('/').map(without_numbers_and_filler).collect();
        let mut best_likeness = LEAST_LIKENESS;
        let mut best = Vec::new();
        for (index, problem) in self.problems.iter().enumerate() {
            let likeness = likeness_to_problem(&parts, problem);
            if likeness > best_likeness {
                best_likeness = likeness;
                best.clear();
            }
            if likeness == best_likeness {
                best.push(index);
            }
        }
        best
    }

    /// `ex1-2` may be meant for `ex12`, if it is no other problem's name.
    fn named_if_numbers_are_joined(&self, path: &str) -> Vec<usize> {
        for name in path.rsplit('/') {
            if !self.matches(name, "").is_empty() {
                continue;
            }
            for reading in readings(name, "") {
                if let Some(bearers) = self.by_simple_name.get(&without_gaps(&reading)) {
                    return bearers.clone();
                }
            }
        }
        Vec::new()
    }

    /// The problems with a name that could have been garbled into this one. Garbling spares ASCII, so such a name has
    /// other characters too, and its ASCII letters are still there.
    pub fn problems_that_could_garble_into(&self, garbled: &str) -> Vec<usize> {
        let spared = ascii_letters(garbled);
        let mut found = Vec::new();
        for (index, problem) in self.problems.iter().enumerate() {
            let mut names = problem.names();
            if names.any(|name| !name.is_ascii() && spared.contains(&ascii_letters(name))) {
                found.push(index);
            }
        }
        found
    }
}

/// What the problem's `entry` or `submit` tells students to call their main file, unless any problem's may be called so.
fn stated_main_name(problem: &Problem) -> Option<String> {
    let rules = &problem.hand_in;
    let file = rules.entry.as_ref().or(rules.required_files().next())?;
    let name = name_key(stem(file));
    (!name.is_empty() && !USUAL_MAIN_NAMES.contains(&name.as_str())).then_some(name)
}

fn name_key(name: &str) -> String {
    run_together(&simple_words(name))
}

fn run_together(words: &[String]) -> String {
    let mut joined = String::new();
    for word in words {
        if joined.ends_with(char::is_numeric) && word.starts_with(char::is_numeric) {
            joined.push(NUMBER_GAP);
        }
        joined.push_str(word);
    }
    joined
}

fn without_gaps(key: &str) -> String {
    key.replace(NUMBER_GAP, "")
}

/// Lets `ex12` find a problem called `ex1-2`, unless another is called `ex12`.
fn add_names_without_gaps(by_simple_name: &mut HashMap<String, Vec<usize>>) {
    let mut added: HashMap<String, Vec<usize>> = HashMap::new();
    for (name, bearers) in by_simple_name.iter() {
        let joined = without_gaps(name);
        if !by_simple_name.contains_key(&joined) {
            added.entry(joined).or_default().extend(bearers);
        }
    }
    for bearers in added.values_mut() {
        bearers.sort_unstable();
        bearers.dedup();
    }
    by_simple_name.extend(added);
}

fn simple_names(problem: &Problem) -> Vec<String> {
    let mut names: Vec<String> = problem.names().map(|name| simplify_name(name)).collect();
    names.retain(|name| !name.is_empty());
    names
}

/// The id without its leading number, if it has one. A problem called `03-miner` is also just `miner`.
fn id_without_number(id: &str) -> Option<&str> {
    let (number, rest) = id.split_once(['-', '_', '.', ' '])?;
    if number.parse::<u32>().is_err() {
        return None;
    }
    Some(rest)
}

/// Keeps only the `bearers` that have `name` as their id, if any do. A problem that was copied to make another may
/// still have the first one's title.
fn prefer_ids(name: &str, bearers: &mut Vec<usize>, problems: &[Problem]) {
    let mut with_this_id = bearers.clone();
    with_this_id.retain(|&index| name_key(&problems[index].id) == name);
    if !with_this_id.is_empty() {
        *bearers = with_this_id;
    }
}

/// The name's words run together, in each way that drops only words of no importance from its ends. `my_sum_2` gives
/// `mysum`, `mysum2`, `sum` and `sum2`.
fn readings(name: &str, student: &str) -> Vec<String> {
    let words = match NumberedName::with_brackets(name) {
        Some(copy) => simple_words(copy.name),
        None => simple_words(name),
    };
    let student_words = simple_words(student);
    let droppable_at_start = count_droppable(words.iter(), &student_words);
    let droppable_at_end = count_droppable(words.iter().rev(), &student_words);
    let mut readings = Vec::new();
    for start in 0..=droppable_at_start {
        let first_end = (words.len() - droppable_at_end).max(start + 1);
        for end in first_end..=words.len() {
            readings.push(run_together(&words[start..end]));
        }
    }
    readings
}

/// How many of the first words say nothing about which problem is meant.
fn count_droppable<'w>(words: impl Iterator<Item = &'w String>, student_words: &[String]) -> usize {
    let mut count = 0;
    for word in words {
        let is_number = word.chars().all(char::is_numeric);
        if !is_number && !is_filler(word) && !is_students_name(word, student_words) {
            break;
        }
        count += 1;
    }
    count
}

fn is_students_name(word: &String, student_words: &[String]) -> bool {
    // Canvas runs a student's names together.
    if let [joined] = student_words
        && word.len() >= SHORTEST_CONTAINED
    {
        return joined.starts_with(word) || joined.ends_with(word);
    }
    student_words.contains(word)
}

fn without_numbers_and_filler(name: &str) -> String {
    let mut words = simple_words(name);
    words.retain(|word| !word.starts_with(char::is_numeric) && !is_filler(word));
    words.concat()
}

/// The best likeness of any part of a path to any name of the problem.
fn likeness_to_problem(parts: &[String], problem: &Problem) -> f64 {
    let mut best: f64 = 0.0;
    for name in simple_names(problem) {
        for part in parts {
            best = best.max(likeness(&name, part));
        }
    }
    best
}

fn likeness(name: &str, part: &str) -> f64 {
    let are_long_enough = name.len().min(part.len()) >= SHORTEST_CONTAINED;
    if are_long_enough && (part.contains(name) || name.contains(part)) {
        return CONTAINED_LIKENESS;
    }
    strsim::normalized_damerau_levenshtein(name, part)
}

fn ascii_letters(name: &str) -> String {
    let letters: String = name.chars().filter(char::is_ascii_alphabetic).collect();
    letters.to_ascii_lowercase()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn problems() -> Vec<Problem> {
        let named = [
            ("diagonal-difference", ""),
            ("knight-game", "Knight Game"),
            ("squares-in-matrix", "2x2 Squares in Matrix"),
            ("bomb-the-basement", ""),
            ("bombs", ""),
            ("sum", "Сума"),
            ("sum-2", ""),
        ];
        named
            .map(|(id, title)| Problem {
                id: id.into(),
                title: title.into(),
                ..Problem::default()
            })
            .into()
    }

    #[test]
    fn names_match_as_students_write_them() {
        let problems = problems();
        let table = [
            ("01.DiagonalDifference", Some(0)),
            ("7.  Knight Game", Some(1)),
            ("P07_KNIGHTGAME_final (2)", Some(1)),
            ("ada_knight_game", Some(1)),
            ("2.2x2SquaresInMatrix", Some(2)),
            ("bomb_the_basement", Some(3)),
            ("08.Bombs", Some(4)),
            ("sum (2)", Some(5)),
            ("sum-1", Some(5)),
            ("1. СУМА", Some(5)),
            ("Sum2", Some(6)),
            ("sum_of_digits", None),
            ("bombs_basement", None),
            ("Program", None),
        ];
        for (name, expected) in table {
            assert_eq!(
                ProblemNames::new(&problems).matches(name, "Ada Example"),
                Vec::from_iter(expected),
                "{name}"
            );
        }
    }

    #[test]
    fn numbers_that_a_name_keeps_apart_are_not_joined() {
        let problems = ["task1", "task11", "ex1-2", "lab3-4", "lab34", "q56"].map(|id| Problem {
            id: id.into(),
            ..Problem::default()
        });
        let names = ProblemNames::new(&problems);
        let table = [
            ("task1-1", Some(0)),
            ("task11", Some(1)),
            ("task11-1", Some(1)),
            ("ex1-2", Some(2)),
            ("Ex_1.2-1", Some(2)),
            ("ex12", Some(2)),
            ("lab3_4", Some(3)),
            ("lab34", Some(4)),
            ("q5-6", None),
        ];
        for (name, expected) in table {
            assert_eq!(names.matches(name, ""), Vec::from_iter(expected), "{name}");
        }
        assert_eq!(names.resembles("q5-6.py"), [5]);
    }

    #[test]
    fn a_misspelling_is_only_suggested() {
        let problems = problems();
        assert_eq!(
            ProblemNames::new(&problems).matches("KnigthGame", ""),
            [0usize; 0]
        );
        assert_eq!(
            ProblemNames::new(&problems).resembles("07.KnigthGame/Program.cs"),
            [1]
        );
        assert_eq!(
            ProblemNames::new(&problems).resembles("scratch.py"),
            [0usize; 0]
        );
    }

    proptest! {
        #[test]
        fn numbering_and_punctuation_never_change_the_match(
            before in "([0-9]{1,2}[. _-]{1,3})?",
            joint in "[ _.-]?",
            after in "( \\([1-9]\\))?",
            noise in "\\PC{0,20}",
        ) {
            let problems = problems();
            let names = ProblemNames::new(&problems);
            let name = format!("{before}Bomb{joint}the{joint}basement{after}");
            prop_assert_eq!(names.matches(&name, ""), [3]);
            for index in [names.matches(&noise, &noise), names.resembles(&noise)].concat() {
                prop_assert!(index < problems.len());
            }
        }
    }
}
