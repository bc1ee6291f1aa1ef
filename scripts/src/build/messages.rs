//! What rustc says, read from its JSON.

use std::iter;

use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel, DiagnosticSpan};
use serde::{Deserialize, Serialize};

/// The name that the judge compiles a submission under.
pub const FILE_NAME: &str = "Main.rs";
/// How many errors are kept, and how many warnings.
const MOST_MESSAGES: usize = 100;

/// One error or warning, or other words from a compiler.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Message {
    pub level: Level,
    /// Such as `E0425`.
    pub code: Option<String>,
    /// Its first sentence.
    pub headline: String,
    /// As the compiler would print it, with its notes.
    pub text: String,
    /// The line that it points at, and then the line of each macro call that led there.
    pub lines: Vec<usize>,
    pub causes: Vec<Cause>,
    pub marks: Vec<Mark>,
    pub notes: Vec<Note>,
}

/// A note or a help below a message.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Note {
    /// With its `note: ` or `help: `.
    pub text: String,
    pub marks: Vec<Mark>,
}

/// Code that a message or a note points at.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Mark {
    /// The code, and then each macro call that led there, as far as they are in [`FILE_NAME`].
    pub spans: Vec<Span>,
    pub is_primary: bool,
    pub label: String,
    /// What the compiler suggests in its place.
    pub replacement: Option<String>,
}

/// From one line and column up to another. They count from 1, and columns count characters.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Span {
    pub start: (usize, usize),
    pub end: (usize, usize),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Level {
    Error,
    Warning,
    Other,
}

/// A cause of errors that we may know a cure for.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Cause {
    /// A path starts with this name, which is no crate or module.
    UnknownCrate(String),
    /// A type does not implement a trait.
    MissingImpl {
        /// The last segment of the trait's path.
        trait_name: String,
        /// The lines of the bounds and impls that ask for it.
        required_on: Vec<usize>,
    },
}

impl Message {
    /// Words with no structure, such as a wrapper's or a C++ compiler's.
    fn plain(text: String) -> Self {
        Self {
            level: Level::Other,
            code: None,
            headline: String::new(),
            text,
            lines: Vec::new(),
            causes: Vec::new(),
            marks: Vec::new(),
            notes: Vec::new(),
        }
    }

    /// Its text, with `name` for [`FILE_NAME`] in each place.
    pub fn calling_the_file(&self, name: &str) -> String {
        let rename = |line: &str| match line.split_once(FILE_NAME) {
            Some((arrow, place)) if matches!(arrow.trim(), "-->" | ":::") => {
                format!("{arrow}{name}{place}")
            }
            _ => line.to_owned(),
        };
        self.text.split_inclusive('\n').map(rename).collect()
    }

    /// Its headline, after its level and its code.
    pub fn title(&self) -> String {
        let level = self.text.split(": ").next().unwrap_or_default();
        format!("{level}: {}", self.headline)
    }

    /// `None` for the count of warnings, which would be wrong once the libraries' are left out.
    fn parse(line: &str) -> Option<Self> {
        #[derive(Deserialize)]
        struct Rendered {
            rendered: String,
        }

        let Ok(diagnostic) = serde_json::from_str::<Diagnostic>(line) else {
            // Macro calls may nest deeper than the parser goes.
            return Some(Self::plain(match serde_json::from_str(line) {
                Ok(Rendered { rendered }) => rendered,
                Err(_) => format!("{}\n", line.trim_end()),
            }));
        };
        let level = match diagnostic.level {
            DiagnosticLevel::Error => Level::Error,
            DiagnosticLevel::Warning => Level::Warning,
            _ => Level::Other,
        };
        let is_count = diagnostic.spans.is_empty() && diagnostic.message.ends_with(" emitted");
        (level != Level::Warning || !is_count).then(|| Self {
            level,
            code: diagnostic.code.as_ref().map(|code| code.code.clone()),
            headline: diagnostic.message.clone(),
            lines: lines_of(&diagnostic),
            causes: causes_of(&diagnostic),
            marks: marks_of(&diagnostic),
            notes: diagnostic.children.iter().map(note_of).collect(),
            text: diagnostic.rendered.unwrap_or(diagnostic.message + "\n"),
        })
    }
}

/// Reads a compiler's standard error. A line that is not rustc's JSON is kept as it is.
pub fn read(stderr: &str) -> Vec<Message> {
    let mut messages: Vec<Message> = Vec::new();
    let mut left_out = 0;
    for line in stderr.lines() {
        let Some(message) = Message::parse(line) else {
            continue;
        };
        let alike = messages.iter().filter(|kept| kept.level == message.level);
        if alike.count() < MOST_MESSAGES {
            messages.push(message);
        } else {
            left_out += 1;
        }
    }
    if left_out > 0 {
        messages.push(Message::plain(format!(
            "… and {left_out} more of the compiler's messages\n"
        )));
    }
    messages
}

/// Whether there are errors, and each has a place in the source. Any other may be gone next time.
pub fn blame_only_the_source(messages: &[Message]) -> bool {
    let is_error = |message: &&Message| {
        message.level == Level::Error && !message.text.starts_with("error: aborting due to")
    };
    let mut errors = messages.iter().filter(is_error).peekable();
    errors.peek().is_some() && errors.all(|error| !error.lines.is_empty())
}

fn primary_spans(diagnostic: &Diagnostic) -> impl Iterator<Item = &DiagnosticSpan> {
    diagnostic.spans.iter().filter(|span| span.is_primary)
}

fn lines_of(diagnostic: &Diagnostic) -> Vec<usize> {
    let spans = primary_spans(diagnostic).take(1).flat_map(with_calls);
    spans.map(|span| span.start.0).collect()
}

/// `span` and the macro calls that led to it, as far as they are in our file.
fn with_calls(span: &DiagnosticSpan) -> impl Iterator<Item = Span> {
    iter::successors(Some(span), |span| Some(&span.expansion.as_ref()?.span))
        .filter(|span| span.file_name == FILE_NAME)
        .map(|span| Span {
            start: (span.line_start, span.column_start),
            end: (span.line_end, span.column_end),
        })
}

fn marks_of(diagnostic: &Diagnostic) -> Vec<Mark> {
    let mark = |span: &DiagnosticSpan| Mark {
        spans: with_calls(span).collect(),
        is_primary: span.is_primary,
        label: span.label.clone().unwrap_or_default(),
        replacement: span.suggested_replacement.clone(),
    };
    diagnostic.spans.iter().map(mark).collect()
}

fn note_of(child: &Diagnostic) -> Note {
    let level = match child.level {
        DiagnosticLevel::Help => "help",
        _ => "note",
    };
    Note {
        text: format!("{level}: {}", child.message),
        marks: marks_of(child),
    }
}

fn causes_of(diagnostic: &Diagnostic) -> Vec<Cause> {
    const UNSATISFIED_BOUND: &str = "E0277";
    const UNRESOLVED_IMPORT: &str = "E0432";
    const UNRESOLVED_PATH: &str = "E0433";
    const MISSING_EXTERN_CRATE: &str = "E0463";
    const UNAVAILABLE_METHOD: &str = "E0599";

    match diagnostic.code.as_ref().map(|code| code.code.as_str()) {
        Some(UNSATISFIED_BOUND) => missing_impl(diagnostic).into_iter().collect(),
        Some(UNAVAILABLE_METHOD) => impls_that_a_method_needs(diagnostic),
        Some(UNRESOLVED_IMPORT | UNRESOLVED_PATH | MISSING_EXTERN_CRATE) => {
            let names = primary_spans(diagnostic).filter_map(path_root);
            names.map(Cause::UnknownCrate).collect()
        }
        _ => Vec::new(),
    }
}

/// The traits of the bounds that `text` quotes, as in `` `Vec<T>: path::Trait<U>` ``. The JSON has no
/// field for them, but they are quoted alike from Rust 1.63 on.
fn quoted_traits(text: &str) -> impl Iterator<Item = &str> {
    text.split('`').skip(1).step_by(2).filter_map(|bound| {
        let (_, path) = bound.rsplit_once(": ")?;
        path.split('<').next()?.rsplit("::").next()
    })
}

fn missing_impl(diagnostic: &Diagnostic) -> Option<Cause> {
    let name = quoted_traits(&diagnostic.message).next()?;
    let reasons = || {
        let notes = diagnostic.children.iter();
        notes.filter(|note| note.message.starts_with("required"))
    };
    // Newer compilers name the outer trait, where what is missing is an iterator.
    if reasons().any(|note| note.message.contains("`IntoIterator`")) {
        return None;
    }
    Some(Cause::MissingImpl {
        trait_name: name.to_owned(),
        required_on: reasons().flat_map(lines_of).collect(),
    })
}

fn impls_that_a_method_needs(diagnostic: &Diagnostic) -> Vec<Cause> {
    let notes = &diagnostic.children;
    let names = notes.iter().flat_map(|note| quoted_traits(&note.message));
    let cause = |name: &str| Cause::MissingImpl {
        trait_name: name.to_owned(),
        required_on: notes
            .iter()
            .chain([diagnostic])
            .flat_map(lines_of)
            .collect(),
    };
    names.map(cause).collect()
}

/// The name that `span` starts with, unless it is a later segment of a path.
fn path_root(span: &DiagnosticSpan) -> Option<String> {
    let is_in_name = |character: char| character.is_alphanumeric() || character == '_';
    let line = span.text.first()?;
    let (start, _) = line
        .text
        .char_indices()
        .nth(line.highlight_start.checked_sub(1)?)?;
    let (before, marked) = line.text.split_at(start);
    if before
        .strip_suffix("::")
        .is_some_and(|path| path.ends_with(is_in_name))
    {
        return None;
    }
    let path = marked
        .trim_start_matches("pub ")
        .trim_start_matches("extern crate ");
    let name = path
        .split(|character| !is_in_name(character))
        .find(|word| !word.is_empty())?;
    Some(name.to_owned())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn line(level: &str, message: &str) -> String {
        let rendered = format!("{level}: {message}\n");
        let fields = json!({"level": level, "message": message, "rendered": rendered, "spans": [], "children": []});
        format!("{fields}\n")
    }

    fn text_of(stderr: &str) -> String {
        let messages = read(stderr);
        messages.into_iter().map(|message| message.text).collect()
    }

    #[test]
    fn what_is_no_diagnostic_is_kept_as_words() {
        let deep = "[".repeat(500) + &"]".repeat(500);
        let stderr = format!("a wrapper speaks\r\n{{\"spans\":{deep},\"rendered\":\"deep\\n\"}}\n");
        assert_eq!(text_of(&stderr), "a wrapper speaks\ndeep\n");
    }

    #[test]
    fn a_flood_of_warnings_is_cut_and_hides_no_error() {
        let stderr = line("warning", "unused").repeat(MOST_MESSAGES + 7)
            + &line("error", "broken")
            + &line("warning", "107 warnings emitted");
        let kept = "warning: unused\n".repeat(MOST_MESSAGES);
        assert_eq!(
            text_of(&stderr),
            kept + "error: broken\n… and 7 more of the compiler's messages\n"
        );
    }
}
