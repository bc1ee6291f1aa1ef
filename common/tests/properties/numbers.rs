//! Every token gives what `str::parse` gives, however the input arrives.

use crate::sources::*;
use common::{Readable, Reader};
use fastrand::Rng;
use std::fmt::Debug;
use std::str::FromStr;

/// Reads all `tokens`, which must be valid, in pieces of every size.
fn check_stream<T: Readable + FromStr + PartialEq + Debug>(tokens: &[String], rng: &mut Rng) {
    let expected: Vec<T> = tokens.iter().flat_map(|token| token.parse()).collect();
    assert_eq!(expected.len(), tokens.len());
    let text = join_untidily(tokens, rng);
    for mut input in every_way(&text) {
        let values: Vec<T> = std::iter::from_fn(|| input.try_read()).collect();
        assert_eq!(values, expected, "in {text:?}");
    }
}

/// Reads one token, valid or not, among digits and among letters: the two take
/// different paths.
fn check_token<T: Readable + FromStr + PartialEq + Debug>(token: &str) {
    for neighbour in ["7", "x"] {
        let text = format!("{neighbour} {token}\n{neighbour}");
        let mut input = Reader::with_source(text.as_bytes());
        input.token();
        let value: Option<T> = outcome(|| input.read()).ok();
        assert_eq!(value, token.parse().ok(), "in {text:?}");
    }
}

macro_rules! integer_tests {
    ($($T:ident)*) => {$(
        mod $T {
            use super::*;

            #[test]
            fn random_values_in_pieces_of_every_size() {
                let mut rng = Rng::with_seed($T::BITS.into());
                for _ in 0..3 {
                    let mut tokens = vec![$T::MIN.to_string(), $T::MAX.to_string()];
                    tokens.extend((0..15).map(|_| (any_width(&mut rng) as $T).to_string()));
                    rng.shuffle(&mut tokens);
                    check_stream::<$T>(&tokens, &mut rng);
                }
            }

            #[test]
            fn limits_and_their_neighbours() {
                for n in boundaries() {
                    check_token::<$T>(&n.to_string());
                }
                check_token::<$T>("340282366920938463463374607431768211455");
                check_token::<$T>("340282366920938463463374607431768211456");
                check_token::<$T>("-170141183460469231731687303715884105729");
            }

            #[test]
            fn odd_spellings() {
                for token in ["+5", "+", "-", "--5", "+-5", "5-", "1-2", "1.0", "1e3", "0x1", "５"] {
                    check_token::<$T>(token);
                }
                for zeros in 0..80 {
                    check_token::<$T>(&format!("{}42", "0".repeat(zeros)));
                    check_token::<$T>(&format!("-{}42", "0".repeat(zeros)));
                    check_token::<$T>(&format!("1{}", "0".repeat(zeros)));
                }
            }
        }
    )*};
}

integer_tests!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

#[test]
fn a_stray_character_is_caught_in_every_position() {
    for len in 1..=20 {
        for at in 0..len {
            for stray in ["/", ":", "!", "-", "\u{7f}", "°"] {
                let mut token = "1".repeat(len);
                token.replace_range(at..=at, stray);
                check_token::<i64>(&token);
            }
        }
    }
}

#[test]
fn minus_zero_is_zero() {
    assert_eq!(in_pieces("-0 -0", 9).read::<(i8, u8)>(), (0, 0));
}

#[test]
fn many_buffers_of_numbers() {
    let mut rng = Rng::with_seed(1);
    for smallest in [0, i64::MIN] {
        let values: Vec<i64> = (0..30_000)
            .map(|_| rng.i64(smallest..) >> rng.u32(..64))
            .collect();
        let text: String = values.iter().map(|n| format!("{n}\r\n")).collect();
        for size in [61, 4096, 65_535, usize::MAX] {
            assert_eq!(in_pieces(&text, size).vec::<i64>(values.len()), values);
        }
    }
}

#[test]
fn floats_are_correctly_rounded() {
    let mut rng = Rng::with_seed(2);
    let hard = [
        "9007199254740993",
        "2.2250738585072011e-308",
        "1.00000017881393432617187499",
        "-.5",
    ];
    let mut tokens: Vec<String> = hard.map(String::from).into();
    tokens.extend((0..15).map(|_| format!("{}.{}e{}", rng.i32(..), rng.u64(..), rng.i32(-40..20))));
    check_stream::<f64>(&tokens, &mut rng);
    check_stream::<f32>(&tokens, &mut rng);
    check_stream::<f64>(
        &[f64::MAX, f64::MIN, 5e-324].map(|x| format!("{x:e}")),
        &mut rng,
    );
    check_token::<f64>("inf");
    check_token::<f64>("1,5");
}

#[test]
fn text_tokens() {
    let mut rng = Rng::with_seed(3);
    let words = [
        "a",
        "백준",
        "-",
        "12ab",
        "\u{ff21}",
        "x\u{a0}y",
        &"long".repeat(40),
    ];
    check_stream::<String>(&words.map(String::from), &mut rng);
    check_stream::<char>(&["\u{fefe}", "가", "#", "7"].map(String::from), &mut rng);
    check_token::<char>("ab");
}

#[test]
fn compound_values() {
    for mut input in every_way("1 x 2.5\n4 5 6\n1 2\n3 4\n#.\n.#\n3 1 9\n가나 ab ::1") {
        assert_eq!(input.read::<(u8, char, f64)>(), (1, 'x', 2.5));
        assert_eq!(input.read::<[u8; 3]>(), [4, 5, 6]);
        assert_eq!(input.grid::<u8>(2, 2), [[1, 2], [3, 4]]);
        assert_eq!(input.byte_grid(2), [b"#.", b".#"]);
        assert_eq!(input.indices(3), [2, 0, 8]);
        assert_eq!(input.chars(), ['가', '나']);
        assert_eq!(input.bytes(), b"ab");
        assert!(input.parsed::<std::net::IpAddr>().is_loopback());
        assert_eq!(input.try_read::<u8>(), None);
    }
}
