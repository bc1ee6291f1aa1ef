//! Streams the input through a buffer and finds where its tokens end.
//!
//! Looking for one token's end after another is a long chain of dependent
//! steps. So one scan marks every end in the next 64 bytes in a bit mask, and
//! most reads only take the mask's lowest bit.

mod collections;
mod readable;
mod simd;
mod strings;

use cargo_snippet::snippet;
pub use readable::*;
use simd::*;

/// How many bytes one call asks of the source.
#[snippet("reader")]
const CHUNK: usize = 1 << 16;

/// Reads tokens, which are separated by blanks: spaces and control characters.
///
/// It holds 64 KiB of input at a time, more only for a longer token, line or
/// run of blanks, and waits for no more than the blank that ends the token.
///
/// # Panics
///
/// On a malformed or out-of-range token, or if the input ends early. The panic
/// names the token and the wanted type, and points at the caller.
#[snippet("reader")]
pub struct Reader<'a> {
    source: Box<dyn std::io::Read + 'a>,
    /// The unread input is `buf[pos..end]`, with 64 used bytes before it and 64
    /// of padding after. Unsafe code relies on `64 <= pos <= buf.len()`.
    buf: Vec<u8>,
    pos: usize,
    end: usize,
    /// `buf[from..pos]` is the last token, with the blanks that led up to it.
    from: usize,
    /// Where the scanned block begins.
    base: usize,
    /// Bit i is set if an unread token ends just before `base + i`.
    ends: u64,
    /// Whether the scanned block holds only digits and blanks.
    plain: bool,
}

#[snippet("reader")]
impl Reader<'_> {
    /// Reads standard input.
    pub fn stdin() -> Self {
        Self {
            source: Box::new(std::io::stdin()),
            buf: vec![0; 2 * CHUNK],
            pos: 64,
            end: 64,
            from: 0,
            base: 0,
            ends: 0,
            plain: false,
        }
    }

    /// Reads any source, such as a file or bytes in memory.
    pub fn with_source<'a>(source: impl std::io::Read + 'a) -> Reader<'a> {
        Reader {
            source: Box::new(source),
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
        while self.ends == 0 {
            self.scan();
            if self.ends == 2 && self.buf[self.base] <= b' ' {
                // That mark is the empty token.
                self.ends = 0;
                self.pos = self.end;
                return None;
            }
        }
        Some(self.read())
    }

    /// Moves past the next token, which is empty at the end of input.
    #[inline]
    fn next(&mut self) {
        while self.ends == 0 {
            self.scan()
        }
        self.from = self.pos;
        self.pos = self.base + self.ends.trailing_zeros() as usize;
        self.ends &= self.ends - 1
    }

    /// Marks the tokens that end in one block. If none does, prepares the next.
    fn scan(&mut self) {
        self.base = self.base.max(self.pos);
        let block = &self.buf[self.base..];
        let solid = within(block, b'!', 255);
        self.plain = solid == within(block, b'0', b'9');
        self.ends = solid << 1 & !solid;
        if self.ends == 0 {
            if self.base + 63 < self.end {
                // Overlap by a byte, to see a token that ends with this block.
                self.base += 63
            } else {
                self.refill()
            }
        }
    }

    /// Drops the used input and waits for more.
    ///
    /// The padding is made of digits, so that a token which is cut short has no
    /// end. When the source runs dry it turns into spaces, and from then on
    /// this marks an empty token.
    #[cold]
    fn refill(&mut self) {
        if self.buf[self.end] == b' ' {
            self.plain = false;
            self.ends = 2;
            return;
        }
        let used = self.pos - 64;
        self.buf.copy_within(used..self.end, 0);
        self.pos = 64;
        self.base -= used;
        self.end -= used;
        self.buf.resize(self.end + CHUNK + 64, 0);

        let room = &mut self.buf[self.end..];
        let got = self.source.read(&mut room[..CHUNK]).unwrap();
        room[got..][..64].fill(if got > 0 { b'0' } else { b' ' });
        self.end += got;

        // The buffer began as zeros, so this is a byte order mark at the start.
        if self.buf[63..67] == *b"\0\xef\xbb\xbf" {
            self.pos = 67
        }
    }

    /// Hands the token that `next` has just passed to `str::parse`.
    #[track_caller]
    fn parse<T: std::str::FromStr>(&self) -> T {
        let text = String::from_utf8_lossy(&self.buf[self.from..self.pos]);
        let found = match text.trim_matches(|c| c < '!') {
            "" => "the end of input",
            token => match token.parse() {
                Ok(value) => return value,
                _ => token,
            },
        };
        panic!("expected {}, found {found:.80}", std::any::type_name::<T>())
    }

    /// The token that `next` has just passed.
    #[inline]
    fn passed(&self) -> &[u8] {
        let mut token = &self.buf[self.from..self.pos];
        while let [0..=b' ', rest @ ..] = token {
            token = rest;
        }
        token
    }

    /// Panics because the token that `next` has just passed is not `wanted`.
    #[cold]
    #[track_caller]
    fn reject(&self, wanted: &str) -> ! {
        let found = match self.passed() {
            [] => b"the end of input",
            token => token,
        };
        panic!(
            "expected {wanted}, found {:.80}",
            String::from_utf8_lossy(found)
        )
    }
}
