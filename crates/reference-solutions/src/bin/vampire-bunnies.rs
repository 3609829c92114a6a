//! Radioactive Mutant Vampire Bunnies: a player runs for the edge while bunnies spread.

use std::io::{self, Write};
use std::str::SplitAsciiWhitespace;

fn main() -> io::Result<()> {
    let input = io::read_to_string(io::stdin())?;
    io::stdout().write_all(solve(&input).as_bytes())
}

/// A row and a column.
type Cell = (usize, usize);

const DIRECTIONS: [char; 4] = ['L', 'R', 'U', 'D'];

struct Lair {
    rows: usize,
    cols: usize,
    bunnies: Vec<Vec<bool>>,
}

impl Lair {
    /// The cell one step away, or `None` outside the lair.
    fn step(&self, (row, col): Cell, direction: char) -> Option<Cell> {
        match direction {
            'L' if col > 0 => Some((row, col - 1)),
            'R' if col + 1 < self.cols => Some((row, col + 1)),
            'U' if row > 0 => Some((row - 1, col)),
            'D' if row + 1 < self.rows => Some((row + 1, col)),
            'L' | 'R' | 'U' | 'D' => None,
            other => panic!("unknown move {other}"),
        }
    }

    fn has_bunny(&self, (row, col): Cell) -> bool {
        self.bunnies[row][col]
    }

    fn is_next_to_bunny(&self, cell: Cell) -> bool {
        for direction in DIRECTIONS {
            if let Some(neighbour) = self.step(cell, direction) {
                if self.has_bunny(neighbour) {
                    return true;
                }
            }
        }
        false
    }

    fn spread(&mut self) {
        let mut after = self.bunnies.clone();
        for (row, cells) in after.iter_mut().enumerate() {
            for (col, has_bunny) in cells.iter_mut().enumerate() {
                *has_bunny = *has_bunny || self.is_next_to_bunny((row, col));
            }
        }
        self.bunnies = after;
    }

    fn report(&self, outcome: &str, (row, col): Cell) -> String {
        let mut output = String::new();
        for cells in &self.bunnies {
            for &has_bunny in cells {
                output.push(if has_bunny { 'B' } else { '.' });
            }
            output.push('\n');
        }
        output + &format!("{outcome}: {row} {col}\n")
    }
}

fn solve(input: &str) -> String {
    let mut tokens = input.split_ascii_whitespace();
    let rows = next_number(&mut tokens);
    let cols = next_number(&mut tokens);
    let grid: Vec<&str> = tokens.by_ref().take(rows).collect();
    let moves = tokens.next().expect("the moves");

    let mut player = find_player(&grid);
    let mut lair = Lair {
        rows,
        cols,
        bunnies: find_bunnies(&grid),
    };
    for direction in moves.chars() {
        // Bunnies never leave a cell, so one look after they spread also catches a player who walked into one.
        lair.spread();
        match lair.step(player, direction) {
            None => return lair.report("won", player),
            Some(cell) if lair.has_bunny(cell) => return lair.report("dead", cell),
            Some(cell) => player = cell,
        }
    }
    panic!("the moves must end the game");
}

fn next_number(tokens: &mut SplitAsciiWhitespace) -> usize {
    let token = tokens.next().expect("more input");
    token.parse().expect("a number")
}

fn find_player(grid: &[&str]) -> Cell {
    for (row, line) in grid.iter().enumerate() {
        if let Some(col) = line.find('P') {
            return (row, col);
        }
    }
    panic!("the lair must hold the player");
}

fn find_bunnies(grid: &[&str]) -> Vec<Vec<bool>> {
    let mut bunnies = Vec::new();
    for line in grid {
        bunnies.push(line.chars().map(|cell| cell == 'B').collect());
    }
    bunnies
}

#[cfg(test)]
mod tests {
    use super::solve;

    #[test]
    fn bunnies_spread_after_the_escape_but_too_late() {
        assert_eq!(
            solve("3 3\nPB.\n...\n...\nL\n"),
            "BBB\n.B.\n...\nwon: 0 0\n"
        );
    }

    #[test]
    fn walking_into_a_bunny_kills() {
        assert_eq!(
            solve("3 3\nPB.\n...\n...\nRU\n"),
            "BBB\n.B.\n...\ndead: 0 1\n"
        );
    }

    #[test]
    fn a_spreading_bunny_kills() {
        assert_eq!(
            solve("3 3\nP.B\n...\n...\nRU\n"),
            ".BB\n..B\n...\ndead: 0 1\n"
        );
    }

    #[test]
    fn the_player_leaves_no_trace() {
        assert_eq!(
            solve("3 3\n...\n.P.\n...\nDD\n"),
            "...\n...\n...\nwon: 2 1\n"
        );
    }
}
