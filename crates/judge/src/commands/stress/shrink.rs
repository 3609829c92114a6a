//! Proposes smaller versions of an input without knowing its format. The validator weeds out what makes no sense, so
//! these need only include the right guesses: that a number counts the lines, the words or the cells after it.

use std::ops::Range;
use std::rc::Rc;

/// Lines of words.
type Text = Vec<Vec<String>>;
/// A word's line and position.
type Place = (usize, usize);

const MOST_COUNTERS: usize = 6;

#[derive(Clone, Default)]
struct Cut {
    lines: Range<usize>,
    /// These columns go from these lines.
    columns: Option<(Range<usize>, Range<usize>)>,
    /// Each is lowered by the number of lines or columns cut.
    counter: Option<Place>,
}

/// Boldest first. Each is shorter than the input or sorts before it, so shrinking ends.
pub fn candidates(input: String) -> impl Iterator<Item = String> {
    let text: Rc<Text> = Rc::new(
        input
            .lines()
            .map(|line| line.split(' ').map(str::to_owned).collect())
            .collect(),
    );
    let (for_cuts, for_words) = (Rc::clone(&text), Rc::clone(&text));
    let cuts = cuts(&text)
        .into_iter()
        .map(move |cut| apply(&for_cuts, &cut));
    let places: Vec<Place> = text
        .iter()
        .enumerate()
        .flat_map(|(line, words)| (0..words.len()).map(move |word| (line, word)))
        .collect();
    let plainest = text
        .iter()
        .skip(1)
        .flatten()
        .flat_map(|word| word.chars())
        .min()
        .unwrap_or('0');
    let simpler = places.into_iter().flat_map(move |(line, word)| {
        let text = Rc::clone(&for_words);
        simpler_words(&text[line][word], plainest)
            .into_iter()
            .map(move |replacement| {
                let mut changed = (*text).clone();
                changed[line][word] = replacement;
                changed
            })
    });
    let joined = cuts.chain(simpler).map(|text| {
        text.iter()
            .map(|words| words.join(" ") + "\n")
            .collect::<String>()
    });
    joined.filter(move |candidate| (candidate.len(), candidate) < (input.len(), &input))
}

/// Words, or the characters of a line that is one word.
fn width(words: &[String]) -> usize {
    if let [only] = words {
        only.chars().count()
    } else {
        words.len()
    }
}

/// Halves, then quarters, and so on down to single items, from the end.
fn pieces(range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let lengths = std::iter::successors(Some(range.len().div_ceil(2)), |&length| {
        (length > 1).then(|| length.div_ceil(2))
    });
    lengths
        .filter(|&length| length > 0)
        .flat_map(move |length| {
            range.clone().step_by(length).rev().map({
                let end = range.end;
                move |start| start..(start + length).min(end)
            })
        })
}

fn cuts(text: &Text) -> Vec<Cut> {
    let counters = |value: usize, before: usize| {
        let places = (0..before)
            .rev()
            .filter(|&line| text[line].len() <= 4)
            .flat_map(|line| (0..text[line].len()).map(move |word| (line, word)));
        places
            .filter(move |&(line, word)| text[line][word] == value.to_string())
            .take(MOST_COUNTERS)
            .collect::<Vec<Place>>()
    };
    let (mut counted, mut free) = (Vec::new(), Vec::new());
    for start in 0..text.len() {
        // A number just above may count the lines from here.
        let above = (start.saturating_sub(2)..start).filter(|&line| text[line].len() <= 4);
        for (line, word) in
            above.flat_map(|line| (0..text[line].len()).map(move |word| (line, word)))
        {
            let Some(count) = text[line][word]
                .parse::<usize>()
                .ok()
                .filter(|&count| count > 0 && count <= text.len() - start)
            else {
                continue;
            };
            let (block, counter) = (start..start + count, Some((line, word)));
            let is_square = text[block.clone()]
                .iter()
                .all(|words| width(words) == count);
            for lines in pieces(block.clone()) {
                let same = lines.start - start..lines.end - start;
                for columns in [same.clone(), 0..same.len(), count - same.len()..count]
                    .into_iter()
                    .filter(|_| is_square)
                {
                    counted.push(Cut {
                        lines: lines.clone(),
                        columns: Some((block.clone(), columns)),
                        counter,
                    });
                }
                counted.extend((!is_square || text[line].len() > 1).then_some(Cut {
                    lines,
                    columns: None,
                    counter,
                }));
            }
        }
        // A run of lines of one width is a grid, or a list on one line.
        let wide = width(&text[start]);
        if start == 0 || width(&text[start - 1]) != wide || start == 1 {
            let block = start
                ..start
                    + text[start..]
                        .iter()
                        .take_while(|words| width(words) == wide)
                        .count();
            for columns in pieces(0..wide).filter(|_| wide > 1) {
                let cut = Cut {
                    columns: Some((block.clone(), columns)),
                    ..Cut::default()
                };
                counted.extend(counters(wide, start).into_iter().map(|place| Cut {
                    counter: Some(place),
                    ..cut.clone()
                }));
                free.push(cut);
            }
        }
    }
    free.extend(pieces(0..text.len()).map(|lines| Cut {
        lines,
        ..Cut::default()
    }));
    for cuts in [&mut counted, &mut free] {
        cuts.sort_by_key(|cut| std::cmp::Reverse(cut.amount()));
    }
    counted.into_iter().chain(free).collect()
}

impl Cut {
    fn amount(&self) -> usize {
        self.columns
            .as_ref()
            .map_or(self.lines.len(), |(_, columns)| columns.len())
    }
}

fn apply(text: &Text, cut: &Cut) -> Text {
    let mut text = text.clone();
    if let Some((line, word)) = cut.counter {
        text[line][word] = text[line][word]
            .parse::<usize>()
            .unwrap_or(0)
            .saturating_sub(cut.amount())
            .to_string();
    }
    if let Some((block, columns)) = &cut.columns {
        for words in &mut text[block.clone()] {
            match &mut words[..] {
                [only] => {
                    *only = only
                        .chars()
                        .enumerate()
                        .filter(|(index, _)| !columns.contains(index))
                        .map(|(_, letter)| letter)
                        .collect()
                }
                _ => drop(words.drain(columns.clone())),
            }
        }
    }
    text.drain(cut.lines.clone());
    text
}

fn simpler_words(word: &str, plainest: char) -> Vec<String> {
    let numbers = word
        .parse::<i64>()
        .into_iter()
        .flat_map(|number| [0, number.signum(), number / 1000, number / 10, number / 2]);
    let cells = word
        .char_indices()
        .filter(|&(_, letter)| letter > plainest && word.parse::<i32>().is_err());
    let cells = cells.map(|(at, letter)| {
        format!(
            "{}{plainest}{}",
            &word[..at],
            &word[at + letter.len_utf8()..]
        )
    });
    numbers
        .map(|number| number.to_string())
        .chain(cells)
        .collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn counts_follow_what_they_count() {
        let table = [
            ("3\nabc\ndef\nghi\n", "2\nab\nde\n"),
            ("2 3\n1 2 3\n4 5 6\n", "2 2\n1 2\n4 5\n"),
            ("2 3\n1 2 3\n4 5 6\n", "1 3\n4 5 6\n"),
            ("4\n7 8 9 6\n", "2\n7 8\n"),
            ("go\nup\nEND\n", "go\nEND\n"),
            ("5 -900\n", "5 -1\n"),
        ];
        for (input, smaller) in table {
            assert!(
                candidates(input.to_owned()).any(|candidate| candidate == smaller),
                "{input:?} to {smaller:?}"
            );
        }
    }

    proptest! {
        #[test]
        fn no_candidate_is_longer(input in "([0-4aя ]{0,5}\n){0,6}") {
            prop_assert!(candidates(input.clone()).all(|candidate| candidate.len() <= input.len() && candidate != input));
        }
    }
}
