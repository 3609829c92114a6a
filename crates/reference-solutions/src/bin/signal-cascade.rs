//! Signal Cascade: spread one signal through a grid of digits in which each cell overloads at most once.

use std::io::{self, Write};

fn main() -> io::Result<()> {
    let input = io::read_to_string(io::stdin())?;
    io::stdout().write_all(solve(&input).as_bytes())
}

const OVERLOADED: u8 = 10;

fn solve(input: &str) -> String {
    let mut tokens = input.split_ascii_whitespace();
    let mut next = || tokens.next().expect("more input");
    let height: usize = next().parse().expect("a height");
    let width: usize = next().parse().expect("a width");
    let mut grid: Vec<Vec<u8>> = (0..height)
        .map(|_| next().bytes().map(|digit| digit - b'0').collect())
        .collect();
    let start: (usize, usize) = (
        next().parse().expect("a row"),
        next().parse().expect("a column"),
    );

    let mut signals = vec![start];
    while let Some((row, col)) = signals.pop() {
        if grid[row][col] == OVERLOADED {
            continue;
        }
        grid[row][col] += 1;
        if grid[row][col] == OVERLOADED {
            // The block includes the cell itself, which now ignores signals.
            for near_row in row.saturating_sub(1)..height.min(row + 2) {
                signals.extend(
                    (col.saturating_sub(1)..width.min(col + 2))
                        .map(|near_col| (near_row, near_col)),
                );
            }
        }
    }

    let mut output = String::new();
    for row in grid {
        output.extend(
            row.iter()
                .map(|level| char::from(b'0' + level % OVERLOADED)),
        );
        output.push('\n');
    }
    output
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
