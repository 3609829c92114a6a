//! Bombs: set off cells of a matrix in order, each damaging its living neighbours.

use std::fmt::Write as _;
use std::io::{self, Write};
use std::ops::Range;
use std::str::SplitAsciiWhitespace;

fn main() -> io::Result<()> {
    let input = io::read_to_string(io::stdin())?;
    io::stdout().write_all(solve(&input).as_bytes())
}

fn solve(input: &str) -> String {
    let mut tokens = input.split_ascii_whitespace();
    let size = next_number(&mut tokens) as usize;
    let mut matrix = vec![vec![0; size]; size];
    for value in matrix.iter_mut().flatten() {
        *value = next_number(&mut tokens);
    }
    for bomb in tokens {
        let (row, col) = bomb.split_once(',').expect("a row,column pair");
        let row = row.parse().expect("a row");
        let col = col.parse().expect("a column");
        explode(&mut matrix, row, col);
    }
    report(&matrix)
}

fn next_number(tokens: &mut SplitAsciiWhitespace) -> i32 {
    let token = tokens.next().expect("more input");
    token.parse().expect("a number")
}

fn explode(matrix: &mut [Vec<i32>], row: usize, col: usize) {
    let power = matrix[row][col];
    if power <= 0 {
        return;
    }
    let size = matrix.len();
    // The block includes the bomb, which its own power brings to exactly 0.
    for cells in &mut matrix[around(row, size)] {
        for value in &mut cells[around(col, size)] {
            if *value > 0 {
                *value -= power;
            }
        }
    }
}

/// An index and its two neighbours, as far as they are below `size`.
fn around(index: usize, size: usize) -> Range<usize> {
    index.saturating_sub(1)..size.min(index + 2)
}

fn report(matrix: &[Vec<i32>]) -> String {
    let mut alive = 0;
    // The sum reaches 10^10, which needs more than 32 bits.
    let mut sum = 0_i64;
    for &value in matrix.iter().flatten() {
        if value > 0 {
            alive += 1;
            sum += i64::from(value);
        }
    }

    let mut output = format!("Alive cells: {alive}\nSum: {sum}\n");
    for row in matrix {
        for (col, value) in row.iter().enumerate() {
            write!(output, "{value}").expect("writing to a string cannot fail");
            output.push(if col + 1 < row.len() { ' ' } else { '\n' });
        }
    }
    output
}

#[cfg(test)]
mod tests {
    use super::solve;

    #[test]
    fn a_damaged_bomb_is_weaker_and_spares_dead_cells() {
        assert_eq!(
            solve("2\n3 5\n1 9\n0,0 0,1\n"),
            "Alive cells: 1\nSum: 4\n0 0\n-2 4\n"
        );
    }

    #[test]
    fn a_dead_bomb_does_nothing() {
        assert_eq!(
            solve("2\n3 1\n9 9\n0,0 0,1 0,0\n"),
            "Alive cells: 2\nSum: 12\n0 -2\n6 6\n"
        );
    }

    #[test]
    fn the_matrix_may_be_empty() {
        assert_eq!(solve("0\n\n"), "Alive cells: 0\nSum: 0\n");
    }

    #[test]
    fn the_sum_may_exceed_32_bits() {
        let input = format!("700\n{}\n", "10000 ".repeat(700 * 700));
        assert!(solve(&input).starts_with("Alive cells: 490000\nSum: 4900000000\n"));
    }
}
