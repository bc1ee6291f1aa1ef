//! Lays a library out, or packs it.

use std::collections::HashSet;

use anyhow::Result;
use proc_macro2::TokenStream;

use super::{Printer, firewall};
use crate::bundle::outline::Kind;
use crate::bundle::syntax::{self, Edit};

/// Stands in for a macro's arguments while the code around them is formatted.
const PLACEHOLDER: &str = "__baek_quoted_";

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
        let arguments = cursor.macro_arguments().filter(|_| {
            !cursor.within.matcher && cursor.word(0).is_some_and(|name| quoting.contains(&name))
        })?;
        let bytes =
            arguments.span_open().byte_range().end..arguments.span_close().byte_range().start;
        quoted.push(&source[bytes.clone()]);
        Some(Edit::replace(
            bytes,
            format!("{PLACEHOLDER}{}", quoted.len() - 1),
        ))
    })?;

    let tokens: TokenStream = syntax::lex(&masked)?;
    let laid_out: String = if minify {
        syntax::packed(tokens) + "\n"
    } else {
        // What the formatter cannot parse, the compiler still may.
        syn::parse2(tokens).map_or(masked + "\n", |file| prettyplease::unparse(&file))
    };
    let defused: String = firewall::defuse(laid_out)?;
    if quoted.is_empty() {
        return Ok(defused);
    }
    syntax::rewrite(&defused, |cursor| {
        let index: usize = cursor.word(0)?.strip_prefix(PLACEHOLDER)?.parse().ok()?;
        Some(Edit::replace(cursor.bytes(0, 0), quoted.get(index)?.trim()))
    })
}
