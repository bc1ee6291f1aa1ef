//! Leaves out the rules of a macro that no call can match.
//!
//! A rule asks for some words and brackets. Those can come only from macro arguments: in the code
//! that makes the call, or in the rules that this code can match.

use std::collections::BTreeSet;
use std::ops::Range;

use proc_macro2::{TokenStream, TokenTree};

use crate::bundle::syntax::pattern::Any::Group;
use crate::bundle::syntax::pattern::{METAVARIABLE, REPETITION};
use crate::bundle::syntax::{self, Cursor, Edit};

/// Words and kinds of brackets, by [`spelling`].
pub type Tokens = BTreeSet<String>;

/// One rule of a `macro_rules!`.
pub struct Rule {
    bytes: Range<usize>,
    /// What every call that matches it must have.
    pub needs: Tokens,
}

/// The rules of the macro that `text` defines.
pub fn of(text: &str) -> Vec<Rule> {
    let mut rules = Vec::new();
    syntax::walk(syntax::tokens_of(text), &mut |cursor| {
        if let (Some(matcher), Some(end)) = (cursor.group(), cursor.after((Group, "=>", Group))) {
            rules.push(Rule {
                bytes: cursor.bytes_until(&end.after(";").unwrap_or(end)),
                needs: needs(matcher.stream()),
            });
        }
        !cursor.within.definition
    });
    rules
}

/// The definition `text`, with only the rules that have these `numbers`.
pub fn only(text: &str, rules: &[Rule], numbers: &BTreeSet<usize>) -> String {
    let others = (0..rules.len()).filter(|number| !numbers.contains(number));
    let edits = others.map(|number| Edit::remove(rules[number].bytes.clone()));
    syntax::apply(text, edits.collect())
}

/// What the token at `cursor` is to a matcher, if it is a word or a bracket. The brackets of a
/// repetition are not.
pub fn spelling(cursor: &Cursor) -> Option<String> {
    match cursor.token()? {
        TokenTree::Group(_) if cursor.within.definition && cursor.follows("$") => None,
        TokenTree::Group(group) => Some(format!("{:?} bracket", group.delimiter())),
        _ => cursor.word(),
    }
}

fn needs(matcher: TokenStream) -> Tokens {
    let mut needs = Tokens::new();
    syntax::walk(matcher, &mut |cursor| {
        // A repetition and its separator may be absent, and the words of `$name:kind` match no word.
        let is_fragment = cursor.follows("$") || cursor.follows((METAVARIABLE, ":"));
        let is_literal = !is_fragment && !cursor.follows(REPETITION);
        needs.extend(spelling(cursor).filter(|_| is_literal));
        is_literal
    });
    needs
}
