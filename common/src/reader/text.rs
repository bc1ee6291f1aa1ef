//! Reads tokens and whole lines as text.

use super::*;

#[snippet("_reader")]
impl Reader<'_> {
    /// Reads a token as bytes, which can be indexed and changed.
    #[track_caller]
    pub fn bytes(&mut self) -> Vec<u8> {
        self.next("a token", |token| Some(token.to_vec()))
    }

    /// Reads a token as characters, for text such as Hangul.
    #[track_caller]
    pub fn chars(&mut self) -> Vec<char> {
        self.next("a token", |token| match token.is_ascii() {
            true => Some(token.iter().map(|&byte| byte as char).collect()),
            false => Some(String::from_utf8_lossy(token).chars().collect()),
        })
    }

    /// Reads a token as the values of its digits: `0190` is `[0, 1, 9, 0]`.
    #[track_caller]
    pub fn digits(&mut self) -> Vec<u8> {
        self.next("digits", |token| {
            let digits = token.iter().map(|byte| byte.wrapping_sub(b'0'));
            (digits.clone().max() < Some(10)).then(|| digits.collect())
        })
    }

    /// Reads a line with its spaces, and without its LF or CRLF.
    ///
    /// After a token, this is the rest of that line from its next token on. If
    /// there is none, it is the following line.
    ///
    /// ```
    /// let mut input = common::Reader::with_source("2\n  a b \r\n7 Gwanak gu".as_bytes());
    /// assert_eq!(input.read::<u8>(), 2);
    /// assert_eq!(input.line(), "  a b ");
    /// assert_eq!(input.read::<u8>(), 7);
    /// assert_eq!(input.line(), "Gwanak gu");
    /// ```
    #[track_caller]
    pub fn line(&mut self) -> String {
        match self.try_read_line() {
            Some(line) => line,
            None => reject("a line", b""),
        }
    }

    /// The same as [`line`](Self::line).
    #[track_caller]
    pub fn read_line(&mut self) -> String {
        self.line()
    }

    /// Like [`line`](Self::line), but `None` at the end of input.
    pub fn try_read_line(&mut self) -> Option<String> {
        let mut line = self.scan(Scanner::line);
        if line.is_empty() {
            return None;
        }
        for ending in [b'\n', b'\r'] {
            if line.last() == Some(&ending) {
                line.pop();
            }
        }
        Some(match String::from_utf8(line) {
            Ok(line) => line,
            Err(error) => String::from_utf8_lossy(error.as_bytes()).into_owned(),
        })
    }
}
