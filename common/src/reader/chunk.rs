//! Holds one piece of the input.

use super::*;

/// Where a token or a line is in its chunk. It starts and ends beside a blank, or at an edge.
#[snippet("_reader")]
pub type Span = std::ops::Range<usize>;

/// Whole tokens and the blanks around them. The default one comes before the input.
///
/// All readers of standard input hold the same chunk, so the position is kept here. Nothing else
/// ever changes, so a word that one reader has lent out stays valid while others read on.
#[snippet("_reader")]
#[derive(Default)]
pub struct Chunk {
    /// Ends with a blank, unless it is empty.
    pub data: Vec<u8>,
    pub is_last: bool,
    is_utf8: bool,
    /// Costs what a plain number does, and leaves it to the threads to take turns.
    position: std::sync::atomic::AtomicUsize,
}

#[snippet("_reader")]
pub type SharedChunk = std::sync::Arc<Chunk>;

#[snippet("_reader")]
impl Chunk {
    /// Reads the chunk after this one. An unfinished token stays in `source`.
    pub fn next(&self, source: &mut impl std::io::BufRead) -> SharedChunk {
        let mut next = Self::default();
        while !next.is_last && !matches!(next.data[..], [.., 0..=b' ']) {
            let ready = match source.fill_buf() {
                Ok(ready) => ready,
                Err(error) if error.kind() == std::io::ErrorKind::Interrupted => continue,
                Err(error) => panic!("cannot read the input: {error}"),
            };
            let len = last_blank(ready).map_or(ready.len(), |at| at + 1);
            next.data.extend_from_slice(&ready[..len]);
            next.is_last = len == 0;
            source.consume(len);
        }
        // A byte order mark is no part of the input.
        if self.data.is_empty() && matches!(next.data[..], [0xef, 0xbb, 0xbf, ..]) {
            next.data[..3].fill(b' ');
            next.seek(3);
        }
        // The input may end without a newline.
        if let [.., b'!'..=255] = next.data[..] {
            next.data.extend_from_slice(b"\n");
        }
        next.is_utf8 = is_utf8(&next.data);
        next.into()
    }

    /// Where the unread bytes start.
    #[inline]
    pub fn position(&self) -> usize {
        self.position.load(std::sync::atomic::Ordering::Relaxed)
    }

    #[inline]
    pub fn seek(&self, to: usize) {
        self.position
            .store(to, std::sync::atomic::Ordering::Relaxed)
    }

    /// A span as text, with U+FFFD for what is not UTF-8.
    #[inline]
    pub fn text(&self, span: Span) -> std::borrow::Cow<'_, str> {
        if self.is_utf8 {
            // SAFETY: `next` has checked all of `data`, and a span never splits a character.
            unsafe { std::str::from_utf8_unchecked(&self.data[span]) }.into()
        } else {
            String::from_utf8_lossy(&self.data[span])
        }
    }

    /// Moves past the next token, if it is one ASCII character after one blank.
    #[inline]
    pub fn letter(&self) -> Option<char> {
        let at = self.position();
        match *self.data.get(at..at + 3)? {
            [0..=b' ', letter @ b'!'..=127, 0..=b' '] => {
                self.seek(at + 2);
                Some(letter as char)
            }
            _ => None,
        }
    }

    /// Hands a token to `str::parse`.
    #[inline(always)]
    #[track_caller]
    pub fn parse<T: std::str::FromStr>(&self, token: Span) -> T {
        if !token.is_empty() {
            if let Ok(value) = self.text(token.clone()).parse() {
                return value;
            }
        }
        self.reject(token, std::any::type_name::<T>())
    }

    /// Like `parse`, which would round a number that is too large to infinity.
    #[inline]
    #[track_caller]
    pub fn float<T: std::str::FromStr + Copy + Into<f64>>(&self, token: Span) -> T {
        let value: T = self.parse(token.clone());
        #[cfg(feature = "__testkit")]
        if !value.into().is_finite() && crate::__bad_token::WANTS_FINITE.with(|flag| flag.get()) {
            self.reject(token, std::any::type_name::<T>())
        }
        if value.into().is_infinite() && self.data[token.clone()].iter().any(u8::is_ascii_digit) {
            self.reject(token, std::any::type_name::<T>())
        }
        value
    }

    /// Panics because `token` is not `wanted`.
    #[cold]
    #[track_caller]
    pub fn reject(&self, token: Span, wanted: &str) -> ! {
        #[cfg(feature = "__testkit")]
        crate::__bad_token::note(wanted, &self.data[token.clone()]);
        match &*self.text(token) {
            "" => panic!("expected {wanted}, found the end of input"),
            found => panic!("expected {wanted}, found {found:.80}"),
        }
    }
}
