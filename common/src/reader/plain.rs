//! The default build, which reads standard input straight from the buffer of `std`.

use super::*;

/// Reads tokens, which are separated by blanks: spaces and control characters.
///
/// # Panics
///
/// On a malformed or out-of-range token, or if the input ends early. The panic
/// names the token and the wanted type, and points at the caller.
#[snippet(name = "reader", include = "_reader")]
#[derive(Default)]
pub struct Reader<'a> {
    /// `None` stands for standard input.
    source: Option<(Scanner, Box<dyn BufRead + 'a>)>,
    /// The token that was lent out last.
    lent: Vec<u8>,
}

#[snippet("reader")]
impl Reader<'_> {
    /// Reads standard input. It takes only what it is asked for, so it mixes with other readers,
    /// [`input!`](crate::input), `std::io::stdin()` and threads.
    #[inline]
    pub fn stdin() -> Self {
        Self::default()
    }

    /// Reads any source, such as a file or bytes in memory.
    pub fn with_source<'a>(source: impl std::io::Read + 'a) -> Reader<'a> {
        let source = std::io::BufReader::new(Steady(Some(source)));
        Reader {
            source: Some((Scanner::NEW, Box::new(source))),
            lent: Vec::new(),
        }
    }

    /// Reads a token with `parse`. Panics if that refuses the token, or if the input has ended.
    #[inline]
    #[track_caller]
    pub(crate) fn next<T>(&mut self, wanted: &str, parse: impl FnOnce(&[u8]) -> Option<T>) -> T {
        match self.scan(|scanner, source| scanner.parse_token(source, parse)) {
            Ok(value) => value,
            Err(token) => reject(wanted, &token),
        }
    }

    /// Runs `read` while nothing else can use the source.
    #[inline]
    pub(crate) fn scan<T>(&mut self, read: impl FnOnce(&mut Scanner, &mut dyn BufRead) -> T) -> T {
        static mut STDIN: Scanner = Scanner::NEW;
        let mut lock;
        let (scanner, source): (_, &mut dyn BufRead) = match &mut self.source {
            Some((scanner, source)) => (scanner, source),
            None => {
                lock = std::io::stdin().lock();
                // SAFETY: only the holder of that lock comes here, and the lock is not reentrant.
                (unsafe { &mut *std::ptr::addr_of_mut!(STDIN) }, &mut lock)
            }
        };
        read(scanner, source)
    }

    /// Whether only blanks are left.
    pub(crate) fn is_exhausted(&mut self) -> bool {
        self.scan(Scanner::sees_only_blanks)
    }

    /// Reads `len` values.
    #[track_caller]
    pub fn vec<T: Readable>(&mut self, len: usize) -> Vec<T> {
        let mut values = Vec::with_capacity(len);
        for _ in 0..len {
            values.push(T::read(self));
        }
        values
    }

    /// Reads a token as text, which lasts until this reader's next read.
    ///
    /// ```
    /// let mut input = common::Reader::with_source("push 7".as_bytes());
    /// let mut stack: Vec<i32> = Vec::new();
    /// match input.word() {
    ///     "push" => stack.push(input.read()),
    ///     _ => stack.clear(),
    /// }
    /// assert_eq!(stack, [7]);
    /// ```
    #[track_caller]
    pub fn word(&mut self) -> &str {
        self.copy_token("a word");
        as_text(&mut self.lent)
    }

    /// Reads a token as bytes, which last until this reader's next read.
    #[track_caller]
    pub fn token(&mut self) -> &[u8] {
        self.copy_token("a token")
    }

    #[track_caller]
    fn copy_token(&mut self, wanted: &str) -> &[u8] {
        let mut copy = std::mem::take(&mut self.lent);
        self.next(wanted, |token| {
            token.clone_into(&mut copy);
            Some(())
        });
        self.lent = copy;
        &self.lent
    }
}

/// The reader for one call of `input!`.
#[snippet("reader")]
#[doc(hidden)]
pub fn __take_stdin() -> Reader<'static> {
    Reader::stdin()
}

#[snippet("reader")]
#[doc(hidden)]
pub use std::mem::drop as __return_stdin;

/// Implements `Readable` for types that `$parse` makes of a token.
#[snippet("reader")]
macro_rules! readable {
    ($parse:ident: $($Type:ty)+) => {$(
        impl Readable for $Type {
            #[inline]
            fn read(input: &mut Reader) -> Self {
                input.next(stringify!($Type), $parse)
            }
        }
    )+};
}

#[snippet("reader")]
readable!(parse_integer: u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);
#[snippet("reader")]
readable!(parse_float: f32 f64);
#[snippet("reader")]
readable!(parse_text: char String);
