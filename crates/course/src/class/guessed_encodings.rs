//! Remembers which file names may be garbled.
//!
//! A name that is not UTF-8 is in its author's code page, and no archive or folder records which that is. A library
//! reads it as best it can. Nothing here corrects the result; it only keeps a wrong guess from deciding a grade.

use std::collections::BTreeMap;

use judge_model::names::simplify_name;
use judge_model::packaging::NameOrigin;
use unicode_normalization::UnicodeNormalization;

use super::words::split_as_written;

/// Holds the guessed characters rather than the names, because names are cut up and renamed on the way to a grade.
#[derive(Clone, Debug, Default)]
pub struct GuessedEncodings {
    characters: BTreeMap<char, NameOrigin>,
}

impl GuessedEncodings {
    pub(super) fn add(&mut self, name: &str, origin: NameOrigin) {
        for character in name.nfc() {
            if !character.is_ascii() {
                self.characters.insert(character, origin);
            }
        }
    }

    pub(super) fn add_all(&mut self, other: &Self) {
        self.characters.extend(&other.characters);
    }

    pub(super) fn is_empty(&self) -> bool {
        self.characters.is_empty()
    }

    /// The kind of archive or folder that the name's first guessed character came from. A certain name has none.
    pub(super) fn origin_of(&self, name: &str) -> Option<NameOrigin> {
        for character in name.chars() {
            if let Some(origin) = self.characters.get(&character) {
                return Some(*origin);
            }
        }
        None
    }

    pub(super) fn is_guessed(&self, name: &str) -> bool {
        self.origin_of(name).is_some()
    }

    /// Whether the name could match another by accident. Names are compared without accents and punctuation, so a
    /// Cyrillic `А` that came out as `Ç` would pass for `c`, and a word that came out as `╡─` would vanish.
    pub(super) fn could_mislead(&self, name: &str) -> bool {
        if !self.is_guessed(name) {
            return false;
        }
        for word in split_as_written(name) {
            let has_plain_letter = word.bytes().any(|byte| byte.is_ascii_alphabetic());
            if self.is_guessed(&word) && !has_plain_letter && simplify_name(&word).is_ascii() {
                return true;
            }
        }
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn could_mislead(name: &str) -> bool {
        let mut guessed = GuessedEncodings::default();
        guessed.add(name, NameOrigin::Zip);
        guessed.could_mislead(name)
    }

    #[test]
    fn words_that_would_vanish_or_pass_for_ascii_could_mislead() {
        for name in ["Ç", "taskÇ", "sum ╡─", "sum¼"] {
            assert!(could_mislead(name), "{name}");
        }
    }

    #[test]
    fn accented_words_and_other_scripts_are_trusted_when_they_match() {
        for name in ["sum", "Größe", "1. ecuación", "Сума"] {
            assert!(!could_mislead(name), "{name}");
        }
    }
}
