//! The kinds of entry in `overrides.toml`.

use judge_model::lateness::WrittenTime;
use judge_model::settings::amount;
use serde::Deserialize;
use toml::Spanned;

/// Sets one problem's score, or says whether a student was late or when their work came.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Decision {
    pub student: WrittenId,
    /// Without one, it holds in every grading.
    pub assignment: Option<WrittenId>,
    pub problem: Option<String>,
    #[serde(default, deserialize_with = "amount")]
    pub score: Option<f64>,
    pub late: Option<bool>,
    pub handed_in: Option<WrittenTime>,
    pub reason: String,
}

/// Says which problem a file is for, or that it is for none.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FileDecision {
    pub student: WrittenId,
    pub assignment: Option<WrittenId>,
    pub file: String,
    pub problem: Option<String>,
    #[serde(default)]
    pub ignore: bool,
}

/// Gives one student a later deadline.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Extension {
    pub student: WrittenId,
    /// Only a course without assignments may leave it out.
    pub assignment: Option<WrittenId>,
    pub due: WrittenTime,
    #[serde(default)]
    pub reason: String,
}

/// Says who a student of one assignment is in the term's gradebook.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Identity {
    pub student: WrittenId,
    pub assignment: WrittenId,
    pub id: WrittenId,
}

/// An id, and where it stands in the file.
#[derive(Clone, Deserialize)]
#[serde(from = "Spanned<TextOrNumber>")]
pub struct WrittenId {
    pub text: String,
    pub(super) offset: usize,
}

/// An id that is all digits may be written without quotes.
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected an id")]
enum TextOrNumber {
    Text(String),
    Number(u64),
}

impl From<Spanned<TextOrNumber>> for WrittenId {
    fn from(written: Spanned<TextOrNumber>) -> Self {
        let offset = written.span().start;
        let text = match written.into_inner() {
            TextOrNumber::Text(text) => text,
            TextOrNumber::Number(number) => number.to_string(),
        };
        Self { text, offset }
    }
}

impl WrittenId {
    pub(super) fn outside_file(text: &str) -> Self {
        Self {
            text: text.to_owned(),
            offset: 0,
        }
    }
}

impl Decision {
    pub fn is_about_lateness(&self) -> bool {
        self.late.is_some() || self.handed_in.is_some()
    }

    /// Whether it gives a problem and its score, or else is about lateness alone.
    pub(super) fn is_complete(&self) -> bool {
        if self.is_about_lateness() {
            return self.problem.is_none() && self.score.is_none();
        }
        self.problem.is_some() && self.score.is_some()
    }
}

impl FileDecision {
    /// Whether it either names a problem or ignores the file, but not both.
    pub(super) fn is_clear(&self) -> bool {
        self.problem.is_some() != self.ignore
    }
}

pub(super) fn text_of(id: &Option<WrittenId>) -> Option<&str> {
    id.as_ref().map(|id| id.text.as_str())
}
