//! Maximal Sum: the first 3x3 block with the largest sum.

use std::cmp::Reverse;
use std::io::{self, Write};

fn main() -> io::Result<()> {
    let input = io::read_to_string(io::stdin())?;
    io::stdout().write_all(solve(&input).as_bytes())
}

const SIDE: usize = 3;

fn solve(input: &str) -> String {
    let mut numbers = input
        .split_ascii_whitespace()
        .map(|token| token.parse::<i64>().expect("an integer"));
    let rows = numbers.next().expect("a height") as usize;
    let cols = numbers.next().expect("a width") as usize;
    let matrix: Vec<Vec<i64>> = (0..rows)
        .map(|_| numbers.by_ref().take(cols).collect())
        .collect();

    let block = |(top, left): (usize, usize)| {
        matrix[top..top + SIDE]
            .iter()
            .map(move |row| &row[left..left + SIDE])
    };
    let sum = |corner| block(corner).flatten().sum::<i64>();
    let corners = (0..=rows - SIDE).flat_map(|top| (0..=cols - SIDE).map(move |left| (top, left)));
    // Of equal keys `min_by_key` keeps the first, where `max_by_key` would keep the last.
    let best = corners
        .min_by_key(|&corner| Reverse(sum(corner)))
        .expect("at least one block");

    let mut output = format!("Sum = {}\n", sum(best));
    for row in block(best) {
        output += &row.iter().map(i64::to_string).collect::<Vec<_>>().join(" ");
        output.push('\n');
    }
    output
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
