//! Holds `Reader` to a plain model, on any bytes, in pieces of any size, under
//! any mix of reads. A panic is right exactly when the model has no value.
//! Run it with and without `--features fast`.

#![no_main]

use common::{Readable, Reader};
use std::fmt::Debug;
use std::io::{self, Read};
use std::panic::{catch_unwind, set_hook, AssertUnwindSafe};
use std::str::FromStr;

/// Hands over at most `size` bytes a call.
struct Pieces<'a> {
    rest: &'a [u8],
    size: usize,
}

impl Read for Pieces<'_> {
    fn read(&mut self, room: &mut [u8]) -> io::Result<usize> {
        let len = self.size.min(room.len());
        self.rest.read(&mut room[..len])
    }
}

/// The reader's rules, a byte at a time.
struct Model<'a> {
    rest: &'a [u8],
    after_token: bool,
}

impl<'a> Model<'a> {
    fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> &'a [u8] {
        let len = self.rest.iter().take_while(|&&byte| wanted(byte)).count();
        let (taken, rest) = self.rest.split_at(len);
        self.rest = rest;
        taken
    }

    fn token(&mut self) -> Option<String> {
        self.after_token = true;
        self.take_while(|byte| byte <= b' ');
        let token = self.take_while(|byte| byte > b' ');
        (!token.is_empty()).then(|| String::from_utf8_lossy(token).into_owned())
    }

    fn line(&mut self) -> Option<String> {
        if std::mem::take(&mut self.after_token) {
            self.take_while(|byte| byte <= b' ' && byte != b'\n');
            self.rest = self.rest.strip_prefix(b"\n").unwrap_or(self.rest);
        }
        self.rest.first()?;
        let line = self.take_while(|byte| byte != b'\n');
        self.rest = self.rest.get(1..).unwrap_or_default();
        let line = line.strip_suffix(b"\r").unwrap_or(line);
        Some(String::from_utf8_lossy(line).into_owned())
    }
}

/// Compares one read, and tells whether the input goes on.
fn compare<T: Readable + FromStr + PartialEq + Debug>(
    input: &mut Reader,
    model: &mut Model,
    peek: bool,
) -> bool {
    let token = model.token();
    let expected: Option<T> = token.as_deref().and_then(|token| {
        // The one difference from `str::parse`: an unsigned type takes "-0".
        let minus_zero = token
            .strip_prefix('-')
            .filter(|rest| rest.bytes().all(|b| b == b'0'));
        token.parse().ok().or_else(|| minus_zero?.parse().ok())
    });
    let read = || {
        if peek {
            input.try_read()
        } else {
            Some(input.read())
        }
    };
    match catch_unwind(AssertUnwindSafe(read)) {
        Ok(value) => verify(
            value == expected && (value.is_some() || token.is_none()),
            &token,
        ),
        Err(_) => {
            let strict = token.as_deref().and_then(|token| token.parse::<T>().ok());
            verify(strict.is_none() && (token.is_some() || !peek), &token);
        }
    }
    token.is_some()
}

/// Compares the bits, so that the sign of a zero counts.
fn compare_float<T: Readable + FromStr + Into<f64>>(input: &mut Reader, model: &mut Model) -> bool {
    let token = model.token();
    let expected = token.as_deref().and_then(|token| {
        let value: f64 = token.parse::<T>().ok()?.into();
        let overflowed = value.is_infinite() && token.contains(|c: char| c.is_ascii_digit());
        (!overflowed).then_some(value.to_bits())
    });
    let value = catch_unwind(AssertUnwindSafe(|| input.read::<T>().into().to_bits()));
    verify(value.ok() == expected, &token);
    token.is_some()
}

/// Compares a read in bulk, which stops after the first bad token.
fn compare_vec<T: Readable + FromStr + PartialEq>(
    input: &mut Reader,
    model: &mut Model,
    len: usize,
) -> bool {
    let mut last = None;
    let mut parse_next = |_| {
        last = model.token();
        last.as_ref()?.parse().ok()
    };
    let expected: Option<Vec<T>> = (0..len).map(&mut parse_next).collect();
    let values = catch_unwind(AssertUnwindSafe(|| input.vec(len)));
    verify(values.ok() == expected, &last);
    last.is_some()
}

fn verify(agrees: bool, expected: &Option<String>) {
    if !agrees {
        eprintln!("the reader and the model differ at {expected:?}");
        std::process::abort();
    }
}

// The default hook aborts on any panic, and here many are expected.
libfuzzer_sys::fuzz_target!(init: set_hook(Box::new(|_| {})), |data: &[u8]| {
    let [size, a, b, c, text @ ..] = data else { return };
    // Half of the inputs come whole, so that a batch can be full.
    let size = if *size < 128 { usize::from(*size) + 1 } else { usize::MAX };
    let input = &mut Reader::with_source(Pieces { rest: text, size });
    let rest = text.strip_prefix(b"\xef\xbb\xbf").unwrap_or(text);
    let model = &mut Model { rest, after_token: false };
    for choice in [a, b, c].into_iter().cycle() {
        let (peek, len) = (choice & 16 != 0, usize::from(choice >> 4).pow(2) + 1);
        let goes_on = match choice & 15 {
            0 => compare::<i64>(input, model, peek),
            1 => compare::<u64>(input, model, peek),
            2 => compare::<i8>(input, model, peek),
            3 => compare::<u32>(input, model, peek),
            4 => compare::<i128>(input, model, peek),
            5 => compare::<String>(input, model, peek),
            6 => compare::<u128>(input, model, peek),
            7 => compare::<char>(input, model, peek),
            8 => compare_float::<f64>(input, model),
            9 => compare_float::<f32>(input, model),
            10 => compare_vec::<i32>(input, model, len),
            11 => compare_vec::<char>(input, model, len),
            12 => {
                let token = model.token();
                let word = catch_unwind(AssertUnwindSafe(|| input.word().to_owned()));
                verify(word.ok() == token, &token);
                token.is_some()
            }
            _ => {
                let line = model.line();
                verify(input.try_read_line() == line, &line);
                line.is_some()
            }
        };
        if !goes_on {
            break;
        }
    }
});
