//! The benchmark's tasks with `common`'s `input!`, called once for each line of
//! the input. The argument names the task.

mod bench_tasks;

use bench_tasks::{run_command, Checksum};
use common::{input, marker::*, Fixed, Readable, Reader, Writer};

fn sum<T: Readable + Checksum>() {
    input!(n: usize);
    let mut total = 0;
    for _ in 0..n {
        input!(value: T);
        value.add_to(&mut total);
    }
    Writer::stdout().line(total);
}

fn vec<T: Readable + Checksum>() {
    input!(values: [T]);
    Writer::stdout().line(values.checksum());
}

fn add() {
    input!(n: usize);
    let mut out = Writer::stdout();
    for _ in 0..n {
        input!(a: i64, b: i64);
        out.line(a + b);
    }
}

fn print() {
    input!(n: i64);
    let mut out = Writer::stdout();
    for i in 0..n {
        out.line(i + 1);
    }
}

fn cases() {
    input!(n: i64);
    for i in 0..n {
        common::buffered::println!("Case #{}: {}", i + 1, i * 7 % 1000);
    }
}

fn commands() {
    input!(n: usize);
    let mut set = 0;
    for _ in 0..n {
        input!(command: with |reader| bench_tasks::command(reader.word()), item: u32);
        run_command(command, item, &mut set);
    }
    Writer::stdout().line(set);
}

fn edges() {
    input!(n: usize);
    let mut total = 0;
    for _ in 0..n {
        input!(edge: (Usize1, Usize1, i64));
        edge.add_to(&mut total);
    }
    Writer::stdout().line(total);
}

fn grid() {
    input!(rows: [Chars]);
    Writer::stdout().char_grid(rows.iter().rev());
}

fn lines() {
    input!(n: usize);
    let mut total = 0;
    for _ in 0..n {
        input!(line: with Reader::line);
        line.add_to(&mut total);
    }
    Writer::stdout().line(total);
}

fn echo() {
    input!(n: usize);
    let mut out = Writer::stdout();
    for _ in 0..n {
        input!(name: String, score: f64);
        out.line((Fixed(score, 2), name));
    }
}

bench_tasks::main!();
