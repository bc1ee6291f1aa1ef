//! Text from outside: decoding it, and keeping it from acting as anything but text.

use anyhow::{Context, Result};

const LONGEST_LINE: usize = 200;

/// Decodes UTF-8, or the UTF-16 that Windows tools write, and drops a byte-order mark.
pub(super) fn decode(bytes: &[u8]) -> Result<String> {
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        let pairs = bytes.chunks_exact(2);
        let units: Vec<u16> = pairs.map(|pair| unit([pair[0], pair[1]])).collect();
        String::from_utf16(&units).ok()
    };
    let text: Option<String> = match bytes {
        [0xff, 0xfe, ..] => utf16(u16::from_le_bytes),
        [0xfe, 0xff, ..] => utf16(u16::from_be_bytes),
        _ => match str::from_utf8(bytes) {
            Ok(text) => Some(text.to_owned()),
            // Cut off inside its last character: the format's reader will say so more clearly.
            Err(error) if error.error_len().is_none() => {
                Some(String::from_utf8_lossy(bytes).into_owned())
            }
            Err(_) => None,
        },
    };
    let text: String = text.context("it is not UTF-8 text; save it as UTF-8")?;
    Ok(text.trim_start_matches('\u{feff}').to_owned())
}

/// `text` as one short line that is safe to show in a terminal or to put in a comment.
pub fn one_line(text: &str) -> String {
    // rustc refuses a comment that changes the direction of writing.
    let reorders = |c: char| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let words: Vec<&str> = text
        .split(|c: char| c.is_whitespace() || c.is_control() || reorders(c))
        .filter(|word| !word.is_empty())
        .collect();
    let mut line: String = words.join(" ");
    if let Some((end, _)) = line.char_indices().nth(LONGEST_LINE) {
        line.replace_range(end.., "…");
    }
    line
}

/// Whether two cases differ only in blanks at the ends of lines and of the text.
pub(super) fn same_but_for_blanks(left: &str, right: &str) -> bool {
    let [left, right] = [left, right].map(|text| {
        let text: &str = text.trim_start_matches('\u{feff}').trim_end();
        text.lines().map(str::trim_end)
    });
    left.eq(right)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_unicode_encoding_with_a_mark_is_read() {
        let marked = "\u{feff}한글 a";
        let little: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [marked.as_bytes(), &little, &big] {
            assert_eq!(decode(bytes).unwrap(), "한글 a");
        }
        assert!(decode(b"\xc7\xd1\xb1\xdb in CP949").is_err());
    }

    #[test]
    fn a_line_holds_no_control_and_is_cut_between_characters() {
        assert_eq!(one_line(" a\r\n\x1b[2Jb\u{202e}c "), "a [2Jb c");
        assert_eq!(one_line(&"가".repeat(999)), "가".repeat(200) + "…");
    }
}
