//! Small phrases and colours that several pages share.

use std::fmt::{self, Display};

use judge_model::score::Number;
use judge_model::student_view::FeedbackPolicy;
use judge_model::verdict::Verdict;
use judge_report::statement::capitalised;

/// It is shown as a class of `colours.css`. Words always say the same as the colour.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Tone {
    Good,
    Part,
    Bad,
    /// Not settled yet.
    Open,
    #[default]
    None,
}

impl Tone {
    pub fn of_verdict(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Accepted => Self::Good,
            Verdict::Partial => Self::Part,
            Verdict::JudgeError => Self::Open,
            Verdict::Skipped => Self::None,
            _ => Self::Bad,
        }
    }

    pub fn of_score(score: Number, max_score: Number) -> Self {
        if score >= max_score {
            Self::Good
        } else if score.0 > 0.0 {
            Self::Part
        } else {
            Self::Bad
        }
    }
}

impl Display for Tone {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Good => "good",
            Self::Part => "part",
            Self::Bad => "bad",
            Self::Open => "open",
            Self::None => "none",
        })
    }
}

pub fn out_of(score: Number, max_score: Number) -> String {
    format!("{score} / {max_score}")
}

pub fn name_of_result(verdict: Verdict, policy: FeedbackPolicy) -> String {
    match verdict {
        Verdict::Accepted if policy == FeedbackPolicy::Samples => "Samples passed".to_owned(),
        Verdict::JudgeError => "Not graded".to_owned(),
        _ => capitalised(verdict.in_words()),
    }
}

/// The commands' messages have no capital and no full stop. One that starts with a file's name keeps that as it is.
pub fn sentence(words: &str) -> String {
    let first_word = words.split(' ').next().unwrap_or_default();
    let mut text = if first_word.chars().all(char::is_alphabetic) {
        capitalised(words)
    } else {
        words.to_owned()
    };
    if !text.ends_with(['.', '?', '!']) {
        text.push('.');
    }
    text
}
