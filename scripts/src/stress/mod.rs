//! Looks for an input that breaks a solution, from tiny ones to the largest, and shrinks it.

mod budget;
mod finding;
mod reach;
mod reduce;
mod save;
mod schedule;
mod search;
mod shrink;
mod sources;
mod starters;
mod survey;
mod timings;

use anyhow::Result;

use crate::judge::{Broken, Input, Judge, Judgement, Jury, Program};
use crate::workspace::Case;
use search::{Search, Stop};
use sources::{Sources, Stage};

pub use finding::{Finding, Saved};
pub use reduce::Shrunk;
pub use schedule::Plan;
pub use sources::Trial;
pub use starters::{missing_helpers, offer_starter};
pub use survey::{Skipped, Survey, Tally};
pub use timings::Band;

/// Where inputs are both generated and drawn from the validator, the generators get this share of
/// the runs and of the time.
const GENERATORS_SHARE: f64 = 0.6;

/// What to search, and for how long.
#[derive(Debug, Clone, Copy)]
pub struct Request<'a> {
    pub plan: Plan,
    /// Whether runs are left out, so that it ends in about half a minute.
    pub is_timed: bool,
    /// The name of the only generator to use, if not all.
    pub only_generator: Option<&'a str>,
    /// Is told what became of the smallest failure so far, at an interrupt.
    pub on_interrupt: fn(Result<Case>),
}

/// How far a search has come.
#[derive(Debug, Clone, Copy)]
pub struct Progress {
    /// The runs done in this phase, or the part of its budget that shrinking has spent.
    pub done: usize,
    /// The most that there may be of those.
    pub total: usize,
    /// The SIZE that it has reached, or 0 for inputs that have none.
    pub size: u32,
    /// The length of the smallest failing input, once there is one.
    pub smallest_bytes: Option<u64>,
}

/// How a search ended.
#[derive(Debug)]
pub enum Conclusion {
    /// No input broke the solution.
    Passed,
    /// A helper broke: on this input, or else before the first.
    Broken(Option<Trial>, Box<Judgement>),
    /// An input broke the solution, and is now a case.
    Found(Box<Finding>),
}

/// An input that breaks the solution.
#[derive(Debug)]
struct Failure {
    /// Where it came from, before any shrinking.
    trial: Trial,
    input: Input,
    judgement: Judgement,
    /// Whether it is well past any limit, so that it fails every time.
    is_clear: bool,
}

/// Builds the solution and the helpers that a search starts with, side by side.
pub fn prepare(jury: &Jury, request: Request) -> Result<()> {
    Sources::of(jury, request.only_generator).map(|sources| sources.prepare(jury))
}

/// Tries `solution` on every source of inputs, and saves the smallest that it fails as a case.
pub fn stress(
    jury: &Jury,
    solution: &Program,
    request: Request,
    mut progress: impl FnMut(Progress),
) -> Result<(Conclusion, Survey)> {
    let mut work = || {
        let judge = Judge::new(jury, solution)?;
        loop {
            if let Some(done) = search_and_shrink(&judge, request, &mut progress)? {
                return Ok(done);
            }
        }
    };
    let failed = |broken: Broken| {
        (
            Conclusion::Broken(None, Box::new(broken.into())),
            Survey::default(),
        )
    };
    Ok(Broken::separate(work())?.unwrap_or_else(failed))
}

/// `None` if what was found proves to be an overflow on purpose, which the next search passes over.
fn search_and_shrink(
    judge: &Judge,
    request: Request,
    progress: &mut dyn FnMut(Progress),
) -> Result<Option<(Conclusion, Survey)>> {
    let (jury, Plan { runs, seed }) = (judge.jury, request.plan);
    let mut sources = Sources::of(jury, request.only_generator)?;
    jury.try_helpers()?;
    sources.validator = sources.validator.and(jury.validator()?);
    let share = match (sources.generators.is_empty(), sources.validator) {
        (true, _) => 0.0,
        (false, Some(_)) => GENERATORS_SHARE,
        (false, None) => 1.0,
    };
    let generated_runs = (runs as f64 * share).ceil() as usize;
    let generated = Stage::new(
        jury,
        &sources.generators,
        Plan {
            runs: generated_runs,
            seed,
        },
    )?;
    let drawn_runs = sources.validator.map_or(0, |_| runs - generated.runs);
    let mut search = Search {
        judge,
        survey: Survey::default(),
        best: None,
        progress,
    };
    search.survey.has_counts = generated.has_counts;
    search.survey.planned_runs = sources.fixed.len() + generated.runs + drawn_runs;

    let timed = |share: f64| request.is_timed.then_some(share);
    let mut stop = search.try_fixed(&sources.fixed)?;
    if stop.is_none() {
        stop = search.try_stage(&generated, timed(share))?;
    }
    if stop.is_none() && drawn_runs > 0 {
        let drawn = Stage::new(
            jury,
            sources.validator.as_slice(),
            Plan {
                runs: drawn_runs,
                seed,
            },
        )?;
        stop = search.try_stage(&drawn, timed(1.0 - share / 2.0))?;
    }

    let Search {
        mut survey,
        best,
        progress,
        ..
    } = search;
    survey.check_repeats(jury);
    let conclusion = match (stop, best) {
        (Some(Stop::Broken(trial, judgement)), _) => Conclusion::Broken(Some(trial), judgement),
        (_, None) => Conclusion::Passed,
        (_, Some(failure)) => {
            match finding::conclude(judge, request, &generated.makers(), failure, progress)? {
                Some(finding) => Conclusion::Found(Box::new(finding)),
                None => return Ok(None),
            }
        }
    };
    Ok(Some((conclusion, survey)))
}
