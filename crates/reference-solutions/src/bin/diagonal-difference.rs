//! Diagonal Difference: how far apart the sums of a square matrix's two diagonals are.

use std::io::{self, Write};

fn main() -> io::Result<()> {
    let input = io::read_to_string(io::stdin())?;
    io::stdout().write_all(solve(&input).as_bytes())
}

fn solve(input: &str) -> String {
    let mut numbers = input.split_ascii_whitespace().map(parse_number);
    let size = numbers.next().expect("a size") as usize;
    let cells: Vec<i64> = numbers.collect();

    let mut primary = 0;
    let mut secondary = 0;
    for (index, row) in cells.chunks(size).enumerate() {
        primary += row[index];
        secondary += row[size - 1 - index];
    }
    format!("{}\n", i64::abs_diff(primary, secondary))
}

fn parse_number(token: &str) -> i64 {
    token.parse().expect("an integer")
}

#[cfg(test)]
mod tests {
    use super::solve;

    #[test]
    fn either_diagonal_may_be_the_larger() {
        assert_eq!(solve("2\n5 1\n2 4\n"), "6\n");
        assert_eq!(solve("2\n1 5\n4 2\n"), "6\n");
    }

    #[test]
    fn the_centre_lies_on_both_diagonals() {
        assert_eq!(solve("1\n-7\n"), "0\n");
        assert_eq!(solve("3\n1 0 0\n0 9 0\n0 0 1\n"), "2\n");
    }
}
