//! Names for ways to read a token, as types in [`input!`](crate::input).

use crate::{reader::reject, Readable, Reader};
use cargo_snippet::snippet;

/// A type that stands in [`input!`](crate::input) for a way to read some other type.
/// Every [`Readable`] type stands for itself.
#[snippet("_input")]
pub trait Marker {
    /// What is read.
    type Output;

    /// Reads one value.
    #[track_caller]
    fn read_one(input: &mut Reader) -> Self::Output;

    /// Reads `len` values.
    #[track_caller]
    fn read_many(input: &mut Reader, len: usize) -> Vec<Self::Output> {
        let mut values = Vec::with_capacity(len);
        for _ in 0..len {
            values.push(Self::read_one(input));
        }
        values
    }
}

#[snippet("_input")]
impl<T: Readable> Marker for T {
    type Output = T;

    #[inline]
    fn read_one(input: &mut Reader) -> T {
        T::read(input)
    }

    fn read_many(input: &mut Reader, len: usize) -> Vec<T> {
        input.vec(len)
    }
}

/// A `usize` that counts from one in the input, and from zero once read.
#[snippet("_input")]
pub enum Usize1 {}

#[snippet("_input")]
impl Marker for Usize1 {
    type Output = usize;

    #[inline]
    fn read_one(input: &mut Reader) -> usize {
        input.index()
    }
}

/// An `isize`, less one.
#[snippet("_input")]
pub enum Isize1 {}

#[snippet("_input")]
impl Marker for Isize1 {
    type Output = isize;

    #[inline]
    fn read_one(input: &mut Reader) -> isize {
        match input.read::<isize>() {
            isize::MIN => reject("Isize1", isize::MIN.to_string().as_bytes()),
            value => value - 1,
        }
    }
}

/// A token as `Vec<char>`.
#[snippet("_input")]
pub enum Chars {}

#[snippet("_input")]
impl Marker for Chars {
    type Output = Vec<char>;

    fn read_one(input: &mut Reader) -> Vec<char> {
        input.chars()
    }
}

/// A token as `Vec<u8>`.
#[snippet("_input")]
pub enum Bytes {}

#[snippet("_input")]
impl Marker for Bytes {
    type Output = Vec<u8>;

    fn read_one(input: &mut Reader) -> Vec<u8> {
        input.bytes()
    }
}

/// A token as the values of its digits: `0190` is `vec![0u8, 1, 9, 0]`.
#[snippet("_input")]
pub enum Digits {}

#[snippet("_input")]
impl Marker for Digits {
    type Output = Vec<u8>;

    fn read_one(input: &mut Reader) -> Vec<u8> {
        input.digits()
    }
}

/// A line with its spaces, as [`Reader::line`] gives it.
#[snippet("_input")]
pub enum Line {}

#[snippet("_input")]
impl Marker for Line {
    type Output = String;

    fn read_one(input: &mut Reader) -> String {
        input.line()
    }
}
