use std::collections::HashSet;

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: HashSet<i32> = text.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let solve = move || println!("{}", 2 * numbers.iter().sum::<i32>());
    std::thread::Builder::new().stack_size(256 << 20).spawn(solve).unwrap().join().unwrap();
}
