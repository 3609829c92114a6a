//! Keeps an input for each kind of answer that the reference has given, and varies them in turn.
//!
//! A rare ending then gets as many variations as a common one.

use std::collections::{BTreeSet, HashSet};

use fastrand::Rng;
use judge_model::digest::Digest;

use super::search::{GeneratedInput, InputOrigin};
use super::variation::vary;

const MOST_KEPT: usize = 24;
/// One change among more bytes than this seldom makes a difference.
const LONGEST_KEPT: usize = 2048;
/// So many tries are made to find a variation that is new.
const MOST_TRIES: usize = 20;
/// An answer's last line tells how things ended. This many of its words count.
const WORDS_OF_ENDING: usize = 4;

pub struct KeptInputs {
    random: Rng,
    kinds: HashSet<AnswerKind>,
    inputs: Vec<(String, InputOrigin)>,
    next: usize,
    tried: HashSet<Digest>,
}

/// What an answer is like, whatever its values and its length.
#[derive(PartialEq, Eq, Hash)]
struct AnswerKind {
    ending: Vec<WordKind>,
    earlier_words: BTreeSet<WordKind>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
enum WordKind {
    Zero,
    Negative,
    Positive,
    /// It has letters that the input lacks, and so is one of the reference's own, such as `won:`.
    Message(String),
    Data,
}

impl KeptInputs {
    pub fn new(seed: u64) -> Self {
        Self {
            random: Rng::with_seed(seed),
            kinds: HashSet::new(),
            inputs: Vec::new(),
            next: 0,
            tried: HashSet::new(),
        }
    }

    pub fn keep_if_new(&mut self, input: &GeneratedInput, answer: &str) {
        self.tried.insert(Digest::of_bytes(&input.bytes));
        if input.bytes.len() > LONGEST_KEPT || self.inputs.len() >= MOST_KEPT {
            return;
        }
        if let Ok(text) = std::str::from_utf8(&input.bytes)
            && self.kinds.insert(AnswerKind::of(answer, text))
        {
            self.inputs.push((text.to_owned(), input.origin));
        }
    }

    pub fn next_variation(&mut self) -> Option<GeneratedInput> {
        self.next = (self.next + 1).checked_rem(self.inputs.len())?;
        let (text, origin) = &self.inputs[self.next];
        for _ in 0..MOST_TRIES {
            if let Some(varied) = vary(text, &mut self.random)
                && self.tried.insert(Digest::of_bytes(varied.as_bytes()))
            {
                return Some(GeneratedInput {
                    bytes: varied.into_bytes(),
                    origin: InputOrigin {
                        is_varied: true,
                        ..*origin
                    },
                });
            }
        }
        None
    }
}

impl AnswerKind {
    fn of(answer: &str, input: &str) -> Self {
        let answer = answer.trim_end();
        let (earlier, last) = answer.rsplit_once('\n').unwrap_or(("", answer));
        let kind_of = |word| WordKind::of(word, input);
        let ending = last.split_whitespace().take(WORDS_OF_ENDING);
        Self {
            ending: ending.map(kind_of).collect(),
            earlier_words: earlier.split_whitespace().map(kind_of).collect(),
        }
    }
}

impl WordKind {
    fn of(word: &str, input: &str) -> Self {
        let bare = word.trim_matches(|letter: char| !letter.is_alphanumeric() && letter != '-');
        match bare.parse::<f64>() {
            Ok(number) if number < 0.0 => Self::Negative,
            Ok(number) if number > 0.0 => Self::Positive,
            Ok(_) => Self::Zero,
            Err(_) if bare.chars().all(|letter| input.contains(letter)) => Self::Data,
            Err(_) => Self::Message(bare.to_owned()),
        }
    }
}
