//! Lays a library out, or packs it.

use std::collections::HashSet;

use anyhow::Result;
use proc_macro2::{Delimiter, TokenStream, TokenTree};

use super::{Printer, firewall};
use crate::bundle::outline::Kind;
use crate::bundle::syntax::{self, Cursor, Edit};

/// Placeholders for a macro's arguments and for its definition, while the rest is formatted.
const QUOTED: &str = "__baek_quoted_";
const DEFINITION: &str = "__baek_definition_";

impl Printer<'_> {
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
pub fn library(source: &str, quoting: &HashSet<String>, minify: bool) -> Result<String> {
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
    let laid_out: String = if minify {
        syntax::packed(syntax::lex(&masked)?) + "\n"
    } else {
        formatted(&masked)?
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

/// No formatter can know the grammar of a macro's rules, so those keep their author's layout.
fn formatted(source: &str) -> Result<String> {
    let mut definitions: Vec<TokenStream> = Vec::new();
    let masked: String = syntax::rewrite(source, |cursor| {
        // The formatter would print `1. ..` as `1...`.
        if matches!(cursor.token(0)?, TokenTree::Literal(number) if number.to_string().ends_with('.'))
        {
            return Some(Edit::insert(cursor.bytes(0, 0).end, "0"));
        }
        cursor
            .group_in(3, Delimiter::Brace)
            .filter(|_| cursor.is(0, "macro_rules") && !cursor.within.body)?;
        definitions.push(cursor.rest()[..4].iter().cloned().collect());
        Some(Edit::replace(
            cursor.bytes(0, 3),
            format!("{DEFINITION}{}! {{}}", definitions.len() - 1),
        ))
    })?;
    // What the formatter cannot parse, the compiler still may.
    let Ok(file) = syn::parse2(syntax::lex(&masked)?) else {
        return Ok(format!("{source}\n"));
    };
    syntax::rewrite(&prettyplease::unparse(&file), |cursor| {
        let definition: TokenStream = unmasked(cursor, DEFINITION, &definitions)?.clone();
        let indent: usize = cursor.token(0)?.span().start().column;
        Some(Edit::replace(
            cursor.bytes(0, 2),
            syntax::in_lines(definition, indent),
        ))
    })
}

/// What the token stands in for, if it is a placeholder of this `kind`.
fn unmasked<'a, T>(cursor: &Cursor, kind: &str, originals: &'a [T]) -> Option<&'a T> {
    originals.get(cursor.word(0)?.strip_prefix(kind)?.parse::<usize>().ok()?)
}
