//! Cuts tokens and lines from a buffered source, and takes no byte beyond them.

use super::*;

/// Whether the solution itself uses `std::io::stdin()`. In a bundle, `baek` sets this.
#[snippet("_reader")]
#[allow(dead_code)] // A pasted reader may have no writer beside it.
pub(crate) const USES_STD_STDIN: bool = false;

/// Called before a read that may wait. The output puts its `flush` here, so a solution that does not
/// use the output does not carry it.
#[snippet("_reader")]
pub(crate) static BEFORE_WAITING: std::sync::Mutex<fn()> = std::sync::Mutex::new(|| ());

/// What is remembered about one source from one read to the next.
#[snippet("_reader")]
pub(crate) struct Scanner {
    /// How many bytes the last read left in the source's buffer. `None` before the first read.
    pub left: Option<usize>,
    /// Whether the last read took a token, and so stopped inside a line.
    pub in_line: bool,
    /// Unread blanks, which had to leave the buffer so that `is_exhausted` could see past them.
    pub blanks: Option<std::io::Cursor<Vec<u8>>>,
}

#[snippet("_reader")]
impl Scanner {
    pub const NEW: Self = Self {
        left: None,
        in_line: false,
        blanks: None,
    };

    /// Takes the next token, and hands it to `parse`. The error is a token that `parse` refuses,
    /// or an empty one at the end of input.
    #[inline]
    pub fn parse_token<T>(
        &mut self,
        source: &mut dyn BufRead,
        parse: impl FnOnce(&[u8]) -> Option<T>,
    ) -> Result<T, Vec<u8>> {
        (self.in_line, self.blanks) = (true, None);
        // A token is copied only where the buffer ends inside it.
        let mut copy = Vec::new();
        loop {
            let ready = self.fill(source);
            let mut start = 0;
            while copy.is_empty() && start < ready.len() && ready[start] <= b' ' {
                start += 1;
            }
            let mut end = start;
            while end < ready.len() && ready[end] > b' ' {
                end += 1;
            }
            self.left = Some(ready.len() - end);
            let mut token = &ready[start..end];
            if end == ready.len() || !copy.is_empty() {
                copy.extend(token);
                token = &copy;
            }
            if end < ready.len() || ready.is_empty() {
                let value = if token.is_empty() { None } else { parse(token) };
                let result = value.ok_or_else(|| token.to_vec());
                source.consume(end);
                return result;
            }
            source.consume(end);
        }
    }

    /// Takes a line with its ending. After a token, the blanks up to the next token or the next line
    /// are left out. The line is empty at the end of input.
    pub fn line(&mut self, source: &mut dyn BufRead) -> Vec<u8> {
        self.notice_other_readers(source);
        let mut line = self.rest_of_line(source);
        if std::mem::take(&mut self.in_line) {
            match line.iter().position(|&byte| byte > b' ') {
                Some(start) => drop(line.drain(..start)),
                None => line = self.rest_of_line(source),
            }
        }
        line
    }

    fn rest_of_line(&mut self, source: &mut dyn BufRead) -> Vec<u8> {
        let mut line = Vec::new();
        if let Some(blanks) = &mut self.blanks {
            blanks.read_until(b'\n', &mut line).unwrap();
        }
        while !line.ends_with(b"\n") {
            let mut ready = self.fill(source);
            let len = ready.read_until(b'\n', &mut line).unwrap();
            self.left = Some(ready.len());
            source.consume(len);
            if len == 0 {
                break;
            }
        }
        line
    }

    /// Whether only blanks are left. They stay unread.
    pub fn sees_only_blanks(&mut self, source: &mut dyn BufRead) -> bool {
        self.notice_other_readers(source);
        loop {
            let ready = self.fill(source);
            let len = ready.len();
            if len == 0 || ready.iter().any(|&byte| byte > b' ') {
                self.left = Some(len);
                return len == 0;
            }
            let blanks = self.blanks.get_or_insert_with(Default::default);
            // Those that have been read make room.
            if blanks.position() == blanks.get_ref().len() as u64 {
                *blanks = Default::default();
            }
            blanks.get_mut().extend(ready);
            self.left = Some(0);
            source.consume(len);
        }
    }

    /// Forgets the last read, if `std::io::stdin()` has read on since.
    fn notice_other_readers(&mut self, source: &mut dyn BufRead) {
        if let Some(left @ 1..) = self.left {
            if (self.in_line || self.blanks.is_some()) && left != self.fill(source).len() {
                let is_lost =
                    |it: std::io::Cursor<Vec<u8>>| it.position() < it.get_ref().len() as u64;
                assert!(
                    !self.blanks.take().map_or(false, is_lost),
                    "std's stdin missed blanks that is_stdin_empty looked past; read a `Line` instead"
                );
                self.in_line = false;
            }
        }
    }

    /// The bytes that have arrived, which are none only at the end of input.
    #[inline]
    fn fill<'a>(&self, source: &'a mut dyn BufRead) -> &'a [u8] {
        if let None | Some(0) = self.left {
            BEFORE_WAITING.lock().unwrap()();
        }
        // A byte order mark is no part of the input.
        if self.left.is_none() && matches!(source.fill_buf(), Ok([0xef, 0xbb, 0xbf, ..])) {
            source.consume(3);
        }
        source.fill_buf().expect("cannot read the input")
    }
}
