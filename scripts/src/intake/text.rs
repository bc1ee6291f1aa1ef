//! Text from outside: comparing it, and keeping it from acting as anything but text.

use crate::files::text::reorders;

const LONGEST_LINE: usize = 200;

/// `text` as one short line that is safe to show in a terminal or to put in a comment.
pub fn one_line(text: &str) -> String {
    let words: Vec<&str> = text
        .split(|c: char| c.is_whitespace() || c.is_control() || reorders(c))
        .filter(|word| !word.is_empty())
        .collect();
    let mut line = words.join(" ");
    if let Some((end, _)) = line.char_indices().nth(LONGEST_LINE) {
        line.replace_range(end.., "…");
    }
    line
}

/// Whether two cases differ only in blanks at the ends of lines and of the text.
pub(super) fn same_but_for_blanks(left: &str, right: &str) -> bool {
    let [left, right] = [left, right].map(|text| {
        let text = text.trim_start_matches('\u{feff}').trim_end();
        text.lines().map(str::trim_end)
    });
    left.eq(right)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_holds_no_control_and_is_cut_between_characters() {
        assert_eq!(one_line(" a\r\n\x1b[2Jb\u{202e}c "), "a [2Jb c");
        assert_eq!(one_line(&"가".repeat(999)), "가".repeat(200) + "…");
    }
}
