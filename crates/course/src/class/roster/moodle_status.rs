//! Reads a worksheet's status, such as `Submitted for grading - 2 hours late - Graded`.
//!
//! Its words are translated, but its shape is not. A part with a date in it is an extension, and a part with any other
//! number is a length of time.

use judge_model::lateness::{Deadline, OwnDeadline};

use crate::class::dates::{has_year, parse_date};

const SEPARATORS: [&str; 3] = [" - ", " – ", " — "];

/// What a late mark holds in English, German, French, Spanish, Catalan, Italian, Portuguese, Dutch, Turkish, Russian
/// and Bulgarian.
const LATE_WORDS: [&str; 12] = [
    "late",
    "spät",
    "tard",
    "retraso",
    "después",
    "atras",
    "laat",
    "sonras",
    "закончился",
    "опозд",
    "закъсн",
    "късно",
];

#[derive(Default)]
pub struct MoodleStatus {
    pub is_late: bool,
    pub extension: Option<OwnDeadline>,
    /// The whole status, if it has a length of time in words that we do not know.
    pub unread: Option<String>,
}

impl MoodleStatus {
    /// `cells` are those that may be the status.
    pub fn read(cells: &[String]) -> Self {
        let mut status = Self::default();
        for cell in cells {
            for remark in remarks(cell) {
                if has_year(&remark) {
                    status.extension = Some(extension_in(&remark));
                } else if !remark.contains(char::is_numeric) {
                    continue;
                } else if LATE_WORDS.iter().any(|word| remark.contains(word)) {
                    status.is_late = true;
                } else {
                    status.unread = Some(cell.clone());
                }
            }
        }
        if status.is_late {
            status.unread = None;
        }
        status
    }
}

/// The parts after the first, in lower case.
pub fn remarks(cell: &str) -> Vec<String> {
    let [usual, others @ ..] = SEPARATORS;
    let mut text = cell.to_lowercase();
    for separator in others {
        text = text.replace(separator, usual);
    }
    let parts = text.trim_end_matches([' ', '-']).split(usual);
    parts.skip(1).map(str::to_owned).collect()
}

fn extension_in(remark: &str) -> OwnDeadline {
    let date = match remark.split_once(": ") {
        Some((_label, date)) => date,
        None => remark,
    };
    match parse_date(date) {
        Some(time) => OwnDeadline::Extension(Deadline::through_minute_of(time)),
        None => OwnDeadline::Unreadable,
    }
}
