//! Words for how a student's grade came about, or why there is none.

use judge_model::grades::{AdjustmentReason, StudentNote, UngradedReason};
use judge_model::score::Number;

use super::InWords;

const DATE_AND_MINUTE: &str = "%F %R";

/// The score, or `if_ungraded` where there is none.
pub fn score_or(score: Option<Number>, if_ungraded: &str) -> String {
    match score {
        Some(score) => score.to_string(),
        None => if_ungraded.to_owned(),
    }
}

impl InWords for UngradedReason {
    fn in_words(&self) -> String {
        match self {
            Self::JudgeError(fault) => fault.in_words(),
            Self::Unreadable(file) => file.in_words(),
            Self::OnlyInEarlierAttempt { files } => format!(
                "only an earlier attempt has {files}; [[assign]] in overrides.toml takes or ignores it"
            ),
            Self::MayBeMeant { path } => format!("{path} may be meant for it"),
            Self::NotASource { path } => {
                format!("{path} is named after it, but is not a source file that can be graded")
            }
            Self::LatenessUnknown { status } => format!(
                "the site's `{status}` may mean that the work is late; \
                say `late = true` or `late = false` in an [[override]] in overrides.toml"
            ),
        }
    }
}

impl InWords for StudentNote {
    fn in_words(&self) -> String {
        match self {
            Self::Packaging(repair) => repair.in_words(),
            Self::Unreadable(file) => {
                format!("could not read {}: {}", file.path, file.reason.in_words())
            }
            Self::LatenessOverridden { late, reason } => {
                let when = if *late { "late" } else { "on time" };
                format!("counted as {when}: {reason}")
            }
            Self::AfterDeadline { handed_in, due } => format!(
                "counted as late: handed in {}, due {}",
                handed_in.strftime(DATE_AND_MINUTE),
                due.strftime(DATE_AND_MINUTE)
            ),
        }
    }
}

impl InWords for AdjustmentReason {
    fn in_words(&self) -> String {
        match self {
            Self::Late(penalty) => format!("late: less {penalty}"),
            Self::Override(reason) => reason.clone(),
        }
    }
}
