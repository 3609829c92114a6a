//! Bomb the Basement: mark a disc of cells, then gather each column's marks at its top.

use std::io::{self, Write};

fn main() -> io::Result<()> {
    let input = io::read_to_string(io::stdin())?;
    io::stdout().write_all(solve(&input).as_bytes())
}

fn solve(input: &str) -> String {
    let numbers: Vec<i32> = input
        .split_ascii_whitespace()
        .map(|token| token.parse().expect("an integer"))
        .collect();
    let [rows, cols, bomb_row, bomb_col, radius] = numbers[..] else {
        panic!("expected five integers");
    };
    let is_hit =
        |row: i32, col: i32| (row - bomb_row).pow(2) + (col - bomb_col).pow(2) <= radius.pow(2);
    let hits_by_column: Vec<usize> = (0..cols)
        .map(|col| (0..rows).filter(|&row| is_hit(row, col)).count())
        .collect();

    let mut output = String::new();
    for row in 0..rows as usize {
        output.extend(
            hits_by_column
                .iter()
                .map(|&hits| if row < hits { '1' } else { '0' }),
        );
        output.push('\n');
    }
    output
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
