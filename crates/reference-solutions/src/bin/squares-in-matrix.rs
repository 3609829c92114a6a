//! 2x2 Squares in Matrix: count the 2x2 blocks of one character.

use std::io::{self, Write};

fn main() -> io::Result<()> {
    let input = io::read_to_string(io::stdin())?;
    io::stdout().write_all(solve(&input).as_bytes())
}

fn solve(input: &str) -> String {
    let mut rows: Vec<Vec<&str>> = Vec::new();
    // The first line is the size, which the rows show anyway.
    for line in input.lines().skip(1) {
        rows.push(line.split_ascii_whitespace().collect());
    }
    let mut squares = 0;
    for two_rows in rows.windows(2) {
        squares += count_squares(&two_rows[0], &two_rows[1]);
    }
    format!("{squares}\n")
}

fn count_squares(upper_row: &[&str], lower_row: &[&str]) -> usize {
    let mut squares = 0;
    for (top, bottom) in upper_row.windows(2).zip(lower_row.windows(2)) {
        if top[0] == top[1] && top == bottom {
            squares += 1;
        }
    }
    squares
}

#[cfg(test)]
mod tests {
    use super::solve;

    #[test]
    fn blocks_may_overlap() {
        assert_eq!(solve("3 3\nx x x\nx x x\nx x x\n"), "4\n");
    }

    #[test]
    fn case_matters() {
        assert_eq!(solve("2 2\na a\na A\n"), "0\n");
    }

    #[test]
    fn a_single_row_or_column_holds_no_block() {
        assert_eq!(solve("1 3\na a a\n"), "0\n");
        assert_eq!(solve("3 1\na\na\na\n"), "0\n");
    }
}
