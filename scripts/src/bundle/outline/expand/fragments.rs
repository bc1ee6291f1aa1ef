//! The kinds of fragment that a macro's variable can match: how each may start, and where it ends.

use proc_macro2::{Delimiter, Group, Ident, TokenStream, TokenTree};
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, Expr, Token};

use super::rules::{first_token, split_token};
use crate::bundle::syntax::pattern::{Any, Optional, Pattern};
use crate::bundle::syntax::{flattened, is_keyword};
use crate::workspace::Edition::{self, Rust2021, Rust2024};

const EXPRESSION_STARTS: &[&str] = &[
    "async", "do", "box", "break", "continue", "false", "for", "if", "loop", "match", "move",
    "return", "static", "true", "try", "unsafe", "while", "yield", "!", "-", "*", "|", "||", "&",
    "&&", "..", "...", "..=", "<", "<<", "::", "#",
];
const TYPE_STARTS: &[&str] = &[
    "_", "dyn", "extern", "fn", "for", "impl", "typeof", "unsafe", "!", "*", "&", "&&", "?", "<",
    "<<", "::",
];
const PATTERN_STARTS: &[&str] = &["&", "&&", "-", "..", "...", "<", "<<", "::"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fragment {
    Block,
    Expr,
    /// Since 2024 an expression may start with `const` or `_`.
    Expr2024,
    Ident,
    Item,
    Lifetime,
    Literal,
    Meta,
    Pat,
    /// A pattern without alternatives.
    PatParam,
    Path,
    Stmt,
    Tt,
    Ty,
    Vis,
}

impl Fragment {
    /// What `$variable:name` means in a macro of `edition`.
    pub fn named(name: &str, edition: Edition) -> Option<Self> {
        Some(match name {
            "block" => Self::Block,
            "expr" if edition >= Rust2024 => Self::Expr2024,
            "expr" | "expr_2021" => Self::Expr,
            "ident" => Self::Ident,
            "item" => Self::Item,
            "lifetime" => Self::Lifetime,
            "literal" => Self::Literal,
            "meta" => Self::Meta,
            "pat" if edition >= Rust2021 => Self::Pat,
            "pat" | "pat_param" => Self::PatParam,
            "path" => Self::Path,
            "stmt" => Self::Stmt,
            "tt" => Self::Tt,
            "ty" => Self::Ty,
            "vis" => Self::Vis,
            _ => return None,
        })
    }

    /// Whether rustc commits to this fragment on seeing `token`. If not, it tries the next rule.
    pub fn may_start_with(self, token: &[TokenTree], spelling: &str) -> bool {
        let delimiter = match token {
            [TokenTree::Group(group)] if group.delimiter() == Delimiter::None => {
                return self.may_start_with_sealed(group);
            }
            [TokenTree::Group(group)] => Some(group.delimiter()),
            _ => None,
        };
        let is_word = matches!(token, [TokenTree::Ident(_)]);
        let is_name = is_word && !is_keyword(spelling) && spelling != "_";
        let is_literal = matches!(token, [TokenTree::Literal(_)]);
        let is_lifetime = matches!(token, [TokenTree::Punct(_), TokenTree::Ident(_)]);
        let is_list = matches!(delimiter, Some(Delimiter::Parenthesis | Delimiter::Bracket));
        match self {
            Self::Item | Self::Stmt | Self::Tt => true,
            Self::Block => delimiter == Some(Delimiter::Brace),
            Self::Ident => is_word && spelling != "_",
            Self::Lifetime => is_lifetime,
            Self::Literal => is_literal || matches!(spelling, "-" | "true" | "false"),
            Self::Meta | Self::Path => is_word || spelling == "::",
            Self::Ty => is_name || is_list || is_lifetime || TYPE_STARTS.contains(&spelling),
            Self::Vis => is_word || spelling == "," || Self::Ty.may_start_with(token, spelling),
            Self::Expr | Self::Expr2024 => {
                is_name
                    || is_literal
                    || is_lifetime
                    || delimiter.is_some()
                    || EXPRESSION_STARTS.contains(&spelling)
                    || (self == Self::Expr2024 && matches!(spelling, "const" | "_"))
            }
            Self::Pat | Self::PatParam => {
                is_word
                    || is_literal
                    || is_list
                    || PATTERN_STARTS.contains(&spelling)
                    || (self == Self::Pat && spelling == "|")
            }
        }
    }

    fn may_start_with_sealed(self, group: &Group) -> bool {
        use Fragment::*;
        match (self, Self::of_sealed(group)) {
            (Literal, Some(Expr)) => is_literal(group.stream()),
            (Item | Stmt | Tt | Vis, _)
            | (Block, Some(Block | Expr | Literal | Stmt))
            | (Expr | Expr2024, Some(Block | Expr | Literal | Path))
            | (Literal, Some(Literal))
            | (Meta | Path, Some(Expr | Literal | Meta | PatParam | Path | Stmt | Ty))
            | (Pat | PatParam, Some(Expr | Literal | Meta | PatParam | Path | Ty))
            | (Ty, Some(Path | Ty)) => true,
            _ => false,
        }
    }

    /// How many of `tokens` the fragment takes. Parsing is charged to `steps_left`.
    pub fn length(self, tokens: &[TokenTree], steps_left: &mut usize) -> Option<usize> {
        let sealed = match tokens.first()? {
            TokenTree::Group(group) => Self::of_sealed(group),
            _ => None,
        };
        match (self, sealed) {
            (Self::Tt | Self::Ident | Self::Lifetime, _) => {
                return Some(split_token(tokens).0.len());
            }
            (Self::Vis, Some(kind)) => return Some(usize::from(kind == Self::Vis)),
            (Self::Literal, Some(_)) | (Self::Stmt, Some(Self::Stmt | Self::Item)) => {
                return Some(1);
            }
            _ => {}
        }
        // No fragment goes on past a semicolon.
        let end = (0..tokens.len()).find_map(|at| ";".end(tokens, at));
        let tokens = &tokens[..end.unwrap_or(tokens.len())];
        *steps_left = steps_left.checked_sub(tokens.len())?;
        let parse = |input: ParseStream| self.parse(input).and(input.parse::<TokenStream>());
        let rest = Vec::from_iter(parse.parse2(tokens.iter().cloned().collect()).ok()?);
        let length = tokens.len().checked_sub(rest.len())?;
        // syn sees through a sealed fragment, and may have stopped inside one.
        let bytes = |token: Option<&TokenTree>| token.map(|it| it.span().byte_range());
        (bytes(rest.first()) == bytes(tokens.get(length))).then_some(length)
    }

    fn parse(self, input: ParseStream) -> syn::Result<()> {
        match self {
            Self::Block => input.parse::<syn::Block>().map(drop),
            Self::Expr | Self::Expr2024 => input.parse::<Expr>().map(drop),
            Self::Item => input.parse::<syn::Item>().map(drop),
            Self::Literal => input.parse::<syn::Lit>().map(drop),
            Self::Meta => input.parse::<syn::Meta>().map(drop),
            Self::Pat => syn::Pat::parse_multi_with_leading_vert(input).map(drop),
            Self::PatParam => syn::Pat::parse_single(input).map(drop),
            Self::Path => parse_path(input),
            Self::Stmt => parse_statement(input),
            Self::Ty => parse_type(input),
            Self::Vis => input.parse::<syn::Visibility>().map(drop),
            Self::Ident | Self::Lifetime | Self::Tt => input.parse::<TokenTree>().map(drop),
        }
    }

    /// `tokens` as the variable holds them. A parsed fragment is one opaque token to other macros:
    /// an invisible group, which has the span of its kind as `written` in the rule.
    pub fn sealed(self, tokens: &[TokenTree], written: &Ident) -> Vec<TokenTree> {
        let mut contents: TokenStream = match (self, tokens) {
            (Self::Ident | Self::Lifetime | Self::Tt, _) => return first_token(tokens),
            (_, [TokenTree::Group(group)]) if group.delimiter() == Delimiter::None => {
                group.stream()
            }
            _ => tokens.iter().cloned().collect(),
        };
        // An expression keeps its precedence, also when it is written out.
        let is_one_operand = |expression| matches!(expression, Expr::Macro(_) | Expr::Path(_));
        if matches!(self, Self::Expr | Self::Expr2024)
            && tokens.len() > 1
            && !syn::parse2(contents.clone()).is_ok_and(is_one_operand)
        {
            contents = TokenTree::from(Group::new(Delimiter::Parenthesis, contents)).into();
        }
        let mut group = Group::new(Delimiter::None, contents);
        group.set_span(written.span());
        vec![group.into()]
    }

    /// The kind that `group` was [`sealed`](Self::sealed) as, in its oldest form.
    fn of_sealed(group: &Group) -> Option<Self> {
        if group.delimiter() != Delimiter::None {
            return None;
        }
        Self::named(&group.span().source_text()?, Edition::Rust2018)
    }
}

/// Whether a sealed expression is a literal, perhaps a negative one.
fn is_literal(expression: TokenStream) -> bool {
    match &flattened(expression)[..] {
        // Brackets that sealing added have no place in the source.
        [TokenTree::Group(added)] if added.span().byte_range().is_empty() => {
            is_literal(added.stream())
        }
        tokens => [
            (Optional("-"), Any::Literal).end(tokens, 0),
            ["true", "false"].end(tokens, 0),
        ]
        .contains(&Some(tokens.len())),
    }
}

fn parse_type(input: ParseStream) -> syn::Result<()> {
    input.parse::<syn::Type>()?;
    // rustc reads on into `Fn(A)` without `dyn`, where syn stops.
    if input.peek(syn::token::Paren) {
        return Err(input.error("the type may go on"));
    }
    Ok(())
}

/// A type's path, which may end as `Fn(A) -> B` does.
fn parse_path(input: ParseStream) -> syn::Result<()> {
    if input.peek(Token![for]) {
        return Err(input.error("expected a path"));
    }
    input.parse::<syn::TraitBound>().map(drop)
}

/// A statement without its semicolon, unless it is an item that needs one.
fn parse_statement(input: ParseStream) -> syn::Result<()> {
    if input.parse::<Option<Token![;]>>()?.is_some() {
        return Ok(());
    }
    let is_call = |item: &syn::Item| matches!(item, syn::Item::Macro(call) if call.ident.is_none());
    if input.fork().parse().is_ok_and(|item| !is_call(&item)) {
        return input.parse::<syn::Item>().map(drop);
    }
    Attribute::parse_outer(input)?;
    if input.parse::<Option<Token![let]>>()?.is_none() {
        let has_braces = |call: syn::Macro| matches!(call.delimiter, syn::MacroDelimiter::Brace(_));
        if input.fork().parse().is_ok_and(has_braces) {
            return input.parse::<syn::Macro>().map(drop);
        }
        return Expr::parse_with_earlier_boundary_rule(input).map(drop);
    }
    syn::Pat::parse_single(input)?;
    if input.parse::<Option<Token![:]>>()?.is_some() {
        input.parse::<syn::Type>()?;
    }
    if !input.peek(Token![=>]) && input.parse::<Option<Token![=]>>()?.is_some() {
        input.parse::<Expr>()?;
        if input.parse::<Option<Token![else]>>()?.is_some() {
            input.parse::<syn::Block>()?;
        }
    }
    Ok(())
}
