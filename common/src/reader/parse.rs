//! Turns one token into a value, or refuses it.

use super::*;

/// As `str::parse`, with U+FFFD for what is not UTF-8.
#[snippet("_reader")]
pub(crate) fn parse_text<T: FromStr>(token: &[u8]) -> Option<T> {
    String::from_utf8_lossy(token).parse().ok()
}

/// One loop serves the integers within 63 bits, and `str::parse` all the rest.
#[snippet("_reader")]
#[inline]
pub(crate) fn parse_integer<T: FromStr + TryFrom<i64>>(token: &[u8]) -> Option<T> {
    // Signs are often random, so this does not branch on them.
    let is_negative = token[0] == b'-';
    let digits = &token[is_negative as usize..];
    let mut value = 0;
    for &digit in digits {
        if !digit.is_ascii_digit() || value >= i64::MAX / 10 {
            return parse_text(token);
        }
        value = value * 10 + (digit - b'0') as i64;
    }
    digits.first()?;
    T::try_from(if is_negative { -value } else { value }).ok()
}

/// Refuses a number that is too large, which `str::parse` would round to infinity.
#[snippet("_reader")]
pub(crate) fn parse_float<T: FromStr + Copy + Into<f64>>(token: &[u8]) -> Option<T> {
    let value: T = parse_text(token)?;
    #[cfg(feature = "__testkit")]
    if !value.into().is_finite() && crate::__bad_token::WANTS_FINITE.with(|flag| flag.get()) {
        return None;
    }
    if value.into().is_infinite() && token.iter().any(u8::is_ascii_digit) {
        return None;
    }
    Some(value)
}

/// Puts U+FFFD for what is not UTF-8 in `token`, and lends it as text.
#[snippet("_reader")]
#[inline]
pub(crate) fn as_text(token: &mut Vec<u8>) -> &str {
    if !token.is_ascii() {
        *token = String::from_utf8_lossy(token).into_owned().into();
    }
    // SAFETY: it is ASCII, or else it has just been made from a `String`.
    unsafe { std::str::from_utf8_unchecked(token) }
}
