//! Finds the calls that led to a panic, by running the input again in a build with line tables.

use std::ffi::OsString;
use std::time::Duration;

use anyhow::{Context, Result};

use super::run_error::panic_place;
use super::turns::beside_others;
use super::{Input, Judge, Judgement, Program, Solution};
use crate::build::{Builder, Purpose};
use crate::run::Limits;
use crate::workspace::{Problem, Profile};

pub(super) const TITLE: &str = "stack backtrace:";
/// The most memory that printing a backtrace is expected to take.
pub(super) const EXTRA_BYTES: u64 = 512 << 20;
/// A run that took less than this is quick enough without optimisation.
const SHORT_RUN: Duration = Duration::from_millis(30);

/// A solution that compiles with `profile`.
#[derive(Clone, Copy)]
pub struct Tracer<'a> {
    pub builder: &'a Builder<'a>,
    pub problem: &'a Problem,
    pub solution: &'a Solution,
    pub profile: Profile,
}

impl Tracer<'_> {
    /// The solution once more, but one that prints a backtrace in `style` if it panics.
    pub(super) fn program(self, purpose: Purpose, style: OsString) -> Result<Program> {
        beside_others(|| Program::traced(self, purpose, style))
            .context("cannot build for a backtrace; unset RUST_BACKTRACE to run without one")
    }

    /// The backtrace of the panic in `first`. `rerun` gives a program the same input, and tells
    /// its standard error.
    pub(super) fn backtrace(
        self,
        first: &Judgement,
        style: OsString,
        rerun: impl FnOnce(&Program, Limits) -> Result<String>,
    ) -> Result<String> {
        let purpose: Purpose = match first.usage.cpu < SHORT_RUN {
            true => Purpose::ExactBacktrace,
            false => Purpose::FastBacktrace,
        };
        // Frames are larger without optimisation, and reading the line tables takes time and memory.
        let mut limits: Limits = Judge::limits(self.problem);
        limits.time = first.usage.cpu * 4 + Duration::from_secs(5);
        limits.memory_bytes = limits.memory_bytes * 2 + EXTRA_BYTES;
        let said: String = rerun(&self.program(purpose, style)?, limits)?;
        let is_same: bool = panic_place(&said) == panic_place(&first.stderr);
        let start: usize = (said.find(TITLE).filter(|_| is_same))
            .context("the panic did not repeat; give the input through a pipe")?;
        Ok(said[start..].to_owned())
    }
}

impl Judge<'_> {
    /// The backtrace of the panic in `first`, which is a run on `input` of the build with `profile`.
    pub fn backtrace(&self, input: &Input, first: &Judgement, profile: Profile) -> Result<String> {
        let solution = self.programs.solution(profile)?;
        let tracer = Tracer {
            builder: self.programs.builder,
            problem: self.problem(),
            solution: &solution,
            profile,
        };
        tracer.backtrace(first, "1".into(), |program, limits| {
            let again = self.rerun_as(program, input, limits);
            Ok(again.map(|it| it.stderr).unwrap_or_default())
        })
    }
}
