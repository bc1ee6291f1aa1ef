//! Lays a library out, or packs it.

use std::collections::HashSet;

use anyhow::Result;
use proc_macro2::{Delimiter, TokenTree};

use super::firewall;
use super::quoting::Quoting;

use crate::bundle::syntax::pattern::Any::{Group, Name};
use crate::bundle::syntax::pattern::{MACRO_CALL, MACRO_HEADER};
use crate::bundle::syntax::{self, Edit};

/// Stands for a macro's call or definition while the rest is laid out.
const MACRO_PLACEHOLDER: &str = "__baek_macro_";

/// `source`, formatted or packed. The arguments of the `quoting_macros` keep their spacing.
pub fn library(source: &str, quoting_macros: &Quoting, minify: bool) -> Result<String> {
    quoting_macros.preserved(source, |masked| {
        firewall::without_html(if minify {
            syntax::packed(syntax::lex(masked)?) + "\n"
        } else {
            with_tabs(&formatted(masked)?)?
        })
    })
}

/// Indents with tabs, outside strings: spaces would be a third of a library.
fn with_tabs(code: &str) -> Result<String> {
    let strings = syntax::find_all(syntax::lex(code)?, |cursor| match cursor.token()? {
        TokenTree::Literal(it) => Some(it.span().start().line + 1..=it.span().end().line),
        _ => None,
    });
    let string_lines: HashSet<usize> = strings.into_iter().flatten().collect();
    let indent = |(line, number): (&str, usize)| {
        let spaces = line.len() - line.trim_start_matches(' ').len();
        let is_code = !string_lines.contains(&number);
        let steps = if is_code { spaces / 4 } else { 0 };
        "\t".repeat(steps) + &line[4 * steps..]
    };
    Ok(code.split_inclusive('\n').zip(1..).map(indent).collect())
}

/// No formatter can know a macro's grammar, and one that guesses may lose tokens. So definitions
/// and calls are taken out first, and put back in their author's layout.
fn formatted(source: &str) -> Result<String> {
    let mut macros = Vec::new();
    let masked = syntax::rewrite(source, |cursor| {
        // The formatter would print `1. ..` as `1...`.
        if matches!(cursor.token()?, TokenTree::Literal(number) if number.to_string().ends_with('.'))
        {
            return Some(Edit::insert(cursor.bytes().end, "0"));
        }
        let arguments = cursor
            .after(MACRO_HEADER)
            .or_else(|| cursor.macro_arguments().and(cursor.after((Name, "!"))))?;
        let end = arguments.after(Group)?;
        let brackets = match arguments.is(Delimiter::Brace) {
            true => "{}",
            false => "()",
        };
        let placeholder = format!("{MACRO_PLACEHOLDER}{}!{brackets}", macros.len());
        macros.push(cursor.tokens_until(&end));
        Some(Edit::replace(cursor.bytes_until(&end), placeholder))
    })?;
    // What the formatter cannot parse, the compiler still may.
    let Ok(file) = syn::parse2(syntax::lex(&masked)?) else {
        return Ok(format!("{source}\n"));
    };
    let laid_out = prettyplease::unparse(&file);
    let lines: Vec<&str> = laid_out.lines().collect();
    syntax::rewrite(&laid_out, |cursor| {
        let tokens = macros.get(cursor.number_after(MACRO_PLACEHOLDER)?)?;
        let line = lines[cursor.token()?.span().start().line - 1];
        let text = syntax::indented(tokens, line.len() - line.trim_start().len());
        Some(Edit::replace(cursor.bytes_of(MACRO_CALL)?, text))
    })
}
