//! Judges all the cases of one problem.

use std::ops::ControlFlow;
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::{Broken, Judge, Judgement, Jury, Programs, Reason, Solution, Verdict};
use crate::build::Builder;
use crate::helpers::{Origin, Role};
use crate::inputs::Inputs;
use crate::workspace::{Call, Case, Problem, Profile};
use crate::{parallel, text};

/// How to test a problem.
#[derive(Debug, Clone, Copy)]
pub struct Options<'a> {
    /// How the solution is built.
    pub profile: Profile,
    /// The name of the only case to run, if not all.
    pub only_case: Option<&'a str>,
    /// How many problems are being tested at the same time, this one included.
    pub problems_at_once: usize,
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self {
            profile: Profile::Judge,
            only_case: None,
            problems_at_once: 1,
        }
    }
}

/// A problem's solution, built and judged.
#[derive(Debug)]
pub struct Results {
    /// With the very bundle that was judged.
    pub solution: Arc<Solution>,
    /// Each case in natural order, with how it went.
    pub cases: Vec<(Case, Judgement)>,
}

impl Results {
    /// The verdict on the whole: CE or FAIL before all, and then that of the first case to fail.
    /// With no case to accept, it is RAN.
    pub fn verdict(&self) -> Verdict {
        let verdicts = || self.cases.iter().map(|(_, judgement)| judgement.verdict);
        if self.solution.build.executable.is_none() {
            return Verdict::CompileError;
        }
        verdicts()
            .find(|&verdict| verdict == Verdict::HelperFailed)
            .or(verdicts().find(|verdict| !verdict.is_pass()))
            .or(verdicts().min())
            .unwrap_or(Verdict::Ran)
    }
}

/// A case, and the generator's call if its input is still to be made.
type Planned = (Case, Option<Call>);

/// Builds the solution and judges its cases, telling `progress` how many are done, and of how
/// many. A problem with no cases is only built.
pub fn judge_cases(
    jury: &Jury,
    options: Options,
    progress: impl FnMut(usize, usize),
) -> Result<Results> {
    let mut planned = chosen_cases(&jury.problem, options.only_case)?;
    for (case, _) in planned.iter_mut().filter(|(_, call)| call.is_some()) {
        case.input = jury.place_of_generated(&case.name);
    }
    let solution = jury.solution(options.profile)?;
    let judgements = match &solution.program {
        None => vec![Judgement::new(Verdict::CompileError, Reason::None); planned.len()],
        Some(_) if planned.is_empty() => Vec::new(),
        Some(program) => match Broken::separate(Judge::new(jury, program))? {
            Ok(judge) => judge_all(&judge, &planned, options.problems_at_once, progress)?,
            Err(broken) => vec![broken.into(); planned.len()],
        },
    };
    let cases = planned.into_iter().map(|(case, _)| case);
    let cases = cases.zip(judgements).collect();
    Ok(Results { solution, cases })
}

/// The stored cases, and then those that a generator makes.
fn chosen_cases(problem: &Problem, only: Option<&str>) -> Result<Vec<Planned>> {
    let stored = problem.cases()?.into_iter().map(|case| (case, None));
    let recipes = problem.recipes()?.into_iter();
    let mut all = Vec::from_iter(stored.chain(recipes.map(|(case, call)| (case, Some(call)))));
    for (case, _) in all.iter().filter(|(_, call)| call.is_some()) {
        ensure!(
            all.iter()
                .filter(|(other, _)| other.name == case.name)
                .count()
                == 1,
            "{} has two cases called {:?}; rename {}",
            problem.cases_dir.display(),
            case.name,
            case.input.display()
        );
    }
    let Some(name) = only else {
        return Ok(all);
    };
    let advice = match text::nearest(name, all.iter().map(|(case, _)| case.name.as_str())) {
        Some(nearest) => format!("did you mean {nearest:?}?"),
        None => format!("add it with `baek case {}`", problem.id),
    };
    all.retain(|(case, _)| case.is_called(name));
    let folder = problem.cases_dir.display();
    ensure!(!all.is_empty(), "{folder} has no case {name:?}; {advice}");
    Ok(all)
}

fn judge_all(
    judge: &Judge,
    cases: &[Planned],
    problems_at_once: usize,
    mut progress: impl FnMut(usize, usize),
) -> Result<Vec<Judgement>> {
    let workers = (judge.workers() / problems_at_once.max(1)).clamp(1, cases.len().max(1));
    let (jury, runs_beside_others) = (judge.jury, workers > 1 || problems_at_once > 1);
    let examine = |(case, call): &Planned| {
        let Some(call) = call else {
            return judge.examine(&jury.stored(case)?, runs_beside_others);
        };
        // It is made afresh, so that it is never stale.
        let mut input = jury.generate(jury.maker_of(call)?, call)?;
        input.keep_at(&case.input)?;
        input.case = Some(case.clone());
        judge.examine(&input, runs_beside_others)
    };
    let job = |index: usize| Broken::separate(examine(&cases[index]));
    let mut judgements = Vec::new();
    let error = parallel::in_order(cases.len(), workers, job, |judged| {
        match judged {
            Ok(judged) => judgements.push(judged.unwrap_or_else(Judgement::from)),
            Err(error) => return ControlFlow::Break(error),
        }
        progress(judgements.len(), cases.len());
        ControlFlow::Continue(())
    });
    error.map_or(Ok(judgements), Err)
}

/// What the user's programs that a test may build are made from. Their bundles are cached on the way.
pub fn inputs_of(builder: &Builder, problem: &Problem, profile: Profile) -> Inputs {
    let mut inputs = Inputs::default();
    builder.record_inputs(&problem.package, &problem.solution, profile, &mut inputs);
    let Ok(programs) = Programs::new(builder, problem) else {
        return inputs;
    };
    let cases = chosen_cases(problem, None).unwrap_or_default();
    let is_needed = |role: &Role| match role {
        Role::Generator => cases.iter().any(|(_, call)| call.is_some()),
        Role::Reference => cases.iter().any(|(case, _)| case.expected.is_none()),
        _ => true,
    };
    let helpers = Role::WRITTEN
        .into_iter()
        .filter(is_needed)
        .flat_map(|role| programs.helpers.of(role));
    for helper in helpers.filter(|helper| helper.origin == Origin::User) {
        programs.record_inputs(helper, &mut inputs);
    }
    inputs
}
