//! Turns a failure into a finding: shrinks it, gives it an answer, and saves it as a case.

use std::path::PathBuf;
use std::thread;
use std::time::Duration;

use anyhow::Result;

use super::reduce::{self, Shrunk};
use super::save::CaseFiles;
use super::{Failure, Progress, Request, Trial};
use crate::cache::digest;
use crate::helpers::{Helper, Origin, Role};
use crate::judge::{Broken, Judge, Judgement, Jury, Reason, Verdict};
use crate::run::InterruptHook;
use crate::workspace::{Call, Case};

/// A larger input that is too slow or takes too much memory is saved as its generator's call. It
/// is not shrunk, since its size is its point.
const LARGEST_STORED_BYTES: u64 = 64 << 10;
/// A generator that takes its seed from the clock repeats itself for this long.
const CLOCK_TICK: Duration = Duration::from_secs(1);

/// The smallest input that was seen to break the solution.
#[derive(Debug)]
pub struct Finding {
    /// Where it came from, before any shrinking.
    pub trial: Trial,
    pub judgement: Judgement,
    /// Whether it is well past any limit, so that it fails every time.
    pub is_clear: bool,
    pub shrunk: Option<Shrunk>,
    pub case: Case,
    pub saved: Saved,
    /// Whether its input may lie outside the statement, through no mistake of the user's.
    pub is_doubtful: bool,
    /// The helpers that the verdict rests on, besides the source of the input.
    pub rests_on: Vec<Helper>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Saved {
    Whole,
    /// As this `NAME.gen`.
    AsCall(PathBuf),
    /// It is one of the user's cases, and no smaller input was found.
    Already,
}

/// `None` if the failure is an overflow that leaves the answer right.
pub(super) fn conclude(
    judge: &Judge,
    request: Request,
    generators: &[&Helper],
    mut failure: Failure,
    progress: &mut dyn FnMut(Progress),
) -> Result<Option<Finding>> {
    let (jury, first_digest) = (judge.jury, digest::of_file(&failure.input.file)?);
    let is_over_limit = matches!(
        failure.judgement.verdict,
        Verdict::TimeLimit | Verdict::MemoryLimit
    );
    let is_large = is_over_limit && failure.input.bytes > LARGEST_STORED_BYTES;
    let was_doubtful = failure.input.is_doubtful();

    let (mut hook, mut shrunk) = (InterruptHook::default(), None);
    if !is_large && failure.is_clear {
        let mut keep = |failure: &Failure| {
            let (files, problem) = (files_of(failure), jury.problem.clone());
            hook.set(move || (request.on_interrupt)(files.save(&problem)));
        };
        let how;
        (failure, how) = reduce::reduce(judge, request, generators, failure, &mut keep, progress);
        shrunk = Some(how);
    }
    let mut files = files_of(&failure);
    files.recipe = repeatable_call(jury, &failure, is_large.then_some(&first_digest));
    if files.recipe.is_none() && files.expected.is_none() && !is_large {
        failure.input.ask_everyone();
        files.expected = confirmed_answer(jury, &failure)?;
    }
    // Shrinking may have brought an overflow within a reference's reach.
    if let (Reason::DebugPanic(panic, _), Some(_)) = (&failure.judgement.reason, &files.expected) {
        let judgement = judge.examine(&failure.input, false)?;
        if judgement.verdict == Verdict::Accepted {
            judge.allow_panic(panic.place.clone());
            return Ok(None);
        } else if judgement.blames_solution() {
            failure.judgement = judgement;
        }
    }

    let (mut case, mut saved) = match &failure.trial {
        Trial::Stored(case) if digest::of_file(&failure.input.file)? == first_digest => {
            (case.clone(), Saved::Already)
        }
        _ => (files.save(&jury.problem)?, Saved::Whole),
    };
    // The files are about to go.
    drop(hook);
    if files.recipe.is_some() {
        saved = Saved::AsCall(case.input);
        case.input = jury.place_of_generated(&case.name);
        failure.input.keep_at(&case.input)?;
    }
    Ok(Some(Finding {
        is_doubtful: was_doubtful || failure.input.is_doubtful(),
        rests_on: rests_on(jury, &failure)?,
        trial: failure.trial,
        judgement: failure.judgement,
        is_clear: failure.is_clear,
        shrunk,
        case,
        saved,
    }))
}

/// Only an answer that has blamed the solution is confirmed already.
fn files_of(
    Failure {
        input, judgement, ..
    }: &Failure,
) -> CaseFiles {
    let answer = input.known_answer().filter(|_| judgement.rests_on_answer());
    CaseFiles {
        input: input.file.clone(),
        expected: answer.and_then(|it| it.file().map(PathBuf::from)),
        recipe: None,
    }
}

/// The solution fails whatever the answer is, so a helper that breaks here costs only the answer.
fn confirmed_answer(jury: &Jury, failure: &Failure) -> Result<Option<PathBuf>> {
    let answer = Broken::separate(jury.confirm(&failure.input))?;
    Ok(answer.ok().and_then(|it| it.file().map(PathBuf::from)))
}

/// The call that made the failing input, if it gives the input with that `digest` again.
fn repeatable_call(jury: &Jury, failure: &Failure, digest: Option<&String>) -> Option<Call> {
    let (digest, (maker, call)) = digest.zip(failure.input.maker())?;
    if maker.role != Role::Validator && !jury.uses_testkit(maker).ok()? {
        let age = failure
            .input
            .file
            .metadata()
            .ok()?
            .modified()
            .ok()?
            .elapsed();
        thread::sleep(CLOCK_TICK.saturating_sub(age.unwrap_or_default()));
    }
    let again = digest::of_file(&jury.generate(maker, call).ok()?.file).ok()?;
    (again == *digest).then(|| call.clone())
}

fn rests_on(
    jury: &Jury,
    Failure {
        input, judgement, ..
    }: &Failure,
) -> Result<Vec<Helper>> {
    let answer = input.known_answer();
    let reference = answer.as_ref().and_then(|answer| answer.reference());
    let checker = jury.checker().filter(|_| judgement.rests_on_answer());
    let all = jury
        .validator()?
        .into_iter()
        .chain(reference)
        .chain(checker);
    Ok(all.cloned().collect())
}

impl Finding {
    /// The name of the corpus's file that its input came from.
    pub fn corpus_source(&self) -> Option<String> {
        match &self.trial {
            Trial::Fixed(case) => Some(case.name.clone()),
            Trial::Call(maker, _) if maker.origin == Origin::Corpus => Some(maker.file_name()),
            _ => None,
        }
    }
}
