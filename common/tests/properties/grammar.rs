//! `input!` gives what proconio's gives, on the same fields and the same text.

use crate::sources::*;
use common::{input, read_value, Readable, Reader};
use fastrand::Rng;
use proconio::source::once::OnceSource;
use std::net::Ipv4Addr;

/// Declares a test that reads `fields` with both macros, and compares `values`.
/// Its tokens are all small numbers, so they fit any fields.
macro_rules! same_as_proconio {
    ($name:ident, { $($fields:tt)* } => $values:expr) => {
        #[test]
        #[allow(unused_imports)]
        fn $name() {
            let mut rng = Rng::with_seed(line!().into());
            for _ in 0..4 {
                let tokens: Vec<String> = (0..70).map(|_| rng.u8(1..=3).to_string()).collect();
                let text = join_untidily(&tokens, &mut rng).replace(&" ".repeat(70), " ");
                let expected = {
                    use proconio::marker::*;
                    let mut source = OnceSource::from(text.trim_start_matches('\u{feff}'));
                    proconio::input!(from &mut source, $($fields)*);
                    ($values, proconio::read_value!(from &mut source, [u8; 9]))
                };
                for mut reader in every_way(&text) {
                    use common::marker::*;
                    input!(from &mut reader, $($fields)*);
                    assert_eq!(($values, reader.vec::<u8>(9)), expected, "in {text:?}");
                }
            }
        }
    };
}

same_as_proconio!(plain_types, { a: u8, b: i128, c: f64, d: char, e: String } => (a, b, c, d, e));
same_as_proconio!(markers, { a: Usize1, b: Isize1, c: Chars, d: Bytes, } => (a, b, c, d));
same_as_proconio!(paths, { a: std::primitive::u64, b: [std::string::String; 2], c: (u8, std::num::NonZeroU8) } => (a, b, c));
same_as_proconio!(nested_lengths, { n: usize, m: usize, a: [[[i32; m]; n]; 2] } => a);
same_as_proconio!(computed_lengths, { n: usize, a: [u8; 2 * n - 1], b: [Usize1; a.len() / 2], c: [u8; if n > 1 { 0 } else { 1 << n }] } => (a, b, c));
same_as_proconio!(lengths_of_other_types, { n: i64, k: u8, a: [u32; n], b: [u32; k], c: [u32; -n] } => (a, b, c));
same_as_proconio!(prefixed_lengths, { a: [u8], b: [[Usize1]], c: [(u8, [char]); 2], d: [std::primitive::u8] } => (a, b, c, d));
same_as_proconio!(tuples, { a: (u8,), b: (Usize1, (Chars, i8), [u8; 2],), c: [(Usize1, Usize1, i64); 2], d: () } => (a, b, c, d));
same_as_proconio!(a_long_tuple, { a: (u8, u8, u8, u8, u8, u8, u8, u8, u8, u8, u8) } => a);
same_as_proconio!(patterns, { _: u8, (a, _, (b, c)): (u8, u8, (Usize1, char)) } => (a, b, c));
same_as_proconio!(mutable, { mut a: [u8; 3], (mut b, c): (u8, u8) } => { a.sort(); b += c; (a, b) });
same_as_proconio!(names_that_the_macro_uses, { from: u8, with: u8, len: usize, source: [u8; len], stdin: u8 } => (from, with, source, stdin));
same_as_proconio!(shadowing, { a: usize, a: [u8; a] } => a);

#[derive(Debug, PartialEq)]
struct Point(i32, i32);

impl Readable for Point {
    fn read(input: &mut Reader) -> Self {
        input!(from input, x: i32);
        input!(from input, y: i32);
        Point(x, y)
    }
}

/// `Readable` wins over this.
impl std::str::FromStr for Point {
    type Err = ();

    fn from_str(_: &str) -> Result<Self, ()> {
        Err(())
    }
}

#[test]
fn own_types_parsed_types_digits_and_functions() {
    use common::marker::Digits;
    for reader in every_way("1 2 3 4 true 1 127.0.0.1\n0190 Hong Gildong\nword") {
        input! {
            from reader,
            points: [Point; 2],
            flag: bool,
            hosts: [Ipv4Addr],
            digits: Digits,
            name: with Reader::line,
            len: with |input| input.word().len()
        }
        assert_eq!(points, [Point(1, 2), Point(3, 4)]);
        assert_eq!((flag, hosts), (true, vec![Ipv4Addr::LOCALHOST]));
        assert_eq!(
            (digits, name.as_str(), len),
            (vec![0, 1, 9, 0], "Hong Gildong", 4)
        );
    }
}

#[test]
fn generic_functions_and_other_macros_may_pass_the_type() {
    fn readable<T: Readable>(input: &mut Reader) -> Vec<T> {
        read_value!(from input, [T; 1])
    }
    fn parsed<T: std::str::FromStr>(input: &mut Reader) -> T {
        read_value!(from &mut *input, T)
    }
    macro_rules! pair {
        ($input:expr, $Type:ty) => {
            read_value!(from $input, ($Type, [$Type; 1]))
        };
    }
    let input = &mut in_pieces("1 2 3 4", 9);
    assert_eq!((readable::<u8>(input), parsed::<u8>(input)), (vec![1], 2));
    assert_eq!(pair!(&mut *input, u8), (3, vec![4]));
}

#[test]
fn lines_keep_their_spaces() {
    use common::marker::Line;
    for reader in every_way("3\r\n a b \r\n\n한 글\n7 Gwanak gu") {
        input!(from reader, n: usize, rows: [Line; n], last: (u8, Line));
        assert_eq!(rows, [" a b ", "", "한 글"]);
        assert_eq!(last, (7, "Gwanak gu".to_owned()));
    }
}

#[test]
fn a_marker_reads_its_own_vectors() {
    /// A vector of these is one token.
    enum Digit {}

    impl common::marker::Marker for Digit {
        type Output = u8;

        fn read_one(input: &mut Reader) -> u8 {
            input.read()
        }

        fn read_many(input: &mut Reader, _: usize) -> Vec<u8> {
            input.digits()
        }
    }
    type Same<T> = T;

    input!(from in_pieces("12 34 56", 9), a: [Digit; 2], b: [[Same<Digit>; 2]; 1], c: Digit);
    assert_eq!((a, b, c), (vec![1, 2], vec![vec![3, 4]], 56));
}

#[test]
fn the_solution_may_have_its_own_vec() {
    struct Vec(u8, u8);

    input!(from in_pieces("1 2", 9), pairs: [(u8, u8); 1]);
    let Vec(x, y) = Vec(pairs[0].0, pairs[0].1);
    assert_eq!((x, y), (1, 2));
}
