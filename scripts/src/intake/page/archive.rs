//! Takes the HTML out of the single files that browsers can save a page as.

use std::borrow::Cow;

use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use quoted_printable::ParseMode;

/// How far into a file its MHTML header is looked for.
const HEADER_BYTES: usize = 4096;

/// The page inside an MHTML file or one of Safari's web archives; anything else as it is.
pub fn unpack(file: &[u8]) -> Result<Cow<'_, [u8]>> {
    let start: &[u8] = &file[..file.len().min(HEADER_BYTES)];
    if file.starts_with(b"bplist") {
        let page = from_web_archive(file).context(
            "the web archive holds no Baekjoon problem; save the page as \"Page Source\"",
        )?;
        Ok(page.into())
    } else if file.first().is_some_and(u8::is_ascii_alphabetic)
        && find(start, "multipart/related").is_some()
    {
        let page = from_mhtml(file)
            .context("the MHTML file is cut off or holds no page; save the page again, as HTML")?;
        Ok(page.into())
    } else {
        Ok(file.into())
    }
}

/// A web archive stores each frame's bytes as they are. The problem is the one with its title.
fn from_web_archive(file: &[u8]) -> Option<&[u8]> {
    let title: usize = find(file, "id=\"problem_title\"")?;
    let start: usize = file[..title].windows(5).rposition(|tag| tag == b"<html")?;
    let end: usize = title + find(&file[title..], "</html>")? + "</html>".len();
    Some(&file[start..end])
}

/// MHTML is a MIME message, and the page is its first part.
fn from_mhtml(file: &[u8]) -> Option<Vec<u8>> {
    let (header, parts) = split_header(file)?;
    let (_, boundary) = header.split_once("boundary=")?;
    let boundary: &str = boundary.trim_start_matches('"');
    let delimiter = format!("--{}", boundary.split(['"', ';', '\r', '\n']).next()?);
    let (header, body) = split_header(&parts[find(parts, &delimiter)?..])?;
    let body: &[u8] = &body[..find(body, &delimiter)?];
    let header: String = header.to_ascii_lowercase();
    if header.contains("encoding: quoted-printable") {
        quoted_printable::decode(body, ParseMode::Robust).ok()
    } else if header.contains("encoding: base64") {
        let digits: Vec<u8> = body
            .split(u8::is_ascii_whitespace)
            .flatten()
            .copied()
            .collect();
        BASE64_STANDARD.decode(digits).ok()
    } else {
        Some(body.to_vec())
    }
}

/// Splits a MIME message at its first blank line.
fn split_header(message: &[u8]) -> Option<(Cow<'_, str>, &[u8])> {
    let start: &[u8] = &message[..message.len().min(HEADER_BYTES)];
    let blank_lines = ["\n\r\n", "\n\n"].into_iter();
    let end: usize = blank_lines
        .filter_map(|blank| Some(find(start, blank)? + blank.len()))
        .min()?;
    Some((String::from_utf8_lossy(&message[..end]), &message[end..]))
}

fn find(bytes: &[u8], text: &str) -> Option<usize> {
    let mut windows = bytes.windows(text.len());
    windows.position(|window| window == text.as_bytes())
}
