//! Rewrites a library so that it means in the bundle's edition what it meant in its own.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::ToTokens;
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::visit::Visit;
use syn::{Expr, ExprIf, Lit, Token};

use super::Settler;
use crate::bundle::syntax::{self, Cursor, Edit, range};
use crate::workspace::Edition::{self, Rust2018, Rust2021, Rust2024};

/// The standard methods whose results hold on to something until they are dropped.
const GUARDS: [&str; 12] = [
    "borrow",
    "borrow_mut",
    "try_borrow",
    "try_borrow_mut",
    "lock",
    "try_lock",
    "read",
    "write",
    "try_read",
    "try_write",
    "peek_mut",
    "drain",
];

impl Settler<'_> {
    /// Whether the bundle is older than `edition`, and the crate is not.
    fn leaves(&self, edition: Edition) -> bool {
        self.edition < edition && edition <= self.krate().edition
    }

    /// Whether the crate is older than `edition`, and the bundle is not.
    pub(super) fn enters(&self, edition: Edition) -> bool {
        self.krate().edition < edition && edition <= self.edition
    }

    pub(super) fn migrate_token(&self, cursor: &Cursor) -> Option<Edit> {
        let edit: Option<Edit> = self.enters(Rust2018).then(|| to_2018(cursor)).flatten();
        edit.or_else(|| self.enters(Rust2021).then(|| to_2021(cursor)).flatten())
            .or_else(|| self.enters(Rust2024).then(|| to_2024(cursor)).flatten())
            .or_else(|| self.leaves(Rust2021).then(|| from_2021(cursor)).flatten())
    }

    /// Since 2024, the temporaries of an `if let` are dropped before its `else`, not after.
    pub(super) fn migrate_if_let(&self, branch: &ExprIf, file: &str) -> Vec<Edit> {
        let (Expr::Let(condition), Some((keyword, otherwise))) =
            (&*branch.cond, &branch.else_branch)
        else {
            return Vec::new();
        };
        let leaves_2024: bool = self.leaves(Rust2024);
        if !(self.enters(Rust2024) || leaves_2024) || !may_make_temporaries(&condition.expr) {
            return Vec::new();
        }
        // The older form infers types less well, so it is kept for where a destructor is likely.
        if leaves_2024
            && !file.contains("Drop for")
            && !syntax::any_token(condition.expr.to_token_stream(), |cursor| {
                cursor.is_any(0, &GUARDS)
            })
        {
            return Vec::new();
        }
        let (start, then, end) = (
            range(&branch.if_token).start,
            range(&branch.then_branch).start,
            range(otherwise).end,
        );
        let is_bare_jump =
            |cursor: &Cursor| cursor.is_any(0, &["break", "continue"]) && !cursor.is(1, "'");
        if leaves_2024 && !syntax::any_token(branch.to_token_stream(), is_bare_jump) {
            return vec![
                Edit::insert(start, "{ loop { "),
                Edit::insert(then, "{ break "),
                Edit::replace(range(keyword), "} break"),
                Edit::insert(end, " } }"),
            ];
        }
        let option = "::std::option::Option";
        if leaves_2024 {
            return vec![
                Edit::insert(start, "{ let __then = "),
                Edit::insert(then, format!("{{ {option}::Some(")),
                Edit::replace(
                    range(keyword),
                    format!(
                        ") }} else {{ {option}::None }}; match __then {{ {option}::Some(value) => value, _ =>"
                    ),
                ),
                Edit::insert(end, " } }"),
            ];
        }
        let pattern: String = syntax::one_line(condition.pat.to_token_stream());
        vec![
            Edit::replace(start..range(&condition.eq_token).end, "{ match"),
            Edit::insert(then, format!("{{ {pattern} => ")),
            Edit::replace(range(keyword), "_ =>"),
            Edit::insert(end, " } }"),
        ]
    }
}

fn may_make_temporaries(scrutinee: &Expr) -> bool {
    struct Finder(bool);
    impl Visit<'_> for Finder {
        fn visit_expr(&mut self, expr: &Expr) {
            self.0 |= matches!(
                expr,
                Expr::Call(_)
                    | Expr::MethodCall(_)
                    | Expr::Macro(_)
                    | Expr::Struct(_)
                    | Expr::Binary(_)
            );
            syn::visit::visit_expr(self, expr);
        }
    }
    let mut finder = Finder(false);
    finder.visit_expr(scrutinee);
    finder.0
}

/// Before 2021, a lone message is no format string.
fn from_2021(cursor: &Cursor) -> Option<Edit> {
    let is_message: bool = cursor.is_any(0, &["panic", "unreachable", "assert", "debug_assert"]);
    let arguments = syntax::split_commas(cursor.macro_arguments().filter(|_| is_message)?.stream());
    let position = usize::from(cursor.is_any(0, &["assert", "debug_assert"]));
    let [message] = &arguments
        .get(position)
        .filter(|_| arguments.len() == position + 1)?[..]
    else {
        return None;
    };
    let has_braces: bool = syntax::string_value(message)?.contains(['{', '}']);
    has_braces.then(|| {
        Edit::replace(
            message.span().byte_range(),
            format!("\"{{}}\", ::std::format_args!({message})"),
        )
    })
}

/// New keywords, and parameters without a name.
fn to_2018(cursor: &Cursor) -> Option<Edit> {
    let is_dyn_keyword = || {
        cursor.is_name(1)
            || cursor.is_any(1, &["for", "$", "'"])
            || (cursor.is(1, "::") && cursor.bytes(0, 0).end < cursor.bytes(1, 1).start)
    };
    if cursor.is_any(0, &["async", "await", "try"]) || (cursor.is(0, "dyn") && !is_dyn_keyword()) {
        return raw(cursor);
    }
    if !cursor.is(0, "fn") || cursor.word(1).is_none() || cursor.within.matcher {
        return None;
    }
    let mut depth: isize = 0;
    let parameters = (2..cursor.rest().len() as isize).find_map(|offset| {
        depth += isize::from(cursor.is(offset, "<"))
            - isize::from(cursor.is(offset, ">") && !cursor.is(offset - 1, "->"));
        cursor
            .group_in(offset, Delimiter::Parenthesis)
            .filter(|_| depth == 0)
    })?;
    let named: String = name_parameters.parse2(parameters.stream()).ok()??;
    Some(Edit::replace(
        parameters.span().byte_range(),
        format!("({named})"),
    ))
}

/// The parameters with `_:` before each bare type, or `None` if they all have names.
fn name_parameters(input: syn::parse::ParseStream) -> syn::Result<Option<String>> {
    let mut parameters: Vec<TokenStream> = Vec::new();
    let mut has_changed = false;
    while !input.is_empty() {
        parameters.push(if input.fork().parse::<syn::FnArg>().is_ok() {
            input.parse::<syn::FnArg>()?.into_token_stream()
        } else {
            has_changed = true;
            let ty: syn::Type = input.parse()?;
            quote::quote!(_: #ty)
        });
        input.parse::<Option<Token![,]>>()?;
    }
    Ok(has_changed.then(|| syntax::one_line(quote::quote!(#(#parameters),*))))
}

/// Range patterns, `pat` fragments, closures as trait objects, array iteration and panic messages.
fn to_2021(cursor: &Cursor) -> Option<Edit> {
    if cursor.is(0, "...")
        && !cursor.is(-1, ",")
        && cursor.token(3).is_some()
        && !cursor.within.matcher
        && !cursor.within.arguments
    {
        return Some(Edit::replace(cursor.bytes(0, 2), "..="));
    }
    if is_fragment(cursor, "pat") {
        return Some(Edit::replace(cursor.bytes(0, 0), "pat_param"));
    }
    if cursor.is_any(0, &["Fn", "FnMut", "FnOnce"]) && cursor.expects_pointee() {
        return Some(Edit::insert(cursor.bytes(0, 0).start, "dyn "));
    }
    let follows_array = || {
        cursor.group_in(-2, Delimiter::Bracket).is_some()
            && !cursor.is_name(-3)
            && cursor.group(-3).is_none()
            && !cursor.is_any(-3, &["!", "?", "&"])
            && !cursor.is(-4, ".")
    };
    if cursor.is(0, "into_iter") && cursor.follows_dot() && follows_array() {
        return Some(Edit::replace(cursor.bytes(0, 0), "iter"));
    }
    let message_position: usize = match cursor.macro_arguments().and(cursor.word(0))?.as_str() {
        "panic" | "unreachable" => 0,
        "assert" | "debug_assert" => 1,
        _ => return None,
    };
    // A lone message was printed as it stood; now it is a format string.
    let arguments: TokenStream = cursor.macro_arguments()?.stream();
    let written: Vec<TokenTree> = arguments.clone().into_iter().collect();
    let is_dollar =
        |token: &TokenTree| matches!(token, TokenTree::Punct(punct) if punct.as_char() == '$');
    let has_repetition: bool = written
        .windows(2)
        .any(|pair| is_dollar(&pair[0]) && matches!(pair[1], TokenTree::Group(_)));
    let parsed = Punctuated::<Expr, Token![,]>::parse_terminated
        .parse2(without_dollars(arguments))
        .ok()
        .filter(|_| !has_repetition)?;
    let start: usize = match parsed
        .pairs()
        .next()
        .and_then(|first| first.punct().copied())
    {
        Some(comma) if message_position == 1 => range(comma).end,
        _ => cursor.bytes(2, 2).start + 1,
    };
    let is_harmless: bool = matches!(parsed.last()?, Expr::Lit(syn::ExprLit { lit: Lit::Str(text), .. }) if !text.value().contains(['{', '}']));
    (parsed.len() == message_position + 1 && !is_harmless).then(|| Edit::insert(start, "\"{}\", "))
}

fn without_dollars(tokens: TokenStream) -> TokenStream {
    let strip = |token: TokenTree| match token {
        TokenTree::Punct(punct) if punct.as_char() == '$' => None,
        TokenTree::Group(group) => {
            Some(proc_macro2::Group::new(group.delimiter(), without_dollars(group.stream())).into())
        }
        token => Some(token),
    };
    tokens.into_iter().filter_map(strip).collect()
}

/// A new keyword, `expr` fragments and `extern` blocks.
fn to_2024(cursor: &Cursor) -> Option<Edit> {
    if cursor.is(0, "gen") {
        return raw(cursor);
    }
    if is_fragment(cursor, "expr") {
        return Some(Edit::replace(cursor.bytes(0, 0), "expr_2021"));
    }
    let opens_block = |offset: isize| cursor.group_in(offset, Delimiter::Brace).is_some();
    (cursor.is(0, "extern") && !cursor.is(-1, "unsafe") && (opens_block(1) || opens_block(2)))
        .then(|| Edit::insert(cursor.bytes(0, 0).start, "unsafe "))
}

fn raw(cursor: &Cursor) -> Option<Edit> {
    Some(Edit::replace(
        cursor.bytes(0, 0),
        format!("r#{}", cursor.word(0)?),
    ))
}

/// Whether this is the `kind` in a matcher's `$name:kind`.
fn is_fragment(cursor: &Cursor, kind: &str) -> bool {
    cursor.within.matcher && cursor.is(0, kind) && cursor.is(-1, ":") && cursor.is(-3, "$")
}
