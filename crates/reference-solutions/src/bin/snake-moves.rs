//! Snake Moves: fill a grid with a repeated word, every row from left to right.

use std::io::{self, Write};

fn main() -> io::Result<()> {
    let input = io::read_to_string(io::stdin())?;
    io::stdout().write_all(solve(&input).as_bytes())
}

fn solve(input: &str) -> String {
    let mut tokens = input.split_ascii_whitespace();
    let mut next = || tokens.next().expect("more input");
    let rows: usize = next().parse().expect("a height");
    let cols: usize = next().parse().expect("a width");
    let mut snake = next().chars().cycle();

    let mut output = String::new();
    for _ in 0..rows {
        output.extend(snake.by_ref().take(cols));
        output.push('\n');
    }
    output
}

#[cfg(test)]
mod tests {
    use super::solve;

    #[test]
    fn each_row_continues_the_word_from_the_left() {
        assert_eq!(solve("3 4\nabcde\n"), "abcd\neabc\ndeab\n");
    }

    #[test]
    fn a_word_longer_than_the_grid_is_cut() {
        assert_eq!(solve("2 1\npython\n"), "p\ny\n");
    }
}
