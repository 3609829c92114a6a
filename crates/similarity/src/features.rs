//! Describes a program by a set of hashes, none of which depends on where in the program it comes from.

use std::hash::{BuildHasher, Hash};

use foldhash::HashMap;
use foldhash::quality::FixedState;
use judge_language::{LanguageFamily, Token, TokenKind};
use judge_model::digest::Digest;

use crate::program::{Program, Statement, Symbol, shape_of};

/// In symbols.
const PHRASE_LENGTH: usize = 4;
/// How many symbols on each side of a name describe its use.
const USE_REACH: usize = 2;
/// In tokens.
const SPELLING_LENGTH: usize = 3;
/// A feature counts again each time that it comes again, up to this many times.
const MOST_REPEATS: u8 = 3;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Aspect {
    /// What the program does, step by step.
    Structure,
    /// Its numbers and strings. A copier who changes them changes the output.
    Values,
    /// Names, comments, spacing and wrong outputs. They prove nothing by differing.
    Details,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Feature {
    pub family: LanguageFamily,
    pub aspect: Aspect,
    hash: u64,
}

/// Gathers a program's features. No two in the list are equal.
#[derive(Default)]
struct FeatureList {
    repeats: HashMap<Feature, u8>,
    features: Vec<Feature>,
}

pub fn hash(value: impl Hash) -> u64 {
    FixedState::default().hash_one(value)
}

impl Feature {
    fn new(family: LanguageFamily, aspect: Aspect, value: impl Hash) -> Self {
        let hash = hash(value);
        Self {
            family,
            aspect,
            hash,
        }
    }

    /// That of a whole name, number, literal or comment.
    pub fn of_token(family: LanguageFamily, token: &Token<'_>) -> Self {
        Self::new(family, Aspect::Details, ("token", token.text.trim()))
    }

    pub fn of_wrong_output(family: LanguageFamily, test_and_output: &(String, Digest)) -> Self {
        Self::new(family, Aspect::Details, ("output", test_and_output))
    }
}

pub fn features_of(program: &Program<'_>) -> Vec<Feature> {
    let families: Vec<LanguageFamily> = program
        .sources
        .iter()
        .map(|source| source.compared_family())
        .collect();
    let mut list = FeatureList::default();
    list.add_structure(program, &families);
    for statement in program.structure() {
        list.add_values(families[statement.file], &statement.tokens);
    }
    for Statement { file, tokens, .. } in &program.statements {
        list.add_spelling(families[*file], &program.sources[*file].text, tokens);
    }
    for (file, comment) in &program.comments {
        list.add_once(Feature::of_token(families[*file], comment));
        list.add_prose(families[*file], Aspect::Details, comment.text);
    }
    list.features
}

impl FeatureList {
    fn add_structure(&mut self, program: &Program<'_>, families: &[LanguageFamily]) {
        let mut last_uses: HashMap<u32, u64> = HashMap::default();
        let mut last_shape = 0;
        for statement in program.structure() {
            let mut add = |kind: &str, first: u64, second: u64| {
                let family = families[statement.file];
                self.add(Feature::new(
                    family,
                    Aspect::Structure,
                    (kind, first, second),
                ));
            };
            let shape = shape_of(&statement.symbols);
            add("statement", shape, 0);
            add("neighbours", last_shape, shape);
            last_shape = shape;
            for phrase in statement.symbols.windows(PHRASE_LENGTH) {
                add("phrase", shape_of(phrase), 0);
            }
            // One use of a variable and its next stay neighbours, whatever else is put between them or moved.
            for (index, symbol) in statement.symbols.iter().enumerate() {
                if let Symbol::Name(name) = *symbol {
                    let this_use = use_at(&statement.symbols, index);
                    add(
                        "uses",
                        last_uses.insert(name, this_use).unwrap_or(0),
                        this_use,
                    );
                }
            }
        }
    }

    fn add_values(&mut self, family: LanguageFamily, tokens: &[Token<'_>]) {
        for token in tokens {
            match token.kind {
                TokenKind::Number => {
                    self.add_once(Feature::new(family, Aspect::Values, token.text))
                }
                TokenKind::Literal => {
                    let inside = without_variables(token.text.trim_matches(['"', '\'', '`']));
                    self.add_once(Feature::new(family, Aspect::Values, ("literal", &inside)));
                    self.add_prose(family, Aspect::Values, &inside);
                }
                TokenKind::Word | TokenKind::Mark | TokenKind::Comment => {}
            }
        }
    }

    /// The names, and every short run of tokens just as it was typed.
    fn add_spelling(&mut self, family: LanguageFamily, text: &str, tokens: &[Token<'_>]) {
        for token in tokens.iter().filter(|token| token.kind != TokenKind::Mark) {
            self.add_once(Feature::of_token(family, token));
        }
        for run in tokens.windows(SPELLING_LENGTH) {
            let typed = &text[run[0].start..run[SPELLING_LENGTH - 1].range().end];
            self.add_once(Feature::new(family, Aspect::Details, ("typed", typed)));
        }
    }

    /// Each word of a comment or a string with the one before it, so that an edit leaves the rest to match.
    fn add_prose(&mut self, family: LanguageFamily, aspect: Aspect, prose: &str) {
        let mut last_word = "";
        for word in prose.split(|letter: char| !letter.is_alphanumeric()) {
            if !word.is_empty() {
                self.add_once(Feature::new(family, aspect, ("prose", last_word, word)));
                last_word = word;
            }
        }
    }

    fn add(&mut self, feature: Feature) {
        let repeats = self.repeats.entry(feature).or_default();
        if *repeats < MOST_REPEATS {
            let hash = hash((feature.hash, *repeats));
            self.features.push(Feature { hash, ..feature });
            *repeats += 1;
        }
    }

    fn add_once(&mut self, feature: Feature) {
        if self.repeats.insert(feature, 1).is_none() {
            self.features.push(feature);
        }
    }
}

/// A hash of the symbols around the name at `index`.
fn use_at(symbols: &[Symbol], index: usize) -> u64 {
    let start = index.saturating_sub(USE_REACH);
    let end = symbols.len().min(index + USE_REACH + 1);
    hash((index - start, shape_of(&symbols[start..end])))
}

/// A string may name variables, as `"{total}"` and `"$total"` do, and those change when they are renamed.
fn without_variables(string: &str) -> String {
    let mut kept = String::new();
    for part in string.split_inclusive(['{', '$']) {
        let is_in_name = |letter: char| letter.is_alphanumeric() || letter == '_';
        kept += if kept.is_empty() {
            part
        } else {
            part.trim_start_matches(is_in_name)
        };
    }
    kept
}
