//! Signal Cascade: spread one signal through a grid of digits in which each cell overloads at most once.

use std::io::{self, Write};
use std::ops::Range;
use std::str::SplitAsciiWhitespace;

fn main() -> io::Result<()> {
    let input = io::read_to_string(io::stdin())?;
    io::stdout().write_all(solve(&input).as_bytes())
}

/// A cell that reaches this level signals its neighbours, ignores further signals, and is printed as 0.
const OVERLOADED: u8 = 10;

fn solve(input: &str) -> String {
    let mut tokens = input.split_ascii_whitespace();
    let height = next_number(&mut tokens);
    let _width = next_number(&mut tokens);
    let mut grid: Vec<Vec<u8>> = Vec::new();
    for row in tokens.by_ref().take(height) {
        grid.push(row.bytes().map(|digit| digit - b'0').collect());
    }
    let start_row = next_number(&mut tokens);
    let start_col = next_number(&mut tokens);

    send_signal(&mut grid, start_row, start_col);

    let mut output = String::new();
    for row in grid {
        for level in row {
            output.push(char::from(b'0' + level % OVERLOADED));
        }
        output.push('\n');
    }
    output
}

fn next_number(tokens: &mut SplitAsciiWhitespace) -> usize {
    let token = tokens.next().expect("more input");
    token.parse().expect("a number")
}

fn send_signal(grid: &mut [Vec<u8>], start_row: usize, start_col: usize) {
    let mut signals = vec![(start_row, start_col)];
    while let Some((row, col)) = signals.pop() {
        if grid[row][col] == OVERLOADED {
            continue;
        }
        grid[row][col] += 1;
        if grid[row][col] < OVERLOADED {
            continue;
        }
        // The block includes the cell itself, which will ignore the signal.
        for near_row in around(row, grid.len()) {
            for near_col in around(col, grid[row].len()) {
                signals.push((near_row, near_col));
            }
        }
    }
}

/// An index and its two neighbours, as far as they are below `size`.
fn around(index: usize, size: usize) -> Range<usize> {
    index.saturating_sub(1)..size.min(index + 2)
}

#[cfg(test)]
mod tests {
    use super::solve;

    #[test]
    fn a_low_cell_absorbs_the_signal() {
        assert_eq!(solve("1 3\n989\n0 1\n"), "999\n");
    }

    #[test]
    fn an_overload_reaches_diagonal_neighbours() {
        assert_eq!(solve("3 3\n900\n090\n000\n0 0\n"), "021\n201\n111\n");
    }

    #[test]
    fn an_overloaded_cell_stays_at_zero() {
        assert_eq!(solve("2 2\n99\n99\n1 1\n"), "00\n00\n");
    }
}
