//! Compares an output with an answer in bounded memory, and explains the first difference.

mod cursor;
mod hints;
mod ordered;
mod rows;

mod unordered;
mod window;
mod words;

#[cfg(test)]
mod tests;

use std::io;

use crate::Rereadable;
use judge_model::comparison::Comparison;
use judge_model::evidence::Diff;
use judge_model::mismatch::{Hint, Mismatch};

const BOM: &[u8] = b"\xef\xbb\xbf";

/// A place in a stream.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Position {
    offset: u64,
    /// Counted from 1.
    line: u64,
    line_start: u64,
}

pub struct OutputDifference {
    pub mismatch: Mismatch,
    pub diff: Diff,
    pub hint: Option<Hint>,
}

/// Nothing if the output is right.
pub fn compare(
    expected: &dyn Rereadable,
    actual: &dyn Rereadable,
    rules: &Comparison,
) -> io::Result<Option<OutputDifference>> {
    let skipped = if rules.skip_bom && actual.head(BOM.len())? == BOM {
        BOM.len() as u64
    } else {
        0
    };
    let starts = [Position::at_start(0), Position::at_start(skipped)];
    let sources = [expected, actual];
    let described = if rules.layout.is_unordered() {
        unordered::difference(sources, starts, rules)?
    } else {
        match ordered::first_difference(sources, starts, rules)? {
            Some(places) => {
                let (mismatch, diff) = window::describe(sources, places, rules)?;
                // All before these lines is equal, so hints need not read it again.
                let restart = if places[0].line == places[1].line {
                    places.map(Position::start_of_line)
                } else {
                    starts
                };
                let hint = hints::usual_cause(sources, restart, rules, &diff)?;
                return Ok(Some(OutputDifference {
                    mismatch,
                    diff,
                    hint,
                }));
            }
            None => None,
        }
    };
    let Some((mismatch, diff)) = described else {
        return Ok(None);
    };
    let hint = hints::usual_cause(sources, starts, rules, &diff)?;
    Ok(Some(OutputDifference {
        mismatch,
        diff,
        hint,
    }))
}

fn matches(
    sources: [&dyn Rereadable; 2],
    starts: [Position; 2],
    rules: &Comparison,
) -> io::Result<bool> {
    match rules.layout.is_unordered() {
        true => unordered::matches(sources, starts, rules),
        false => Ok(ordered::first_difference(sources, starts, rules)?.is_none()),
    }
}

impl Position {
    fn at_start(offset: u64) -> Self {
        Self {
            offset,
            line: 1,
            line_start: offset,
        }
    }

    fn start_of_line(self) -> Self {
        Self {
            offset: self.line_start,
            ..self
        }
    }
}
