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
    let rows = input.split_ascii_whitespace().skip(1);
    let board: Vec<Vec<bool>> = rows
        .map(|row| row.chars().map(|square| square == 'K').collect())
        .collect();
    format!("{}\n", fewest_removals(&board))
}

fn fewest_removals(board: &[Vec<bool>]) -> usize {
    let attacks = attacks_from_light_squares(board);
    let mut partner = vec![None; attacks.len()];
    (0..attacks.len())
        .filter(|&light| {
            augment(
                light,
                &attacks,
                &mut partner,
                &mut vec![false; attacks.len()],
            )
        })
        .count()
}

/// For each square in reading order, the knights attacked from it. Only knights on light squares list any.
fn attacks_from_light_squares(board: &[Vec<bool>]) -> Vec<Vec<usize>> {
    let size = board.len();
    let mut attacks = vec![Vec::new(); size * size];
    for (square, targets) in attacks.iter_mut().enumerate() {
        let (row, col) = (square / size, square % size);
        if board[row][col] && (row + col) % 2 == 0 {
            targets.extend(JUMPS.iter().filter_map(|&(down, right)| {
                let (row, col) = (
                    row.checked_add_signed(down)?,
                    col.checked_add_signed(right)?,
                );
                board.get(row)?.get(col)?.then_some(row * size + col)
            }));
        }
    }
    attacks
}

/// Tries to match `light` with a dark knight, moving earlier matches aside where they have another choice.
fn augment(
    light: usize,
    attacks: &[Vec<usize>],
    partner: &mut [Option<usize>],
    tried: &mut [bool],
) -> bool {
    for &dark in &attacks[light] {
        if tried[dark] {
            continue;
        }
        tried[dark] = true;
        if partner[dark].is_none_or(|rival| augment(rival, attacks, partner, tried)) {
            partner[dark] = Some(light);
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
        let safe: Vec<_> = rest
            .iter()
            .copied()
            .filter(|&(r, c)| r.abs_diff(row) * c.abs_diff(col) != 2)
            .collect();
        match rest.len() - safe.len() {
            0 => brute_force(rest),
            attacked => (1 + brute_force(rest)).min(attacked + brute_force(&safe)),
        }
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
            let squares = (0..size * size).map(|square| (square / size, square % size));
            let knights: Vec<_> = squares
                .filter(|_| random_below(&mut state, 10) < density)
                .collect();
            let mut board = vec![vec![false; size]; size];
            for &(row, col) in &knights {
                board[row][col] = true;
            }
            assert_eq!(
                fewest_removals(&board),
                brute_force(&knights),
                "{knights:?}"
            );
        }
    }
}
