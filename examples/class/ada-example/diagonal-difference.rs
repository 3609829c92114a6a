use std::io;

fn main() {
    let mut lines = io::stdin().lines().map(Result::unwrap);
    let n: usize = lines.next().unwrap().trim().parse().unwrap();
    let (mut down, mut up) = (0, 0);
    for (i, line) in lines.take(n).enumerate() {
        let row: Vec<i64> = line.split_whitespace().map(|x| x.parse().unwrap()).collect();
        down += row[i];
        up += row[n - 1 - i];
    }
    println!("{}", (down - up).abs());
}
