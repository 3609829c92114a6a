//! Reads the entries that may come in any order: lines or single words, as the mode says.

use std::io;

use judge_model::comparison::{CompareMode, Comparison};

use super::bounded_text::BoundedText;
use super::stream::{Position, Stream};
use super::word_reader::WordReader;

pub struct UnorderedEntry {
    /// Equal for entries that count as the same without a tolerance.
    pub hash: blake3::Hash,
    pub start: Position,
    /// Its first words, as many as the reader was asked to keep.
    pub words: Vec<SpacedWord>,
}

pub struct SpacedWord {
    pub blanks_before: BoundedText,
    pub text: BoundedText,
}

pub struct EntryReader<'a> {
    /// Holds the first word of the next entry that is not a blank line.
    reader: WordReader<'a>,
    /// The blank lines before that word that are still to be returned.
    blank_lines: u64,
    mode: CompareMode,
    most_kept_words: usize,
    hasher: blake3::Hasher,
}

impl<'a> EntryReader<'a> {
    /// Its entries are hashed, and none of their words are kept.
    pub fn new(stream: Stream<'a>, rules: &Comparison) -> io::Result<Self> {
        Self::keeping_words(stream, rules, 0)
    }

    pub fn keeping_words(
        stream: Stream<'a>,
        rules: &Comparison,
        most_kept_words: usize,
    ) -> io::Result<Self> {
        let mut reader = WordReader::new(stream, rules)?;
        reader.read_next()?;
        Ok(Self {
            blank_lines: reader.gap.newlines,
            reader,
            mode: rules.layout,
            most_kept_words,
            hasher: blake3::Hasher::new(),
        })
    }

    pub fn next_entry(&mut self) -> io::Result<Option<UnorderedEntry>> {
        if self.blank_lines > 0 {
            self.blank_lines -= 1;
            return Ok(Some(self.blank_line()));
        }
        if self.reader.has_ended() {
            return Ok(None);
        }
        let entry = self.read_entry()?;
        // The first newline only ends the entry's own line.
        self.blank_lines = self.reader.gap.newlines.saturating_sub(1);
        Ok(Some(entry))
    }

    /// A blank line has no position of its own, and is given that of the next line with a word.
    fn blank_line(&self) -> UnorderedEntry {
        UnorderedEntry {
            hash: blake3::hash(b""),
            start: self.reader.word_start.start_of_line(),
            words: Vec::new(),
        }
    }

    fn read_entry(&mut self) -> io::Result<UnorderedEntry> {
        let reader = &mut self.reader;
        let is_single_word = self.mode == CompareMode::UnorderedTokens;
        let start = if is_single_word {
            reader.word_start
        } else {
            reader.word_start.start_of_line()
        };
        let mut words = Vec::new();
        self.hasher.reset();
        loop {
            reader.gap.blanks.hash_into(&mut self.hasher);
            reader.word.hash_into(&mut self.hasher);
            if words.len() < self.most_kept_words {
                words.push(SpacedWord {
                    blanks_before: reader.gap.blanks.clone(),
                    text: reader.word.clone(),
                });
            }
            reader.read_next()?;
            if is_single_word || reader.gap.newlines > 0 || reader.has_ended() {
                let hash = self.hasher.finalize();
                return Ok(UnorderedEntry { hash, start, words });
            }
        }
    }
}
