//! What the panics say. `tests/panics.rs` checks where they point.

use crate::sources::*;
use common::{marker::*, read_value, Reader};
use std::fmt::Debug;

#[track_caller]
fn assert_refused<T: Debug>(text: &str, read: fn(&mut Reader) -> T, message: &str) {
    for mut input in every_way(text) {
        assert_eq!(outcome(|| read(&mut input)).unwrap_err(), message);
    }
}

#[test]
fn a_bad_token_is_named_with_the_wanted_type() {
    assert_refused("12x 3", |r| r.read::<i32>(), "expected i32, found 12x");
    assert_refused(" 256\n", |r| r.read::<u8>(), "expected u8, found 256");
    assert_refused("-1", |r| r.read::<usize>(), "expected usize, found -1");
    assert_refused("한글", |r| r.read::<char>(), "expected char, found 한글");
    assert_refused("1e39", |r| r.read::<f32>(), "expected f32, found 1e39");
    assert_refused("-1e999", |r| r.read::<f64>(), "expected f64, found -1e999");
    assert_refused("01/9", |r| r.digits(), "expected digits, found 01/9");
    assert_refused("9:", |r| r.digits(), "expected digits, found 9:");
    assert_refused(
        "1 2 3 300 5 6 7 8",
        |r| r.vec::<u8>(8),
        "expected u8, found 300",
    );
    assert_refused("a b cd e", |r| r.vec::<char>(4), "expected char, found cd");
    assert_refused(
        "1 x",
        |r| read_value!(from r, [i16]),
        "expected i16, found x",
    );
    assert_refused(
        "yes",
        |r| read_value!(from r, bool),
        "expected bool, found yes",
    );
    assert_refused(
        "00",
        |r| read_value!(from r, Usize1),
        "expected a one-based index, found 0",
    );
    let lowest = isize::MIN.to_string();
    assert_refused(
        &lowest,
        |r| read_value!(from r, Isize1),
        &format!("expected Isize1, found {lowest}"),
    );
    assert_refused("0", |r| r.index(), "expected a one-based index, found 0");
}

#[test]
fn a_long_token_is_cut_short() {
    let message = format!("expected u64, found {}", "9".repeat(80));
    assert_refused(&"9".repeat(100), |r| r.read::<u64>(), &message);
}

#[test]
fn input_that_ends_early_is_never_a_value() {
    let ended = |wanted: &str| format!("expected {wanted}, found the end of input");
    for text in ["", " \r\n", "\u{feff}", &" ".repeat(130)] {
        assert_refused(text, |r| r.read::<u32>(), &ended("u32"));
        assert_refused(text, |r| r.read::<f64>(), &ended("f64"));
        assert_refused(text, |r| r.word().len(), &ended("a word"));
        assert_refused(text, |r| r.digits(), &ended("digits"));
        assert_refused(text, |r| r.bytes(), &ended("a token"));
        assert_refused(text, |r| r.read::<String>(), &ended("String"));
    }
    for text in ["1", "1\n"] {
        assert_refused(text, |r| r.try_read::<(u8, i64)>(), &ended("i64"));
        assert_refused(text, |r| r.vec::<u8>(2), &ended("u8"));
        assert_refused(text, |r| (r.read::<u8>(), r.read_line()), &ended("a line"));
    }
}
