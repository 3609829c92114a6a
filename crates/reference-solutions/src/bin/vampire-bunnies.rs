//! Radioactive Mutant Vampire Bunnies: a player runs for the edge while bunnies spread.

use std::io::{self, Write};

fn main() -> io::Result<()> {
    let input = io::read_to_string(io::stdin())?;
    io::stdout().write_all(solve(&input).as_bytes())
}

type Cell = (usize, usize);

struct Lair {
    rows: usize,
    cols: usize,
    bunnies: Vec<Vec<bool>>,
}

impl Lair {
    /// The cell one step away, or `None` outside the lair.
    fn step(&self, (row, col): Cell, direction: char) -> Option<Cell> {
        let (row, col) = match direction {
            'L' => (row, col.checked_sub(1)?),
            'R' => (row, col + 1),
            'U' => (row.checked_sub(1)?, col),
            'D' => (row + 1, col),
            other => panic!("unknown move {other}"),
        };
        (row < self.rows && col < self.cols).then_some((row, col))
    }

    fn has_bunny(&self, (row, col): Cell) -> bool {
        self.bunnies[row][col]
    }

    fn spread(&mut self) {
        let is_reached = |cell| {
            let mut neighbours = "LRUD"
                .chars()
                .filter_map(|direction| self.step(cell, direction));
            self.has_bunny(cell) || neighbours.any(|neighbour| self.has_bunny(neighbour))
        };
        self.bunnies = (0..self.rows)
            .map(|row| (0..self.cols).map(|col| is_reached((row, col))).collect())
            .collect();
    }

    fn report(&self, outcome: &str, (row, col): Cell) -> String {
        let mut output = String::new();
        for cells in &self.bunnies {
            output.extend(cells.iter().map(|&bunny| if bunny { 'B' } else { '.' }));
            output.push('\n');
        }
        output + &format!("{outcome}: {row} {col}\n")
    }
}

fn solve(input: &str) -> String {
    let mut tokens = input.split_ascii_whitespace();
    let mut next = || tokens.next().expect("more input");
    let rows: usize = next().parse().expect("a height");
    let cols: usize = next().parse().expect("a width");
    let grid: Vec<&str> = (0..rows).map(|_| next()).collect();
    let mut player = grid
        .iter()
        .enumerate()
        .find_map(|(row, line)| Some((row, line.find('P')?)))
        .expect("a player");
    let bunnies = grid
        .iter()
        .map(|line| line.chars().map(|cell| cell == 'B').collect())
        .collect();
    let mut lair = Lair {
        rows,
        cols,
        bunnies,
    };

    for direction in next().chars() {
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
