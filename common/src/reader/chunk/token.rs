//! Converts one token.

use super::*;

#[snippet("reader")]
impl<'a> Token<'a> {
    #[inline]
    pub(crate) fn bytes(self) -> &'a [u8] {
        // SAFETY: both are within the chunk, in order.
        unsafe { self.chunk.text.get_unchecked(self.start..self.end) }
    }

    /// The token as text, with U+FFFD for what is not UTF-8.
    #[inline]
    pub(crate) fn to_text(self) -> std::borrow::Cow<'a, str> {
        if self.chunk.is_utf8 {
            // SAFETY: the chunk is UTF-8, and is only cut beside an ASCII blank or at an end.
            unsafe { std::str::from_utf8_unchecked(self.bytes()) }.into()
        } else {
            String::from_utf8_lossy(self.bytes())
        }
    }

    /// A copy of the token.
    #[inline]
    pub(crate) fn to_vec(self) -> Vec<u8> {
        /// No allocation is smaller, and a copy of a known size takes no branch.
        const SHORT: usize = 16;
        let len = self.end - self.start;
        match self.chunk.text.get(self.start..self.start + SHORT) {
            Some(bytes) if len <= SHORT => {
                let mut bytes = bytes.to_vec();
                bytes.truncate(len);
                bytes
            }
            _ => self.bytes().to_vec(),
        }
    }

    /// A copy of the token as text.
    #[inline]
    pub(crate) fn into_string(self) -> String {
        if self.chunk.is_utf8 {
            // SAFETY: as in `to_text`.
            unsafe { String::from_utf8_unchecked(self.to_vec()) }
        } else {
            self.to_text().into_owned()
        }
    }

    /// The token itself, unless the input ended where `wanted` should be.
    #[inline]
    #[track_caller]
    pub(crate) fn expect(self, wanted: &str) -> Self {
        if self.start == self.end {
            self.reject(wanted)
        }
        self
    }

    /// Panics because the token is not `wanted`.
    #[cold]
    #[track_caller]
    #[inline]
    pub(crate) fn reject(self, wanted: &str) -> ! {
        #[cfg(feature = "__testkit")]
        crate::__bad_token::note(wanted, self.bytes());
        let found = match self.bytes() {
            [] => b"the end of input",
            bytes => bytes,
        };
        panic!(
            "expected {wanted}, found {:.80}",
            &*String::from_utf8_lossy(found)
        )
    }

    /// Hands the token to `str::parse`.
    #[track_caller]
    pub(crate) fn parse<T: std::str::FromStr>(self) -> T {
        let wanted = std::any::type_name::<T>();
        match self.expect(wanted).to_text().parse() {
            Ok(value) => value,
            Err(_) => self.reject(wanted),
        }
    }

    /// Whether the token is negative, and where it goes on after its sign, if it does.
    #[inline]
    fn sign(self) -> Option<(bool, usize)> {
        let first = *self.bytes().first()?;
        let is_negative = first == b'-';
        let start = self.start + (is_negative | (first == b'+')) as usize;
        (start < self.end).then_some((is_negative, start))
    }

    /// The token as an integer, if it is an optional sign and digits that fit.
    #[inline]
    pub(crate) fn integer<T: TryFrom<u128> + TryFrom<i128>>(self) -> Option<T> {
        let (is_negative, start) = self.sign()?;
        let magnitude = self.magnitude(start)?;
        if !is_negative {
            T::try_from(magnitude).ok()
        } else if magnitude <= i128::MIN.unsigned_abs() {
            T::try_from((magnitude as i128).wrapping_neg()).ok()
        } else {
            None
        }
    }

    /// The value of the digits from `start` on, taken in groups of eight.
    #[inline]
    fn magnitude(self, mut start: usize) -> Option<u128> {
        // The first group is the short one.
        let (mut len, mut value) = ((self.end - start - 1) % 8 + 1, 0u128);
        while start < self.end {
            start += len;
            let group = join_digits(self.word_before(start), len)?;
            value = value.checked_mul(100_000_000)?.checked_add(group as u128)?;
            len = 8;
        }
        Some(value)
    }

    /// The value of a token such as `-12.75`, of up to 16 characters after the sign.
    ///
    /// With a point, it is a quotient of two numbers that a float holds exactly,
    /// so one division rounds it correctly.
    #[inline]
    pub(crate) fn decimal(self) -> Option<f64> {
        const POWERS_OF_TEN: [f64; 16] = [
            1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
        ];
        let (is_negative, start) = self.sign()?;
        let mut len = self.end - start;
        if len > 16 {
            return None;
        }
        // The last byte is the highest.
        let mut text =
            u128::from_le_bytes(self.chunk.text[self.end - 16..self.end].try_into().ok()?);
        // Of a number's bytes, only the point lacks this bit.
        let points = !text & u128::from_le_bytes([0x10; 16]);
        let mut decimals = points.leading_zeros() as usize / 8;
        if decimals >= len {
            decimals = 0;
        } else if decimals > 0 && self.chunk.text[self.end - decimals - 1] == b'.' {
            let before = u128::MAX >> (8 * decimals);
            text = text & !before | text << 8 & before;
            len -= 1;
        }
        let high = join_digits(text as u64, len.saturating_sub(8))?;
        let units = high * 100_000_000 + join_digits((text >> 64) as u64, len.min(8))?;
        let magnitude = units as i64 as f64 / POWERS_OF_TEN[decimals];
        // Signs are often random, so this does not branch on them.
        Some(f64::from_bits(
            magnitude.to_bits() | (is_negative as u64) << 63,
        ))
    }

    #[inline]
    fn word_before(self, end: usize) -> u64 {
        let mut bytes = [0; 8];
        bytes.copy_from_slice(&self.chunk.text[end - 8..end]);
        u64::from_le_bytes(bytes)
    }
}

/// The number in the highest `len` bytes of `word`, if all of them are digits.
#[snippet("reader")]
#[inline]
fn join_digits(word: u64, len: usize) -> Option<u64> {
    const EACH_BYTE: u64 = u64::MAX / 255;
    // Two shifts, since one cannot be as long as the word.
    let digits = (word ^ (EACH_BYTE * b'0' as u64)) & !(u64::MAX >> (4 * len) >> (4 * len));
    // A byte above 9 has its top bit set, before or after adding 118.
    if (digits | digits.wrapping_add(EACH_BYTE * 118)) & (EACH_BYTE << 7) != 0 {
        return None;
    }
    // Join neighbours into groups of two, four and then eight digits.
    let twos = digits.wrapping_mul(10 << 8 | 1) >> 8 & 0x00ff_00ff_00ff_00ff;
    let fours = twos.wrapping_mul(100 << 16 | 1) >> 16 & 0x0000_ffff_0000_ffff;
    Some(fours.wrapping_mul(10_000 << 32 | 1) >> 32)
}
