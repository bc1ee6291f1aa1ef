//! Reads tokens and whole lines as text.

use super::*;

#[snippet("reader")]
impl Reader<'_> {
    /// Reads a token without copying it.
    #[inline]
    #[track_caller]
    pub fn token(&mut self) -> &[u8] {
        self.next();
        match self.passed() {
            [] => self.reject("a token"),
            token => token,
        }
    }

    /// Reads a token as bytes, which can be indexed and changed.
    #[track_caller]
    pub fn bytes(&mut self) -> Vec<u8> {
        self.token().to_vec()
    }

    /// Reads a token as characters, for text such as Hangul.
    #[track_caller]
    pub fn chars(&mut self) -> Vec<char> {
        String::from_utf8_lossy(self.token()).chars().collect()
    }

    /// Reads a token as any type that implements `FromStr`.
    #[track_caller]
    pub fn parsed<T: std::str::FromStr>(&mut self) -> T {
        self.next();
        self.parse()
    }

    /// Reads a line with its spaces, and without its LF or CRLF.
    ///
    /// After a token, this is the rest of that line from its next token on. If
    /// there is none, it is the following line.
    ///
    /// ```
    /// let mut input = common::Reader::with_source("2\n  a b \r\n7 Gwanak gu".as_bytes());
    /// assert_eq!(input.read::<u8>(), 2);
    /// assert_eq!(input.read_line(), "  a b ");
    /// assert_eq!(input.read::<u8>(), 7);
    /// assert_eq!(input.read_line(), "Gwanak gu");
    /// ```
    #[track_caller]
    pub fn read_line(&mut self) -> String {
        match self.try_read_line() {
            Some(text) => text,
            None => panic!("expected a line, found the end of input"),
        }
    }

    /// Like [`read_line`](Self::read_line), but `None` at the end of input.
    pub fn try_read_line(&mut self) -> Option<String> {
        let after_token = self.buf[self.pos - 1] > b' ';
        let mut text = self.rest_of_line()?;
        if after_token {
            text = match text.iter().position(|&byte| byte > b' ') {
                Some(blanks) => &text[blanks..],
                None => self.rest_of_line()?,
            };
        }
        Some(String::from_utf8_lossy(text).into_owned())
    }

    /// Moves past the next newline, and returns what came before it.
    fn rest_of_line(&mut self) -> Option<&[u8]> {
        self.ends = 0;
        self.base = self.pos;
        let stop = loop {
            let newlines = within(&self.buf[self.base..], b'\n', b'\n');
            if newlines != 0 {
                break self.base + newlines.trailing_zeros() as usize;
            } else if self.base + 64 <= self.end {
                self.base += 64;
            } else if self.buf[self.end] != b' ' {
                self.refill();
            } else if self.pos < self.end {
                break self.end;
            } else {
                return None;
            }
        };
        let text = &self.buf[self.pos..stop];
        self.pos = self.end.min(stop + 1);
        Some(text.strip_suffix(b"\r").unwrap_or(text))
    }
}
