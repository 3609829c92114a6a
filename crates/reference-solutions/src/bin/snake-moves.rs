//! Snake Moves: fill a grid with a repeated word, every row from left to right.

use std::io::{self, Write};
use std::str::SplitAsciiWhitespace;

fn main() -> io::Result<()> {
    let input = io::read_to_string(io::stdin())?;
    io::stdout().write_all(solve(&input).as_bytes())
}

fn solve(input: &str) -> String {
    let mut tokens = input.split_ascii_whitespace();
    let rows = next_number(&mut tokens);
    let cols = next_number(&mut tokens);
    let word = tokens.next().expect("a word");
    let mut snake = word.chars().cycle();

    let mut output = String::new();
    for _ in 0..rows {
        output.extend(snake.by_ref().take(cols));
        output.push('\n');
    }
    output
}

fn next_number(tokens: &mut SplitAsciiWhitespace) -> usize {
    let token = tokens.next().expect("more input");
    token.parse().expect("a number")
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
