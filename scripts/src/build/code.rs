//! Asks simple questions of one part of a bundle, by its tokens, so that comments and strings do
//! not count, while the arguments of macros do.

use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};

use crate::bundle::Bundle;

/// The tokens of the program or of one library. A group is flattened, and `::` is one token.
pub struct Code(Vec<String>);

impl Code {
    /// The part of `bundle` at `index`, where 0 is the program.
    pub fn of(bundle: &Bundle, index: usize) -> Self {
        Self::lex(&text_of_part(bundle, index))
    }

    fn lex(text: &str) -> Self {
        let mut tokens = Vec::new();
        flatten(text.parse().unwrap_or_default(), &mut tokens);
        Self(tokens)
    }

    pub fn declares_trait(&self, name: &str) -> bool {
        self.0.windows(2).any(|pair| pair == ["trait", name])
    }

    /// Whether it may name a crate `name`, and has no module of that name.
    pub fn names_crate(&self, name: &str) -> bool {
        let has = |pair: [&str; 2]| self.0.windows(2).any(|tokens| tokens == pair);
        let uses = [[name, "::"], [name, "as"], ["use", name], ["crate", name]];
        uses.into_iter().any(has) && !has(["mod", name])
    }
}

/// The source of the part of `bundle` at `index`.
pub fn text_of_part(bundle: &Bundle, index: usize) -> String {
    let start = |index: usize| bundle.parts.get(index).map(|part| part.first_line - 1);
    let lines = bundle.text.split_inclusive('\n');
    lines
        .take(start(index + 1).unwrap_or(usize::MAX))
        .skip(start(index).unwrap_or(usize::MAX))
        .collect()
}

/// The bundler has already refused brackets that nest too deeply for this.
fn flatten(stream: TokenStream, tokens: &mut Vec<String>) {
    let mut follows_joint_colon = false;
    for token in stream {
        let completes_separator = std::mem::take(&mut follows_joint_colon);
        match token {
            TokenTree::Group(group) => {
                let [open, close] = match group.delimiter() {
                    Delimiter::Brace => ["{", "}"],
                    Delimiter::Bracket => ["[", "]"],
                    Delimiter::Parenthesis | Delimiter::None => ["(", ")"],
                };
                tokens.push(open.to_owned());
                flatten(group.stream(), tokens);
                tokens.push(close.to_owned());
            }
            TokenTree::Punct(colon) if colon.as_char() == ':' => match tokens.last_mut() {
                Some(first) if completes_separator => first.push(':'),
                _ => {
                    follows_joint_colon = colon.spacing() == Spacing::Joint;
                    tokens.push(":".to_owned());
                }
            },
            token => tokens.push(token.to_string()),
        }
    }
}
