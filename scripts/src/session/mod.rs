//! Joins judging to reporting: tests or stresses problems, tells how they went, and gives advice.

mod batch;
mod case;
mod status;
mod stress;

use std::thread;

use anyhow::Result;

use crate::advice::{self, Adviser, Hint, Judged, Recheck};
use crate::build::{Build, Builder};
use crate::helpers::CorpusGap;
use crate::judge::{self, Jury, Options, Programs, Results, Verdict};
use crate::parallel;
use crate::report::{self, Bar, Layout};
use crate::workspace::{Problem, Profile};

pub use batch::Batch;
pub use case::{complete_case, generate_case};
pub use status::Status;
pub use stress::Stress;

/// A problem that has been tested before it is submitted.
pub struct SubmitTest {
    pub build: Build,
    pub status: Status,
    pub has_cases: bool,
    pub has_corpus_inputs: bool,
}

/// Tests one problem as `baek test ID` does, with every case checked for an overflow. One with no
/// cases is only compiled, which is a success.
pub fn test_for_submit(builder: &Builder, problem: &Problem) -> Result<SubmitTest> {
    let (jury, options) = (jury_of(builder, problem)?, Options::default());
    let results = test_with_progress(&jury, options, Recheck::All)?;
    let status = show(
        &jury,
        &results,
        options.profile,
        Layout::Table,
        Recheck::All,
    );
    let sizes = results.cases.iter().map(|(_, judgement)| judgement.bytes);
    mention_fast(&jury, &results.solution.build, sizes);
    Ok(SubmitTest {
        status,
        build: results.solution.build.clone(),
        has_cases: !results.cases.is_empty(),
        has_corpus_inputs: jury.helpers.has_corpus_inputs(),
    })
}

/// Its programs show on the progress bar as they are built.
fn programs_of<'a>(builder: &'a Builder, problem: &Problem) -> Result<Programs<'a>> {
    let mut programs = Programs::new(builder, problem)?;
    programs.on_build = report::compiling;
    Ok(programs)
}

fn jury_of<'a>(builder: &'a Builder, problem: &Problem) -> Result<Jury<'a>> {
    programs_of(builder, problem).map(Jury::new)
}

/// Meanwhile another core compiles what `recheck` will need.
fn test_with_progress(jury: &Jury, options: Options, recheck: Recheck) -> Result<Results> {
    let mut bar = Bar::start(&format!("Testing {}", jury.problem.id));
    thread::scope(|scope| {
        if options.profile == Profile::Judge && parallel::workers() > 1 {
            // With no thread to be had, it is compiled when it is needed.
            let _ = thread::Builder::new().spawn_scoped(scope, || {
                if recheck.is_expected(jury, options.only_case) {
                    let _ = jury.solution(Profile::Debug);
                }
            });
        }
        judge::judge_cases(jury, options, |done, total| bar.set(done, total, "cases"))
    })
}

fn show(
    jury: &Jury,
    results: &Results,
    profile: Profile,
    layout: Layout,
    recheck: Recheck,
) -> Status {
    let (problem, verdict) = (&jury.problem, results.verdict());
    report::results(problem, results, profile, layout);
    advice::on_files(problem, &results.cases)
        .into_iter()
        .for_each(|hint| show_hint(jury, hint));
    // Where every case is AC, the corpus would have had nothing to add.
    if results
        .cases
        .iter()
        .any(|(_, judgement)| judgement.verdict != Verdict::Accepted)
    {
        let gaps = jury.helpers.gaps.iter();
        let faults =
            gaps.filter(|gap| matches!(gap, CorpusGap::Unreadable(_) | CorpusGap::NoSuchFile(_)));
        faults.for_each(|gap| report::corpus::gap(problem.id, gap));
    }
    report::corpus::left_out(jury);
    let mut verdicts = results.cases.iter().map(|(_, judgement)| judgement.verdict);
    let was_checked =
        verdicts.any(|it| !matches!(it, Verdict::CompileError | Verdict::HelperFailed));
    if jury.checker().is_some()
        && was_checked
        && let Some(case) = advice::smallest_with_answer(results.cases.iter().map(|(case, _)| case))
        && (jury.stored(case)).is_ok_and(|input| advice::checker_accepts_nonsense(jury, &input))
    {
        show_hint(jury, Hint::CheckerAcceptsNonsense);
    }
    let cases = results
        .cases
        .iter()
        .map(|(case, judgement)| (case, judgement));
    advise(jury, profile, cases.collect(), recheck);
    verdict.into()
}

/// Says what may lie behind the verdicts on `cases`.
fn advise(jury: &Jury, profile: Profile, cases: Vec<Judged>, recheck: Recheck) {
    let tell = &|hint: Hint| show_hint(jury, hint);
    Adviser {
        jury,
        profile,
        cases,
        tell,
    }
    .advise(recheck);
    report::end_progress();
}

/// Given the `sizes` of some inputs and their outputs, says so if `fast` would help.
fn mention_fast(jury: &Jury, build: &Build, sizes: impl Iterator<Item = (u64, u64)>) {
    let most = sizes.map(|(input, output)| input.max(output)).max();
    let hint = advice::on_speed(
        jury.builder.workspace,
        &jury.problem,
        build,
        most.unwrap_or(0),
    );
    hint.into_iter().for_each(|hint| show_hint(jury, hint));
}

fn show_hint(jury: &Jury, hint: Hint) {
    report::advise(jury.builder.workspace, &jury.problem, hint);
}
