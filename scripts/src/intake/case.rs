//! Saves a case that the user pastes, types or pipes in.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Result, anyhow, ensure};
use unicode_normalization::UnicodeNormalization;

use crate::files::{self, TEXT_LIMIT_BYTES};
use crate::workspace::TakenNames;

const LONGEST_NAME: usize = 60;
/// A terminal silently drops whatever a line holds beyond this.
const LONGEST_TERMINAL_LINE: usize = if cfg!(target_os = "macos") {
    1023
} else {
    4095
};

/// A case's name that is a plain file name on every system.
#[derive(Debug, Clone)]
pub struct CaseName(String);

impl FromStr for CaseName {
    type Err = anyhow::Error;

    fn from_str(name: &str) -> Result<Self> {
        let name: String = name.strip_suffix(".in").unwrap_or(name).nfc().collect();
        let is_plain = |c: char| c.is_alphanumeric() || "-_ ".contains(c);
        ensure!(
            name.starts_with(char::is_alphanumeric)
                && name.chars().all(is_plain)
                && name.chars().count() <= LONGEST_NAME,
            "a case's name is up to {LONGEST_NAME} letters, digits, spaces, `-` and `_`, as in board-1"
        );
        let lowercase = name.trim_end().to_ascii_lowercase();
        let is_device = matches!(
            lowercase.as_bytes(),
            b"con"
                | b"prn"
                | b"aux"
                | b"nul"
                | [b'c', b'o', b'm', b'1'..=b'9']
                | [b'l', b'p', b't', b'1'..=b'9']
        );
        ensure!(!is_device, "Windows reserves this name; choose another");
        Ok(Self(name.trim_end().to_owned()))
    }
}

/// Where a case's input will go: `NAME.in`, which must be free, or else the next `case-N.in`.
pub fn free_path(folder: &Path, name: Option<&CaseName>) -> Result<PathBuf> {
    let taken = TakenNames::of(folder)?;
    let free = candidates(name).find(|name| !taken.has(name));
    let free = free.ok_or_else(|| name_taken(folder, name))?;
    Ok(folder.join(format!("{free}.in")))
}

/// The name that was given, or else every `case-N`.
fn candidates(name: Option<&CaseName>) -> impl Iterator<Item = String> {
    let numbers = if name.is_some() { 0..0 } else { 1..u32::MAX };
    let given = name.map(|CaseName(name)| name.clone());
    given
        .into_iter()
        .chain(numbers.map(|number| format!("case-{number}")))
}

fn name_taken(folder: &Path, name: Option<&CaseName>) -> anyhow::Error {
    anyhow!(
        "{} already has a case called {}; choose another name, or none",
        folder.display(),
        name.map_or("case-N", |CaseName(name)| name)
    )
}

/// Reads text to its end, and [`tidy`]s it.
pub fn read(source: impl Read) -> Result<String> {
    let mut bytes = Vec::new();
    source.take(TEXT_LIMIT_BYTES + 1).read_to_end(&mut bytes)?;
    ensure!(
        bytes.len() as u64 <= TEXT_LIMIT_BYTES,
        "it is larger than the limit of {} MiB; copy the file into the problem's testcases folder instead",
        TEXT_LIMIT_BYTES >> 20
    );
    Ok(tidy(&files::decode(&bytes)?))
}

/// Like [`read`], but refuses a line so long that the terminal will have cut it.
pub fn read_pasted(terminal: impl Read) -> Result<String> {
    let text = read(terminal)?;
    ensure!(
        cfg!(windows) || text.lines().all(|line| line.len() < LONGEST_TERMINAL_LINE),
        "the terminal cuts lines at {LONGEST_TERMINAL_LINE} bytes; put the text in a file, and run `baek case ID < FILE`"
    );
    Ok(text)
}

/// Undoes what a web page and a clipboard add to text, and ends its last line.
///
/// Spaces and blank lines stay, since some problems are about them.
pub fn tidy(text: &str) -> String {
    let mut text = text
        .replace("\r\n", "\n")
        .replace('\u{a0}', " ")
        .replace(['\u{200b}', '\u{feff}'], "");
    if !text.is_empty() && !text.ends_with('\n') {
        text.push('\n');
    }
    text
}

/// Saves a case under the first name that it can have, and tells where its input is.
///
/// An input that is there already, with no answer, is given this one. So a command that was killed
/// between the two files is finished by the next. Each file is claimed in one step, so commands
/// may run at once.
pub(crate) fn store(
    folder: &Path,
    name: Option<&CaseName>,
    input: &str,
    expected: Option<&str>,
) -> Result<PathBuf> {
    refuse_nothing(input, expected)?;
    let taken = TakenNames::of(folder)?;
    let holds = |path: &Path, text: &str| {
        let has_its_size = path
            .metadata()
            .is_ok_and(|file| file.is_file() && file.len() == text.len() as u64);
        has_its_size && files::read_bytes(path).is_ok_and(|stored| stored == text.as_bytes())
    };
    for candidate in candidates(name) {
        let file = |extension: &str| folder.join(format!("{candidate}.{extension}"));
        let (path, answer) = (file("in"), file("out"));
        let is_new = !taken.has(&candidate) && files::claim(&path, input.as_bytes())?;
        if !is_new && !holds(&path, input) {
            continue;
        }
        let is_saved = match expected {
            None => is_new || (name.is_some() && !taken.has_answer(&candidate)),
            Some(expected) if taken.has_answer(&candidate) => {
                name.is_some() && holds(&answer, expected)
            }
            Some(expected) => files::claim(&answer, expected.as_bytes()).inspect_err(|_| {
                if is_new {
                    let _ = files::remove(&path);
                }
            })?,
        };
        if is_saved {
            return Ok(path);
        }
    }
    Err(name_taken(folder, name))
}

fn refuse_nothing(input: &str, expected: Option<&str>) -> Result<()> {
    ensure!(
        !input.is_empty() || expected.is_some(),
        "the input is empty, so nothing was saved; paste it, or pipe it in with `baek case ID < FILE`"
    );
    Ok(())
}
