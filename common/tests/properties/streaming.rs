//! How much the reader asks of its source, and when.

use crate::sources::*;
use common::Reader;
use std::io::{self, Read};

/// Stands for input that has not been sent: a real reader would hang on it.
struct NotSentYet;

impl Read for NotSentYet {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        panic!("waited for input that the token did not need");
    }
}

#[test]
fn never_waits_for_more_than_the_token_or_line_needs() {
    drop(Reader::with_source(NotSentYet));
    for len in 1..200 {
        let token = format!("{:0len$}", 7);
        for lead in ["", "\n", "\u{feff}"] {
            let sent = format!("{lead}{token}\n");
            let reader = || Reader::with_source(sent.as_bytes().chain(NotSentYet));
            assert_eq!(reader().read::<u8>(), 7);
            assert_eq!(reader().try_read::<u8>(), Some(7));
            assert_eq!(reader().read_line(), if lead == "\n" { "" } else { &token });
        }
    }
}

#[test]
fn asks_nothing_more_once_the_source_has_ended() {
    struct Terminal(std::vec::IntoIter<&'static [u8]>);

    impl Read for Terminal {
        fn read(&mut self, room: &mut [u8]) -> io::Result<usize> {
            self.0
                .next()
                .expect("waited for a second Ctrl-D")
                .read(room)
        }
    }

    let mut input = Reader::with_source(Terminal(vec![&b"5"[..], b""].into_iter()));
    assert_eq!(input.read::<u8>(), 5);
    for _ in 0..200 {
        assert_eq!(input.try_read::<u8>(), None);
        assert_eq!(input.try_read_line(), None);
    }
}

#[test]
fn a_token_of_any_length_may_end_the_input() {
    for len in 1..200 {
        let token = "a".repeat(len);
        for lead in [0, 1, 62, 63, 64] {
            let text = " ".repeat(lead) + &token;
            assert_eq!(in_pieces(&text, 1000).try_read(), Some(token.clone()));
        }
    }
}

#[test]
fn tokens_lines_and_blanks_may_be_longer_than_the_buffer() {
    let (token, blanks) = ("가1".repeat(80_000), " ".repeat(300_000));
    let text = format!("1 {token}\n{token} {token}\n{blanks}2");
    for size in [1000, usize::MAX] {
        let mut input = in_pieces(&text, size);
        assert_eq!(input.read::<(u8, String)>(), (1, token.clone()));
        assert_eq!(input.read_line(), format!("{token} {token}"));
        assert_eq!(input.read::<u8>(), 2);
    }
}

/// Hands over `blanks` spaces and a digit, is interrupted before every read, and
/// notes the most room that it is offered.
struct Restless {
    blanks: usize,
    was_interrupted: bool,
    most_room: usize,
}

impl Read for Restless {
    fn read(&mut self, room: &mut [u8]) -> io::Result<usize> {
        self.was_interrupted ^= true;
        if self.was_interrupted {
            return Err(io::ErrorKind::Interrupted.into());
        }
        self.most_room = self.most_room.max(room.len());
        let len = self.blanks.min(room.len());
        self.blanks -= len;
        room[..len].fill(b' ');
        Ok(if len > 0 {
            len
        } else {
            (&b"7\n"[..]).read(room)?
        })
    }
}

#[test]
fn interruptions_are_retried_and_blanks_do_not_grow_the_buffer() {
    let mut source = Restless {
        blanks: 1 << 20,
        was_interrupted: false,
        most_room: 0,
    };
    assert_eq!(Reader::with_source(&mut source).read::<u8>(), 7);
    assert!(source.most_room <= 1 << 16);
}

#[test]
fn a_failed_source_is_named() {
    struct Broken;

    impl Read for Broken {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::Error::new(io::ErrorKind::Other, "no disk"))
        }
    }

    let message = outcome(|| Reader::with_source(Broken).read::<u8>());
    let message = message.unwrap_err();
    assert!(message.starts_with("cannot read the input") && message.contains("no disk"));
}

#[test]
fn a_chunk_may_be_as_dense_as_tokens_can_be() {
    for lead in ["", " ", "12"] {
        let text = lead.to_owned() + &"1 ".repeat(100_000);
        let values: Vec<u8> = Reader::with_source(text.as_bytes()).vec(100_000);
        assert!(values[1..].iter().all(|&value| value == 1));
    }
}
