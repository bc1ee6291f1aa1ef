//! Passes on the first word of its input, and waits for as many milliseconds as the second says.
//! Then it answers `? N` with N lines of 42, at most 5 times, and wants to hear `! 42`.

use std::time::Duration;
use std::{env, fs, io, process, thread};

fn reject(reason: &str) -> ! {
    eprintln!("{reason}");
    process::exit(1)
}

fn main() {
    let input = fs::read_to_string(env::args().nth(1).unwrap()).unwrap();
    let (behaviour, delay) = input.trim().split_once(' ').unwrap();
    println!("{behaviour}");
    thread::sleep(Duration::from_millis(delay.parse().expect("a delay")));
    for line in io::stdin().lines().take(6) {
        match line.unwrap().split_once(' ').unwrap() {
            ("?", count) => print!("{}", "42\n".repeat(count.parse().unwrap())),
            (_, "42") => return fs::write(env::args().nth(2).unwrap(), "solved\n").unwrap(),
            _ => reject("wrong guess"),
        }
    }
    reject("no answer");
}
