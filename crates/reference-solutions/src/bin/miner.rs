//! Miner: walk a field, collecting coal, until the coal, the route or the luck runs out.

use std::io::{self, Write};

fn main() -> io::Result<()> {
    let input = io::read_to_string(io::stdin())?;
    io::stdout().write_all(solve(&input).as_bytes())
}

const START: char = 's';
const COAL: char = 'c';
const END: char = 'e';
const EMPTY: char = '*';

fn solve(input: &str) -> String {
    let mut lines = input.lines();
    let size: usize = lines
        .next()
        .expect("a size")
        .trim()
        .parse()
        .expect("a number");
    let moves = lines.next().expect("a line of moves");
    // The cells in reading order.
    let mut field: Vec<char> = lines
        .flat_map(str::split_whitespace)
        .flat_map(str::chars)
        .collect();

    let start = field
        .iter()
        .position(|&cell| cell == START)
        .expect("a start");
    let (mut row, mut col) = (start / size, start % size);
    let mut coals = field.iter().filter(|&&cell| cell == COAL).count();
    for direction in moves.split_ascii_whitespace() {
        match direction {
            "up" => row = row.saturating_sub(1),
            "down" => row = (row + 1).min(size - 1),
            "left" => col = col.saturating_sub(1),
            "right" => col = (col + 1).min(size - 1),
            other => panic!("unknown move {other}"),
        }
        let cell = &mut field[row * size + col];
        if *cell == END {
            return format!("Game over! ({row}, {col})\n");
        }
        if *cell == COAL {
            *cell = EMPTY;
            coals -= 1;
            if coals == 0 {
                return format!("You collected all coals! ({row}, {col})\n");
            }
        }
    }
    format!("{coals} coals left. ({row}, {col})\n")
}

#[cfg(test)]
mod tests {
    use super::solve;

    #[test]
    fn the_last_coal_ends_the_walk() {
        assert_eq!(
            solve("2\nright down\ns c\n* e\n"),
            "You collected all coals! (0, 1)\n"
        );
    }

    #[test]
    fn an_end_cell_ends_the_walk() {
        assert_eq!(solve("2\nright down\ns e\n* c\n"), "Game over! (0, 1)\n");
    }

    #[test]
    fn a_coal_is_taken_once() {
        assert_eq!(
            solve("2\nright left right\ns c\nc *\n"),
            "1 coals left. (0, 1)\n"
        );
    }

    #[test]
    fn moves_off_the_field_are_ignored() {
        assert_eq!(
            solve("2\nup left down down right right\ns c\n* *\n"),
            "1 coals left. (1, 1)\n"
        );
    }

    #[test]
    fn the_route_may_be_empty() {
        assert_eq!(solve("2\n\n* c\ns *\n"), "1 coals left. (1, 0)\n");
    }
}
