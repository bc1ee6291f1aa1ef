//! Undoes what editors and shells do to a text file, so that it is judged as a clean one.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Seek, Write};
use std::mem::take;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use encoding_rs::{DecoderResult, Encoding, UTF_8};

use super::BUFFER_BYTES;
use crate::files::{NOT_TEXT, WithLf};

/// Who wrote a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Author {
    /// A byte-order mark is their editor's doing, and tells the encoding.
    Person,
    /// A byte-order mark is a part of what it printed.
    Program,
}

/// A file with the contents of `path` and LF after every line. That is `path` itself if it is clean
/// already, and otherwise a copy, written to `spare`.
///
/// A person's file with a byte-order mark becomes UTF-8. Any other is bytes, as on the judge.
pub fn tidy(path: &Path, author: Author, spare: PathBuf) -> Result<PathBuf> {
    let work = || -> Result<PathBuf> {
        let mut source = BufReader::with_capacity(BUFFER_BYTES, File::open(path)?);
        let is_marked = author == Author::Person && Encoding::for_bom(source.fill_buf()?).is_some();
        if !is_marked && is_clean(&mut source)? {
            return Ok(path.to_owned());
        }
        source.rewind()?;
        let is_sound = copy_lines(source, is_marked, &spare)
            .with_context(|| format!("cannot copy it to {}", spare.display()))?;
        ensure!(is_sound, "it {NOT_TEXT}");
        Ok(spare)
    };
    work().with_context(|| format!("cannot use {}", path.display()))
}

/// Copies `path` to `target` without blanks at the ends of lines, or blank lines at the end.
/// Tells whether there were any.
pub(crate) fn without_last_blanks(path: &Path, target: &Path) -> io::Result<bool> {
    let mut copy = BufWriter::new(File::create(target)?);
    let mut blank_lines = 0;
    for line in BufReader::new(File::open(path)?).split(b'\n') {
        match line?.trim_ascii_end() {
            [] => blank_lines += 1,
            line => {
                copy.write_all(&[&b"\n".repeat(take(&mut blank_lines)), line, b"\n"].concat())?
            }
        }
    }
    copy.flush()?;
    Ok(target.metadata()?.len() != path.metadata()?.len())
}

/// Whether [`tidy`] makes UTF-8 of a person's file. UTF-16 with no mark shows by its zeros.
pub(crate) fn is_text(path: &Path) -> io::Result<bool> {
    let mut source = BufReader::new(File::open(path)?);
    if Encoding::for_bom(source.fill_buf()?).is_some() {
        return Ok(true);
    }
    let mut has_zeros = false;
    let is_sound = decode(source, |text| {
        has_zeros |= text.contains('\0');
        Ok(())
    })?;
    Ok(is_sound && !has_zeros)
}

/// Gives `receive` the text of `source` piece by piece. Tells whether it is sound to its end.
fn decode(
    mut source: impl BufRead,
    mut receive: impl FnMut(&str) -> io::Result<()>,
) -> io::Result<bool> {
    let mut decoder = UTF_8.new_decoder();
    let mut text = String::with_capacity(BUFFER_BYTES);
    loop {
        let block = source.fill_buf()?;
        let is_last = block.is_empty();
        let (result, length) =
            decoder.decode_to_string_without_replacement(block, &mut text, is_last);
        source.consume(length);
        receive(&text)?;
        text.clear();
        match result {
            DecoderResult::Malformed(..) => return Ok(false),
            DecoderResult::InputEmpty if is_last => return Ok(true),
            DecoderResult::InputEmpty | DecoderResult::OutputFull => {}
        }
    }
}

fn is_clean(source: &mut impl BufRead) -> io::Result<bool> {
    let mut last_byte = b'\n';
    while let block @ &[.., last] = source.fill_buf()? {
        if block.contains(&b'\r') {
            return Ok(false);
        }
        last_byte = last;
        let length = block.len();
        source.consume(length);
    }
    Ok(last_byte == b'\n')
}

/// Tells whether `source` is sound, which bytes with no mark always are.
fn copy_lines(mut source: impl BufRead, is_marked: bool, target: &Path) -> io::Result<bool> {
    let file = File::create(target)?;
    let mut copy = WithLf::new(BufWriter::with_capacity(BUFFER_BYTES, file));
    let is_sound = match is_marked {
        true => decode(source, |text| copy.write_all(text.as_bytes()))?,
        false => io::copy(&mut source, &mut copy).map(|_| true)?,
    };
    copy.end_line()?;
    copy.flush()?;
    Ok(is_sound)
}
