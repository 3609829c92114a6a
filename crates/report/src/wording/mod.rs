//! Puts the model's reasons into words. Every report gets its sentences here, so they all agree.
//!
//! The words are not escaped. Each report does that in the way that its format needs.

mod build;
mod case;
mod checks;
mod fault;
mod grades;
mod hand_in;
mod insight;
mod judgement;
mod mismatch;
mod packaging;
mod repair;
mod run;
mod similarity;
mod suite;
mod term;
#[cfg(test)]
mod tests;
mod verification;
mod workers;

pub use self::build::build_error;
pub use self::build::compile_failure_message;
pub(crate) use self::checks::CHECK_NOT_EARNED;
pub use self::fault::fault_as_error;
pub use self::grades::{reason_for_student, score_or};
pub(crate) use self::hand_in::lateness_note;
pub use self::hand_in::{date_and_time, hand_in_sentences, length_of_time};
pub(crate) use self::judgement::skipped_after_timeouts;
pub use self::judgement::{judgement_message, test_message};
pub use self::packaging::excess_over;
pub(crate) use self::run::explain_signal;
pub use self::similarity::{
    SIMILARITY_CAUTION, names_of_works, percent, similarity_notes, similarity_summary,
};
pub(crate) use self::suite::{missing_names, verdict_of_student_test};
pub use self::verification::shortfall_message;
pub use self::workers::NO_WORKER;

/// A value that a report says as a phrase or a sentence.
pub trait InWords {
    fn in_words(&self) -> String;
}

/// The words for each item.
pub fn each_in_words(items: &[impl InWords]) -> Vec<String> {
    items.iter().map(InWords::in_words).collect()
}

/// The words for a value that may be absent, or else an empty text.
pub(crate) fn words_or_empty(value: Option<&impl InWords>) -> String {
    value.map(InWords::in_words).unwrap_or_default()
}
