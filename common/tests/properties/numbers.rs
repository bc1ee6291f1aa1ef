//! Every token gives what `str::parse` gives, however the input arrives.

use crate::sources::*;
use common::{Readable, Reader};
use fastrand::Rng;
use std::fmt::Debug;
use std::str::FromStr;

/// With `fast`, only the tokens this far into a chunk are converted in a batch.
const MARGIN: &str = "                        ";

/// Reads all `tokens`, which must be valid, in pieces of every size.
fn check_stream<T: Readable + FromStr + PartialEq + Debug>(tokens: &[String], rng: &mut Rng) {
    let expected: Vec<T> = tokens.iter().flat_map(|token| token.parse()).collect();
    assert_eq!(expected.len(), tokens.len());
    let text = join_untidily(tokens, rng);
    for mut input in every_way(&text) {
        let values: Vec<T> = std::iter::from_fn(|| input.try_read()).collect();
        assert_eq!(values, expected, "in {text:?}");
    }
    for mut input in every_way(&text) {
        assert_eq!(input.vec::<T>(tokens.len()), expected, "in {text:?}");
    }
}

/// Reads one token, valid or not, in each way that takes its own path: first of
/// its batch or not, in each lane, among digits, signs and letters, in bulk, and alone.
fn check_token<T: Readable + FromStr + PartialEq + Debug>(token: &str) {
    let alone = outcome(|| Reader::with_source(token.as_bytes()).read::<T>());
    assert_eq!(alone.ok(), token.parse().ok(), "{token}");
    for (before, neighbour) in [(0, "7"), (1, "7"), (2, "-12345678"), (3, "x"), (4, "1")] {
        let (lead, tail) = (format!("{neighbour} "), format!("\n{neighbour}"));
        let text = format!("{MARGIN}{}{token}{}", lead.repeat(before), tail.repeat(5));
        let mut input = Reader::with_source(text.as_bytes());
        let value: Option<T> = if before == 4 {
            outcome(|| input.vec(5)).ok().and_then(|mut all| all.pop())
        } else {
            for _ in 0..before {
                let _ = outcome(|| input.read::<i32>());
            }
            outcome(|| input.read()).ok()
        };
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
                for top in [1843, 1844, 1845, 9999] {
                    check_token::<$T>(&format!("{top}{}", "9".repeat(16)));
                    check_token::<$T>(&format!("-{top}{}", "0".repeat(16)));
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
    for len in 1..=26 {
        for at in 0..len {
            for stray in ["/", ":", "!", "-", "\u{7f}", "°"] {
                let mut token = "1".repeat(len);
                token.replace_range(at..=at, stray);
                check_token::<i64>(&token);
                check_token::<i128>(&format!("-{token}"));
            }
        }
    }
}

#[test]
fn minus_zero_is_zero() {
    for mut input in every_way(&format!("-0 -0{MARGIN}-0 -00 -0")) {
        assert_eq!(input.read::<(i8, u8)>(), (0, 0));
        assert_eq!(input.vec::<u64>(3), [0, 0, 0]);
    }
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
fn a_run_of_single_characters_may_end_anywhere() {
    for len in 0..140 {
        for odd in ["10", "-1", " 1", "/", ":", "가"] {
            let cells = (0..140).map(|i| match i == len {
                true => odd.to_owned(),
                false => (i % 10).to_string(),
            });
            let text = Vec::from_iter(cells).join(" ");
            let tokens = || text.split_whitespace();
            let numbers: Option<Vec<i8>> = tokens().map(|token| token.parse().ok()).collect();
            assert_eq!(outcome(|| in_pieces(&text, 999).vec(140)).ok(), numbers);
            let letters: Option<Vec<char>> = tokens().map(|token| token.parse().ok()).collect();
            assert_eq!(outcome(|| in_pieces(&text, 999).vec(140)).ok(), letters);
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
fn short_decimals_are_correctly_rounded() {
    let mut rng = Rng::with_seed(8);
    let mut decimal = || {
        let mut token: String = (0..rng.usize(1..=18)).map(|_| rng.digit(10)).collect();
        if rng.u8(..8) > 0 {
            token.insert(rng.usize(..=token.len()), '.');
        }
        ["", "", "-", "+"][rng.usize(..4)].to_owned() + &token
    };
    let mut tokens: Vec<String> = (0..50_000).map(|_| decimal()).collect();
    // As an `f64`, each of the last two lies halfway between two `f32`s, and is not quite there.
    tokens.extend(
        [
            "-0",
            "-0.0",
            "9007199254740993",
            "16777217",
            "9007199791611905",
            "9.56491994857788",
        ]
        .map(String::from),
    );
    let text = tokens.join(" ");
    let (mut wide, mut narrow) = (in_pieces(&text, 999), in_pieces(&text, 999));
    for token in &tokens {
        assert_eq!(
            wide.read::<f64>().to_bits(),
            token.parse::<f64>().unwrap().to_bits(),
            "{token}"
        );
        assert_eq!(
            narrow.read::<f32>().to_bits(),
            token.parse::<f32>().unwrap().to_bits(),
            "{token}"
        );
    }
    check_stream::<f64>(&tokens[..20], &mut rng);
}

#[test]
fn a_malformed_decimal_is_refused() {
    for token in [
        ".", "-.", "-", "+", "1..2", "1.2.3", ".1.", "1.-2", "--1.5", "1.5-", "1/2", "1.x", "1.2e",
    ] {
        check_token::<f64>(token);
        check_token::<f32>(token);
    }
}

#[test]
fn letters_and_words_of_every_length() {
    let mut rng = Rng::with_seed(9);
    let mut letter = || {
        if rng.u8(..9) == 0 {
            rng.char('\u{80}'..)
        } else {
            rng.char('!'..='\u{7f}')
        }
    };
    let letters: Vec<String> = (0..40).map(|_| letter().into()).collect();
    let words: Vec<String> = (1..20)
        .map(|len| (0..len).map(|_| letter()).collect())
        .collect();
    check_stream::<char>(&letters, &mut rng);
    for mut input in every_way(&words.join(" ")) {
        for (i, word) in words.iter().enumerate() {
            match (i + rng.usize(..4)) % 4 {
                0 => assert_eq!(input.word(), word),
                1 => assert_eq!(&input.read::<String>(), word),
                2 => assert_eq!(input.bytes(), word.as_bytes()),
                _ => assert_eq!(&String::from_iter(input.chars()), word),
            }
        }
    }
}

#[test]
fn numbers_among_words_over_many_batches() {
    let mut rng = Rng::with_seed(10);
    let mut record = || {
        (
            "x-1".repeat(rng.usize(1..12)),
            any_width(&mut rng) as i64,
            rng.u64(..),
            rng.alphabetic(),
        )
    };
    let records: Vec<_> = (0..3000).map(|_| record()).collect();
    let text: String = records
        .iter()
        .map(|(a, b, c, d)| format!("{a} {b}  {c} {d}\r\n"))
        .collect();
    for size in [7, 1000, usize::MAX] {
        assert_eq!(
            in_pieces(&text, size).vec::<(String, i64, u64, char)>(3000),
            records
        );
    }
}

#[test]
fn digits_and_grids_of_characters() {
    for mut input in every_way("0190\n#가\r\n..\n7") {
        assert_eq!(input.digits(), [0, 1, 9, 0]);
        assert_eq!(input.char_grid(2), [['#', '가'], ['.', '.']]);
        assert_eq!(input.digits(), [7]);
    }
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
