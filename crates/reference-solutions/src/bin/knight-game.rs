//! Knight Game: the fewest knights to remove so that none attacks another.
//!
//! A knight attacks only squares of the other colour, so the attacks form a bipartite graph. The knights to remove are
//! a minimum vertex cover of it, which by Kőnig's theorem is as large as a maximum matching.

use std::io::{self, Write};

fn main() -> io::Result<()> {
    let input = io::read_to_string(io::stdin())?;
    io::stdout().write_all(solve(&input).as_bytes())
}

const JUMPS: [(isize, isize); 8] = [
    (-2, -1),
    (-2, 1),
    (-1, -2),
    (-1, 2),
    (1, -2),
    (1, 2),
    (2, -1),
    (2, 1),
];

fn solve(input: &str) -> String {
    let mut board = Vec::new();
    // The first token is the size, which the rows show anyway.
    for row in input.split_ascii_whitespace().skip(1) {
        board.push(row.chars().map(|square| square == 'K').collect());
    }
    format!("{}\n", fewest_removals(&board))
}

/// `board` is true where a knight stands.
fn fewest_removals(board: &[Vec<bool>]) -> usize {
    let attacks = attacks_from_light_squares(board);
    let mut taken_by = vec![None; attacks.len()];
    let mut matches = 0;
    for light in 0..attacks.len() {
        let mut tried = vec![false; attacks.len()];
        if find_partner(light, &attacks, &mut taken_by, &mut tried) {
            matches += 1;
        }
    }
    matches
}

/// For each square in reading order, the knights attacked from it. Only knights on light squares list any.
fn attacks_from_light_squares(board: &[Vec<bool>]) -> Vec<Vec<usize>> {
    let mut attacks = Vec::new();
    for (row, squares) in board.iter().enumerate() {
        for (col, &has_knight) in squares.iter().enumerate() {
            let is_light = (row + col) % 2 == 0;
            if has_knight && is_light {
                attacks.push(knights_attacked_from(board, row, col));
            } else {
                attacks.push(Vec::new());
            }
        }
    }
    attacks
}

/// Their squares are numbered in reading order.
fn knights_attacked_from(board: &[Vec<bool>], row: usize, col: usize) -> Vec<usize> {
    let size = board.len();
    let mut attacked = Vec::new();
    for (down, right) in JUMPS {
        // A jump over the top or the left edge wraps round to a number far above `size`.
        let target_row = row.wrapping_add_signed(down);
        let target_col = col.wrapping_add_signed(right);
        if target_row < size && target_col < size && board[target_row][target_col] {
            attacked.push(target_row * size + target_col);
        }
    }
    attacked
}

/// Tries to match `light` with a dark knight, moving earlier matches aside where they have another choice.
fn find_partner(
    light: usize,
    attacks: &[Vec<usize>],
    taken_by: &mut [Option<usize>],
    tried: &mut [bool],
) -> bool {
    for &dark in &attacks[light] {
        if tried[dark] {
            continue;
        }
        tried[dark] = true;
        let is_available = match taken_by[dark] {
            Some(other_light) => find_partner(other_light, attacks, taken_by, tried),
            None => true,
        };
        if is_available {
            taken_by[dark] = Some(light);
            return true;
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use super::{fewest_removals, solve};

    /// Tries both fates for the first knight: it goes, or everything that it attacks goes.
    fn brute_force(knights: &[(usize, usize)]) -> usize {
        let Some((&(row, col), rest)) = knights.split_first() else {
            return 0;
        };
        let mut safe = Vec::new();
        for &(other_row, other_col) in rest {
            if other_row.abs_diff(row) * other_col.abs_diff(col) != 2 {
                safe.push((other_row, other_col));
            }
        }
        let attacked = rest.len() - safe.len();
        if attacked == 0 {
            return brute_force(rest);
        }
        let if_it_goes = 1 + brute_force(rest);
        let if_it_stays = attacked + brute_force(&safe);
        if_it_goes.min(if_it_stays)
    }

    fn random_below(state: &mut u64, limit: usize) -> usize {
        *state = state
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        (*state >> 33) as usize % limit
    }

    #[test]
    fn beats_removing_the_busiest_knight() {
        assert_eq!(solve("3\nK0K\nK0K\nKKK\n"), "3\n");
    }

    #[test]
    fn a_full_board_keeps_the_larger_colour() {
        assert_eq!(fewest_removals(&vec![vec![true; 29]; 29]), 420);
    }

    #[test]
    fn agrees_with_brute_force_on_small_boards() {
        let mut state = 1;
        for _ in 0..500 {
            let size = 1 + random_below(&mut state, 5);
            let density = 1 + random_below(&mut state, 10);
            let mut knights = Vec::new();
            let mut board = vec![vec![false; size]; size];
            for square in 0..size * size {
                let (row, col) = (square / size, square % size);
                if random_below(&mut state, 10) < density {
                    knights.push((row, col));
                    board[row][col] = true;
                }
            }
            assert_eq!(
                fewest_removals(&board),
                brute_force(&knights),
                "{knights:?}"
            );
        }
    }
}
