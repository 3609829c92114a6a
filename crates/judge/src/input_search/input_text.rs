//! An input as lines of words, which is all that shrinking knows of its format.

use std::ops::Range;

#[derive(Clone)]
pub struct InputText {
    pub lines: Vec<Vec<String>>,
}

/// Both numbers count from 0.
#[derive(Clone, Copy)]
pub struct WordPosition {
    pub line: usize,
    pub word: usize,
}

impl InputText {
    pub fn split(input: &str) -> Self {
        let mut lines = Vec::new();
        for line in input.lines() {
            lines.push(line.split(' ').map(str::to_owned).collect());
        }
        Self { lines }
    }

    pub fn join(&self) -> String {
        let mut input = String::new();
        for words in &self.lines {
            input.push_str(&words.join(" "));
            input.push('\n');
        }
        input
    }

    pub fn word(&self, position: WordPosition) -> &str {
        &self.lines[position.line][position.word]
    }

    pub fn set_word(&mut self, position: WordPosition, word: String) {
        self.lines[position.line][position.word] = word;
    }

    pub fn positions_on(&self, line: usize) -> impl Iterator<Item = WordPosition> + use<> {
        (0..self.lines[line].len()).map(move |word| WordPosition { line, word })
    }

    /// How many columns a line has. Its columns are its words or, if it is one word, its characters.
    pub fn width(&self, line: usize) -> usize {
        match self.lines[line].as_slice() {
            [only_word] => only_word.chars().count(),
            words => words.len(),
        }
    }

    pub fn remove_columns(&mut self, line: usize, columns: Range<usize>) {
        let words = &mut self.lines[line];
        if let [only_word] = words.as_mut_slice() {
            let mut characters: Vec<char> = only_word.chars().collect();
            characters.drain(columns);
            *only_word = String::from_iter(characters);
        } else {
            words.drain(columns);
        }
    }
}
