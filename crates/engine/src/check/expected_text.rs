//! Looks in what a program printed for the texts and the patterns that a case names.

use std::fs::File;

use judge_model::case::{Expected, OutputStream, Unmet, compile_pattern};
use judge_model::comparison::{CompareMode, LetterCase};
use judge_model::error::{Error, Result};
use judge_model::mismatch::Hint;
use judge_model::text::escape_to_width;

use super::CheckResult;
use crate::Rereadable;
use crate::compare::word_edges::find_standing_alone;
use crate::compare::{folded, with_unix_line_ends};
use crate::offload::offload_if_large;

const QUOTED_COLUMNS: usize = 72;

/// What a program printed on one stream, ready to be searched.
struct Printed {
    stream: OutputStream,
    text: Vec<u8>,
    case: LetterCase,
}

/// The failure for the first of `contains`, `absent`, `matches` and `stderr-contains` that does not hold.
pub async fn check_text(
    expected: &Expected,
    output: &File,
    stderr: &str,
) -> Result<Option<CheckResult>> {
    let lists = [
        &expected.contains,
        &expected.absent,
        &expected.matches,
        &expected.stderr_contains,
    ];
    if lists.iter().all(|list| list.is_empty()) {
        return Ok(None);
    }
    let output = output.head(usize::MAX).map_err(Error::judge)?;
    let (expected, stderr) = (expected.clone(), stderr.to_owned());
    offload_if_large(output.len() as u64, move || {
        first_unmet(&expected, &output, stderr.as_bytes())
    })
    .await
}

fn first_unmet(expected: &Expected, output: &[u8], stderr: &[u8]) -> Result<Option<CheckResult>> {
    let case = expected.comparison.case;
    let on_stdout = Printed::new(OutputStream::Stdout, output, case);
    let on_stderr = Printed::new(OutputStream::Stderr, stderr, case);
    if let Some(mut failure) = on_stdout.first_lacking(&expected.contains) {
        if on_stderr.first_lacking(&expected.contains).is_none() {
            failure.evidence.hint = Some(Hint::PrintedOnStderr);
        }
        return Ok(Some(failure));
    }
    for printed in [&on_stdout, &on_stderr] {
        if let Some(text) = expected
            .absent
            .iter()
            .find(|text| printed.find(text, 0).is_some())
        {
            let (stream, text) = (printed.stream, shortened(text));
            return Ok(Some(Unmet::Holds { stream, text }.into()));
        }
    }
    for pattern in &expected.matches {
        if !is_matched(pattern, output, expected)? {
            let pattern = shortened(pattern);
            let mut failure = CheckResult::from(Unmet::NoMatch { pattern });
            failure.evidence.hint = on_stdout.hint_if_empty();
            return Ok(Some(failure));
        }
    }
    Ok(on_stderr.first_lacking(&expected.stderr_contains))
}

/// The pattern sees the output as the comparison does, so `$` usually holds before the last newline too.
fn is_matched(pattern: &str, output: &[u8], expected: &Expected) -> Result<bool> {
    let regex = compile_pattern(pattern, expected.comparison.case).map_err(Error::input)?;
    let plain = with_unix_line_ends(output);
    Ok(match expected.comparison.layout {
        CompareMode::Exact => regex.is_match(output),
        CompareMode::ExactLines => regex.is_match(&plain),
        CompareMode::Trimmed => regex.is_match(plain.trim_ascii()),
        _ => regex.is_match(&plain) || regex.is_match(plain.trim_ascii_end()),
    })
}

impl Printed {
    fn new(stream: OutputStream, text: &[u8], case: LetterCase) -> Self {
        let text = folded(&with_unix_line_ends(text), case);
        Self { stream, text, case }
    }

    /// Where the text ends, if it stands by itself at or after `from`.
    fn find(&self, text: &str, from: usize) -> Option<usize> {
        find_standing_alone(&self.text, &self.as_searched(text), from)
    }

    fn as_searched(&self, text: &str) -> Vec<u8> {
        folded(&with_unix_line_ends(text.as_bytes()), self.case)
    }

    /// The failure for the first text that does not follow those before it.
    fn first_lacking(&self, texts: &[String]) -> Option<CheckResult> {
        let mut from = 0;
        let mut previous = None;
        for text in texts {
            let Some(end) = self.find(text, from) else {
                return Some(self.lacking(text, previous));
            };
            (from, previous) = (end, Some(text.as_str()));
        }
        None
    }

    fn lacking(&self, text: &str, previous: Option<&str>) -> CheckResult {
        let comes_too_early = self.find(text, 0).is_some();
        let mut failure = CheckResult::from(Unmet::Lacks {
            stream: self.stream,
            text: shortened(text),
            after: if comes_too_early {
                previous.map(shortened)
            } else {
                None
            },
        });
        if !comes_too_early {
            failure.evidence.hint = self
                .hint_if_empty()
                .or_else(|| self.hint_if_nearly_there(text));
        }
        failure
    }

    fn hint_if_empty(&self) -> Option<Hint> {
        let is_empty = self.stream == OutputStream::Stdout && self.text.trim_ascii().is_empty();
        is_empty.then_some(Hint::PrintedNothing)
    }

    fn hint_if_nearly_there(&self, text: &str) -> Option<Hint> {
        if Self::new(self.stream, &self.text, LetterCase::Ignored)
            .find(text, 0)
            .is_some()
        {
            return Some(Hint::OnlyCaseDiffers);
        }
        memchr::memmem::find(&self.text, &self.as_searched(text))?;
        Some(Hint::InsideLongerWord)
    }
}

fn shortened(text: &str) -> String {
    escape_to_width(text, QUOTED_COLUMNS)
}
