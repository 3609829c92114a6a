//! Bomb the Basement: mark a disc of cells, then gather each column's marks at its top.

use std::io::{self, Write};
use std::str::SplitAsciiWhitespace;

fn main() -> io::Result<()> {
    let input = io::read_to_string(io::stdin())?;
    io::stdout().write_all(solve(&input).as_bytes())
}

struct Bomb {
    row: i32,
    col: i32,
    radius: i32,
}

impl Bomb {
    fn hits(&self, row: i32, col: i32) -> bool {
        (row - self.row).pow(2) + (col - self.col).pow(2) <= self.radius.pow(2)
    }
}

fn solve(input: &str) -> String {
    let mut tokens = input.split_ascii_whitespace();
    let rows = next_number(&mut tokens);
    let cols = next_number(&mut tokens);
    let bomb = Bomb {
        row: next_number(&mut tokens),
        col: next_number(&mut tokens),
        radius: next_number(&mut tokens),
    };

    let mut hits_by_column = Vec::new();
    for col in 0..cols {
        hits_by_column.push((0..rows).filter(|&row| bomb.hits(row, col)).count());
    }

    let mut output = String::new();
    for row in 0..rows as usize {
        for &hits in &hits_by_column {
            output.push(if row < hits { '1' } else { '0' });
        }
        output.push('\n');
    }
    output
}

fn next_number(tokens: &mut SplitAsciiWhitespace) -> i32 {
    let token = tokens.next().expect("more input");
    token.parse().expect("a number")
}

#[cfg(test)]
mod tests {
    use super::solve;

    #[test]
    fn radius_zero_hits_one_cell_which_rises() {
        assert_eq!(solve("3 3\n2 1 0\n"), "010\n000\n000\n");
    }

    #[test]
    fn the_blast_is_a_disc_and_not_a_diamond() {
        assert_eq!(solve("4 4\n0 0 3\n"), "1111\n1110\n1110\n1000\n");
    }
}
