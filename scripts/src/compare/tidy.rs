//! Undoes what editors and shells do to a text file, so that it is judged as a clean one.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, Write};
use std::mem::take;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use encoding_rs::Encoding;

use super::BUFFER_BYTES;
use crate::files::{self, WithLf};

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
    let copy = |lines: &mut dyn BufRead| {
        copy_lines(lines, &spare).with_context(|| format!("cannot copy it to {}", spare.display()))
    };
    let work = || -> Result<PathBuf> {
        let mut source = BufReader::with_capacity(BUFFER_BYTES, File::open(path)?);
        if author == Author::Person && Encoding::for_bom(source.fill_buf()?).is_some() {
            copy(&mut files::decode(&fs::read(path)?)?.as_bytes())?;
        } else if is_clean(&mut source)? {
            return Ok(path.to_owned());
        } else {
            source.rewind()?;
            copy(&mut source)?;
        }
        Ok(spare.clone())
    };
    work().with_context(|| format!("cannot use {}", path.display()))
}

/// Copies `path` to `target` without blanks at the ends of lines, or blank lines at the end.
/// Tells whether there were any.
pub(crate) fn without_last_blanks(path: &Path, target: &Path) -> io::Result<bool> {
    let (mut copy, mut blank_lines) = (BufWriter::new(File::create(target)?), 0);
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
    let mut block = Vec::new();
    while source
        .by_ref()
        .take(BUFFER_BYTES as u64)
        .read_to_end(&mut block)?
        > 0
    {
        let valid = match str::from_utf8(&block) {
            Ok(text) => text.len(),
            // The next block may complete the character.
            Err(error) if error.error_len().is_none() => error.valid_up_to(),
            Err(_) => return Ok(false),
        };
        if block.contains(&0) {
            return Ok(false);
        }
        block.drain(..valid);
    }
    Ok(block.is_empty())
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

fn copy_lines(mut source: impl BufRead, target: &Path) -> io::Result<()> {
    let file = BufWriter::with_capacity(BUFFER_BYTES, File::create(target)?);
    let mut copy = WithLf::new(file);
    io::copy(&mut source, &mut copy)?;
    copy.end_line()?;
    copy.flush()
}
