//! Words for how a student's grade came about, or why there is none.

use judge_model::grades::{AdjustmentReason, StudentNote, UngradedReason};
use judge_model::score::Number;
use judge_model::text::count;

use super::InWords;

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
            Self::LatenessUnknown(doubt) => format!(
                "{}; say `late = true` or `late = false`, or give `handed-in`, in an [[override]] in overrides.toml",
                doubt.in_words()
            ),
            Self::DelayUnknown(penalty) => format!(
                "the work is late, but has no time on it to work out {penalty} from; \
                give `handed-in` in an [[override]] in overrides.toml"
            ),
            Self::BrokenClone(fault) => format!(
                "{}; or give `handed-in` or `late` in an [[override]] in overrides.toml",
                fault.in_words()
            ),
            Self::NotYetJudged => "a submission still waits to be judged".to_owned(),
            Self::JudgedOutOf(points) => {
                format!("the problem had {points} points when this was judged; rejudge it")
            }
            Self::Unmarked(items) => {
                format!(
                    "no mark yet for {}; `judge marks` writes the sheets",
                    items.join(", ")
                )
            }
        }
    }
}

/// Without the remedies, which are the teacher's, and without a judge error's details, which may give an answer away.
pub fn reason_for_student(reason: &UngradedReason) -> String {
    match reason {
        UngradedReason::JudgeError(_) => "the judge could not settle a result".to_owned(),
        UngradedReason::Unreadable(_) => "some of the work could not be read or placed".to_owned(),
        UngradedReason::OnlyInEarlierAttempt { files } => {
            format!("only an earlier attempt has {files}")
        }
        UngradedReason::MayBeMeant { .. }
        | UngradedReason::NotASource { .. }
        | UngradedReason::NotYetJudged => reason.in_words(),
        UngradedReason::JudgedOutOf(_) => {
            "the problem's points have changed, so this is to be judged again".to_owned()
        }
        UngradedReason::LatenessUnknown(_) => "it is not known whether the work is late".to_owned(),
        UngradedReason::DelayUnknown(_) => "it is not known how late the work is".to_owned(),
        UngradedReason::BrokenClone(_) => "the git history could not be read".to_owned(),
        UngradedReason::Unmarked(items) => format!("no mark yet for {}", items.join(", ")),
    }
}

impl InWords for StudentNote {
    fn in_words(&self) -> String {
        match self {
            Self::Packaging(repair) => repair.in_words(),
            Self::Unreadable(file) => {
                format!("could not read {}: {}", file.path, file.reason.in_words())
            }
        }
    }
}

impl InWords for AdjustmentReason {
    fn in_words(&self) -> String {
        match self {
            Self::Late { penalty, times } => match penalty.per {
                None => format!("late: less {penalty}"),
                Some(period) => format!(
                    "late: less {}, for {} begun at {penalty}",
                    penalty.in_all(*times),
                    count(*times as usize, period.name())
                ),
            },
            Self::Closed => "it came after the assignment had closed".to_owned(),
            Self::Override(reason) => reason.clone(),
        }
    }
}
