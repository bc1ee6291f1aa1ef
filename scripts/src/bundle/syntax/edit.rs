//! Changes to source text that leave every other character on its line.

use std::cmp::Reverse;
use std::ops::Range;

use anyhow::Result;

use super::{Cursor, lex, walk};

/// Puts `text` in place of a range of bytes.
#[derive(Debug, Clone)]
pub struct Edit {
    bytes: Range<usize>,
    text: String,
}

impl Edit {
    pub fn replace(bytes: Range<usize>, text: impl Into<String>) -> Self {
        let text = text.into();
        Self { bytes, text }
    }

    /// Inserts `text` before the byte `at`.
    pub fn insert(at: usize, text: impl Into<String>) -> Self {
        Self::replace(at..at, text)
    }

    /// Removes `bytes`, but for their newlines.
    pub fn remove(bytes: Range<usize>) -> Self {
        Self::replace(bytes, "")
    }
}

/// Applies `edits`, except those that lie inside another. Newlines that they cover are kept.
pub fn apply(source: &str, mut edits: Vec<Edit>) -> String {
    edits.sort_by_key(|Edit { bytes, .. }| (bytes.start, !bytes.is_empty(), Reverse(bytes.end)));
    let newlines = |text: &str| text.matches('\n').count();
    let mut result = String::with_capacity(source.len());
    let mut done = 0;
    for Edit { bytes, text } in edits {
        if bytes.start < done {
            continue;
        }
        append(&mut result, &source[done..bytes.start]);
        append(&mut result, &text);
        let lost = newlines(&source[bytes.clone()]).saturating_sub(newlines(&text));
        if lost > 0 || source[bytes.end..].starts_with('\n') {
            result.truncate(result.trim_end_matches([' ', '\t']).len());
        }
        result.push_str(&"\n".repeat(lost));
        done = bytes.end;
    }
    append(&mut result, &source[done..]);
    result
}

/// Appends `text`, with a space if two words or two colons would otherwise run together.
fn append(result: &mut String, text: &str) {
    let is_word = |character: char| character.is_alphanumeric() || character == '_';
    if (result.ends_with(is_word) && text.starts_with(is_word))
        || (result.ends_with(':') && text.starts_with(':'))
    {
        result.push(' ');
    }
    result.push_str(text);
}

/// Offers each token of `source` to `rule`, except those that an earlier edit has replaced.
pub fn rewrite(source: &str, mut rule: impl FnMut(&Cursor) -> Option<Edit>) -> Result<String> {
    let mut edits = Vec::new();
    let mut replaced: Option<Range<usize>> = None;
    walk(lex(source)?, &mut |cursor| {
        if let Some(bytes) = &replaced {
            let start = cursor.bytes().start;
            if bytes.contains(&start) {
                return false;
            }
            replaced.take_if(|bytes| bytes.end <= start);
        }
        if let Some(edit) = rule(cursor) {
            replaced = Some(edit.bytes.clone());
            edits.push(edit);
        }
        true
    });
    Ok(apply(source, edits))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn edits_keep_lines_and_never_fuse_words() {
        let edits = vec![
            Edit::replace(3..9, "crate"),
            Edit::remove(5..6),
            Edit::remove(11..14),
        ];
        assert_eq!(apply("use::\nlib; a\nb\nc", edits), "use crate\n;\n\nc");
    }
}
