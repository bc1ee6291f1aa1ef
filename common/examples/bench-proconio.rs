//! The benchmark's tasks with proconio. The argument names the task.

use proconio::{fastout, input};

fn sum() {
    input!(n: usize);
    let mut total: i64 = 0;
    for _ in 0..n {
        input!(value: i64);
        total += value;
    }
    println!("{total}");
}

#[fastout]
fn add() {
    input!(n: usize);
    for _ in 0..n {
        input!(a: i64, b: i64);
        println!("{}", a + b);
    }
}

#[fastout]
fn print() {
    input!(n: i64);
    for i in 0..n {
        println!("{}", i + 1);
    }
}

fn main() {
    match std::env::args().nth(1).as_deref() {
        Some("sum") => sum(),
        Some("add") => add(),
        Some("print") => print(),
        _ => panic!("the argument must be sum, add or print"),
    }
}
