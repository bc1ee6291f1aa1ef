//! The problem's side of the judging: which inputs are legal, and which outputs right.
//!
//! A helper can be wrong, so each is tried before it is believed. The methods are in
//! `validator.rs`, `references.rs`, `confirm.rs` and `checker.rs`.

use std::collections::{BTreeSet, VecDeque};
use std::ops::Deref;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::Result;

use super::references::Trust;
use super::{Broken, Input, Programs};
use crate::parallel::{Memo, lock};

/// How many of the latest accepted inputs may show that an overflow is harmless.
const WITNESSES: usize = 8;

/// A program's name, and the place where its checked build panics.
type Wrap = (String, Option<String>);

/// Threads may share it.
#[derive(Debug)]
pub struct Jury<'a> {
    programs: Programs<'a>,
    /// Whether a reference gets all of a helper's time on every input.
    pub is_patient: bool,
    pub(super) trusted: Memo<PathBuf, Result<Trust, Broken>>,
    pub(super) validator_works: Memo<(), Result<(), Broken>>,
    left_out: Mutex<Vec<Broken>>,
    witnesses: Mutex<VecDeque<Arc<Input>>>,
    harmless: Mutex<BTreeSet<Wrap>>,
    /// What the present witnesses have failed to show harmless.
    harmful: Mutex<BTreeSet<Wrap>>,
}

impl<'a> Deref for Jury<'a> {
    type Target = Programs<'a>;

    fn deref(&self) -> &Programs<'a> {
        &self.programs
    }
}

impl<'a> Jury<'a> {
    pub fn new(programs: Programs<'a>) -> Self {
        Self {
            programs,
            is_patient: true,
            trusted: Memo::default(),
            validator_works: Memo::default(),
            left_out: Mutex::default(),
            witnesses: Mutex::default(),
            harmless: Mutex::default(),
            harmful: Mutex::default(),
        }
    }

    /// How long a reference is waited for, where there is much else to do.
    pub(super) fn short_time(&self) -> Duration {
        Duration::from_secs(2).max(self.problem.time_limit)
    }

    /// `None` if `result` is about a broken helper of the corpus, which is noted as left out.
    pub fn unless_left_out<T>(&self, result: Result<T>) -> Result<Option<T>> {
        match Broken::separate(result)? {
            Ok(value) => Ok(Some(value)),
            Err(broken) if broken.is_fatal => Err(broken.into()),
            Err(broken) => {
                let mut left_out = lock(&self.left_out);
                if left_out.iter().all(|known| known.culprit != broken.culprit) {
                    left_out.push(broken);
                }
                Ok(None)
            }
        }
    }

    /// The helpers of the corpus that have been found broken so far.
    pub fn left_out(&self) -> Vec<Broken> {
        let mut all = lock(&self.left_out).clone();
        all.sort_by(|a, b| a.culprit.cmp(&b.culprit));
        all
    }

    /// Remembers an input on which the solution and the reference agree.
    pub fn add_witness(&self, input: Arc<Input>) {
        let mut witnesses = lock(&self.witnesses);
        witnesses.push_front(input);
        witnesses.truncate(WITNESSES);
        lock(&self.harmful).clear();
    }

    pub(super) fn allow_wrap(&self, wrap: Wrap) {
        lock(&self.harmless).insert(wrap);
    }

    /// Whether a program overflows on purpose, as a hash does: its checked build also
    /// `panics_there` on a witness, or on a stored case that it `passes`.
    pub(super) fn wraps_on_purpose(
        &self,
        wrap: Wrap,
        panics_there: impl Fn(&Input) -> bool,
        passes: impl Fn(&Input) -> bool,
    ) -> bool {
        if lock(&self.harmless).contains(&wrap) {
            return true;
        } else if lock(&self.harmful).contains(&wrap) {
            return false;
        }
        let (witnesses, examples) = (lock(&self.witnesses).clone(), self.examples());
        let mut stored = examples.iter().filter_map(|it| self.example(it).ok());
        let is_harmless = witnesses.iter().any(|input| panics_there(input))
            || stored.any(|input| input.given.is_some() && panics_there(&input) && passes(&input));
        lock(if is_harmless {
            &self.harmless
        } else {
            &self.harmful
        })
        .insert(wrap);
        is_harmless
    }
}
