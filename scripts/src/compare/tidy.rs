//! Undoes what editors and shells do to a text file, so that it is judged as a clean one.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, Write};
use std::iter;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::BUFFER_BYTES;

/// Who wrote a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Author {
    /// A byte-order mark is their editor's doing, and tells the encoding.
    Person,
    /// A byte-order mark is a part of what it printed.
    Program,
}

/// A file with the text of `path` in UTF-8, with LF after every line. That is `path` itself if it
/// is clean already, and otherwise a copy, written to `spare`.
pub fn tidy(path: &Path, author: Author, spare: PathBuf) -> Result<PathBuf> {
    let work = || -> io::Result<PathBuf> {
        let mut source = BufReader::with_capacity(BUFFER_BYTES, File::open(path)?);
        let mark: Option<Mark> = Mark::at(source.fill_buf()?).filter(|_| author == Author::Person);
        if mark.is_none() && is_clean(&mut source)? {
            return Ok(path.to_owned());
        }
        source.rewind()?;
        let mut copy = Lines {
            file: BufWriter::with_capacity(BUFFER_BYTES, File::create(&spare)?),
            last_byte: b'\n',
        };
        match mark {
            Some(Mark::Utf16(unit)) => copy_utf16(source, unit, &mut copy)?,
            Some(Mark::Utf8) | None => {
                source.seek_relative(if mark.is_some() { 3 } else { 0 })?;
                io::copy(&mut source, &mut copy)?;
            }
        }
        copy.write_all(if copy.last_byte == b'\n' { b"" } else { b"\n" })?;
        copy.flush()?;
        Ok(spare)
    };
    work().with_context(|| format!("cannot read {}", path.display()))
}

/// A byte-order mark. Windows PowerShell's `>` writes UTF-16.
#[derive(Clone, Copy)]
enum Mark {
    Utf8,
    Utf16(fn([u8; 2]) -> u16),
}

impl Mark {
    fn at(start: &[u8]) -> Option<Self> {
        match start {
            [0xef, 0xbb, 0xbf, ..] => Some(Self::Utf8),
            [0xff, 0xfe, ..] => Some(Self::Utf16(u16::from_le_bytes)),
            [0xfe, 0xff, ..] => Some(Self::Utf16(u16::from_be_bytes)),
            _ => None,
        }
    }
}

fn is_clean(source: &mut impl BufRead) -> io::Result<bool> {
    let mut last_byte: u8 = b'\n';
    while let block @ &[.., last] = source.fill_buf()? {
        if block.contains(&b'\r') {
            return Ok(false);
        }
        last_byte = last;
        let length: usize = block.len();
        source.consume(length);
    }
    Ok(last_byte == b'\n')
}

fn copy_utf16(mut source: impl Read, unit: fn([u8; 2]) -> u16, copy: &mut Lines) -> io::Result<()> {
    let units = iter::from_fn(|| {
        let mut pair = [0; 2];
        source.read_exact(&mut pair).ok().map(|()| unit(pair))
    });
    char::decode_utf16(units.skip(1))
        .try_for_each(|decoded| write!(copy, "{}", decoded.unwrap_or(char::REPLACEMENT_CHARACTER)))
}

/// A file that turns CRLF and CR into LF.
struct Lines {
    file: BufWriter<File>,
    last_byte: u8,
}

impl Write for Lines {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        for mut piece in bytes.split_inclusive(|&byte| byte == b'\r') {
            let last_byte: u8 = piece[piece.len() - 1];
            if self.last_byte == b'\r' {
                piece = piece.strip_prefix(b"\n").unwrap_or(piece);
            }
            match piece.strip_suffix(b"\r") {
                Some(line) => self.file.write_all(line).and(self.file.write_all(b"\n"))?,
                None => self.file.write_all(piece)?,
            }
            self.last_byte = last_byte;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
