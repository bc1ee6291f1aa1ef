//! Streams the input, a chunk at a time.
//!
//! The two builds share everything but the modules `plain` and `fast`, which define the same names:
//! the steps of filling a chunk, `Lookahead`, `next_token`, `Reader::vec`, and `Readable` for the
//! types of one token.

mod chunk;
mod collections;
#[cfg(feature = "fast")]
mod fast;
#[cfg(not(feature = "fast"))]
mod plain;
mod readable;
mod source;
mod text;

use cargo_snippet::snippet;
use chunk::*;
#[cfg(feature = "fast")]
use fast::*;
#[cfg(not(feature = "fast"))]
use plain::*;
pub use readable::Readable;
use source::*;

/// Reads tokens, which are separated by blanks: spaces and control characters.
///
/// It reads up to 64 KiB of input at a time, keeps more only for a longer token, and
/// waits for no more than the blank that ends a token.
///
/// # Panics
///
/// On a malformed or out-of-range token, or if the input ends early. The panic
/// names the token and the wanted type, and points at the caller.
#[snippet("_reader")]
pub struct Reader<'a> {
    /// Gives the chunk after the one that it is given.
    source: Box<dyn FnMut(&SharedChunk) -> SharedChunk + 'a>,
    chunk: SharedChunk,
    /// What this reader has worked out about the rest of the chunk.
    lookahead: Lookahead,
    /// Holds the last word, if it had to be repaired because it was not UTF-8.
    repaired: String,
}

#[snippet("_reader")]
impl Reader<'_> {
    /// Reads standard input. All such readers, and [`input!`](crate::input), share one
    /// position in it. Threads may take turns, but two that read at the same moment may
    /// get the same token.
    pub fn stdin() -> Self {
        Self {
            source: Box::new(next_of_stdin),
            chunk: Default::default(),
            lookahead: Default::default(),
            repaired: String::new(),
        }
    }

    /// Reads any source, such as a file or bytes in memory.
    pub fn with_source<'a>(source: impl std::io::Read + 'a) -> Reader<'a> {
        let mut source = buffered(source);
        Reader {
            source: Box::new(move |chunk| chunk.next(&mut source)),
            ..Reader::stdin()
        }
    }

    /// Reads a number, a `char`, a `String`, or a tuple or an array of them.
    ///
    /// ```
    /// let mut input = common::Reader::with_source("push -7".as_bytes());
    /// let (command, value): (String, i32) = input.read();
    /// assert_eq!((command.as_str(), value), ("push", -7));
    /// ```
    #[inline]
    #[track_caller]
    pub fn read<T: Readable>(&mut self) -> T {
        T::read(self)
    }

    /// Reads a value, or returns `None` if only blanks are left.
    ///
    /// Input that ends in the middle of a tuple still panics.
    #[inline]
    #[track_caller]
    pub fn try_read<T: Readable>(&mut self) -> Option<T> {
        if self.token_start() == self.chunk.data.len() {
            return None;
        }
        Some(self.read())
    }

    /// Reads a token as any type that implements `FromStr`.
    #[inline(never)] // It is also the slow path of integers.
    #[track_caller]
    pub fn parsed<T: std::str::FromStr>(&mut self) -> T {
        self.parse_next()
    }

    #[inline(always)]
    #[track_caller]
    fn parse_next<T: std::str::FromStr>(&mut self) -> T {
        let token = self.scan();
        self.chunk.parse(token)
    }

    /// Reads an integer. One pass over the digits serves those within 63 bits.
    #[inline]
    #[track_caller]
    fn integer<T: TryFrom<i64> + std::str::FromStr>(&mut self) -> T {
        let start = self.token_start();
        let data = &self.chunk.data[..];
        // Any other byte, and the end of input, gives 10 or more.
        let digit = |at| {
            data.get(at)
                .map_or(10, |&byte| (byte as u64).wrapping_sub(48))
        };
        // Signs are often random, so a minus is read as a leading zero, without a branch.
        let is_negative = data.get(start) == Some(&b'-');
        let mut value = if is_negative { 0 } else { digit(start) };
        if value < 10 {
            let mut end = start + 1;
            while digit(end) < 10 {
                value = value.wrapping_mul(10).wrapping_add(digit(end));
                end += 1;
            }
            let len = end - start - is_negative as usize;
            if let (1..=19, 0..=b' ', value @ 0..) = (len, data[end], value as i64) {
                if let Ok(value) = T::try_from(if is_negative { -value } else { value }) {
                    self.chunk.seek(end);
                    return value;
                }
            }
        }
        self.parsed()
    }

    /// Moves past the next token, a byte at a time. At the end of input, the token is empty.
    #[inline]
    fn scan(&mut self) -> Span {
        let start = self.token_start();
        let mut end = start;
        while let Some(b'!'..) = self.chunk.data.get(end) {
            end += 1;
        }
        self.chunk.seek(end);
        start..end
    }

    /// Waits for a token, and returns where it starts, or else where the input ends.
    #[inline]
    fn token_start(&mut self) -> usize {
        loop {
            let mut start = self.chunk.position();
            while let Some(0..=b' ') = self.chunk.data.get(start) {
                start += 1;
            }
            if start < self.chunk.data.len() || self.chunk.is_last {
                return start;
            }
            self.next_chunk();
        }
    }

    /// Leaves the rest of a chunk that is not the last.
    #[cold]
    fn next_chunk(&mut self) {
        self.chunk.seek(self.chunk.data.len());
        self.chunk = (self.source)(&self.chunk);
        self.lookahead = Default::default();
    }
}
