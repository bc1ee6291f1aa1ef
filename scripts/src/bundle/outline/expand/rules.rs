//! Reads the two sides of a macro's rule, with tokens as rustc counts them.

use proc_macro2::{Delimiter, Ident, Punct, Spacing, TokenStream, TokenTree};

use crate::bundle::syntax::OPERATORS;
use crate::bundle::syntax::pattern::{LIFETIME, Pattern};

/// A piece of either side of a rule.
pub enum Piece {
    Token(Vec<TokenTree>),
    Group(Delimiter, Vec<Piece>),
    /// `$name`, with its kind of fragment in a matcher.
    Variable(String, Option<Ident>),
    Repetition(Repetition),
}

/// `$( body ) separator operator`.
pub struct Repetition {
    pub body: Vec<Piece>,
    /// One token, or none.
    pub separator: Vec<Piece>,
    pub operator: char,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Matcher,
    Transcriber,
}

/// The pieces of one `side` of a rule.
pub fn pieces(tokens: TokenStream, side: Side) -> Option<Vec<Piece>> {
    let tokens = Vec::from_iter(tokens);
    let mut result = Vec::new();
    let mut rest = tokens.as_slice();
    while !rest.is_empty() {
        let piece;
        (piece, rest) = first_piece(rest, side)?;
        result.push(piece);
    }
    Some(result)
}

fn first_piece(tokens: &[TokenTree], side: Side) -> Option<(Piece, &[TokenTree])> {
    use TokenTree::{Group, Ident};
    let (first, rest) = split_token(tokens);
    Some(match (first, rest) {
        ([Group(it)], _) => (
            Piece::Group(it.delimiter(), pieces(it.stream(), side)?),
            rest,
        ),
        _ if text(first) != "$" => (Piece::Token(first_token(tokens)), rest),
        (_, [Ident(name), _colon, Ident(kind), rest @ ..]) if side == Side::Matcher => {
            (Piece::Variable(name.to_string(), Some(kind.clone())), rest)
        }
        (_, [Ident(name), rest @ ..]) => (Piece::Variable(name.to_string(), None), rest),
        (_, [Group(body), rest @ ..]) => {
            let (separator, rest) = match repetition_operator(rest) {
                Some(_) => (Vec::new(), rest),
                None => (vec![Piece::Token(first_token(rest))], split_token(rest).1),
            };
            let repetition = Repetition {
                body: pieces(body.stream(), side)?,
                separator,
                operator: repetition_operator(rest)?,
            };
            (Piece::Repetition(repetition), split_token(rest).1)
        }
        _ => (Piece::Token(first_token(tokens)), rest),
    })
}

fn repetition_operator(tokens: &[TokenTree]) -> Option<char> {
    let operator = text(split_token(tokens).0).parse().ok();
    operator.filter(|sign| matches!(sign, '*' | '+' | '?'))
}

/// Splits off what rustc sees as the first token: a lifetime or an operator is one to it.
pub fn split_token(tokens: &[TokenTree]) -> (&[TokenTree], &[TokenTree]) {
    let length = match tokens.first() {
        None => 0,
        Some(TokenTree::Punct(sign)) if sign.spacing() == Spacing::Joint => {
            let operators = OPERATORS.iter().filter_map(|it| it.end(tokens, 0));
            operators.chain(LIFETIME.end(tokens, 0)).max().unwrap_or(1)
        }
        Some(_) => 1,
    };
    tokens.split_at(length)
}

/// A copy of the first token, which does not join whatever comes to stand after it.
pub fn first_token(tokens: &[TokenTree]) -> Vec<TokenTree> {
    let mut token = split_token(tokens).0.to_vec();
    if let Some(TokenTree::Punct(last)) = token.last_mut() {
        let span = last.span();
        *last = Punct::new(last.as_char(), Spacing::Alone);
        last.set_span(span);
    }
    token
}

/// How a token is spelt; a group has no spelling.
pub fn text(token: &[TokenTree]) -> String {
    let spelt = token.iter().filter(|it| !matches!(it, TokenTree::Group(_)));
    spelt.map(ToString::to_string).collect()
}

/// The names of the variables in `pieces`, at any depth.
pub fn variables(pieces: &[Piece]) -> Vec<&str> {
    let names = pieces.iter().flat_map(|piece| match piece {
        Piece::Token(_) => Vec::new(),
        Piece::Variable(name, _) => vec![name.as_str()],
        Piece::Group(_, body) | Piece::Repetition(Repetition { body, .. }) => variables(body),
    });
    names.collect()
}
