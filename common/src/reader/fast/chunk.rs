//! Holds one piece of the input, which all readers of its source share.

use super::*;
#[snippet("reader_fast")]
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Where a token is in its chunk. A blank follows it.
#[snippet("reader_fast")]
pub(crate) type Span = std::ops::Range<usize>;

/// What one read of the source gave. The bytes never change, so a word that one reader has lent out
/// stays valid while others read on.
#[snippet("reader_fast")]
#[derive(Default)]
pub(crate) struct Chunk {
    pub data: Vec<u8>,
    /// Whether all from the first blank to the last is UTF-8.
    is_utf8: bool,
    /// Where the unread bytes start. It costs what a plain number does.
    position: AtomicUsize,
    /// The thread that may move the position without a lock.
    turn: AtomicUsize,
}

#[snippet("reader_fast")]
impl Chunk {
    #[inline]
    pub fn new(data: Vec<u8>, thread: usize) -> Self {
        let is_blank = |byte: &u8| *byte <= b' ';
        // Most input is ASCII, which the compiler's vector code tells sooner.
        let is_utf8 = data.iter().fold(0, |bits, byte| bits | byte).is_ascii() || {
            let first = data.iter().position(is_blank).unwrap_or(0);
            let last = data.iter().rposition(is_blank).unwrap_or(0);
            std::str::from_utf8(&data[first..last]).is_ok()
        };
        Self {
            data,
            is_utf8,
            position: 0.into(),
            turn: thread.into(),
        }
    }

    #[inline]
    pub fn position(&self) -> usize {
        self.position.load(Relaxed)
    }

    #[inline]
    pub fn seek(&self, to: usize) {
        self.position.store(to, Relaxed)
    }

    #[inline]
    pub fn is_turn_of(&self, thread: usize) -> bool {
        self.turn.load(Relaxed) == thread
    }

    /// Takes the turn from another thread. If that one is in the middle of a read, it panics.
    #[inline]
    pub fn take_turn(&self, thread: usize) {
        if self.turn.swap(thread, std::sync::atomic::Ordering::SeqCst) != thread {
            // The other thread has no fence, so give its last position the time to arrive.
            std::thread::yield_now();
        }
    }

    /// A token as text, if it is known to be UTF-8.
    #[inline]
    pub fn text(&self, token: Span) -> Option<&str> {
        if !self.is_utf8 || *self.data[..token.start].last()? > b' ' {
            return None;
        }
        // SAFETY: the token is between two blanks, and `new` has checked all of that.
        Some(unsafe { std::str::from_utf8_unchecked(&self.data[token]) })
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

    /// Moves past the next token a byte at a time, if it ends in this chunk.
    #[inline]
    pub fn token(&self) -> Option<Span> {
        let at = self.position();
        let start = at + self.data[at..].iter().position(|&byte| byte > b' ')?;
        let end = start + self.data[start..].iter().position(|&byte| byte <= b' ')?;
        self.seek(end);
        Some(start..end)
    }
}

/// A source and its newest chunk, as the scanner reads them.
#[snippet("reader_fast")]
pub(crate) struct Chunks<'a> {
    pub source: &'a mut dyn std::io::Read,
    pub newest: &'a mut std::sync::Arc<Chunk>,
}

#[snippet("reader_fast")]
impl BufRead for Chunks<'_> {
    #[inline]
    fn fill_buf(&mut self) -> std::io::Result<&[u8]> {
        if self.newest.position() == self.newest.data.len() {
            let mut data = vec![0; 1 << 16];
            let len = self.source.read(&mut data)?;
            data.truncate(len);
            *self.newest = Chunk::new(data, self.newest.turn.load(Relaxed)).into();
        }
        Ok(&self.newest.data[self.newest.position()..])
    }

    #[inline]
    fn consume(&mut self, len: usize) {
        self.newest.seek(self.newest.position() + len)
    }
}

#[snippet("reader_fast")]
impl std::io::Read for Chunks<'_> {
    #[inline]
    fn read(&mut self, room: &mut [u8]) -> std::io::Result<usize> {
        let len = self.fill_buf()?.read(room)?;
        self.consume(len);
        Ok(len)
    }
}
