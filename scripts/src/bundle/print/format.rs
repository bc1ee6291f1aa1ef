//! Lays a library out, or packs it.

use std::collections::HashSet;

use anyhow::Result;
use proc_macro2::{Delimiter, TokenStream, TokenTree};

use super::{Printer, firewall, minify};
use crate::bundle::outline::Kind;
use crate::bundle::syntax::{self, Cursor, Edit};

/// Placeholders for quoted arguments and for whole macros, while the rest is laid out.
pub const QUOTED: &str = "__baek_quoted_";
const MACRO: &str = "__baek_macro_";

/// How the libraries are written.
pub enum Layout<'a> {
    Formatted,
    /// With the names of all items and imports, which no variable may be mistaken for.
    Packed {
        item_names: HashSet<&'a str>,
    },
}

impl Printer<'_> {
    pub(super) fn layout(&self, minify: bool) -> Layout<'_> {
        if !minify {
            return Layout::Formatted;
        }
        let items = self
            .outline
            .nodes
            .iter()
            .filter(|node| !matches!(node.kind, Kind::Member | Kind::Module));
        Layout::Packed {
            item_names: items.map(|node| node.name.as_str()).collect(),
        }
    }

    /// The macros that may turn their arguments into text, where spacing shows: `stringify!`,
    /// and those that call such a macro.
    pub(super) fn quoting_macros(&self) -> HashSet<String> {
        let mut quoting: HashSet<String> = HashSet::from(["stringify".to_owned()]);
        let kept = self
            .outline
            .nodes
            .iter()
            .zip(&self.reach.kept)
            .filter(|(_, is_kept)| **is_kept);
        let definitions = kept.filter(|(node, _)| {
            matches!(node.kind, Kind::Macro { .. }) || node.text.contains("macro_rules")
        });
        let definitions: Vec<&str> = definitions.map(|(node, _)| node.text.as_str()).collect();
        loop {
            let known: usize = quoting.len();
            for text in &definitions {
                if quoting.iter().any(|name| {
                    text.contains(&format!("{name}!")) || text.contains(&format!("{name} !"))
                }) {
                    quoting.extend(defined_macros(text));
                }
            }
            if quoting.len() == known {
                return quoting;
            }
        }
    }
}

fn defined_macros(text: &str) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    syntax::walk(syntax::lex(text).unwrap_or_default(), &mut |cursor| {
        names.extend(
            cursor
                .is(0, "macro_rules")
                .then(|| cursor.word(2))
                .flatten(),
        );
        true
    });
    names
}

/// `source`, formatted or packed. The arguments of the `quoting` macros keep their spacing.
pub fn library(source: &str, quoting: &HashSet<String>, layout: &Layout) -> Result<String> {
    let mut quoted: Vec<&str> = Vec::new();
    let masked: String = syntax::rewrite(source, |cursor| {
        let is_quoting =
            || !cursor.within.matcher && cursor.word(0).is_some_and(|name| quoting.contains(&name));
        let arguments = cursor.macro_arguments().filter(|_| is_quoting())?;
        let bytes =
            arguments.span_open().byte_range().end..arguments.span_close().byte_range().start;
        quoted.push(source[bytes.clone()].trim());
        Some(Edit::replace(
            bytes,
            format!("{QUOTED}{}", quoted.len() - 1),
        ))
    })?;
    let laid_out: String = match layout {
        Layout::Formatted => with_tabs(&formatted(&masked)?)?,
        Layout::Packed { item_names } => minify::minified(&masked, item_names)?,
    };
    let defused: String = firewall::defuse(laid_out)?;
    if quoted.is_empty() {
        return Ok(defused);
    }
    syntax::rewrite(&defused, |cursor| {
        Some(Edit::replace(
            cursor.bytes(0, 0),
            *unmasked(cursor, QUOTED, &quoted)?,
        ))
    })
}

/// Indents with tabs, outside strings: spaces would be a third of a library.
fn with_tabs(code: &str) -> Result<String> {
    let mut string_lines: HashSet<usize> = HashSet::new();
    syntax::walk(syntax::lex(code)?, &mut |cursor| {
        if let Some(TokenTree::Literal(literal)) = cursor.token(0) {
            string_lines.extend(literal.span().start().line + 1..=literal.span().end().line);
        }
        true
    });
    let indent = |(line, number): (&str, usize)| {
        let steps: usize = if string_lines.contains(&number) {
            0
        } else {
            (line.len() - line.trim_start_matches(' ').len()) / 4
        };
        "\t".repeat(steps) + &line[4 * steps..]
    };
    Ok(code.split_inclusive('\n').zip(1..).map(indent).collect())
}

/// No formatter can know a macro's grammar, and one that guesses may lose tokens. So definitions
/// and calls are taken out first, and put back in their author's layout.
fn formatted(source: &str) -> Result<String> {
    let mut macros: Vec<TokenStream> = Vec::new();
    let masked: String = syntax::rewrite(source, |cursor| {
        // The formatter would print `1. ..` as `1...`.
        if matches!(cursor.token(0)?, TokenTree::Literal(number) if number.to_string().ends_with('.'))
        {
            return Some(Edit::insert(cursor.bytes(0, 0).end, "0"));
        }
        let is_definition: bool = cursor.is(0, "macro_rules") && cursor.group(3).is_some();
        let (last, group) = if is_definition {
            (3, cursor.group(3)?)
        } else {
            (2, cursor.macro_arguments()?)
        };
        let brackets: &str = if group.delimiter() == Delimiter::Brace {
            "{}"
        } else {
            "()"
        };
        macros.push(cursor.rest()[..=last].iter().cloned().collect());
        Some(Edit::replace(
            cursor.bytes(0, last as isize),
            format!("{MACRO}{}!{brackets}", macros.len() - 1),
        ))
    })?;
    // What the formatter cannot parse, the compiler still may.
    let Ok(file) = syn::parse2(syntax::lex(&masked)?) else {
        return Ok(format!("{source}\n"));
    };
    let laid_out: String = prettyplease::unparse(&file);
    let lines: Vec<&str> = laid_out.lines().collect();
    syntax::rewrite(&laid_out, |cursor| {
        let tokens: TokenStream = unmasked(cursor, MACRO, &macros)?.clone();
        let line: &str = lines[cursor.token(0)?.span().start().line - 1];
        Some(Edit::replace(
            cursor.bytes(0, 2),
            syntax::indented(tokens, line.len() - line.trim_start().len()),
        ))
    })
}

/// What the token stands in for, if it is a placeholder of this `kind`.
fn unmasked<'a, T>(cursor: &Cursor, kind: &str, originals: &'a [T]) -> Option<&'a T> {
    originals.get(cursor.word(0)?.strip_prefix(kind)?.parse::<usize>().ok()?)
}
