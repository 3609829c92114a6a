//! Lights Out: can every light be turned off without the faulty buttons?
//!
//! Once the first row's presses are chosen, each light that is still on forces the press below it. So every press is a
//! sum, over GF(2), of those N unknowns and a constant. The puzzle is solvable when they can be chosen so that no press
//! falls on a faulty button or below the last row.

use std::io::{self, Write};
use std::str::SplitAsciiWhitespace;

fn main() -> io::Result<()> {
    let input = io::read_to_string(io::stdin())?;
    io::stdout().write_all(solve(&input).as_bytes())
}

/// The bit of a [`Sum`] that holds its constant term. It lies above every unknown, since N is at most 200.
const CONSTANT: usize = 255;
const WORD_BITS: usize = 64;

/// A sum over GF(2). Bit `i` stands for the press in column `i` of the first row.
#[derive(Clone, Copy, Default)]
struct Sum([u64; 4]);

impl Sum {
    fn term(bit: usize) -> Self {
        let mut sum = Self::default();
        sum.0[bit / WORD_BITS] = 1 << (bit % WORD_BITS);
        sum
    }

    fn add(&mut self, other: Self) {
        for (word, other_word) in self.0.iter_mut().zip(other.0) {
            *word ^= other_word;
        }
    }

    fn lowest_term(self) -> Option<usize> {
        let index = self.0.iter().position(|&word| word != 0)?;
        Some(index * WORD_BITS + self.0[index].trailing_zeros() as usize)
    }
}

/// A row and a column, counted from 0.
type Button = (usize, usize);

fn solve(input: &str) -> String {
    let mut tokens = input.split_ascii_whitespace();
    let puzzles = next_number(&mut tokens);
    let mut output = String::new();
    for _ in 0..puzzles {
        let size = next_number(&mut tokens);
        let fault_count = next_number(&mut tokens);
        let lights = read_lights(&mut tokens, size);
        let faulty = read_buttons(&mut tokens, fault_count);
        if is_solvable(&lights, &faulty) {
            output += "YES\n";
        } else {
            output += "NO\n";
        }
    }
    output
}

fn next_number(tokens: &mut SplitAsciiWhitespace) -> usize {
    let token = tokens.next().expect("more input");
    token.parse().expect("a number")
}

/// True where a light is on.
fn read_lights(tokens: &mut SplitAsciiWhitespace, size: usize) -> Vec<Vec<bool>> {
    let mut lights = Vec::new();
    for row in tokens.take(size) {
        lights.push(row.chars().map(|light| light == '1').collect());
    }
    lights
}

fn read_buttons(tokens: &mut SplitAsciiWhitespace, count: usize) -> Vec<Button> {
    let mut buttons = Vec::new();
    for _ in 0..count {
        let row = next_number(tokens) - 1;
        let col = next_number(tokens) - 1;
        buttons.push((row, col));
    }
    buttons
}

fn is_solvable(lights: &[Vec<bool>], faulty: &[Button]) -> bool {
    let presses = forced_presses(lights);
    let below_the_grid = &presses[lights.len()];
    let mut forbidden = below_the_grid.clone();
    for &(row, col) in faulty {
        forbidden.push(presses[row][col]);
    }
    can_all_be_zero(forbidden)
}

/// Each button's press in terms of the first row's, with one more row for the presses needed below the grid.
fn forced_presses(lights: &[Vec<bool>]) -> Vec<Vec<Sum>> {
    let size = lights.len();
    let mut presses: Vec<Vec<Sum>> = vec![(0..size).map(Sum::term).collect()];
    for row in 0..size {
        let mut next_row = Vec::with_capacity(size);
        for col in 0..size {
            next_row.push(still_on(lights, &presses, (row, col)));
        }
        presses.push(next_row);
    }
    presses
}

/// Whether a light is on after the presses in its own row and in the rows above.
fn still_on(lights: &[Vec<bool>], presses: &[Vec<Sum>], (row, col): Button) -> Sum {
    let mut sum = presses[row][col];
    if lights[row][col] {
        sum.add(Sum::term(CONSTANT));
    }
    if row > 0 {
        sum.add(presses[row - 1][col]);
    }
    if col > 0 {
        sum.add(presses[row][col - 1]);
    }
    if col + 1 < lights.len() {
        sum.add(presses[row][col + 1]);
    }
    sum
}

/// Gaussian elimination: the equations `sum = 0` conflict exactly when some of them add up to `1 = 0`.
fn can_all_be_zero(sums: Vec<Sum>) -> bool {
    // For each unknown, an earlier sum whose lowest term it is.
    let mut pivots: [Option<Sum>; CONSTANT] = [None; CONSTANT];
    for mut sum in sums {
        while let Some(term) = sum.lowest_term() {
            if term == CONSTANT {
                return false;
            }
            let Some(pivot) = pivots[term] else {
                pivots[term] = Some(sum);
                break;
            };
            sum.add(pivot);
        }
    }
    true
}

#[cfg(test)]
mod tests {
    use super::{is_solvable, solve, Button};

    fn random_below(state: &mut u64, limit: usize) -> usize {
        *state = state
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        (*state >> 33) as usize % limit
    }

    fn all_buttons(size: usize) -> Vec<Button> {
        (0..size * size)
            .map(|index| (index / size, index % size))
            .collect()
    }

    fn press(lights: &mut [Vec<bool>], (row, col): Button) {
        let toggled = [
            (row, col),
            (row.wrapping_sub(1), col),
            (row + 1, col),
            (row, col.wrapping_sub(1)),
            (row, col + 1),
        ];
        for (row, col) in toggled {
            if row < lights.len() && col < lights.len() {
                lights[row][col] = !lights[row][col];
            }
        }
    }

    /// Tries every subset of the working buttons.
    fn brute_force(lights: &mut [Vec<bool>], working: &[Button]) -> bool {
        let Some((&button, rest)) = working.split_first() else {
            return lights.iter().flatten().all(|&on| !on);
        };
        press(lights, button);
        if brute_force(lights, rest) {
            return true;
        }
        // A second press undoes the first.
        press(lights, button);
        brute_force(lights, rest)
    }

    /// The lights after about half of `buttons` have been pressed.
    fn scrambled(state: &mut u64, size: usize, buttons: &[Button]) -> Vec<Vec<bool>> {
        let mut lights = vec![vec![false; size]; size];
        for &button in buttons {
            if random_below(state, 2) == 1 {
                press(&mut lights, button);
            }
        }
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
            let mut working = all_buttons(size);
            let mut faulty = Vec::new();
            for _ in 0..random_below(&mut state, size + 1) {
                let index = random_below(&mut state, working.len());
                faulty.push(working.swap_remove(index));
            }
            let mut lights = scrambled(&mut state, size, &all_buttons(size));
            // This gives some grids that cannot be solved even with every button.
            if round % 5 == 0 {
                lights[0][0] = !lights[0][0];
            }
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
            let (faulty, working): (Vec<Button>, Vec<Button>) = all_buttons(size)
                .into_iter()
                .partition(|(row, col)| row == col);
            let lights = scrambled(&mut state, size, &working);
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
