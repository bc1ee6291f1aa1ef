//! A case that is too large to store: `NAME.gen` holds the call of the generator that makes it.

use std::fmt;
use std::path::Path;

use anyhow::{Context, Result, bail};

use super::Case;
use super::listing::visible_entries;
use super::pairing::sorted_naturally;
use super::spelling::{folded, text_of, without_txt};
use crate::files;
use crate::workspace::{Problem, Stray, Why};

/// A call starts with a name that starts with one of these.
const PROGRAMS: [&str; 3] = ["generator", "singlegen", "validator"];

/// The comment in which `stress` notes the digest of the input that failed.
const PIN: &str = "# input ";

/// What a `NAME.gen` holds. As text, it is that file.
#[derive(Debug, Clone)]
pub struct Recipe {
    pub call: Call,
    /// The digest of the input that it was saved for. With none, any input will do.
    pub pin: Option<String>,
}

impl fmt::Display for Recipe {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "{}", self.call)?;
        match &self.pin {
            Some(pin) => writeln!(out, "{PIN}{pin}"),
            None => Ok(()),
        }
    }
}

/// One call of a generator, such as `generator 24 100`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Call {
    /// The generator's name.
    pub name: String,
    /// SEED, SIZE and TURN, or as many of those as it takes.
    pub arguments: Vec<u64>,
}

impl fmt::Display for Call {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.name)?;
        let mut arguments = self.arguments.iter();
        arguments.try_for_each(|argument| write!(out, " {argument}"))
    }
}

impl Call {
    /// The SIZE at which a generator gives the problem's largest inputs.
    pub const LARGEST_SIZE: u32 = 100;
    /// The extension of a file that holds a call.
    pub const EXTENSION: &str = "gen";

    pub fn seed(&self) -> u64 {
        self.arguments.first().copied().unwrap_or(0)
    }

    pub fn size(&self) -> Option<u32> {
        self.arguments.get(1).map(|&size| size as u32)
    }

    /// Which of the generator's counts is the large one, from 1.
    pub fn turn(&self) -> usize {
        self.arguments.get(2).map_or(1, |&turn| turn as usize)
    }

    /// The call in `text`, if that starts as one. It is `Some(None)` if the rest is no call.
    fn parse(text: &str) -> Option<Option<Self>> {
        let without_comment = |line| ["#", "//"].into_iter().fold(line, before);
        let text = Vec::from_iter(text.lines().map(without_comment)).join(" ");
        let program = text.trim().trim_start_matches(['.', '/', '\\']);
        let mut words = Vec::from_iter(program.split_whitespace());
        let is_named = |word: &&str| PROGRAMS.iter().any(|it| folded(word).starts_with(it));
        if !words.first().is_some_and(is_named) {
            return None;
        }
        // A name may hold spaces, so the numbers are taken from the end.
        let mut arguments: Vec<u64> = Vec::new();
        while let Some(number) = words.last().and_then(|word| word.parse().ok()) {
            arguments.insert(0, number);
            words.pop();
        }
        let name = words.join(" ");
        let sizes = 1..=u64::from(Self::LARGEST_SIZE);
        let is_whole = match arguments[..] {
            [_, size] | [_, size, (1..)] => sizes.contains(&size),
            // Only the corpus's generators take fewer, and theirs have longer names.
            [] | [_] => name.starts_with("singlegen") || name.contains(['_', '.']),
            _ => false,
        };
        Some(is_whole.then_some(Self { name, arguments }))
    }
}

fn before<'a>(line: &'a str, mark: &str) -> &'a str {
    line.split(mark).next().unwrap_or(line)
}

/// The name of the case that `file` is the call of, if its extension says so.
pub(super) fn case_name(file: &Path) -> Option<String> {
    let name = text_of(file.file_name()?);
    let (stem, extension) = without_txt(&name).rsplit_once('.')?;
    let is_call = extension.eq_ignore_ascii_case(Call::EXTENSION);
    is_call.then(|| stem.to_owned())
}

/// Why `file` is not used, if it is named like a call and is none of `folder`'s.
pub(super) fn stray(folder: &Path, file: &Path) -> Option<Stray> {
    case_name(file)?;
    let is_call = Call::parse(&files::read_text(file).unwrap_or_default()).is_some();
    (!is_call || file.parent() != Some(folder)).then(|| Why::NoCall.of(file))
}

impl Problem {
    /// Its cases that are made by a generator, each with its `NAME.gen` in place of the input.
    pub(crate) fn recipes(&self) -> Result<Vec<(Case, Recipe)>> {
        let folder = &self.cases_dir;
        let files =
            visible_entries(folder).with_context(|| format!("cannot list {}", folder.display()))?;
        let cases = files.into_iter().filter_map(|input| {
            Some(Case {
                name: case_name(&input)?,
                input,
                expected: None,
            })
        });
        let mut recipes = Vec::new();
        for case in sorted_naturally(cases.collect()) {
            let text: String = files::read_text(&case.input).unwrap_or_default();
            let call = match Call::parse(&text) {
                None => continue,
                Some(None) => bail!(
                    "{} is not one call of the generator; write `generator SEED SIZE`, with a SIZE from 1 to 100",
                    case.input.display()
                ),
                Some(Some(call)) => call,
            };
            let pin = text.lines().find_map(|line| line.trim().strip_prefix(PIN));
            let is_digest = |pin: &&str| pin.len() == 32 && u128::from_str_radix(pin, 16).is_ok();
            let pin: Option<String> = pin.filter(is_digest).map(str::to_owned);
            recipes.push((case, Recipe { call, pin }));
        }
        Ok(recipes)
    }
}
