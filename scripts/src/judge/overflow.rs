//! Runs the solution with overflow checks and debug assertions, which the judge lacks.

use std::time::Duration;

use anyhow::Result;

use super::{Input, Judge, Judgement, OverflowCheck, Reason, Verdict};
use crate::workspace::Profile;

impl Judge<'_> {
    /// How the debug build ends on `input`, or `None` if it does not compile. The checks and any
    /// debug prints cost time, so it gets twice `time`.
    pub(crate) fn run_debug_build(
        &self,
        input: &Input,
        time: Duration,
    ) -> Result<Option<Judgement>> {
        let solution = self.jury.solution(Profile::Debug).ok();
        let program = solution.as_ref().and_then(|it| it.program.as_ref());
        let memory_bytes = self.jury.problem.memory_limit_mb << 20;
        let run = |program| self.of_build(program, 2 * time, memory_bytes).run(input);
        program.map(run).transpose()
    }

    /// Makes `judgement`, which nothing has checked, an RE if the debug build panics on `input`.
    pub(super) fn look_for_overflow(&self, input: &Input, judgement: &mut Judgement) -> Result<()> {
        let Some(debug) = self.run_debug_build(input, self.jury.problem.time_limit)? else {
            judgement.overflow_check = Some(OverflowCheck::DoesNotCompile);
            return Ok(());
        };
        judgement.overflow_check = Some(match debug.blames_solution() && debug.panic().is_none() {
            true => OverflowCheck::Unfinished(debug.verdict),
            false => OverflowCheck::Complete,
        });
        if let Some(panic) = debug.panic() {
            let unchecked = std::mem::replace(&mut judgement.reason, Reason::None);
            judgement.reason = Reason::DebugPanic(panic.clone(), Box::new(unchecked));
            (judgement.verdict, judgement.stderr) = (Verdict::RuntimeError, debug.stderr);
        }
        Ok(())
    }

    /// From now on, the panic of the debug build at `place` is taken to be on purpose.
    pub(crate) fn allow_panic(&self, place: Option<String>) {
        self.jury.allow_wrap((self.solution.name.clone(), place));
    }

    /// Takes that RE back, if the same place also panics on an input where the answer is right.
    pub(super) fn pass_over_harmless_panic(&self, judgement: &mut Judgement) {
        let Reason::DebugPanic(panic, unchecked) = &judgement.reason else {
            return;
        };
        let panics_there = |input: &Input| {
            let debug = self.run_debug_build(input, self.jury.problem.time_limit);
            matches!(debug, Ok(Some(debug)) if debug.panic().is_some_and(|it| it.place == panic.place))
        };
        let passes = |input: &Input| {
            self.look(input, false)
                .is_ok_and(|it| it.verdict == Verdict::Accepted)
        };
        let wrap = (self.solution.name.clone(), panic.place.clone());
        if self.jury.wraps_on_purpose(wrap, panics_there, passes) {
            let place = panic.place.clone().unwrap_or_default();
            judgement.overflow_check = Some(OverflowCheck::EndedAt(place));
            (judgement.verdict, judgement.reason) = (Verdict::Ran, Reason::clone(unchecked));
            (judgement.input, judgement.stderr) = (None, String::new());
        }
    }
}
