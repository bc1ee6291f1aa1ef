//! Where a panic points, and what becomes of the output. These tests set the
//! process's panic hook, so they have a process of their own.

use common::{marker::*, read_value, Readable, Reader, Writer};
use std::cell::RefCell;
use std::panic::{catch_unwind, set_hook, AssertUnwindSafe};
use std::sync::Mutex;

thread_local! {
    static LAST_PANIC: RefCell<Option<(String, u32)>> = RefCell::default();
}

/// Asserts that `read` panics on `text`, and blames the line that calls this.
#[track_caller]
fn assert_blames_caller<T>(text: &str, read: fn(&mut Reader) -> T) {
    static HOOK: Mutex<()> = Mutex::new(());
    let _alone = HOOK.lock();
    let caller = std::panic::Location::caller();
    set_hook(Box::new(|panic| {
        let place = panic.location().map(|at| (at.file().to_owned(), at.line()));
        LAST_PANIC.with(|last| last.replace(place));
    }));
    let _ = catch_unwind(|| read(&mut Reader::with_source(text.as_bytes())));
    drop(std::panic::take_hook());
    let expected = (caller.file().to_owned(), caller.line());
    assert_eq!(LAST_PANIC.with(RefCell::take), Some(expected));
}

struct Point(#[allow(dead_code)] i32);

impl Readable for Point {
    fn read(input: &mut Reader) -> Self {
        Point(input.read())
    }
}

#[test]
fn a_panic_points_at_the_solution() {
    assert_blames_caller("x", |input| input.read::<u32>());
    assert_blames_caller("x", |input| input.read::<i128>());
    assert_blames_caller("x", |input| input.read::<f64>());
    assert_blames_caller("1e99", |input| input.read::<f32>());
    assert_blames_caller("xy", |input| input.read::<char>());
    assert_blames_caller("1 x", |input| input.try_read::<(u8, u8)>());
    assert_blames_caller("1 x", |input| input.read::<[u8; 2]>());
    assert_blames_caller("1 x", |input| input.grid::<Point>(1, 2));
    assert_blames_caller("1 0", |input| input.indices(2));
    assert_blames_caller("x", |input| input.parsed::<bool>());
    assert_blames_caller("", |input| input.read::<String>());
    assert_blames_caller("", |input| input.byte_grid(1));
    assert_blames_caller("", |input| input.chars());
    assert_blames_caller("", |input| input.read_line());
    assert_blames_caller("", |input| input.line());
    assert_blames_caller("", |input| input.word().len());
    assert_blames_caller("x", |input| input.digits());
    assert_blames_caller("", |input| input.char_grid(1));
}

#[test]
fn a_panic_in_a_macro_points_at_its_call() {
    assert_blames_caller("x", |r| read_value!(from r, Point));
    assert_blames_caller("x", |r| read_value!(from r, [u8]));
    assert_blames_caller("1 0", |r| read_value!(from r, [Usize1]));
    assert_blames_caller("1 x", |r| read_value!(from r, [[bool]; 1]));
    assert_blames_caller("1", |r| read_value!(from r, [(u8, Chars); 1]));
    assert_blames_caller("x", |r| read_value!(from r, Digits));
    assert_blames_caller("", |r| read_value!(from r, [Line; 1]));
}

#[test]
fn output_survives_a_panic() {
    let mut printed = Vec::new();
    let result = catch_unwind(AssertUnwindSafe(|| {
        let mut out = Writer::with_sink(&mut printed);
        out.line(1);
        out.line(Reader::with_source(std::io::empty()).read::<u8>());
    }));
    assert!(result.is_err());
    assert_eq!(printed, b"1\n");
}

/// Its `from_str` counts on a token, which is never empty.
struct Initial(#[allow(dead_code)] u8);

impl std::str::FromStr for Initial {
    type Err = ();

    fn from_str(token: &str) -> Result<Self, ()> {
        Ok(Self(token.as_bytes()[0]))
    }
}

#[test]
fn the_end_of_input_is_never_handed_to_from_str() {
    assert_blames_caller(" \n", |input| input.parsed::<Initial>());
}
