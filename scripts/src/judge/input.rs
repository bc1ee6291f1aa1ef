//! An input from any source, as a clean file, with what has been learnt of its answer.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result};

use super::references::{Answer, Solved};
use super::{Broken, FailedRun, Fault, Programs, Unanswered, Variant};
use crate::compare::{Author, tidy};
use crate::draw::Reached;
use crate::helpers::{Helper, Origin, Role};
use crate::parallel::{Memo, lock};
use crate::run::Scratch;
use crate::workspace::{Call, Case};

/// Up to this SIZE an input is so small that a reference which crashes on it has a bug.
const TINY_SIZE: u32 = 10;

#[derive(Debug, Clone)]
pub enum Source {
    /// A file of the user's.
    Stored,
    /// The corpus's fixed input of this name.
    Fixed(String),
    /// A generator printed it, or it was drawn from the validator.
    Made(Helper, Call),
}

#[derive(Debug)]
pub struct Input {
    pub source: Source,
    /// The user's case that it is. Its answers are cached, and it is never passed over.
    pub case: Option<Case>,
    /// It may be the user's own file, so programs get only copies of it.
    pub file: PathBuf,
    pub bytes: u64,
    /// The expected output that came with it.
    pub given: Option<PathBuf>,
    /// The references that are not to be asked.
    pub skipped: Vec<Helper>,
    /// How large its counts are, if it was drawn from the validator.
    pub reached: Vec<Reached>,
    pub(super) answer: Mutex<Option<Answer>>,
    pub(super) runs: Memo<(PathBuf, Variant), Result<Solved, FailedRun>>,
    pub(super) refusals: Mutex<Vec<Unanswered>>,
    /// Holds the files.
    pub(super) scratch: Scratch,
}

impl Input {
    /// Takes `file`, and the expected output if one is `given`, as a person or a program wrote them.
    pub(super) fn new(
        source: Source,
        file: &Path,
        given: Option<&Path>,
        scratch: Scratch,
    ) -> Result<Self> {
        let clean = |path: &Path, spare: &str| tidy(path, Author::Person, scratch.join(spare));
        let file = clean(file, "baek-clean-input")?;
        let given = given.map(|path| clean(path, "baek-clean-answer"));
        Ok(Self {
            bytes: file.metadata()?.len(),
            given: given.transpose()?,
            case: None,
            skipped: Vec::new(),
            reached: Vec::new(),
            answer: Mutex::default(),
            runs: Memo::default(),
            refusals: Mutex::default(),
            source,
            file,
            scratch,
        })
    }

    pub fn maker(&self) -> Option<(&Helper, &Call)> {
        match &self.source {
            Source::Made(helper, call) => Some((helper, call)),
            _ => None,
        }
    }

    pub fn size(&self) -> Option<u32> {
        self.maker()?.1.size()
    }

    pub fn is_drawn(&self) -> bool {
        self.case.is_none()
            && self
                .maker()
                .is_some_and(|(it, _)| it.role == Role::Validator)
    }

    /// Whether it may lie outside the statement, through no mistake of the user's.
    pub fn is_doubtful(&self) -> bool {
        self.case.is_none()
            && match &self.source {
                Source::Stored => false,
                Source::Fixed(_) => true,
                Source::Made(maker, _) => maker.origin == Origin::Corpus || self.is_drawn(),
            }
    }

    /// Whether any reference that works can solve it, unless it is exhausted.
    pub(super) fn is_tiny(&self) -> bool {
        !self.is_doubtful() && self.size().is_some_and(|size| size <= TINY_SIZE)
    }

    /// The name that references' outputs for it are cached under, if they are.
    pub(super) fn cache_name(&self) -> Option<&Path> {
        match (&self.case, &self.source) {
            (Some(case), _) => Some(&case.input),
            (None, Source::Fixed(name)) => Some(Path::new(name)),
            (None, _) => None,
        }
    }

    /// The answer that it was last judged by, if one was looked for.
    pub fn known_answer(&self) -> Option<Answer> {
        let given = self.given.clone().map(Answer::Given);
        given.or_else(|| lock(&self.answer).clone())
    }

    /// Why each reference that was asked in vain gave no answer.
    pub fn refusals(&self) -> Vec<Unanswered> {
        lock(&self.refusals).clone()
    }

    /// Forgets its answer, and that any reference was not to be asked.
    pub fn ask_everyone(&mut self) {
        self.skipped.clear();
        *lock(&self.answer) = None;
    }

    /// Lays `fault` on whatever it came from.
    pub(super) fn blame(&self, fault: Fault) -> Broken {
        let culprit = match &self.source {
            Source::Made(maker, _) => maker.to_string(),
            Source::Fixed(name) => format!("the corpus's {name}"),
            Source::Stored => self.file.display().to_string(),
        };
        Broken {
            culprit,
            is_fatal: !self.is_doubtful(),
            fault,
            shown: None,
        }
    }

    /// Puts a generated input where it stays, for `run` or a profiler.
    pub fn keep_at(&self, path: &Path) -> Result<()> {
        let copy = self.scratch.copy(&self.file, "baek-kept-input")?;
        fs::create_dir_all(path.parent().unwrap_or(path))
            .and_then(|()| fs::rename(copy, path))
            .with_context(|| format!("cannot write {}", path.display()))
    }
}

impl Programs<'_> {
    /// The input of one of the user's cases.
    pub fn stored(&self, case: &Case) -> Result<Input> {
        let (file, given) = (&case.input, case.expected.as_deref());
        let mut input = Input::new(Source::Stored, file, given, self.scratch()?)?;
        input.case = Some(case.clone());
        Ok(input)
    }

    /// The input of one of the corpus's cases.
    pub fn fixed(&self, case: &Case) -> Result<Input> {
        let source = Source::Fixed(case.name.clone());
        let given = case
            .expected
            .as_deref()
            .filter(|_| !self.helpers.lacks_checker(&self.problem));
        Input::new(source, &case.input, given, self.scratch()?)
    }

    /// The one input of a problem that reads nothing.
    pub fn empty_input(&self) -> Result<Input> {
        let (source, scratch) = (Source::Fixed("metadata.yaml".into()), self.scratch()?);
        Input::new(source, &scratch.write("baek-empty", "")?, None, scratch)
    }

    /// The user's cases and the corpus's samples: the inputs that a helper can be tried on.
    pub fn examples(&self) -> Vec<(Case, Origin)> {
        // A folder that cannot be read is an error where its cases are judged.
        let own = self.problem.cases().unwrap_or_default().into_iter();
        let samples = self
            .helpers
            .corpus_cases()
            .into_iter()
            .filter(Case::is_sample);
        let own = own.map(|case| (case, Origin::User));
        let mut all = Vec::from_iter(own.chain(samples.map(|case| (case, Origin::Corpus))));
        let bytes = |case: &Case| case.input.metadata().map_or(0, |file| file.len());
        all.sort_by_cached_key(|(case, _)| (!case.is_sample(), bytes(case)));
        all
    }

    /// The input of one of the [`Self::examples`].
    pub fn example(&self, (case, origin): &(Case, Origin)) -> Result<Input> {
        match origin {
            Origin::User => self.stored(case),
            Origin::Corpus => self.fixed(case),
        }
    }
}
