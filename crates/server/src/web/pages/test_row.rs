//! One test in a result, with the same evidence and hints as in a terminal.

use judge_model::evidence::{Diff, DiffSide, Evidence};
use judge_model::student_view::StudentTest;
use judge_model::text::escape_text;
use judge_model::units::measured_time;
use judge_model::verdict::Verdict;
use judge_report::feedback::note_on_test;
use judge_report::wording::InWords;
use judge_report::{ExcerptOf, TitledExcerpt, excerpts_after_diff, excerpts_before_diff};

use super::words::Tone;

#[derive(Default)]
pub struct TestRow {
    pub name: String,
    pub tone: Tone,
    pub verdict: String,
    pub usage: String,
    pub reason: String,
    pub before_diff: Vec<ShownExcerpt>,
    pub diff: Option<Diff>,
    pub after_diff: Vec<ShownExcerpt>,
    pub hints: Vec<String>,
    pub is_unfolded: bool,
    /// For staff: where the test's input and answer are.
    pub files_path: Option<String>,
}

pub struct ShownExcerpt {
    pub title: &'static str,
    pub text: String,
}

impl TestRow {
    pub fn new(test: &StudentTest) -> Self {
        let mut row = Self {
            name: test.name.clone(),
            tone: Tone::of_verdict(test.verdict),
            verdict: note_on_test(test).unwrap_or_else(|| plain_verdict(test.verdict).to_owned()),
            ..Self::default()
        };
        if let Some(usage) = &test.usage {
            row.usage = format!(
                "{}, {}",
                measured_time(usage.cpu_ms),
                usage.memory.rounded()
            );
        }
        if let Some(details) = &test.details {
            row.reason = details
                .reason
                .as_ref()
                .map(|reason| escape_text(&reason.in_words()))
                .unwrap_or_default();
            if let Some(evidence) = &details.evidence {
                row.add_evidence(evidence);
            }
        }
        row.hints.extend(test.hint.clone());
        row
    }

    pub fn waiting(test: &StudentTest) -> Self {
        Self {
            name: test.name.clone(),
            verdict: "waiting".to_owned(),
            ..Self::default()
        }
    }

    /// For a run on somebody's own input, whose output was compared with nothing.
    pub fn leave_unchecked(&mut self) {
        if self.tone != Tone::Good {
            return;
        }
        self.verdict = "not checked".to_owned();
        self.tone = Tone::None;
        if !self
            .before_diff
            .iter()
            .any(|excerpt| excerpt.title == "output")
        {
            self.reason = "The program printed nothing.".to_owned();
        }
    }

    pub fn has_details(&self) -> bool {
        let has_evidence =
            self.diff.is_some() || !self.before_diff.is_empty() || !self.after_diff.is_empty();
        has_evidence || !self.reason.is_empty() || !self.hints.is_empty()
    }

    fn add_evidence(&mut self, evidence: &Evidence) {
        self.before_diff = excerpts_before_diff(evidence)
            .into_iter()
            .filter_map(shown)
            .collect();
        self.diff = evidence.diff.clone().filter(|diff| !diff.rows.is_empty());
        self.after_diff = excerpts_after_diff(evidence)
            .into_iter()
            .filter_map(shown)
            .collect();
        self.hints
            .extend(evidence.hint.as_ref().map(InWords::in_words));
    }
}

fn plain_verdict(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Accepted => "passed",
        other => other.in_words(),
    }
}

fn shown((title, excerpt, part): TitledExcerpt<'_>) -> Option<ShownExcerpt> {
    if excerpt.is_empty() {
        return None;
    }
    let lines = excerpt.lines.join("\n");
    let text = match part {
        _ if !excerpt.cut => lines,
        ExcerptOf::Start => format!("{lines}\n…"),
        ExcerptOf::End => format!("…\n{lines}"),
    };
    Some(ShownExcerpt { title, text })
}

/// A row's class, and the sign that says the same without colour.
pub fn style_of(side: &DiffSide) -> (&'static str, char) {
    match side {
        DiffSide::Both => ("both", ' '),
        DiffSide::Expected => ("good", '-'),
        DiffSide::Actual => ("bad", '+'),
    }
}
