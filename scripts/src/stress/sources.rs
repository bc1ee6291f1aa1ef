//! Where the inputs come from, in the order that they are tried.

use std::fmt;

use anyhow::{Result, bail};

use super::schedule::{Plan, Schedule};
use super::shrink::Tape;
use crate::helpers::{Helper, Origin, Role};
use crate::judge::{Input, Jury, Variant, Wanted};
use crate::workspace::{Call, Case, Profile};

/// No more counts than this get a turn at being the large one.
const MOST_TURNS: usize = 6;

/// One input, before it is made. As text, it is what a message calls it.
#[derive(Debug, Clone)]
pub enum Trial {
    /// A case of the user's, which is shrunk if it fails.
    Stored(Case),
    Fixed(Case),
    /// For a problem that reads nothing.
    Empty,
    Call(Helper, Call),
}

impl fmt::Display for Trial {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stored(case) => write!(out, "{}", case.name),
            Self::Fixed(case) => write!(out, "the corpus's {}", case.name),
            Self::Empty => write!(out, "the empty input"),
            Self::Call(_, call) => write!(out, "`{call}`"),
        }
    }
}

impl Trial {
    pub(super) fn make(&self, jury: &Jury) -> Result<Input> {
        match self {
            Self::Stored(case) => jury.stored(case),
            Self::Fixed(case) => jury.fixed(case),
            Self::Empty => jury.empty_input(),
            Self::Call(maker, call) => jury.generate(maker, call),
        }
    }

    pub fn call(&self) -> Option<&Call> {
        match self {
            Self::Call(_, call) => Some(call),
            _ => None,
        }
    }

    /// Whether `test` does not try it too.
    pub(super) fn is_new(&self) -> bool {
        match self {
            Self::Stored(_) => false,
            Self::Fixed(case) => !case.is_sample(),
            Self::Empty | Self::Call(..) => true,
        }
    }

    pub fn size(&self) -> Option<u32> {
        self.call()?.size()
    }
}

/// All that a search takes its inputs from.
#[derive(Debug, Default)]
pub(super) struct Sources<'a> {
    /// The inputs that are tried once each, from the shortest.
    pub fixed: Vec<Trial>,
    /// They take turns.
    pub generators: Vec<&'a Helper>,
    /// The validator, if inputs are drawn from it.
    pub validator: Option<&'a Helper>,
}

impl<'a> Sources<'a> {
    /// Every source that the problem has, or `only` the one of that name.
    pub fn of(jury: &'a Jury, only: Option<&str>) -> Result<Self> {
        let helpers = &jury.helpers;
        let mut sources = Self::default();
        let mut makers = Vec::from_iter(helpers.makers());
        if let Some(name) = only {
            makers.retain(|maker| maker.is_called(name));
            if makers.is_empty() {
                let names = Vec::from_iter(helpers.makers().map(|it| it.name.as_str()));
                let id = jury.problem.id;
                bail!(
                    "problem {id} has no generator {name:?}; choose from: {}",
                    names.join(", ")
                );
            }
        } else {
            sources.fixed = fixed_inputs(jury);
        }
        for maker in makers {
            match maker.role {
                Role::Generator => sources.generators.push(maker),
                Role::Validator => sources.validator = Some(maker),
                _ => sources
                    .fixed
                    .push(Trial::Call(maker.clone(), maker.call(0, 0, 0))),
            }
        }
        Ok(sources)
    }

    /// Builds what the first inputs need, side by side. The slowest to compile go first.
    pub fn prepare(&self, jury: &Jury) {
        let first = |role: Role| jury.helpers.first(role);
        let helpers = [Role::Reference, Role::Validator, Role::Interactor].map(first);
        let checker = jury.checker().filter(|it| it.origin == Origin::User);
        let helpers = helpers
            .into_iter()
            .flatten()
            .chain(checker)
            .chain(self.generators.clone());
        let mut wanted =
            Vec::from_iter(helpers.map(|helper| Wanted::Helper(helper, Variant::Plain)));
        wanted.insert(wanted.len().min(1), Wanted::Solution(Profile::Judge));
        jury.prepare(&wanted);
    }
}

fn fixed_inputs(jury: &Jury) -> Vec<Trial> {
    let helpers = &jury.helpers;
    if helpers.metadata.output_only {
        return vec![Trial::Empty];
    }
    // Only a validator can shrink a stored case, and one from `stress` has been shrunk.
    let is_useful = helpers.drawable().is_some() && !helpers.lacks_checker(&jury.problem);
    let mut stored = jury.problem.cases().unwrap_or_default();
    stored.retain(|case| is_useful && !case.is_from_stress());
    let bytes = |case: &Case| case.input.metadata().map_or(0, |file| file.len());
    let stored = stored
        .into_iter()
        .map(|case| (bytes(&case), Trial::Stored(case)));
    let fixed = helpers.corpus_cases().into_iter();
    let mut all =
        Vec::from_iter(stored.chain(fixed.map(|case| (bytes(&case), Trial::Fixed(case)))));
    all.sort_by_key(|&(bytes, _)| bytes);
    all.into_iter().map(|(_, trial)| trial).collect()
}

/// Some generators that take turns, each on a schedule of its own.
#[derive(Debug)]
pub(super) struct Stage<'a> {
    pub runs: usize,
    /// Whether a generator is known to take its counts up to their limits.
    pub has_counts: bool,
    seed: u64,
    schedules: Vec<(&'a Helper, Schedule)>,
}

impl<'a> Stage<'a> {
    /// Shares the runs of `plan` among the `makers` that work.
    pub fn new(jury: &Jury, makers: &[&'a Helper], plan: Plan) -> Result<Self> {
        let mut working = Vec::new();
        for &maker in makers {
            let turns = jury.unless_left_out(turns_of(jury, maker, plan.seed))?;
            working.extend(turns.map(|turns| (maker, turns.min(MOST_TURNS))));
        }
        let runs = plan.runs.div_ceil(working.len().max(1));
        let schedule = |(maker, turns): (_, usize)| {
            (maker, Schedule::new(Plan { runs, ..plan }, turns.max(1)))
        };
        Ok(Self {
            runs: if working.is_empty() { 0 } else { plan.runs },
            has_counts: working.iter().any(|&(_, turns)| turns > 0),
            seed: plan.seed,
            schedules: working.into_iter().map(schedule).collect(),
        })
    }

    pub fn makers(&self) -> Vec<&'a Helper> {
        self.schedules.iter().map(|&(maker, _)| maker).collect()
    }

    /// The generator of run `index`, its schedule, and the run's place on that.
    pub fn place(&self, index: usize) -> (&'a Helper, Schedule, usize) {
        let (maker, schedule) = self.schedules[index % self.schedules.len()];
        (maker, schedule, index / self.schedules.len())
    }

    pub fn trial(&self, index: usize) -> Trial {
        let (maker, schedule, position) = self.place(index);
        let mut step = schedule.step(position);
        if !maker.takes_size() {
            step.seed = self.seed.wrapping_add(position as u64);
        }
        Trial::Call(maker.clone(), maker.call(step.seed, step.size, step.turn))
    }
}

/// How many counts of `maker` can each be the large one, as far as can be told.
fn turns_of(jury: &Jury, maker: &Helper, seed: u64) -> Result<usize> {
    jury.helper(maker, Variant::Plain)?;
    if maker.role == Role::Validator {
        return Ok(jury.model(maker)?.turns());
    }
    if !maker.takes_size() || !jury.uses_testkit(maker)? {
        return Ok(0);
    }
    // If it fails, the search will tell, on a smaller input.
    let made = jury.generate_on_tape(maker, &maker.call(seed, 20, 1), None);
    let tape = made.ok().and_then(|(_, tape)| Tape::parse(&tape?));
    Ok(tape.map_or(0, |tape| tape.counts()))
}
