use std::io::{self, Read};

fn main() {
    let mut text = String::new();
    io::stdin().read_to_string(&mut text).unwrap();
    let parts: Vec<&str> = text.split_whitespace().collect();
    let n: usize = parts[0].parse().unwrap();
    let m: usize = parts[1].parse().unwrap();
    let snake = parts[2].repeat(n * m);
    for r in 0..n {
        println!("{}", &snake[r * m..(r + 1) * m]);
    }
}
