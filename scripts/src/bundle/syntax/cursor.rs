//! Visits every token, with a view of its neighbours and of what encloses it.

use std::ops::Range;

use proc_macro2::{Delimiter, Group, Spacing, TokenStream, TokenTree};

use super::{is_keyword, name};

/// What encloses a token.
#[derive(Debug, Clone, Copy, Default)]
pub struct Within {
    /// The arguments of a macro call, where a token may mean anything.
    pub arguments: bool,
    /// A `macro_rules!` definition.
    pub definition: bool,
    /// The left side of one of its rules.
    pub matcher: bool,
    /// A definition marked `local_inner_macros`.
    pub local_inner_macros: bool,
    /// An attribute.
    pub attribute: bool,
    /// Any bracket but a module's own.
    pub body: bool,
    /// A module that is declared in such a body.
    pub inner_module: bool,
    /// Round brackets, and no others inside those.
    pub parentheses: bool,
    /// A definition, outside the brackets of its rules.
    between_rules: bool,
}

/// One token among its siblings. Offsets count from it, and may be negative.
#[derive(Debug, Clone, Copy)]
pub struct Cursor<'a> {
    tokens: &'a [TokenTree],
    at: usize,
    /// What encloses it.
    pub within: Within,
}

/// Calls `visit` on every token in source order, and enters a group if `visit` returned true.
pub fn walk(tokens: TokenStream, visit: &mut dyn FnMut(&Cursor) -> bool) {
    walk_within(tokens, Within::default(), visit);
}

/// Whether `is_wanted` holds for some token, at any depth.
pub fn any_token(tokens: TokenStream, is_wanted: impl Fn(&Cursor) -> bool) -> bool {
    let mut found = false;
    walk(tokens, &mut |cursor| {
        found |= is_wanted(cursor);
        !found
    });
    found
}

fn walk_within(tokens: TokenStream, within: Within, visit: &mut dyn FnMut(&Cursor) -> bool) {
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    for (at, token) in tokens.iter().enumerate() {
        let cursor = Cursor {
            tokens: &tokens,
            at,
            within,
        };
        if visit(&cursor)
            && let TokenTree::Group(group) = token
        {
            walk_within(group.stream(), cursor.inside(), visit);
        }
    }
}

impl<'a> Cursor<'a> {
    /// The token at `offset`.
    pub fn token(&self, offset: isize) -> Option<&'a TokenTree> {
        self.tokens.get(self.at.checked_add_signed(offset)?)
    }

    /// This token and the siblings after it.
    pub fn rest(&self) -> &'a [TokenTree] {
        &self.tokens[self.at..]
    }

    /// Whether the word or operator `text` starts at `offset`. Each sign of an operator is a token.
    pub fn is(&self, offset: isize, text: &str) -> bool {
        match self.token(offset) {
            Some(TokenTree::Ident(word)) => word == text,
            Some(TokenTree::Punct(punct)) => {
                text.strip_prefix(punct.as_char()).is_some_and(|rest| {
                    rest.is_empty()
                        || (punct.spacing() == Spacing::Joint && self.is(offset + 1, rest))
                })
            }
            _ => false,
        }
    }

    /// Whether one of `texts` starts at `offset`.
    pub fn is_any(&self, offset: isize, texts: &[&str]) -> bool {
        texts.iter().any(|text| self.is(offset, text))
    }

    /// The identifier or keyword at `offset`.
    pub fn word(&self, offset: isize) -> Option<String> {
        match self.token(offset)? {
            TokenTree::Ident(word) => Some(name(word)),
            _ => None,
        }
    }

    /// Whether the token at `offset` is an identifier, and neither a keyword nor a lifetime's name.
    pub fn is_name(&self, offset: isize) -> bool {
        matches!(self.token(offset), Some(TokenTree::Ident(word)) if !is_keyword(&word.to_string()))
            && !self.is(offset - 1, "'")
    }

    /// The bracketed group at `offset`.
    pub fn group(&self, offset: isize) -> Option<&'a Group> {
        match self.token(offset)? {
            TokenTree::Group(group) => Some(group),
            _ => None,
        }
    }

    /// The group at `offset`, if it has these brackets.
    pub fn group_in(&self, offset: isize, delimiter: Delimiter) -> Option<&'a Group> {
        self.group(offset)
            .filter(|group| group.delimiter() == delimiter)
    }

    /// The arguments, if this token is the name in a macro call.
    pub fn macro_arguments(&self) -> Option<&'a Group> {
        self.group(2)
            .filter(|_| self.is(1, "!") && self.is_name(0) && !self.is(-1, "$"))
    }

    /// Whether this token is a word that starts a path: no `::`, `.`, `$` or `'` leads to it.
    pub fn starts_path(&self) -> bool {
        matches!(self.token(0), Some(TokenTree::Ident(_)))
            && !self.is(-2, "::")
            && !self.is_any(-1, &["$", "'"])
            && !self.follows_dot()
    }

    /// Whether this token follows the dot of a field or a method, rather than that of a range.
    pub fn follows_dot(&self) -> bool {
        self.is(-1, ".") && !self.is(-2, "..")
    }

    /// Whether this token follows `&`, `*const` or `<`, where a trait can only be a trait object.
    pub fn expects_pointee(&self) -> bool {
        let mut before: isize = if self.is_any(-1, &["mut", "const"]) {
            -2
        } else {
            -1
        };
        if self.is(before - 1, "'") {
            before -= 2;
        }
        self.is_any(before, &["&", "<"]) || (before == -2 && self.is(before, "*"))
    }

    /// The names of the path that starts here, up to its first generic arguments.
    pub fn path(&self) -> Vec<String> {
        let mut path: Vec<String> = Vec::new();
        let mut offset: isize = 0;
        while let Some(segment) = self.word(offset) {
            path.push(segment);
            if !self.is(offset + 1, "::") {
                break;
            }
            offset += 3;
        }
        path
    }

    /// The tokens from here through the next `;`.
    pub fn statement(&self) -> Option<TokenStream> {
        let end: usize = (0..self.rest().len()).find(|&offset| self.is(offset as isize, ";"))?;
        Some(self.rest()[..=end].iter().cloned().collect())
    }

    /// The bytes from the token at `first` through the token at `last`, which must both exist.
    pub fn bytes(&self, first: isize, last: isize) -> Range<usize> {
        let of = |offset: isize| {
            self.tokens[self.at.wrapping_add_signed(offset)]
                .span()
                .byte_range()
        };
        of(first).start..of(last).end
    }

    /// What encloses the contents of this token, a group.
    fn inside(&self) -> Within {
        let mut within: Within = self.within;
        let after = |offset: isize, word: &str| {
            self.is(offset - 1, word) || (self.is(offset - 1, "$") && self.is(offset - 2, word))
        };
        let is_module: bool = after(-1, "mod");
        let is_definition: bool =
            after(-1, "!") && (self.is(-3, "macro_rules") || self.is(-4, "macro_rules"));
        within.matcher |= within.between_rules && !self.is(-2, "=>");
        within.between_rules = is_definition;
        within.definition |= is_definition;
        within.local_inner_macros |= is_definition && self.has_attribute(-3, "local_inner_macros");
        within.arguments |= self.is(-1, "!") && self.is_name(-2);
        within.attribute |= self.group_in(0, Delimiter::Bracket).is_some()
            && (self.is(-1, "#") || (self.is(-2, "#") && self.is(-1, "!")));
        within.inner_module |= is_module && within.body;
        within.body |= !is_module;
        within.parentheses = self.group_in(0, Delimiter::Parenthesis).is_some();
        within
    }

    /// Whether an attribute before the token at `offset` holds `word`.
    fn has_attribute(&self, offset: isize, word: &str) -> bool {
        self.group_in(offset - 1, Delimiter::Bracket)
            .is_some_and(|attribute| {
                (!attribute.stream().to_string().starts_with("doc")
                    && attribute.to_string().contains(word))
                    || self.has_attribute(offset - 2, word)
            })
    }
}
