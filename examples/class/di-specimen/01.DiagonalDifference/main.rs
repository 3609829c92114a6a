use std::io::{self, Read};

fn main() {
    let mut text = String::new();
    io::stdin().read_to_string(&mut text).unwrap();
    let nums: Vec<i32> = text.split_whitespace().map(|s| s.parse().unwrap()).collect();
    let n = nums[0] as usize;
    let left: i32 = (0..n).map(|i| nums[1 + i * n + i]).sum();
    let right: i32 = (0..n).map(|i| nums[(i + 1) * n - i]).sum();
    println!("{}", left - right);
}
