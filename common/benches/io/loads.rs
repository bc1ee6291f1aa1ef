//! The inputs of the benchmark.

use fastrand::Rng;
use std::io::{self, BufWriter, Write};
use std::ops::RangeInclusive;

/// One task of the programs in `examples/`, on one shape of input.
pub struct Load {
    pub title: &'static str,
    pub task: &'static str,
    /// The first line of the input.
    count: usize,
    /// Makes each of the `count` items after it, with its separator.
    item: fn(&mut Rng) -> String,
}

impl Load {
    /// Writes the input, with `scale` times as many items as usual.
    pub fn generate(&self, scale: usize, input: impl Write) -> io::Result<()> {
        let (mut input, mut rng) = (BufWriter::new(input), Rng::with_seed(1));
        writeln!(input, "{}", self.count * scale)?;
        for _ in 0..self.count * scale {
            input.write_all((self.item)(&mut rng).as_bytes())?;
        }
        input.flush()
    }
}

const MILLION: usize = 1_000_000;
const E9: i64 = 10i64.pow(9);
const E18: i64 = 10i64.pow(18);

/// A number of either sign, with each length from 1 to 18 as likely as any other.
fn mixed(rng: &mut Rng) -> i64 {
    let bound = 10i64.pow(rng.u32(1..=18));
    rng.i64(1 - bound..bound)
}

fn word(rng: &mut Rng, lengths: RangeInclusive<usize>) -> String {
    (0..rng.usize(lengths)).map(|_| rng.lowercase()).collect()
}

fn command(rng: &mut Rng) -> String {
    let name = ["add", "remove", "toggle", "check"][rng.usize(..4)];
    format!("{name} {}\n", rng.u8(1..=20))
}

fn edge(rng: &mut Rng) -> String {
    let (from, to) = (rng.u32(1..=200_000), rng.u32(1..=200_000));
    format!("{from} {to} {} \r\n", rng.i64(1..=E9))
}

fn row(rng: &mut Rng) -> String {
    let cells = (0..3000).map(|_| if rng.bool() { '#' } else { '.' });
    cells.chain(['\n']).collect()
}

fn hangul(rng: &mut Rng) -> String {
    let syllables = (0..rng.usize(2..=4)).map(|_| rng.char('가'..='힣'));
    syllables.chain(['\n']).collect()
}

fn sentence(rng: &mut Rng) -> String {
    let words: Vec<String> = (0..rng.usize(1..=12)).map(|_| word(rng, 1..=9)).collect();
    words.join(" ") + "\n"
}

const fn load(
    title: &'static str,
    task: &'static str,
    count: usize,
    item: fn(&mut Rng) -> String,
) -> Load {
    Load {
        title,
        task,
        count,
        item,
    }
}

#[rustfmt::skip]
pub const LOADS: [Load; 22] = [
    load("Sum 10^7 numbers up to 10^4", "sum-i64", 10 * MILLION, |r| format!("{}\n", r.u32(1..=10_000))),
    load("Sum 5×10^6 within ±10^9", "sum-i64", 5 * MILLION, |r| format!("{}\n", r.i64(-E9..=E9))),
    load("`vec` of 10^7 zeros and ones", "vec-u8", 10 * MILLION, |r| format!("{} ", r.u8(0..=1))),
    load("Add 10^6 pairs up to 10^18", "add", MILLION, |r| format!("{} {}\n", r.i64(0..=E18), r.i64(0..=E18))),
    load("Add 2×10^6 mixed pairs", "add", 2 * MILLION, |r| format!("{} {}\n", mixed(r), mixed(r))),
    load("Print 1..10^7", "print", 10 * MILLION, |_| String::new()),
    load("Format 3×10^6 cases", "cases", 3 * MILLION, |_| String::new()),
    load("Sum 3×10^6 floats", "sum-f64", 3 * MILLION, |r| format!("{:.4}\n", r.f64() * 2e4 - 1e4)),
    load("3×10^6 words as `String`", "sum-string", 3 * MILLION, |r| word(r, 1..=10) + "\n"),
    load("3×10^6 commands", "commands", 3 * MILLION, command),
    load("10^7 letters as `char`", "sum-char", 10 * MILLION, |r| format!("{} ", r.uppercase())),
    load("10^7 zeros and ones as `i32`", "vec-i32", 10 * MILLION, |r| format!("{} ", r.u8(0..=1))),
    load("`vec` of 3×10^6 padded numbers", "vec-i32", 3 * MILLION, |r| format!("{:>9}", r.i32(-99_999..=99_999))),
    load("Sum 2×10^6 of any `u64`", "sum-u64", 2 * MILLION, |r| format!("{} ", r.u64(..))),
    load("2×10^6 edges, with CRLF", "edges", 2 * MILLION, edge),
    load("Sum 2×10^6 floats of 17 digits", "sum-f64", 2 * MILLION, |r| format!("{}\n", r.f64() * 1e3)),
    load("3×10^6 Hangul words", "sum-string", 3 * MILLION, hangul),
    load("5×10^6 Hangul letters", "sum-char", 5 * MILLION, |r| format!("{} ", r.char('가'..='힣'))),
    load("Flip a grid of 3000² `char`s", "grid", 3000, row),
    load("One word of 2×10^7 letters", "sum-string", 1, |r| word(r, 20 * MILLION..=20 * MILLION)),
    load("10^6 lines of text", "lines", MILLION, sentence),
    load("Echo 10^6 names and scores", "echo", MILLION, |r| format!("{} {:.3}\n", word(r, 3..=12), r.f64() * 100.0)),
];
