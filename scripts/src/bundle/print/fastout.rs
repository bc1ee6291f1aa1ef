//! Does the work of proconio's `#[fastout]`: a function's `print!` and `println!` go to a buffer.

use proc_macro2::{Delimiter, TokenTree};

use crate::bundle::syntax::pattern::{OUTER_ATTRIBUTE, Pattern, Repeated};
use crate::bundle::syntax::{self, Cursor, Edit, Path};

/// An early `return` or a panic flushes too, when the buffer is dropped.
const BEFORE_BODY: &str = concat!(
    " let __stdout = ::std::io::stdout(); let mut __buffer = ::std::io::BufWriter::new(__stdout.lock());",
    " #[allow(unused_macros)] macro_rules! print { ($($all:tt)*) => {{",
    " use ::std::io::Write as _; ::std::write!(__buffer, $($all)*).unwrap(); }} }",
    " #[allow(unused_macros)] macro_rules! println { ($($all:tt)*) => {{",
    " use ::std::io::Write as _; ::std::writeln!(__buffer, $($all)*).unwrap(); }} }",
    " #[allow(unused_variables, unused_braces)] let __result = {",
);
const AFTER_BODY: &str =
    "}; #[allow(unreachable_code)] { ::std::io::Write::flush(&mut __buffer).unwrap(); __result } ";

/// `text` with each attribute that `is_fastout` carried out, and every line where it was.
pub fn expanded(text: &str, is_fastout: impl Fn(Path) -> bool) -> String {
    let edits = syntax::find_all(syntax::tokens_of(text), |cursor| {
        let attribute = cursor.bytes_of(OUTER_ATTRIBUTE)?;
        let path = syn::parse2(cursor.after("#")?.group()?.stream()).ok()?;
        if !is_fastout(syntax::segments(&path)) {
            return None;
        }
        let [before, after] = wrap_body(cursor)?;
        Some([Edit::remove(attribute), before, after])
    });
    syntax::apply(text, edits.concat())
}

fn wrap_body(attribute: &Cursor) -> Option<[Edit; 2]> {
    let mut rest = attribute.outside_angles();
    let body = rest.find(|it| it.is(Delimiter::Brace))?.group()?;
    // Inner attributes must stay first.
    let statements = Vec::from_iter(body.stream());
    let attributes = Repeated(("#", "!", Delimiter::Bracket)).end(&statements, 0)?;
    let opening = statements[..attributes]
        .last()
        .map_or(body.span_open(), TokenTree::span);
    Some([
        Edit::insert(opening.byte_range().end, BEFORE_BODY),
        Edit::insert(body.span_close().byte_range().start, AFTER_BODY),
    ])
}
