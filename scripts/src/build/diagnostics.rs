//! Words the compiler's messages for the user's own files.
//!
//! A message about lines that have not moved stays as rustc drew it. Any other quotes the bundle,
//! so it is drawn again from the real files, less what it says of a library's insides.

use std::fmt::Write;

use unicode_width::UnicodeWidthStr;

use super::places::{Place, Places};
use super::{Mark, Message, Span, blamed_part, part_at};
use crate::bundle::Owner;
use crate::files;

/// How much is quoted of an error that spans lines, such as one in a macro's call.
const MOST_LINES_BELOW: usize = 8;

/// A mark, at its place in a real file.
struct Underline {
    start: Place,
    /// The column of its last character, if that is on the same line.
    last_column: Option<usize>,
    /// How many lines it goes on for.
    more_lines: usize,
    is_primary: bool,
    label: String,
}

/// `message` as the user should read it.
pub fn shown(message: &Message, places: &Places) -> String {
    let notes = message.notes.iter().flat_map(|note| &note.marks);
    let mut spans = (message.marks.iter().chain(notes)).flat_map(|mark| &mark.spans);
    if spans.all(|span| places.is_unmoved(span.start.0)) {
        message.calling_the_file(&places.source_name())
    } else {
        redrawn(message, places)
    }
}

fn redrawn(message: &Message, places: &Places) -> String {
    let is_about_a_library = blamed_part(&places.bundle, message) > Some(0);
    let underlines = |marks: &[Mark], is_the_point: bool| -> Vec<Underline> {
        let underline = |mark: &Mark| {
            let is_of_interest = |span: &&Span| {
                is_about_a_library
                    || part_at(&places.bundle, span.start.0) == 0
                    || (is_the_point
                        && mark.is_primary
                        && places.at(span.start).owner == Owner::OwnLibrary)
            };
            let span = mark.spans.iter().find(is_of_interest)?;
            // What the compiler would write is meant for the macro, and not for its call.
            let is_misplaced = mark.replacement.is_some() && span != &mark.spans[0];
            (!is_misplaced).then(|| Underline::new(mark, span, places))
        };
        let mut underlines: Vec<_> = marks.iter().filter_map(underline).collect();
        underlines.sort_by_key(|underline| !underline.is_primary);
        underlines
    };

    let main = underlines(&message.marks, true);
    let mut notes = Vec::new();
    for note in &message.notes {
        let shown = underlines(&note.marks, false);
        // One that ends in a library's macro and is only led back to the call repeats the error.
        let starts_inside = |mark: &Mark| {
            let first = mark.spans.first();
            first.is_some_and(|span| part_at(&places.bundle, span.start.0) > 0)
        };
        let mut primary = note.marks.iter().filter(|mark| mark.is_primary);
        if is_about_a_library || !primary.any(starts_inside) {
            notes.push((&note.text, shown));
        }
    }
    let all = main.iter().chain(notes.iter().flat_map(|(_, shown)| shown));
    let gutter = all.map(|underline| {
        (underline.start.position.0 + underline.more_lines)
            .to_string()
            .len()
    });
    let gutter = gutter.max().unwrap_or(1);

    let mut text = format!("{}\n{}", message.title(), excerpts(&main, gutter));
    let call = message.marks.iter().find(|mark| mark.is_primary);
    let call = call.and_then(|mark| mark.spans.last());
    if let (Some(call), Some(first)) = (call.map(|span| places.at(span.start)), main.first())
        && call != first.start
    {
        let _ = writeln!(text, "{:gutter$} = note: the macro is called at {call}", "");
    }
    for (words, shown) in notes {
        let words = words.trim_end();
        let _ = if shown.is_empty() {
            let next_line = format!("\n{:gutter$}         ", "");
            writeln!(text, "{:gutter$} = {}", "", words.replace('\n', &next_line))
        } else {
            write!(text, "{words}\n{}", excerpts(&shown, gutter))
        };
    }
    text + "\n"
}

impl Underline {
    fn new(mark: &Mark, span: &Span, places: &Places) -> Self {
        let start = places.at(span.start);
        let is_empty = span.start == span.end;
        let last = match is_empty {
            true => start.clone(),
            false => places.at((span.end.0, span.end.1.saturating_sub(1))),
        };
        let is_on_one_line = last.name == start.name && last.position.0 == start.position.0;
        let label = match mark.replacement.as_deref().map(str::trim) {
            None => mark.label.clone(),
            Some("") => "remove this".to_owned(),
            Some(code) if is_empty => format!("insert `{code}`"),
            Some(code) => format!("write `{code}`"),
        };
        Self {
            more_lines: match last.name == start.name {
                true => last.position.0.saturating_sub(start.position.0),
                false => 0,
            },
            start,
            last_column: is_on_one_line.then_some(last.position.1),
            is_primary: mark.is_primary,
            label,
        }
    }

    /// Its row below `code`, the line that it is on.
    fn row(&self, code: &str) -> String {
        let width = |characters: usize| spaced(code.chars().take(characters)).width();
        let indent = width(self.start.position.1.saturating_sub(1));
        let length = width(self.last_column.unwrap_or(usize::MAX)).saturating_sub(indent);
        let sign = if self.is_primary { "^" } else { "-" };
        let row = format!(
            "{:indent$}{} {}",
            "",
            sign.repeat(length.max(1)),
            self.label
        );
        row.trim_end().to_owned()
    }
}

/// The lines that `underlines` are on, in rustc's layout. The first one's file comes first.
fn excerpts(underlines: &[Underline], gutter: usize) -> String {
    let mut text = String::new();
    let mut seen = Vec::new();
    for Underline { start, .. } in underlines {
        if seen.contains(&&start.name) {
            continue;
        }
        let arrow = if seen.is_empty() { "-->" } else { ":::" };
        seen.push(&start.name);
        let _ = writeln!(text, "{:gutter$}{arrow} {start}\n{:gutter$} |", "", "");

        let source = start.path.as_deref().map(files::read_text);
        let source = source.and_then(Result::ok).unwrap_or_default();
        let mut here = Vec::from_iter(underlines.iter().filter(|it| it.start.name == start.name));
        here.sort_by_key(|underline| underline.start.position);
        for on_line in here.chunk_by(|one, next| one.start.position.0 == next.start.position.0) {
            let line = on_line[0].start.position.0;
            let code = source.lines().nth(line.saturating_sub(1));
            let code = code.unwrap_or_default().trim_end();
            let _ = writeln!(text, "{line:>gutter$} | {}", spaced(code.chars()));
            let mut rows = Vec::from_iter(on_line.iter().map(|underline| underline.row(code)));
            rows.dedup();
            for row in rows {
                let _ = writeln!(text, "{:gutter$} | {row}", "");
            }
            let primary = on_line.iter().filter(|underline| underline.is_primary);
            let more = primary.map(|underline| underline.more_lines).max();
            let below = (line + 1..).zip(source.lines().skip(line));
            for (line, code) in below.take(more.unwrap_or(0).min(MOST_LINES_BELOW)) {
                if here.iter().any(|other| other.start.position.0 == line) {
                    break;
                }
                let _ = writeln!(text, "{line:>gutter$} | {}", spaced(code.chars()));
            }
        }
    }
    text
}

/// Code with spaces for its tabs, and with nothing that a terminal would obey.
fn spaced(code: impl Iterator<Item = char>) -> String {
    let code = String::from_iter(code).replace('\t', "    ");
    code.replace(char::is_control, "\u{fffd}")
}
