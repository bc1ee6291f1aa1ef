//! What a search has done, so that its summary claims no more than that.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::discriminant;
use std::sync::Arc;

use super::sources::Trial;
pub(super) use super::timings::Extent;
use super::timings::Timings;
use crate::draw::Reached;
use crate::helpers::{Helper, Role};
use crate::judge::{
    Answer, Broken, Input, Judgement, Jury, OverflowCheck, Reason, Unanswered, Verdict,
};
use crate::platform::Usage;

/// A generator is asked again for its longest input up to this length.
const REPEATED_BYTES: u64 = 1 << 20;

#[derive(Debug, Default)]
pub struct Survey {
    pub planned_runs: usize,
    /// The number of the last run, from 1. It counts those that were left out too.
    pub last_run: usize,
    /// The number of the run that failed, and the length of its input.
    pub failed_run: (usize, u64),
    /// The inputs whose answers were checked and right.
    pub accepted: Tally,
    /// Whether it has judged any input that `test` does not.
    pub has_new_inputs: bool,
    pub first_accepted: Option<Arc<Input>>,
    /// The inputs that ran well, with nothing to check them.
    pub unchecked: Tally,
    /// On how many of those the checker found the output valid, and then lacked the answer.
    pub valid_so_far: usize,
    /// The references whose answers were used, as messages name them.
    pub references: BTreeSet<String>,
    /// The first input that each reference gave no answer for, and why.
    pub refusals: Vec<(Trial, Unanswered)>,
    /// How often the search for an overflow ended in each way.
    pub overflow_checks: BTreeMap<OverflowCheck, usize>,
    /// The inputs that were passed over, by their cause.
    pub skipped: Vec<Skipped>,
    pub generators: Vec<Variety>,
    /// Whether a generator is known to take its counts up to their limits.
    pub has_counts: bool,
    /// The most that each count was, in the inputs drawn from the validator.
    pub reached: Vec<Reached>,
    pub timings: Timings,
    pub peak: Usage,
    pub slowest: Option<Trial>,
    pub most_memory: Option<Trial>,
    /// The longest input and the longest output.
    pub most_bytes: (u64, u64),
}

/// Some inputs: how many, and the largest.
#[derive(Debug, Default, Clone, Copy)]
pub struct Tally {
    pub runs: usize,
    pub size: Option<u32>,
    pub bytes: u64,
}

#[derive(Debug)]
pub struct Skipped {
    pub first: Trial,
    pub broken: Broken,
    pub runs: usize,
}

/// What one generator's inputs were like.
#[derive(Debug)]
pub struct Variety {
    pub generator: Helper,
    pub runs: usize,
    fingerprints: BTreeSet<String>,
    /// The longest input at its first SIZE, that SIZE, and the longest input of all.
    growth: (u64, Option<u32>, u64),
    /// A call to make again, and its input then.
    sample: Option<(Trial, Extent)>,
    /// Whether that call gave another input the second time.
    pub is_unrepeatable: bool,
}

impl Variety {
    pub fn different_inputs(&self) -> usize {
        self.fingerprints.len()
    }

    /// Whether its inputs grow with SIZE.
    fn grows(&self) -> bool {
        let (first, size, longest) = self.growth;
        size.is_some() && longest > 2 * first
    }
}

impl Survey {
    pub(super) fn add(
        &mut self,
        trial: &Trial,
        input: &Input,
        extent: Extent,
        judgement: &Judgement,
    ) {
        let (size, usage) = (trial.size(), judgement.usage);
        match judgement.verdict {
            Verdict::Accepted => self.accepted.add(size, input.bytes),
            Verdict::Ran => self.unchecked.add(size, input.bytes),
            _ => {}
        }
        self.has_new_inputs |= trial.is_new();
        self.valid_so_far += usize::from(matches!(judgement.reason, Reason::ValidSoFar(_)));
        let answer = input.known_answer();
        (self.references).extend(
            answer
                .as_ref()
                .and_then(Answer::reference)
                .map(Helper::to_string),
        );
        if let Some(check) = judgement.overflow_check.clone() {
            *self.overflow_checks.entry(check).or_default() += 1;
        }
        if usage.cpu >= self.peak.cpu {
            self.slowest = Some(trial.clone());
        }
        if usage.memory_bytes() >= self.peak.memory_bytes() {
            self.most_memory = Some(trial.clone());
        }
        self.peak = self.peak.max(usage);
        self.most_bytes = (
            self.most_bytes.0.max(input.bytes),
            self.most_bytes.1.max(judgement.bytes.1),
        );
        for count in &input.reached {
            match self
                .reached
                .iter_mut()
                .find(|known| known.site == count.site)
            {
                Some(known) => known.value = known.value.max(count.value),
                None => self.reached.push(count.clone()),
            }
        }
        self.timings.add(size, &extent, judgement);
        if let Trial::Call(generator, _) = trial
            && generator.role == Role::Generator
        {
            self.variety_of(generator, size).add(trial, extent);
        }
    }

    fn variety_of(&mut self, generator: &Helper, size: Option<u32>) -> &mut Variety {
        let known = self
            .generators
            .iter()
            .position(|it| it.generator == *generator);
        let index = known.unwrap_or(self.generators.len());
        self.generators.extend(known.is_none().then(|| Variety {
            generator: generator.clone(),
            runs: 0,
            fingerprints: BTreeSet::new(),
            growth: (0, size, 0),
            sample: None,
            is_unrepeatable: false,
        }));
        &mut self.generators[index]
    }

    pub(super) fn add_refusals(&mut self, trial: &Trial, input: &Input) {
        for refusal in input.refusals() {
            let is_same = |(_, known): &(Trial, Unanswered)| {
                known.reference() == refusal.reference()
                    && discriminant(known) == discriminant(&refusal)
            };
            if !self.refusals.iter().any(is_same) {
                self.refusals.push((trial.clone(), refusal));
            }
        }
    }

    pub(super) fn add_skipped(&mut self, first: Trial, broken: Broken) {
        let cause = |broken: &Broken| (broken.culprit.clone(), discriminant(&broken.fault));
        match self
            .skipped
            .iter_mut()
            .find(|it| cause(&it.broken) == cause(&broken))
        {
            Some(known) => known.runs += 1,
            None => self.skipped.push(Skipped {
                first,
                broken,
                runs: 1,
            }),
        }
    }

    /// Whether SIZE says anything of how large the inputs were.
    pub fn follows_size(&self) -> bool {
        self.has_counts || !self.reached.is_empty() || self.generators.iter().any(Variety::grows)
    }

    /// Asks each generator for one of its inputs again.
    pub(super) fn check_repeats(&mut self, jury: &Jury) {
        for variety in &mut self.generators {
            if let Some((trial, first)) = &variety.sample
                && let Ok(input) = trial.make(jury)
                && let Ok(second) = Extent::of(&input.file)
            {
                variety.is_unrepeatable = first.fingerprint != second.fingerprint;
            }
        }
    }
}

impl Tally {
    pub(super) fn add(&mut self, size: Option<u32>, bytes: u64) {
        (self.runs, self.size, self.bytes) =
            (self.runs + 1, self.size.max(size), self.bytes.max(bytes));
    }
}

impl Variety {
    fn add(&mut self, trial: &Trial, input: Extent) {
        self.runs += 1;
        self.fingerprints.insert(input.fingerprint.clone());
        let (first, first_size, longest) = &mut self.growth;
        if trial.size() == *first_size {
            *first = input.bytes.max(*first);
        }
        *longest = input.bytes.max(*longest);
        let is_longer = |(_, sample): &(Trial, Extent)| {
            sample.bytes < input.bytes && input.bytes <= REPEATED_BYTES
        };
        if self.sample.as_ref().is_none_or(is_longer) {
            self.sample = Some((trial.clone(), input));
        }
    }
}
