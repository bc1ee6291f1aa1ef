//! The submit form's firewall reportedly refuses source that looks like HTML. This finds such
//! places, and takes them out of the libraries.

use std::ops::Range;
use std::path::Path;

use anyhow::Result;
use proc_macro2::TokenTree;

use crate::bundle::Bundle;
use crate::bundle::syntax::{self, Edit};

/// These are refused wherever they stand.
const SEQUENCES: [&str; 3] = ["-->", "<!--", "<![cdata["];
/// After a `<`, any word that starts with one of these is refused.
const TAG_STARTS: [&str; 5] = ["script", "style", "svg", "marquee", "form"];
/// After a `<`, these words are refused unless a `>` follows.
const TAGS: &[&str] = &[
    "animate", "applet", "audio", "bindings", "base", "body", "frame", "iframe", "object", "img",
    "image", "embed", "param", "video", "link", "set", "meta",
];

fn is_word(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

/// The bytes of each place in `text` that the firewall would refuse.
fn matches(text: &str) -> Vec<Range<usize>> {
    let lower = text.to_ascii_lowercase();
    let length_at = |rest: &str| -> Option<usize> {
        if let Some(sequence) = SEQUENCES.iter().find(|it| rest.starts_with(*it)) {
            return Some(sequence.len());
        }
        // A later `<` is a match of its own, which keeps the search linear.
        let from_word = rest
            .strip_prefix('<')?
            .trim_start_matches(|sign: char| !sign.is_alphanumeric() && sign != '_' && sign != '<');
        let after = from_word.trim_start_matches(is_word);
        let word = &from_word[..from_word.len() - after.len()];
        let is_tag = TAG_STARTS.iter().any(|start| word.starts_with(start))
            || (TAGS.contains(&word) && !after.starts_with('>'));
        is_tag.then_some(rest.len() - after.len())
    };
    lower
        .match_indices(['<', '-'])
        .filter_map(|(start, _)| Some(start..start + length_at(&lower[start..])?))
        .collect()
}

/// A warning for each of the first such places in the bundle of `source`.
pub fn warnings(bundle: &Bundle, source: &Path) -> Vec<String> {
    let warning = |place: Range<usize>| {
        let line = bundle.text[..place.start].matches('\n').count() + 1;
        format!(
            "{}:{line}: the submit form's firewall may take {:?} for HTML and answer 403; \
             if it does, rename the word or reverse the comparison",
            bundle.name_at(line, source.display()),
            &bundle.text[place]
        )
    };
    let places = matches(&bundle.text).into_iter();
    places.take(10).map(warning).collect()
}

/// `code` with the same tokens, and nothing for the firewall to refuse.
pub fn without_html(mut code: String) -> Result<String> {
    // Taking out one `<` of `<<` may uncover the other.
    loop {
        let places = matches(&code);
        if places.is_empty() {
            return Ok(code);
        }
        let defused = syntax::rewrite(&code, |cursor| {
            let token = match cursor.token()? {
                TokenTree::Group(_) => return None,
                _ => cursor.bytes(),
            };
            let place = places.iter().find(|place| {
                token.contains(&(place.end - 1))
                    || token.contains(&(place.end - 2)) && code[..place.end].ends_with('[')
            })?;
            if token.contains(&place.start) {
                return Some(Edit::replace(token, escaped_literal(cursor.token()?)?));
            }
            // A comment parts any two tokens, but a lifetime and an arrow are two tokens here.
            let first = cursor
                .before(["'", "-"])
                .filter(|sign| sign.is(["'", "->"]))
                .unwrap_or(*cursor);
            Some(Edit::insert(first.bytes().start, " /*0*/"))
        })?;
        if matches(&defused).len() >= places.len() && defused.len() <= code.len() {
            return Ok(code);
        }
        code = defused;
    }
}

/// A string literal with its angle brackets escaped.
fn escaped_literal(token: &TokenTree) -> Option<String> {
    let TokenTree::Literal(literal) = token else {
        return None;
    };
    let plain = syntax::without_raw_form(literal).to_string();
    Some(plain.replace('<', "\\x3c").replace("-->", "--\\x3e"))
}

/// `text` as line comments, which it cannot break out of, and which the firewall lets pass.
pub fn comment(text: &str) -> String {
    let is_harmless =
        |character: &char| !character.is_control() && !crate::files::text::reorders(*character);
    let line = |line: &str| {
        let line = format!("// {}", String::from_iter(line.chars().filter(is_harmless)));
        format!("{}\n", line.trim_end())
    };
    let comment: String = text.lines().map(line).collect();
    if matches(&comment).is_empty() {
        comment
    } else {
        comment.replace('<', "(").replace('>', ")")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_reported_examples_match_and_their_near_misses_do_not() {
        for hit in [
            "x < base {",
            "i < set.len()",
            "Option<Link<T>>",
            "a-->b",
            "<![CDATA[",
            "<&Formatter>",
            "a <<\n body;",
        ] {
            assert_eq!(matches(hit).len(), 1, "{hit}");
        }
        for miss in [
            "Vec<HashSet<i32>>",
            "Vec<Link>",
            "x < baseline",
            "x < 0 && base",
            "a -> b",
            "x < 밑 + base",
        ] {
            assert_eq!(matches(miss), [], "{miss}");
        }
    }

    #[test]
    fn defusing_keeps_the_meaning() {
        let code = r##"f::<'set, u8>(x <= base, r#"<<script>"-->"#, y<"form", z<!--1)"##;
        let defused = without_html(code.to_owned()).unwrap();
        assert_eq!(
            defused,
            r#"f::< /*0*/'set, u8>(x <=  /*0*/base, "\x3c\x3cscript>\"--\x3e", y< /*0*/"form", z<!- /*0*/-1)"#
        );
    }

    #[test]
    fn a_notice_stays_a_comment() {
        assert_eq!(
            comment("A <set@example.org>\r\n\nfn\u{202e} main"),
            "// A (set@example.org)\n//\n// fn main\n"
        );
    }
}
