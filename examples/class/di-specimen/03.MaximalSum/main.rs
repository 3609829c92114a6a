use std::io::{self, Read};

fn main() {
    let mut text = String::new();
    io::stdin().read_to_string(&mut text).unwrap();
    let nums: Vec<i32> = text.split_whitespace().map(|s| s.parse().unwrap()).collect();
    let (n, m) = (nums[0] as usize, nums[1] as usize);
    let matrix = nums[2..].to_vec();

    let mut candidates = Vec::new();
    for r in 0..n - 2 {
        for c in 0..m - 2 {
            let sum: i32 = (0..9).map(|k| matrix[(r + k / 3) * m + c + k % 3]).sum();
            // the compiler said "value moved", clone fixes it
            candidates.push((sum, r * m + c, matrix.clone()));
        }
    }
    candidates.sort_by_key(|candidate| -candidate.0);

    let (sum, start, cells) = &candidates[0];
    println!("Sum = {}", sum);
    for r in 0..3 {
        let i = start + r * m;
        println!("{} {} {}", cells[i], cells[i + 1], cells[i + 2]);
    }
}
