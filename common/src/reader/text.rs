//! Reads tokens and whole lines as text.

use super::*;

#[snippet("_reader")]
impl Reader<'_> {
    /// Reads a token as text, without copying it.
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
    #[inline]
    #[track_caller]
    pub fn word(&mut self) -> &str {
        let token = self.expect_token("a word");
        match self.chunk.text(token) {
            std::borrow::Cow::Borrowed(word) => word,
            std::borrow::Cow::Owned(word) => {
                self.repaired = word;
                &self.repaired
            }
        }
    }

    /// Reads a token as bytes, without copying it.
    #[inline]
    #[track_caller]
    pub fn token(&mut self) -> &[u8] {
        let token = self.expect_token("a token");
        &self.chunk.data[token]
    }

    /// Reads a token as bytes, which can be indexed and changed.
    #[track_caller]
    pub fn bytes(&mut self) -> Vec<u8> {
        self.token().to_vec()
    }

    /// Reads a token as characters, for text such as Hangul.
    #[track_caller]
    pub fn chars(&mut self) -> Vec<char> {
        match self.token() {
            token if token.is_ascii() => token.iter().map(|&byte| byte as char).collect(),
            token => String::from_utf8_lossy(token).chars().collect(),
        }
    }

    /// Reads a token as the values of its digits: `0190` is `[0, 1, 9, 0]`.
    #[track_caller]
    pub fn digits(&mut self) -> Vec<u8> {
        let token = self.expect_token("digits");
        let bytes = self.chunk.data[token.clone()].iter();
        let digits: Vec<u8> = bytes.map(|byte| byte.wrapping_sub(b'0')).collect();
        if digits.iter().fold(0, |most, &digit| digit.max(most)) > 9 {
            self.chunk.reject(token, "digits");
        }
        digits
    }

    /// Moves past the next token. Panics if the input ends where `wanted` should be.
    #[inline(always)]
    #[track_caller]
    pub(crate) fn expect_token(&mut self, wanted: &str) -> Span {
        match next_token(self) {
            token if token.is_empty() => self.chunk.reject(token, wanted),
            token => token,
        }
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
            None => self.chunk.reject(0..0, "a line"),
        }
    }

    /// The same as [`line`](Self::line).
    #[track_caller]
    pub fn read_line(&mut self) -> String {
        self.line()
    }

    /// Like [`line`](Self::line), but `None` at the end of input.
    pub fn try_read_line(&mut self) -> Option<String> {
        let mut at = self.next_byte()?;
        if let [.., b'!'..=255] = self.chunk.data[..at] {
            while let blank @ 0..=b' ' = self.chunk.data[at] {
                self.chunk.seek(at + 1);
                at = self.next_byte()?;
                if blank == b'\n' {
                    break;
                }
            }
        }
        let mut line = self.rest_of_line().into_owned();
        while !line.ends_with('\n') && self.next_byte().is_some() {
            line += &self.rest_of_line();
        }
        for ending in ['\n', '\r'] {
            if line.ends_with(ending) {
                line.pop();
            }
        }
        Some(line)
    }

    /// Waits for an unread byte, and returns where it is.
    #[inline]
    fn next_byte(&mut self) -> Option<usize> {
        loop {
            match self.chunk.position() {
                at if at < self.chunk.data.len() => return Some(at),
                _ if self.chunk.is_last => return None,
                _ => self.next_chunk(),
            }
        }
    }

    /// Moves past the next newline or the whole chunk, and returns all that it passed.
    #[inline]
    fn rest_of_line(&self) -> std::borrow::Cow<'_, str> {
        let start = self.chunk.position();
        let rest = &self.chunk.data[start..];
        let newline = rest.iter().position(|&byte| byte == b'\n');
        let end = start + newline.map_or(rest.len(), |at| at + 1);
        self.chunk.seek(end);
        self.chunk.text(start..end)
    }
}

#[snippet("_input")]
impl Reader<'_> {
    /// Moves past blanks up to the next token, and tells whether there is none.
    pub(crate) fn is_exhausted(&mut self) -> bool {
        let start = self.token_start();
        self.chunk.seek(start);
        start == self.chunk.data.len()
    }
}
