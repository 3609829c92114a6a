//! Guesses which lines and columns can be cut out of an input, and which number counts them.

use std::cmp::Reverse;
use std::ops::Range;

use super::input_text::{InputText, WordPosition};

/// A longer line is taken for data, and none of its numbers for a count.
const MOST_WORDS_ON_COUNT_LINE: usize = 4;
/// A count of lines stands at most this many lines above the first of them.
const MOST_LINES_BELOW_COUNT: usize = 2;
/// At most this many numbers are tried as the count of a grid's columns.
const MOST_COLUMN_COUNTS: usize = 6;
/// In a long list of small numbers each may be a count, and their cuts would fill gigabytes. No more lines are
/// searched once there are this many cuts. Real counts stand near the top, and a shrunk input is searched further.
const ENOUGH_CUTS: usize = 50_000;

#[derive(Clone)]
pub struct Cut {
    /// The lines to remove, if any.
    lines: Range<usize>,
    columns: Option<ColumnCut>,
    /// A number to lower by as many lines or columns as are removed.
    count: Option<WordPosition>,
}

#[derive(Clone)]
struct ColumnCut {
    columns: Range<usize>,
    from_lines: Range<usize>,
}

impl Cut {
    pub fn apply_to(&self, text: &InputText) -> InputText {
        let mut text = text.clone();
        if let Some(position) = self.count {
            let count: usize = text.word(position).parse().unwrap_or(0);
            text.set_word(position, count.saturating_sub(self.size()).to_string());
        }
        if let Some(cut) = &self.columns {
            for line in cut.from_lines.clone() {
                text.remove_columns(line, cut.columns.clone());
            }
        }
        text.lines.drain(self.lines.clone());
        text
    }

    /// How many lines or columns it removes. A cut that removes both removes as many of each.
    fn size(&self) -> usize {
        match &self.columns {
            Some(cut) => cut.columns.len(),
            None => self.lines.len(),
        }
    }
}

/// Lists the cuts to try. Those that lower a count come first, since they are likelier to leave the input valid.
/// Within each kind, larger cuts come first.
pub fn possible_cuts(text: &InputText) -> Vec<Cut> {
    let mut cuts = Vec::new();
    for start in 0..text.lines.len() {
        if cuts.len() >= ENOUGH_CUTS {
            break;
        }
        for line in start.saturating_sub(MOST_LINES_BELOW_COUNT)..start {
            for count in possible_counts_on(text, line) {
                cuts.extend(cuts_of_counted_lines(text, start, count));
            }
        }
        if may_start_grid(text, start) {
            cuts.extend(cuts_of_columns(text, start));
        }
    }
    for lines in ever_smaller_parts(0..text.lines.len()) {
        cuts.push(Cut {
            lines,
            columns: None,
            count: None,
        });
    }
    cuts.sort_by_key(|cut| (cut.count.is_none(), Reverse(cut.size())));
    cuts
}

fn possible_counts_on(text: &InputText, line: usize) -> Vec<WordPosition> {
    if text.lines[line].len() > MOST_WORDS_ON_COUNT_LINE {
        return Vec::new();
    }
    text.positions_on(line).collect()
}

/// The cuts that make sense if the word at `count` says how many lines there are from `start` on.
fn cuts_of_counted_lines(text: &InputText, start: usize, count: WordPosition) -> Vec<Cut> {
    let Ok(height) = text.word(count).parse::<usize>() else {
        return Vec::new();
    };
    if height > text.lines.len() - start {
        return Vec::new();
    }
    let block = start..start + height;
    let is_square = block.clone().all(|line| text.width(line) == height);
    // A lone number above a square is its width too, so the square must stay one.
    let must_stay_square = is_square && text.lines[count.line].len() == 1;

    let mut cuts = Vec::new();
    for lines in ever_smaller_parts(block.clone()) {
        if is_square {
            cuts.extend(cuts_of_square(&block, &lines, count));
        }
        if !must_stay_square {
            cuts.push(Cut {
                lines,
                columns: None,
                count: Some(count),
            });
        }
    }
    cuts
}

/// Three cuts that remove these lines from a square and keep it square. One removes the columns at the same
/// positions as the lines, one the first columns, and one the last.
fn cuts_of_square(square: &Range<usize>, lines: &Range<usize>, count: WordPosition) -> Vec<Cut> {
    let same_columns = lines.start - square.start..lines.end - square.start;
    let first_columns = 0..lines.len();
    let last_columns = square.len() - lines.len()..square.len();
    let mut cuts = Vec::new();
    for columns in [same_columns, first_columns, last_columns] {
        cuts.push(Cut {
            lines: lines.clone(),
            columns: Some(ColumnCut {
                columns,
                from_lines: square.clone(),
            }),
            count: Some(count),
        });
    }
    cuts
}

/// Whether a grid may start at this line.
/// A grid is a run of lines of one width, or a list on one line. The second line may always start one, since the
/// first is often a header that has the same width by chance.
fn may_start_grid(text: &InputText, line: usize) -> bool {
    line <= 1 || text.width(line - 1) != text.width(line)
}

/// Removes columns from the grid that starts at this line, with and without lowering a number that may count them.
fn cuts_of_columns(text: &InputText, start: usize) -> Vec<Cut> {
    let width = text.width(start);
    if width <= 1 {
        return Vec::new();
    }
    let mut end = start;
    while end < text.lines.len() && text.width(end) == width {
        end += 1;
    }
    let counts = nearest_counts_above(text, start, width);

    let mut cuts = Vec::new();
    for columns in ever_smaller_parts(0..width) {
        let cut = Cut {
            lines: 0..0,
            columns: Some(ColumnCut {
                columns,
                from_lines: start..end,
            }),
            count: None,
        };
        for &count in &counts {
            cuts.push(Cut {
                count: Some(count),
                ..cut.clone()
            });
        }
        cuts.push(cut);
    }
    cuts
}

/// Where the lines above `start` hold this value as a possible count, from the nearest line up.
fn nearest_counts_above(text: &InputText, start: usize, value: usize) -> Vec<WordPosition> {
    let value = value.to_string();
    let mut counts = Vec::new();
    for line in (0..start).rev() {
        for position in possible_counts_on(text, line) {
            if text.word(position) == value {
                counts.push(position);
            }
            if counts.len() == MOST_COLUMN_COUNTS {
                return counts;
            }
        }
    }
    counts
}

/// The halves of a range, then its quarters, and so on down to single items. Each size starts from the end.
fn ever_smaller_parts(range: Range<usize>) -> Vec<Range<usize>> {
    let mut parts = Vec::new();
    if range.is_empty() {
        return parts;
    }
    let mut length = range.len();
    loop {
        length = length.div_ceil(2);
        for start in range.clone().step_by(length).rev() {
            parts.push(start..range.end.min(start + length));
        }
        if length == 1 {
            return parts;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_list_of_edges_has_few_cuts_and_is_halved_first() {
        let edges = |count: usize| format!("{count}\n{}", "4000 3000\n".repeat(count));
        let text = InputText::split(&edges(10_000));

        let cuts = possible_cuts(&text);

        assert!(cuts.len() < 4 * ENOUGH_CUTS, "{}", cuts.len());
        assert_eq!(cuts[0].apply_to(&text).join(), edges(5_000));
    }
}
