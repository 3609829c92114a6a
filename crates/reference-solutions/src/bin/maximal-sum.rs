//! Maximal Sum: the first 3x3 block with the largest sum.

use std::io::{self, Write};
use std::str::SplitAsciiWhitespace;

fn main() -> io::Result<()> {
    let input = io::read_to_string(io::stdin())?;
    io::stdout().write_all(solve(&input).as_bytes())
}

const SIDE: usize = 3;

fn solve(input: &str) -> String {
    let mut tokens = input.split_ascii_whitespace();
    let rows = next_number(&mut tokens) as usize;
    let cols = next_number(&mut tokens) as usize;
    let mut matrix = vec![vec![0; cols]; rows];
    for value in matrix.iter_mut().flatten() {
        *value = next_number(&mut tokens);
    }

    let best = best_block(&matrix);
    let mut output = format!("Sum = {}\n", best.sum);
    for row in &matrix[best.top..best.top + SIDE] {
        let values = &row[best.left..best.left + SIDE];
        let texts: Vec<String> = values.iter().map(i64::to_string).collect();
        output += &texts.join(" ");
        output.push('\n');
    }
    output
}

fn next_number(tokens: &mut SplitAsciiWhitespace) -> i64 {
    let token = tokens.next().expect("more input");
    token.parse().expect("a number")
}

struct Block {
    top: usize,
    left: usize,
    sum: i64,
}

/// Of blocks with equal sums, the first in reading order.
fn best_block(matrix: &[Vec<i64>]) -> Block {
    let mut best = block_at(matrix, 0, 0);
    for top in 0..=matrix.len() - SIDE {
        for left in 0..=matrix[top].len() - SIDE {
            let block = block_at(matrix, top, left);
            if block.sum > best.sum {
                best = block;
            }
        }
    }
    best
}

fn block_at(matrix: &[Vec<i64>], top: usize, left: usize) -> Block {
    let mut sum = 0;
    for row in &matrix[top..top + SIDE] {
        sum += row[left..left + SIDE].iter().sum::<i64>();
    }
    Block { top, left, sum }
}

#[cfg(test)]
mod tests {
    use super::solve;

    #[test]
    fn the_best_sum_may_be_negative() {
        let input = "3 4\n-9 -1 -1 -1\n-9 -1 -1 -1\n-9 -1 -1 -2\n";
        assert_eq!(solve(input), "Sum = -10\n-1 -1 -1\n-1 -1 -1\n-1 -1 -2\n");
    }

    #[test]
    fn a_tie_goes_to_the_first_block_in_reading_order() {
        let input = "4 4\n0 0 0 5\n0 0 0 0\n0 0 0 0\n5 0 0 0\n";
        assert_eq!(solve(input), "Sum = 5\n0 0 5\n0 0 0\n0 0 0\n");
    }
}
