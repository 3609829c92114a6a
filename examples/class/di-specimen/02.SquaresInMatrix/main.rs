use std::io::{self, Read};

fn main() {
    let mut text = String::new();
    io::stdin().read_to_string(&mut text).unwrap();
    let grid: Vec<Vec<char>> = text.lines().skip(1).map(|line| line.chars().step_by(2).collect()).collect();
    let count = 0;
    for r in 1..grid.len() {
        for c in 1..grid[r].len() {
            if [grid[r - 1][c - 1], grid[r - 1][c], grid[r][c - 1]] == [grid[r][c]; 3] {
                count += 1;
            }
        }
    }
    println!("{}", count);
}
