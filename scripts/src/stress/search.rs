//! Tries inputs until one breaks the solution.
//!
//! Runs are numbered, and their results are taken in order. So the same plan finds the same input,
//! however the threads are scheduled.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::reach::Reach;
use super::schedule::is_too_late_for_seeds;
use super::sources::{Stage, Trial};
use super::survey::{Extent, Survey};
use super::{Failure, Progress};
use crate::helpers::{Helper, Origin, Role};
use crate::judge::{Broken, Input, Judge, Judgement, Reason, Verdict};
use crate::parallel;

/// A failure on a fixed input that is longer than this is kept, while a shorter one is looked for.
const SHORT_BYTES: u64 = 1 << 10;
/// No generator is asked for a shorter input above this SIZE.
const LARGEST_SHORT_SIZE: u32 = 50;

/// Why a search ends early.
pub(super) enum Stop {
    /// The user has to fix a helper, which broke on this input.
    Broken(Trial, Box<Judgement>),
    /// The best failure is as good as any.
    Found,
}

pub(super) struct Search<'a, 'b> {
    pub judge: &'a Judge<'b>,
    pub survey: Survey,
    /// The failure to report, unless a shorter or a clearer one comes.
    pub best: Option<Failure>,
    pub progress: &'a mut dyn FnMut(Progress),
}

/// One run, as a worker leaves it.
enum Run {
    LeftOut,
    /// There is no input.
    Broken(Box<Broken>),
    Judged(Box<(Input, Extent, Judgement)>),
}

/// What the workers of one list of trials share.
struct Runner<'a, 'b> {
    judge: &'a Judge<'b>,
    reach: Reach,
    /// The length of the input that has failed already, if one has.
    to_beat: Option<u64>,
}

impl Search<'_, '_> {
    pub fn try_fixed(&mut self, trials: &[Trial]) -> Result<Option<Stop>> {
        let stop = self.try_all(trials.len(), |index| trials[index].clone(), |_, _| false)?;
        let is_long = self
            .best
            .as_ref()
            .is_some_and(|it| it.input.bytes > SHORT_BYTES);
        Ok(stop.filter(|stop| !(matches!(stop, Stop::Found) && is_long)))
    }

    /// Tries the calls of `stage`. Against the clock, it gets a `share` of the time.
    pub fn try_stage(&mut self, stage: &Stage, share: Option<f64>) -> Result<Option<Stop>> {
        let (start, jury) = (Instant::now(), self.judge.jury);
        let is_late = |index: usize, skipped: &[Helper], elapsed: Duration| {
            let (maker, schedule, position) = stage.place(index);
            // A brute force is tried at every SIZE, so that the first one too large for it is seen.
            let mut references = jury.helpers.of(Role::Reference);
            let is_new_size = schedule.step(position).size
                != schedule.step(position.saturating_sub(1)).size
                && references.any(|it| it.origin == Origin::User && !skipped.contains(it));
            match maker.takes_size() {
                true => !is_new_size && schedule.is_too_late_for(position, elapsed),
                false => position > 0 && is_too_late_for_seeds(elapsed),
            }
        };
        let is_left_out = |index: usize, skipped: &[Helper]| {
            share.is_some_and(|share| is_late(index, skipped, start.elapsed().div_f64(share)))
        };
        self.try_all(stage.runs, |index| stage.trial(index), is_left_out)
    }

    fn try_all(
        &mut self,
        count: usize,
        trial_at: impl Fn(usize) -> Trial + Sync,
        is_left_out: impl Fn(usize, &[Helper]) -> bool + Sync,
    ) -> Result<Option<Stop>> {
        let clear = self.best.as_ref().filter(|failure| failure.is_clear);
        let runner = Runner {
            judge: self.judge,
            reach: Reach::default(),
            to_beat: clear.map(|failure| failure.input.bytes),
        };
        let job = |index: usize| {
            let trial = trial_at(index);
            let run = match is_left_out(index, &runner.skipped(index, &trial)) {
                true => Ok(Run::LeftOut),
                false => runner.run(index, &trial),
            };
            (index, trial, run)
        };
        let stop = parallel::in_order(count, self.judge.workers(), job, |(index, trial, run)| {
            self.survey.last_run += 1;
            (self.progress)(Progress {
                done: self.survey.last_run,
                total: self.survey.planned_runs,
                size: trial.size().unwrap_or(0),
                smallest_bytes: runner.to_beat,
            });
            match run.and_then(|run| self.take(&runner, index, trial, run)) {
                Ok(flow) => flow.map_break(Ok),
                Err(error) => Break(Err(error)),
            }
        });
        stop.transpose()
    }

    /// Settles one run, adds it to the survey, and tells whether it ends the search.
    fn take(
        &mut self,
        runner: &Runner,
        index: usize,
        trial: Trial,
        run: Run,
    ) -> Result<ControlFlow<Stop>> {
        let (input, extent, judgement) = match run {
            Run::LeftOut => return Ok(Continue(())),
            Run::Broken(broken) => return Ok(self.take_broken(trial, *broken)),
            Run::Judged(judged) => *judged,
        };
        // The worker may have believed a reference that an earlier run has since ruled out.
        let (answer, skipped) = (input.known_answer(), runner.skipped(index, &trial));
        if answer.is_some_and(|it| it.reference().is_some_and(|it| skipped.contains(it))) {
            let again = runner.run(index, &trial)?;
            return self.take(runner, index, trial, again);
        }
        let judgement = self.judge.settle(&input, judgement)?;
        runner.reach.note(index, &input);
        self.survey.add_refusals(&trial, &input);
        if let Reason::Broken(broken) = judgement.reason {
            // The output was unlike the answer, and may well be wrong.
            if self
                .judge
                .jury
                .checker()
                .is_some_and(|it| it.to_string() == broken.culprit)
            {
                self.survey.unchecked.add(trial.size(), input.bytes);
            }
            let shown = broken
                .shown
                .is_none()
                .then(|| Judgement::of_run_error(None).with_input(&input.file));
            let broken = Broken {
                shown: broken.shown.or(shown.transpose()?.map(Box::new)),
                ..*broken
            };
            return Ok(self.take_broken(trial, broken));
        }
        self.survey.add(&trial, &input, extent, &judgement);
        if judgement.verdict == Verdict::Accepted {
            let input = Arc::new(input);
            self.survey
                .first_accepted
                .get_or_insert_with(|| Arc::clone(&input));
            self.judge.jury.add_witness(input);
            return Ok(Continue(()));
        } else if judgement.verdict == Verdict::Ran {
            return Ok(Continue(()));
        }
        let is_clear = self.judge.is_clear(&input, &judgement)?;
        if is_clear || self.best.is_none() {
            self.survey.failed_run = (self.survey.last_run, input.bytes);
            self.best = Some(Failure {
                trial,
                input,
                judgement,
                is_clear,
            });
        }
        Ok(if is_clear {
            Break(Stop::Found)
        } else {
            Continue(())
        })
    }

    fn take_broken(&mut self, trial: Trial, broken: Broken) -> ControlFlow<Stop> {
        if broken.is_fatal && self.best.as_ref().is_some_and(|it| it.is_clear) {
            // It only keeps a shorter failure from being found.
            self.survey.add_skipped(trial, broken);
            return Break(Stop::Found);
        } else if broken.is_fatal {
            return Break(Stop::Broken(trial, Box::new(broken.into())));
        }
        self.survey.add_skipped(trial, broken);
        Continue(())
    }
}

impl Runner<'_, '_> {
    fn skipped(&self, index: usize, trial: &Trial) -> Vec<Helper> {
        match trial {
            Trial::Call(maker, call) => self.reach.skipped(self.judge.jury, index, maker, call),
            _ => Vec::new(),
        }
    }

    fn run(&self, index: usize, trial: &Trial) -> Result<Run> {
        if self.to_beat.is_some() && trial.size() > Some(LARGEST_SHORT_SIZE) {
            return Ok(Run::LeftOut);
        }
        let mut input = match Broken::separate(trial.make(self.judge.jury))? {
            Ok(input) => input,
            Err(mut broken) => {
                // A generator need not allow for one count at its least and the next at its most.
                broken.is_fatal &= trial.call().is_none_or(|call| call.turn() == 1);
                return Ok(Run::Broken(Box::new(broken)));
            }
        };
        if self.to_beat.is_some_and(|bytes| input.bytes >= bytes) {
            return Ok(Run::LeftOut);
        }
        input.skipped = self.skipped(index, trial);
        let judgement = self.judge.look(&input, self.judge.workers() > 1)?;
        self.reach.note(index, &input);
        let extent = Extent::of(&input.file)?;
        Ok(Run::Judged(Box::new((input, extent, judgement))))
    }
}
