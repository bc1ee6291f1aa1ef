//! Splits a stream into tokens.

use std::io::{stdin, Read};

/// Reads values separated by blanks, through a fixed buffer.
pub struct Reader<'a> {
    source: Box<dyn Read + 'a>,
    buffer: Vec<u8>,
    cursor: usize,
    filled: usize,
}

impl<'a> Reader<'a> {
    /// Reads standard input.
    pub fn stdin() -> Self {
        Self::new(stdin())
    }

    /// Reads any source, such as bytes in memory.
    pub fn new(source: impl Read + 'a) -> Self {
        Self {
            source: Box::new(source),
            buffer: vec![0; 1 << 16],
            cursor: 0,
            filled: 0,
        }
    }

    /// Reads one value.
    #[track_caller]
    pub fn read<T: Readable>(&mut self) -> T {
        T::read(self)
    }

    /// Reads one value, or returns `None` if only blanks are left.
    #[track_caller]
    pub fn try_read<T: Readable>(&mut self) -> Option<T> {
        if self.skip_blanks() {
            Some(self.read())
        } else {
            None
        }
    }

    /// Reads `len` values.
    #[track_caller]
    pub fn vec<T: Readable>(&mut self, len: usize) -> Vec<T> {
        let mut values = Vec::with_capacity(len);
        for _ in 0..len {
            values.push(self.read());
        }
        values
    }

    fn token(&mut self) -> &[u8] {
        self.skip_blanks();
        let mut len = 0;
        while (self.cursor + len < self.filled || self.fill())
            && self.buffer[self.cursor + len] > b' '
        {
            len += 1;
        }
        self.cursor += len;
        &self.buffer[self.cursor - len..self.cursor]
    }

    fn skip_blanks(&mut self) -> bool {
        while self.cursor < self.filled || self.fill() {
            if self.buffer[self.cursor] > b' ' {
                return true;
            }
            self.cursor += 1;
        }
        false
    }

    fn fill(&mut self) -> bool {
        self.buffer.copy_within(self.cursor..self.filled, 0);
        self.filled -= self.cursor;
        self.cursor = 0;
        if self.filled == self.buffer.len() {
            self.buffer.resize(2 * self.filled, 0);
        }
        let count = self.source.read(&mut self.buffer[self.filled..]).unwrap();
        self.filled += count;
        count > 0
    }
}

/// A type that [`Reader::read`] can produce.
pub trait Readable {
    /// Reads one value.
    #[track_caller]
    fn read(input: &mut Reader) -> Self;
}

macro_rules! read_parsed {
    ($($t:ty)*) => {$(
        impl Readable for $t {
            fn read(input: &mut Reader) -> Self {
                let token = String::from_utf8_lossy(input.token());
                match token.trim_start_matches('\u{feff}').parse() {
                    Ok(value) if !token.is_empty() => value,
                    _ => panic!("expected {}, found {token:?}", stringify!($t)),
                }
            }
        }
    )*};
}
read_parsed!(u8 u16 u32 u64 usize i8 i16 i32 i64 isize char String);
read_parsed!(u128 i128);
read_parsed!(f32 f64);

impl<A: Readable, B: Readable> Readable for (A, B) {
    fn read(input: &mut Reader) -> Self {
        (input.read(), input.read())
    }
}
