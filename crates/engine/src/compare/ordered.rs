//! The comparison of two streams whose order matters.

use std::io;

use super::cursor::{Cursor, skip_common};
use super::words::{Item, is_blank};
use super::{Position, Rereadable};
use judge_model::comparison::{CompareMode, Comparison};

/// Where the answer and the output first differ, on each side.
pub fn first_difference(
    sources: [&dyn Rereadable; 2],
    starts: [Position; 2],
    rules: &Comparison,
) -> io::Result<Option<[Position; 2]>> {
    let (mut expected, mut actual) = (
        Cursor::new(sources[0], starts[0])?,
        Cursor::new(sources[1], starts[1])?,
    );
    let [mut wanted, mut got] = starts.map(Item::new);
    let mut first = true;
    loop {
        // Equal bytes are equal under every rule, so only what differs is read word by word.
        if skip_common(&mut expected, &mut actual, end_of_last_whole_word)? {
            first = false;
        }
        wanted.read(&mut expected, rules, first)?;
        got.read(&mut actual, rules, first)?;
        first = false;
        let one_ended = wanted.word.is_empty() != got.word.is_empty();
        if wanted.gap != got.gap || one_ended {
            return locate_in_gaps(sources, [&wanted, &got], rules.layout).map(Some);
        }
        if !wanted.word.matches(&got.word, rules.tolerance) {
            return Ok(Some([wanted.word_start, got.word_start]));
        }
        if wanted.word.is_empty() {
            return Ok(None);
        }
    }
}

fn end_of_last_whole_word(common: &[u8]) -> usize {
    let last_blank = common.iter().rposition(|&byte| is_blank(byte)).unwrap_or(0);
    common[..last_blank]
        .iter()
        .rposition(|&byte| !is_blank(byte))
        .map_or(0, |last| last + 1)
}

/// Passes over the line ends that both gaps have, so that the place is on the first line that differs.
fn locate_in_gaps(
    sources: [&dyn Rereadable; 2],
    items: [&Item; 2],
    layout: CompareMode,
) -> io::Result<[Position; 2]> {
    let mut expected = Cursor::new(sources[0], items[0].gap_start)?;
    let mut actual = Cursor::new(sources[1], items[1].gap_start)?;
    let lines_left = |item: &Item, cursor: &Cursor<'_>| item.word_start.line - cursor.position.line;
    if layout == CompareMode::Tokens {
        return Ok(items.map(|item| item.word_start));
    }
    if !matches!(layout, CompareMode::Exact | CompareMode::ExactLines) {
        // A stream that has ended counts as having any number of blank lines left.
        let common = items
            .iter()
            .filter(|item| !item.word.is_empty())
            .map(|item| item.gap.newlines)
            .min()
            .unwrap_or(0);
        for (item, cursor) in [(items[0], &mut expected), (items[1], &mut actual)] {
            let there = common.min(lines_left(item, cursor));
            for _ in 0..there {
                cursor.read_line(|_| ())?;
            }
            if there < common {
                let end = item.word_start;
                cursor.position = Position {
                    offset: end.offset,
                    line: item.gap_start.line + common,
                    line_start: end.offset,
                };
            }
        }
        if items.iter().any(|item| item.word.is_empty()) && common > 0 {
            return Ok([expected.position, actual.position]);
        }
    }
    let blanks = |common: &[u8]| common.iter().take_while(|&&byte| is_blank(byte)).count();
    let blanks_on_line = |common: &[u8]| {
        common
            .iter()
            .take_while(|&&byte| is_blank(byte) && byte != b'\n')
            .count()
    };
    match layout {
        CompareMode::Exact | CompareMode::ExactLines => {
            while skip_common(&mut expected, &mut actual, blanks)? {}
        }
        _ => while skip_common(&mut expected, &mut actual, blanks_on_line)? {},
    }
    Ok([expected.position, actual.position])
}
