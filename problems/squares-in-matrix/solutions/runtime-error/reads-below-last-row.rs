// Starts blocks in the last row too, so two equal neighbours there make it index past the matrix and panic.
use std::io;

fn main() {
    let input = io::read_to_string(io::stdin()).unwrap();
    let matrix: Vec<Vec<&str>> = input.lines().skip(1).map(|line| line.split(' ').collect()).collect();
    let mut squares = 0;
    for row in 0..matrix.len() {
        for col in 0..matrix[row].len() - 1 {
            let corner = matrix[row][col];
            if corner == matrix[row][col + 1] && corner == matrix[row + 1][col] && corner == matrix[row + 1][col + 1] {
                squares += 1;
            }
        }
    }
    println!("{squares}");
}
