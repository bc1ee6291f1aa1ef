//! The benchmark's tasks in the usual Rust idiom. The argument names the task.

use std::io::{stdin, stdout, BufWriter, Read, Write};

fn read_all() -> String {
    let mut text = String::new();
    stdin().read_to_string(&mut text).unwrap();
    text
}

fn numbers(text: &str) -> impl FnMut() -> i64 + '_ {
    let mut tokens = text.split_ascii_whitespace();
    move || tokens.next().unwrap().parse().unwrap()
}

fn sum() {
    let text = read_all();
    let mut next = numbers(&text);
    let mut total: i64 = 0;
    for _ in 0..next() {
        total += next();
    }
    println!("{total}");
}

fn add() {
    let text = read_all();
    let mut next = numbers(&text);
    let mut out = BufWriter::new(stdout().lock());
    for _ in 0..next() {
        writeln!(out, "{}", next() + next()).unwrap();
    }
}

fn print() {
    let n: i64 = numbers(&read_all())();
    let mut out = BufWriter::new(stdout().lock());
    for i in 0..n {
        writeln!(out, "{}", i + 1).unwrap();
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
