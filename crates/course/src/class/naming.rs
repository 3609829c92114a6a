//! Tells which problem a file or folder is named after, as students really name them.

use std::collections::HashMap;

use super::copies::split_brackets;
use judge_model::names::simplify_name;
use judge_model::problem::Problem;

/// Words that students put around a problem's name and that say nothing about which problem it is.
const TASK_WORDS: &str =
    "p pr prob problem t task e ex exercise q question z zad zadacha задача aufgabe ejercicio";
const FILLER: &str = "hw homework lab assignment week part no nr the my solution sol solved answer main program project \
    app final fixed new old copy v version master submission py cpp java";

fn is_filler(word: &str) -> bool {
    TASK_WORDS
        .split(' ')
        .chain(FILLER.split(' '))
        .any(|filler| filler == word)
}

/// Such as `task2`: surely the work on some problem, though nothing says which.
pub fn is_numbered_task(name: &str) -> bool {
    matches!(&words(name)[..], [word, number] if TASK_WORDS.split(' ').any(|known| known == word) && number.parse::<u8>().is_ok())
}

pub struct Names<'a> {
    problems: &'a [Problem],
    by_name: HashMap<String, Vec<usize>>,
}

/// Splits at punctuation, between letters and digits, and where a capital follows a small letter.
fn words(name: &str) -> Vec<String> {
    let letters: Vec<char> = unicode_normalization::UnicodeNormalization::nfc(name).collect();
    let together = |one: &char, next: &char| {
        one.is_alphanumeric()
            && next.is_alphanumeric()
            && one.is_numeric() == next.is_numeric()
            && !(one.is_lowercase() && next.is_uppercase())
    };
    letters
        .chunk_by(together)
        .map(|word| simplify_name(&String::from_iter(word)))
        .filter(|word| !word.is_empty())
        .take(64)
        .collect()
}

fn names_of(problem: &Problem) -> impl Iterator<Item = String> {
    problem
        .names()
        .map(|name| simplify_name(name))
        .filter(|name| !name.is_empty())
}

impl<'a> Names<'a> {
    pub fn new(problems: &'a [Problem]) -> Self {
        let mut by_name: HashMap<String, Vec<usize>> = HashMap::new();
        for (index, problem) in problems.iter().enumerate() {
            // A folder called `03-miner` is also just `miner`.
            let unnumbered = problem
                .id
                .split_once(['-', '_', '.', ' '])
                .filter(|(number, _)| number.parse::<u32>().is_ok());
            for name in names_of(problem).chain(unnumbered.map(|(_, rest)| simplify_name(rest))) {
                let known = by_name.entry(name).or_default();
                known.extend(Some(index).filter(|index| !known.contains(index)));
            }
        }
        // A problem that was copied to make another may still have the first one's title.
        for (name, known) in &mut by_name {
            let is_its_id = |index: &usize| simplify_name(&problems[*index].id) == *name;
            if known.iter().any(is_its_id) {
                known.retain(is_its_id);
            }
        }
        Self { problems, by_name }
    }

    /// The problems whose name this is, once numbers, filler and the student's own name are set aside. The longest
    /// reading wins, so `sum-2` is not `sum` where both exist.
    pub fn matches(&self, name: &str, student: &str) -> Vec<usize> {
        let (words, own) = (
            words(split_brackets(name).map_or(name, |(name, _)| name)),
            words(student),
        );
        // Canvas runs a student's names together.
        let is_own = |word: &String| match &own[..] {
            [joined] if word.len() > 2 => joined.starts_with(word) || joined.ends_with(word),
            _ => own.contains(word),
        };
        let is_idle =
            |word: &String| word.chars().all(char::is_numeric) || is_filler(word) || is_own(word);
        let last_start = words.iter().take_while(|word| is_idle(word)).count();
        let first_end = words.len() - words.iter().rev().take_while(|word| is_idle(word)).count();
        let readings = (0..=last_start)
            .flat_map(|start| (first_end.max(start + 1)..=words.len()).map(move |end| start..end));
        let found: Vec<(usize, &Vec<usize>)> = readings
            .map(|range| words[range].concat())
            .filter_map(|name| Some((name.len(), self.by_name.get(&name)?)))
            .collect();
        let longest = found.iter().map(|(length, _)| *length).max();
        let mut best: Vec<usize> = found
            .iter()
            .filter(|(length, _)| Some(*length) == longest)
            .flat_map(|(_, problems)| problems.iter().copied())
            .collect();
        best.sort_unstable();
        best.dedup();
        best
    }

    /// The problems that a path resembles without matching. Only ever a suggestion.
    pub fn resembles(&self, path: &str) -> Vec<usize> {
        let parts = path
            .rsplit_once('.')
            .map_or(path, |(stem, _)| stem)
            .split('/');
        let parts: Vec<String> = parts
            .map(|part| {
                words(part)
                    .into_iter()
                    .filter(|word| !word.starts_with(char::is_numeric) && !is_filler(word))
                    .collect()
            })
            .collect();
        let likeness = |name: &String, part: &String| match part.len() >= 3
            && name.len() >= 3
            && (part.contains(name) || name.contains(part))
        {
            true => 0.95,
            false => strsim::normalized_damerau_levenshtein(name, part),
        };
        let score = |problem: &Problem| {
            names_of(problem)
                .flat_map(|name| parts.iter().map(move |part| likeness(&name, part)))
                .fold(0.0, f64::max)
        };
        let scores: Vec<f64> = self.problems.iter().map(score).collect();
        let best = scores.iter().copied().fold(0.6, f64::max);
        (0..scores.len())
            .filter(|&index| scores[index] >= best)
            .collect()
    }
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
                Names::new(&problems).matches(name, "Ada Example"),
                Vec::from_iter(expected),
                "{name}"
            );
        }
    }

    #[test]
    fn a_misspelling_is_only_suggested() {
        let problems = problems();
        assert_eq!(Names::new(&problems).matches("KnigthGame", ""), [0usize; 0]);
        assert_eq!(
            Names::new(&problems).resembles("07.KnigthGame/Program.cs"),
            [1]
        );
        assert_eq!(Names::new(&problems).resembles("scratch.py"), [0usize; 0]);
    }

    proptest! {
        #[test]
        fn numbering_and_punctuation_never_change_the_match(before in "([0-9]{1,2}[. _-]{1,3})?", joint in "[ _.-]?", after in "( \\([1-9]\\))?", noise in "\\PC{0,20}") {
            let problems = problems();
            let names = Names::new(&problems);
            prop_assert_eq!(names.matches(&format!("{before}Bomb{joint}the{joint}basement{after}"), ""), [3]);
            prop_assert!(names.matches(&noise, &noise).iter().chain(&names.resembles(&noise)).all(|&index| index < problems.len()));
        }
    }
}
