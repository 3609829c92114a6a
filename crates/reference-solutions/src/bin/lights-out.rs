//! Lights Out: can every light be turned off without the faulty buttons?
//!
//! Once the first row's presses are chosen, each light that is still on forces the press below it. So every press is a
//! sum, over GF(2), of those N unknowns and a constant. The puzzle is solvable when they can be chosen so that no press
//! falls on a faulty button or below the last row.

use std::array;
use std::io::{self, Write};

fn main() -> io::Result<()> {
    let input = io::read_to_string(io::stdin())?;
    io::stdout().write_all(solve(&input).as_bytes())
}

/// The bit of a [`Sum`] that holds its constant term. It lies above every unknown, since N is at most 200.
const CONSTANT: usize = 255;

/// A sum over GF(2). Bit `i` stands for the press in column `i` of the first row.
#[derive(Clone, Copy, Default)]
struct Sum([u64; 4]);

impl Sum {
    fn term(bit: usize) -> Self {
        let mut sum = Self::default();
        sum.0[bit / 64] = 1 << (bit % 64);
        sum
    }

    fn plus(self, other: Self) -> Self {
        Self(array::from_fn(|word| self.0[word] ^ other.0[word]))
    }

    fn lowest_term(self) -> Option<usize> {
        let word = self.0.iter().position(|&bits| bits != 0)?;
        Some(word * 64 + self.0[word].trailing_zeros() as usize)
    }
}

fn solve(input: &str) -> String {
    let mut tokens = input.split_ascii_whitespace();
    let mut next = || tokens.next().expect("more input");
    let number = |token: &str| token.parse::<usize>().expect("a number");

    let mut output = String::new();
    for _ in 0..number(next()) {
        let (size, faults) = (number(next()), number(next()));
        let lights: Vec<Vec<bool>> = (0..size)
            .map(|_| next().chars().map(|light| light == '1').collect())
            .collect();
        let faulty: Vec<_> = (0..faults)
            .map(|_| (number(next()) - 1, number(next()) - 1))
            .collect();
        output += if is_solvable(&lights, &faulty) {
            "YES\n"
        } else {
            "NO\n"
        };
    }
    output
}

fn is_solvable(lights: &[Vec<bool>], faulty: &[(usize, usize)]) -> bool {
    let presses = forced_presses(lights);
    let below_the_grid = presses[lights.len()].iter().copied();
    can_all_be_zero(below_the_grid.chain(faulty.iter().map(|&(row, col)| presses[row][col])))
}

/// Each button's press in terms of the first row's, with one more row for the presses needed below the grid.
fn forced_presses(lights: &[Vec<bool>]) -> Vec<Vec<Sum>> {
    let size = lights.len();
    let mut presses: Vec<Vec<Sum>> = vec![(0..size).map(Sum::term).collect()];
    for (row, row_lights) in lights.iter().enumerate() {
        let still_on = |col: usize| {
            let initial = if row_lights[col] {
                Sum::term(CONSTANT)
            } else {
                Sum::default()
            };
            let above = row.checked_sub(1).map(|above| presses[above][col]);
            let same_row = &presses[row][col.saturating_sub(1)..size.min(col + 2)];
            same_row
                .iter()
                .copied()
                .chain(above)
                .fold(initial, Sum::plus)
        };
        let next_row = (0..size).map(still_on).collect();
        presses.push(next_row);
    }
    presses
}

/// Gaussian elimination: the equations `sum = 0` conflict exactly when some of them add up to `1 = 0`.
fn can_all_be_zero(sums: impl Iterator<Item = Sum>) -> bool {
    let mut pivots: [Option<Sum>; CONSTANT] = [None; CONSTANT];
    for mut sum in sums {
        while let Some(term) = sum.lowest_term() {
            if term == CONSTANT {
                return false;
            }
            // A sum that becomes a pivot cancels itself, which ends the loop.
            sum = sum.plus(*pivots[term].get_or_insert(sum));
        }
    }
    true
}

#[cfg(test)]
mod tests {
    use super::{is_solvable, solve};

    fn random_below(state: &mut u64, limit: usize) -> usize {
        *state = state
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        (*state >> 33) as usize % limit
    }

    fn buttons(size: usize) -> impl Iterator<Item = (usize, usize)> {
        (0..size * size).map(move |index| (index / size, index % size))
    }

    fn press(lights: &mut [Vec<bool>], (row, col): (usize, usize)) {
        let toggled = [
            (row, col),
            (row.wrapping_sub(1), col),
            (row + 1, col),
            (row, col.wrapping_sub(1)),
            (row, col + 1),
        ];
        for (row, col) in toggled {
            if let Some(light) = lights.get_mut(row).and_then(|lights| lights.get_mut(col)) {
                *light = !*light;
            }
        }
    }

    /// Tries every subset of the working buttons.
    fn brute_force(lights: &mut [Vec<bool>], working: &[(usize, usize)]) -> bool {
        let Some((&button, rest)) = working.split_first() else {
            return lights.iter().flatten().all(|&on| !on);
        };
        (0..2).any(|_| {
            press(lights, button);
            brute_force(lights, rest)
        })
    }

    fn scrambled(
        state: &mut u64,
        size: usize,
        buttons: impl Iterator<Item = (usize, usize)>,
    ) -> Vec<Vec<bool>> {
        let mut lights = vec![vec![false; size]; size];
        buttons
            .filter(|_| random_below(state, 2) == 1)
            .for_each(|button| press(&mut lights, button));
        lights
    }

    #[test]
    fn faulty_buttons_count_from_one() {
        assert_eq!(
            solve("2\n2 1\n11\n10\n1 1\n2 1\n11\n10\n2 2\n"),
            "NO\nYES\n"
        );
    }

    #[test]
    fn agrees_with_brute_force_on_small_grids() {
        let mut state = 1;
        let mut solvable = 0;
        for round in 0..150 {
            let size = 2 + round % 3;
            let mut working: Vec<_> = buttons(size).collect();
            let faulty: Vec<_> = (0..random_below(&mut state, size + 1))
                .map(|_| working.swap_remove(random_below(&mut state, working.len())))
                .collect();
            let mut lights = scrambled(&mut state, size, buttons(size));
            lights[0][0] ^= round % 5 == 0;
            let answer = is_solvable(&lights, &faulty);
            assert_eq!(
                answer,
                brute_force(&mut lights.clone(), &working),
                "{lights:?} {faulty:?}"
            );
            solvable += usize::from(answer);
        }
        assert!(
            (30..120).contains(&solvable),
            "both answers should be common, but {solvable} of 150 are YES"
        );
    }

    #[test]
    fn undoes_presses_of_working_buttons_on_large_grids() {
        let mut state = 2;
        for size in [63, 64, 65, 128, 129, 200] {
            let faulty: Vec<_> = (0..size).map(|index| (index, index)).collect();
            let lights = scrambled(
                &mut state,
                size,
                buttons(size).filter(|(row, col)| row != col),
            );
            assert!(is_solvable(&lights, &faulty), "size {size}");
        }
    }

    #[test]
    fn the_largest_grid_cannot_undo_a_faulty_press() {
        // At this size each pattern of lights has exactly one solution.
        let mut lights = vec![vec![false; 200]; 200];
        press(&mut lights, (199, 199));
        assert!(!is_solvable(&lights, &[(199, 199)]));
    }
}
