//! Matrix Shuffling: swap the words of a matrix on command.

use std::io::{self, Write};
use std::str::SplitAsciiWhitespace;

fn main() -> io::Result<()> {
    let input = io::read_to_string(io::stdin())?;
    io::stdout().write_all(solve(&input).as_bytes())
}

fn solve(input: &str) -> String {
    let mut lines = input.lines();
    let mut header = lines.next().expect("a size").split_ascii_whitespace();
    let rows = next_number(&mut header);
    let cols = next_number(&mut header);
    let mut cells = Vec::new();
    for line in lines.by_ref().take(rows) {
        cells.extend(line.split_ascii_whitespace());
    }

    let mut output = String::new();
    for command in lines {
        if command.trim() == "END" {
            break;
        }
        let Some((first, second)) = cells_to_swap(command, rows, cols) else {
            output += "Invalid input!\n";
            continue;
        };
        cells.swap(first, second);
        for row in cells.chunks(cols) {
            output += &row.join(" ");
            output.push('\n');
        }
    }
    output
}

fn next_number(tokens: &mut SplitAsciiWhitespace) -> usize {
    let token = tokens.next().expect("more input");
    token.parse().expect("a number")
}

/// The positions, in reading order, of the two cells that a valid command names.
fn cells_to_swap(command: &str, rows: usize, cols: usize) -> Option<(usize, usize)> {
    let words: Vec<&str> = command.split_ascii_whitespace().collect();
    let ["swap", first_row, first_col, second_row, second_col] = words[..] else {
        return None;
    };
    let first = index_below(first_row, rows)? * cols + index_below(first_col, cols)?;
    let second = index_below(second_row, rows)? * cols + index_below(second_col, cols)?;
    Some((first, second))
}

fn index_below(word: &str, limit: usize) -> Option<usize> {
    let index = word.parse().ok()?;
    if index >= limit {
        return None;
    }
    Some(index)
}

#[cfg(test)]
mod tests {
    use super::{cells_to_swap, solve};

    #[test]
    fn swaps_accumulate_and_words_keep_their_spelling() {
        let input = "2 2\n007 END\nc d\nswap 0 0 1 1\nswap 2 0 0 0\nswap 0 0 0 1\nEND\n";
        assert_eq!(solve(input), "d END\nc 007\nInvalid input!\nEND d\nc 007\n");
    }

    #[test]
    fn a_cell_may_be_swapped_with_itself() {
        assert_eq!(cells_to_swap("swap 1 2 1 2", 2, 3), Some((5, 5)));
    }

    #[test]
    fn anything_but_an_exact_swap_is_invalid() {
        let malformed = [
            "",
            "swap 0 0 1",
            "swap 0 0 1 1 1",
            "Swap 0 0 1 1",
            "swap a 0 1 1",
        ];
        let outside = ["swap -1 0 0 0", "swap 0 3 0 0", "swap 0 0 2 0"];
        for command in malformed.into_iter().chain(outside) {
            assert_eq!(cells_to_swap(command, 2, 3), None, "{command}");
        }
    }
}
