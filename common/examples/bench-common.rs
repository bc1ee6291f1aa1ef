//! The benchmark's tasks with `common`. The argument names the task.

use common::{Reader, Writer};

fn sum() {
    let mut input = Reader::stdin();
    let n: usize = input.read();
    let mut total: i64 = 0;
    for _ in 0..n {
        total += input.read::<i64>();
    }
    Writer::stdout().line(total);
}

fn add() {
    let mut input = Reader::stdin();
    let mut out = Writer::stdout();
    let n: usize = input.read();
    for _ in 0..n {
        let (a, b): (i64, i64) = input.read();
        out.line(a + b);
    }
}

fn print() {
    let n: i64 = Reader::stdin().read();
    let mut out = Writer::stdout();
    for i in 0..n {
        out.line(i + 1);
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
