//! Turns integers into text, four digits at a time, from a table.

use super::*;

/// The four digits of each number below 10,000, and padding.
#[snippet("writer_fast")]
pub(crate) type Quads = [u8; 4 * 10_001];

/// The table, which is worked out once. That takes microseconds here, where a constant would
/// cost every compile many milliseconds.
#[snippet("writer_fast")]
#[inline]
pub(crate) fn quads() -> &'static Quads {
    static QUADS: std::sync::Mutex<Option<&Quads>> = std::sync::Mutex::new(None);
    QUADS.lock().unwrap().get_or_insert_with(make_quads)
}

#[snippet("writer_fast")]
#[inline]
fn make_quads() -> &'static Quads {
    let mut quads = Box::new([b'0'; 4 * 10_001]);
    let mut n = 1;
    while n < 10_000 {
        let (at, tens) = (4 * n, 4 * (n / 10));
        quads[at] = quads[tens + 1];
        quads[at + 1] = quads[tens + 2];
        quads[at + 2] = quads[tens + 3];
        quads[at + 3] = b'0' + (n % 10) as u8;
        n += 1;
    }
    Box::leak(quads)
}

#[snippet("writer_fast")]
impl Writer<'_> {
    /// Writes an integer of up to 64 bits, and the separator after it if there is one.
    #[inline(always)]
    pub(crate) fn integer(&mut self, value: i128, separator: Option<u8>) {
        /// More than any number and the bytes that are stored past it.
        const ROOM: usize = 32;
        // SAFETY: this is the queue's writer, and it has published no more than `len`.
        let room = match unsafe { self.queue.room(self.len, ROOM) } {
            Some(room) => room,
            None => return self.integer_without_room(value, separator),
        };
        let is_negative = value < 0;
        let magnitude = if is_negative {
            (value as u64).wrapping_neg()
        } else {
            value as u64
        };
        let number = Numeral {
            quads: self.quads,
            room,
            len: is_negative as usize,
        };
        // Signs are often random, so there is no branch: digits overwrite an unwanted minus.
        number.room[0] = b'-';
        let Numeral { room, len, .. } = match magnitude {
            0..=99_999_999 => number.up_to_eight(magnitude as u32),
            _ => number.up_to_twenty(magnitude),
        };
        if let Some(separator) = separator {
            room[len] = separator;
        }
        self.advance(len + separator.is_some() as usize)
    }

    #[cold]
    #[inline]
    fn integer_without_room(&mut self, value: i128, separator: Option<u8>) {
        let mut text = value.to_string().into_bytes();
        text.extend(separator);
        self.start_again(&text)
    }
}

/// A number's text while it is written. Each method appends as many digits as it is named for.
#[snippet("writer_fast")]
struct Numeral<'a> {
    quads: &'a Quads,
    room: &'a mut [u8],
    len: usize,
}

#[snippet("writer_fast")]
impl Numeral<'_> {
    /// For a number of more than eight digits.
    #[inline(always)]
    fn up_to_twenty(self, n: u64) -> Self {
        const E8: u64 = 100_000_000;
        let (high, low) = (n / E8, n % E8);
        let front = if high < E8 {
            self.up_to_eight(high as u32)
        } else {
            self.up_to_four((high / E8) as u32)
                .eight((high % E8) as u32)
        };
        front.eight(low as u32)
    }

    #[inline(always)]
    fn up_to_eight(self, n: u32) -> Self {
        if n < 10_000 {
            self.up_to_four(n)
        } else {
            self.up_to_four(n / 10_000).last_of_four(n % 10_000, 4)
        }
    }

    #[inline(always)]
    fn eight(self, n: u32) -> Self {
        self.last_of_four(n / 10_000, 4).last_of_four(n % 10_000, 4)
    }

    #[inline(always)]
    fn up_to_four(self, n: u32) -> Self {
        self.last_of_four(
            n,
            4 - (n < 10) as usize - (n < 100) as usize - (n < 1000) as usize,
        )
    }

    /// Copies four bytes whatever the `count`; the next text overwrites the extra ones.
    #[inline(always)]
    fn last_of_four(mut self, n: u32, count: usize) -> Self {
        let from = 4 * n as usize + 4 - count;
        self.room[self.len..self.len + 4].copy_from_slice(&self.quads[from..from + 4]);
        self.len += count;
        self
    }
}
