//! The words of each language that a student cannot rename.

use std::sync::LazyLock;

use foldhash::HashMap;
use judge_language::LanguageFamily;
use serde::Deserialize;

static VOCABULARIES: LazyLock<HashMap<LanguageFamily, Vocabulary>> = LazyLock::new(read_all);

#[derive(Clone, Copy, PartialEq)]
pub enum WordRole {
    Keyword,
    Ignored,
    Name,
}

#[derive(Clone)]
pub struct Vocabulary {
    /// The first of the families that share it. Programs are compared only within one.
    pub family: LanguageFamily,
    pub ignores_case: bool,
    roles: HashMap<String, WordRole>,
}

#[derive(Deserialize)]
struct VocabularyFile {
    vocabulary: Vec<VocabularyRow>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct VocabularyRow {
    families: Vec<LanguageFamily>,
    #[serde(default)]
    ignores_case: bool,
    keywords: String,
    ignored: String,
}

impl Vocabulary {
    /// Nothing for a language that we do not know.
    pub fn of(family: LanguageFamily) -> Option<&'static Self> {
        VOCABULARIES.get(&family)
    }

    pub fn role_of(&self, word: &str) -> WordRole {
        self.roles.get(word).copied().unwrap_or(WordRole::Name)
    }
}

fn read_all() -> HashMap<LanguageFamily, Vocabulary> {
    let file: VocabularyFile = toml::from_str(include_str!("../assets/vocabulary.toml"))
        .expect("a test reads the vocabularies");
    let mut all = HashMap::default();
    for row in file.vocabulary {
        let mut roles = HashMap::default();
        for (words, role) in [
            (&row.keywords, WordRole::Keyword),
            (&row.ignored, WordRole::Ignored),
        ] {
            roles.extend(words.split_whitespace().map(|word| (word.to_owned(), role)));
        }
        let vocabulary = Vocabulary {
            family: row.families[0],
            ignores_case: row.ignores_case,
            roles,
        };
        all.extend(
            row.families
                .iter()
                .map(|family| (*family, vocabulary.clone())),
        );
    }
    all
}

#[cfg(test)]
mod tests {
    use judge_language::Languages;

    use super::*;

    #[test]
    fn every_built_in_language_with_sources_has_one() {
        for language in Languages::built_in().all() {
            let has_sources = !matches!(
                language.family,
                LanguageFamily::Executable | LanguageFamily::Script
            );
            assert_eq!(
                Vocabulary::of(language.family).is_some(),
                has_sources,
                "{}",
                language.name
            );
        }
    }
}
