//! A regular expression in `languages.toml` or `frameworks.toml`.

use std::sync::OnceLock;

use regex_lite::Regex;
use serde::{Deserialize, Serialize};

/// It is compiled when first used, since most commands need few of them.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(transparent)]
pub struct Pattern {
    text: String,
    #[serde(skip)]
    compiled: OnceLock<Regex>,
}

impl Pattern {
    pub(crate) fn regex(&self) -> &Regex {
        self.compiled
            .get_or_init(|| Regex::new(&self.text).expect("a test compiles every built-in pattern"))
    }

    /// Matches what either does.
    pub(crate) fn or(&self, other: &Self) -> Self {
        Self {
            text: format!("(?:{})|(?:{})", self.text, other.text),
            compiled: OnceLock::new(),
        }
    }

    pub(crate) fn is_match(&self, text: &str) -> bool {
        self.regex().is_match(text)
    }
}
