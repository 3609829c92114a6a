//! Proposes smaller versions of an input without knowing its format. The validator weeds out what makes no sense, so
//! the proposals need only include the right guesses.

use super::cuts::possible_cuts;
use super::input_text::{InputText, WordPosition};

pub struct SmallerInputs<'a> {
    input: &'a str,
    text: InputText,
    /// The lowest character below the first line. In a grid that is usually the empty cell.
    plainest_character: char,
}

impl<'a> SmallerInputs<'a> {
    pub fn of(input: &'a str) -> Self {
        let text = InputText::split(input);
        let words_below_header = text.lines.iter().skip(1).flatten();
        let lowest = words_below_header.flat_map(|word| word.chars()).min();
        Self {
            input,
            plainest_character: lowest.unwrap_or('0'),
            text,
        }
    }

    /// Proposes inputs with lines or columns cut out, and then with one word made simpler. Each copies the whole input,
    /// so it is made only when it is asked for.
    pub fn boldest_first(&self) -> impl Iterator<Item = String> {
        let cuts = possible_cuts(&self.text).into_iter();
        let with_cuts = cuts.map(|cut| cut.apply_to(&self.text).join());
        let with_simpler_words = (0..self.text.lines.len())
            .flat_map(|line| self.text.positions_on(line))
            .flat_map(|position| self.with_simpler_word_at(position));
        with_cuts
            .chain(with_simpler_words)
            .filter(|proposal| self.is_progress(proposal))
    }

    fn with_simpler_word_at(&self, position: WordPosition) -> impl Iterator<Item = String> {
        let words = simpler_words(self.text.word(position), self.plainest_character);
        words.into_iter().map(move |word| {
            let mut text = self.text.clone();
            text.set_word(position, word);
            text.join()
        })
    }

    /// A proposal must be shorter than the input, or as long and sort before it, so that shrinking ends.
    fn is_progress(&self, proposal: &str) -> bool {
        (proposal.len(), proposal) < (self.input.len(), self.input)
    }
}

/// Numbers nearer to zero, and the word with one of its characters replaced by the plainest.
fn simpler_words(word: &str, plainest: char) -> Vec<String> {
    let mut words = Vec::new();
    if let Ok(number) = word.parse::<i64>() {
        for smaller in [0, number.signum(), number / 1000, number / 10, number / 2] {
            words.push(smaller.to_string());
        }
    }
    // A run of digits that is too long for an `i32` may be a row of cells, so its characters are simplified too.
    let is_surely_a_number = word.parse::<i32>().is_ok();
    if is_surely_a_number {
        return words;
    }
    for (offset, character) in word.char_indices() {
        if character > plainest {
            let before = &word[..offset];
            let after = &word[offset + character.len_utf8()..];
            words.push(format!("{before}{plainest}{after}"));
        }
    }
    words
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
                SmallerInputs::of(input)
                    .boldest_first()
                    .any(|proposal| proposal == smaller),
                "{input:?} to {smaller:?}"
            );
        }
    }

    proptest! {
        #[test]
        fn no_proposal_is_longer(input in "([0-4aя ]{0,5}\n){0,6}") {
            let smaller = SmallerInputs::of(&input);
            prop_assert!(smaller.boldest_first().all(|proposal| proposal.len() <= input.len() && proposal != input));
        }
    }
}
