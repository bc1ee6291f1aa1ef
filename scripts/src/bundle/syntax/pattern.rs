//! Patterns over tokens, for the places where there is no syntax tree.
//!
//! A string matches that word or operator, an array any one of its elements, a tuple its elements
//! in a row, and a [`Delimiter`] a group in those brackets. So `("mod", Word, ";")` is the
//! declaration of a module file.

use std::iter::successors;

use proc_macro2::{Delimiter, Spacing, TokenTree};

use super::is_keyword;

/// `$name`, in a macro's definition.
pub const METAVARIABLE: (&str, Any) = ("$", Any::Word);
/// `$( … )`, in a macro's definition.
pub const REPETITION: (&str, Delimiter) = ("$", Delimiter::Parenthesis);
/// `'name`.
pub const LIFETIME: (&str, Any) = ("'", Any::Word);
/// `name!( … )`, in any brackets.
pub const MACRO_CALL: (Any, &str, Any) = (Any::Name, "!", Any::Group);
/// `macro_rules! name`, where another macro may supply the name.
pub const MACRO_HEADER: (&str, &str, Optional<&str>, Any) =
    ("macro_rules", "!", Optional("$"), Any::Word);
/// `#[ … ]`.
pub const OUTER_ATTRIBUTE: (&str, Delimiter) = ("#", Delimiter::Bracket);
/// `pub` or `pub( … )`.
pub const VISIBILITY: (&str, Optional<Delimiter>) = ("pub", Optional(Delimiter::Parenthesis));
/// `mod name;`.
pub const MODULE_FILE: (&str, Any, &str) = ("mod", Any::Word, ";");
/// `::name`, after the start of a path.
pub const NEXT_SEGMENT: (&str, Any) = ("::", Any::Word);

/// Matches a run of sibling tokens. A match never backtracks.
pub trait Pattern: Copy {
    /// Where a match that starts at `start` ends.
    fn end(self, tokens: &[TokenTree], start: usize) -> Option<usize>;

    /// Where a match that ends at `end` starts.
    fn start(self, tokens: &[TokenTree], end: usize) -> Option<usize> {
        let start = end.checked_sub(1)?;
        self.end(tokens, start).map(|_| start)
    }
}

/// One token of a kind.
#[derive(Debug, Clone, Copy)]
pub enum Any {
    Token,
    /// An identifier or a keyword.
    Word,
    /// An identifier that is neither a keyword nor a lifetime's name.
    Name,
    Literal,
    /// Brackets of any shape, with their contents.
    Group,
}

/// Any one of the words in a text, which has spaces between them.
#[derive(Debug, Clone, Copy)]
pub struct Words(pub &'static str);

impl Words {
    pub fn iter(self) -> impl Iterator<Item = &'static str> {
        self.0.split(' ')
    }

    pub fn contains(self, word: &str) -> bool {
        self.iter().any(|listed| listed == word)
    }
}

impl Pattern for Words {
    fn end(self, tokens: &[TokenTree], start: usize) -> Option<usize> {
        self.iter().find_map(|word| word.end(tokens, start))
    }
}

/// A pattern, or else nothing.
#[derive(Debug, Clone, Copy)]
pub struct Optional<P>(pub P);

/// A pattern as often as it matches, which may be never.
#[derive(Debug, Clone, Copy)]
pub struct Repeated<P>(pub P);

impl Pattern for Any {
    fn end(self, tokens: &[TokenTree], start: usize) -> Option<usize> {
        let is_match = match (self, tokens.get(start)?) {
            (Self::Name, TokenTree::Ident(word)) => {
                !is_keyword(&word.to_string()) && "'".start(tokens, start).is_none()
            }
            (Self::Token, _)
            | (Self::Word, TokenTree::Ident(_))
            | (Self::Literal, TokenTree::Literal(_))
            | (Self::Group, TokenTree::Group(_)) => true,
            _ => false,
        };
        is_match.then_some(start + 1)
    }
}

impl Pattern for Delimiter {
    fn end(self, tokens: &[TokenTree], start: usize) -> Option<usize> {
        matches!(tokens.get(start)?, TokenTree::Group(group) if group.delimiter() == self)
            .then_some(start + 1)
    }
}

/// Each sign of an operator is a token, so `":"` also matches either half of `::`.
impl Pattern for &str {
    fn end(self, tokens: &[TokenTree], start: usize) -> Option<usize> {
        match tokens.get(start)? {
            TokenTree::Ident(word) if word == self => Some(start + 1),
            TokenTree::Punct(sign) => match self.strip_prefix(sign.as_char())? {
                "" => Some(start + 1),
                rest if sign.spacing() == Spacing::Joint => rest.end(tokens, start + 1),
                _ => None,
            },
            _ => None,
        }
    }

    fn start(self, tokens: &[TokenTree], end: usize) -> Option<usize> {
        let length = match tokens[..end].last()? {
            TokenTree::Punct(_) => self.len(),
            _ => 1,
        };
        let start = end.checked_sub(length)?;
        (self.end(tokens, start)? == end).then_some(start)
    }
}

impl<P: Pattern, const N: usize> Pattern for [P; N] {
    fn end(self, tokens: &[TokenTree], start: usize) -> Option<usize> {
        self.iter().find_map(|choice| choice.end(tokens, start))
    }

    fn start(self, tokens: &[TokenTree], end: usize) -> Option<usize> {
        self.iter().find_map(|choice| choice.start(tokens, end))
    }
}

impl<P: Pattern> Pattern for Optional<P> {
    fn end(self, tokens: &[TokenTree], start: usize) -> Option<usize> {
        self.0.end(tokens, start).or(Some(start))
    }

    fn start(self, tokens: &[TokenTree], end: usize) -> Option<usize> {
        self.0.start(tokens, end).or(Some(end))
    }
}

impl<P: Pattern> Pattern for Repeated<P> {
    fn end(self, tokens: &[TokenTree], start: usize) -> Option<usize> {
        successors(Some(start), |&at| self.0.end(tokens, at)).last()
    }

    fn start(self, tokens: &[TokenTree], end: usize) -> Option<usize> {
        successors(Some(end), |&at| self.0.start(tokens, at)).last()
    }
}

impl<A: Pattern, B: Pattern> Pattern for (A, B) {
    fn end(self, tokens: &[TokenTree], start: usize) -> Option<usize> {
        self.1.end(tokens, self.0.end(tokens, start)?)
    }

    fn start(self, tokens: &[TokenTree], end: usize) -> Option<usize> {
        self.0.start(tokens, self.1.start(tokens, end)?)
    }
}

impl<A: Pattern, B: Pattern, C: Pattern> Pattern for (A, B, C) {
    fn end(self, tokens: &[TokenTree], start: usize) -> Option<usize> {
        (self.0, (self.1, self.2)).end(tokens, start)
    }

    fn start(self, tokens: &[TokenTree], end: usize) -> Option<usize> {
        (self.0, (self.1, self.2)).start(tokens, end)
    }
}

impl<A: Pattern, B: Pattern, C: Pattern, D: Pattern> Pattern for (A, B, C, D) {
    fn end(self, tokens: &[TokenTree], start: usize) -> Option<usize> {
        (self.0, (self.1, self.2, self.3)).end(tokens, start)
    }

    fn start(self, tokens: &[TokenTree], end: usize) -> Option<usize> {
        (self.0, (self.1, self.2, self.3)).start(tokens, end)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bundle::syntax::lex;

    #[test]
    fn a_pattern_matches_the_same_run_from_either_end() {
        let tokens = Vec::from_iter(lex("&'a mut b::c::d[0]").unwrap());
        let pattern = (
            ("&", Optional(LIFETIME), ["const", "mut"]),
            Any::Name,
            Repeated(NEXT_SEGMENT),
            Delimiter::Bracket,
        );
        assert_eq!(pattern.end(&tokens, 0), Some(tokens.len()));
        assert_eq!(pattern.start(&tokens, tokens.len()), Some(0));
        assert_eq!(("&", "'", Any::Name).end(&tokens, 0), None);
    }

    #[test]
    fn an_operator_has_no_gaps() {
        assert_eq!("::".end(&Vec::from_iter(lex(": :").unwrap()), 0), None);
    }
}
