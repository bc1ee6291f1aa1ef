//! `baek test`.

use std::ops::ControlFlow;

use anyhow::{Result, anyhow, ensure};

use super::Status;
use crate::build::Builder;
use crate::compile::Profile;
use crate::judge::{self, Options, Role, Tested, Verdict};
use crate::parallel;
use crate::report::{self, Bar, Layout, Summary};
use crate::watch::Watcher;
use crate::workspace::{Case, Problem, ProblemId, Workspace};

/// With more problems than this, one that passes gets a row instead of a table.
const MOST_TABLES: usize = 10;

/// Bundle and compile as the judge does, and judge every case
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  baek test 20187                   every case of one problem
  baek test 20187 --case sample-1   one case
  baek test 20187 --watch           again at every save
  baek test 20187 --debug           with overflow checks and debug prints
  baek test --all --json            every problem, for another program to read")]
pub struct Args {
    /// The problems' numbers; without any, the one whose folder this is, or else all
    #[arg(value_name = "ID")]
    ids: Vec<ProblemId>,
    /// Test every problem, even inside the folder of one
    #[arg(long, conflicts_with = "ids")]
    all: bool,
    /// Judge only the case with this name
    #[arg(long, value_name = "NAME")]
    case: Option<String>,
    /// Turn on overflow checks, debug assertions and cfg(local), which the judge lacks
    #[arg(long)]
    debug: bool,
    /// Test again whenever the solution, a library or a case is saved
    #[arg(long)]
    watch: bool,
    /// Print one JSON object for each case
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<Status> {
    let workspace: Workspace = super::current_workspace()?;
    let here: Option<ProblemId> = workspace
        .problem_at(&super::current_dir()?)
        .filter(|_| !args.all);
    let mut ids: Vec<ProblemId> = Vec::new();
    for id in args
        .ids
        .iter()
        .copied()
        .chain(here.filter(|_| args.ids.is_empty()))
    {
        if !ids.contains(&id) {
            ids.push(id);
        }
    }
    let are_named: bool = !ids.is_empty();
    if !are_named {
        ids = workspace.problem_ids()?;
        ensure!(
            !ids.is_empty(),
            "there are no problems yet; start one with `baek new ID`"
        );
    }
    let request = Request { args, are_named };
    match args.watch {
        true => request.watch(workspace, ids),
        false => Ok(request.test(&Builder::new(&workspace)?, &ids)),
    }
}

/// Tests one problem as `baek test ID` does, and prints its table. One with no cases is only
/// compiled, which is a success.
pub(super) fn test_problem(builder: &Builder, problem: &Problem) -> Result<(Tested, Status)> {
    let tested: Tested = test_with_progress(builder, problem, Options::default())?;
    let status: Status = show(builder, problem, &tested, Profile::Judge, Layout::Table);
    Ok((tested, status))
}

struct Request<'a> {
    args: &'a Args,
    /// Whether the user chose the problems, and so expects each to have cases.
    are_named: bool,
}

impl Request<'_> {
    /// Tests the problems side by side. What is wrong with one does not hold up the others.
    fn test(&self, builder: &Builder, ids: &[ProblemId]) -> Status {
        let options = Options {
            profile: super::profile(self.args.debug),
            only_case: self.args.case.as_deref(),
            problems_at_once: parallel::workers().min(ids.len()),
        };
        let layout: Layout = match ids.len() {
            _ if self.args.json => Layout::Json,
            ..=MOST_TABLES => Layout::Table,
            _ => Layout::Brief,
        };
        let job = |index: usize| -> Result<(Problem, Tested)> {
            let problem: Problem = builder.workspace.problem(ids[index])?;
            let tested: Tested = match ids.len() {
                1 => test_with_progress(builder, &problem, options)?,
                _ => judge::test(builder, &problem, options, |_, _| {})?,
            };
            Ok((problem, tested))
        };

        let (mut worst, mut summary, mut done) = (Status::Success, Summary::default(), 0);
        let mut bar: Option<Bar> = (ids.len() > 1).then(|| Bar::start("Compiling"));
        parallel::in_order(ids.len(), options.problems_at_once, job, |result| {
            if layout == Layout::Table && done > 0 {
                report::result("");
            }
            summary.add(ids[done], result.as_ref().ok().map(|(_, tested)| tested));
            let shown =
                result.and_then(|(problem, tested)| self.show(builder, &problem, &tested, layout));
            worst = worst.max(shown.unwrap_or_else(|error| {
                report::error(&error);
                Status::Trouble
            }));
            done += 1;
            bar.iter_mut()
                .for_each(|bar| bar.set(done, ids.len(), "problems"));
            ControlFlow::<()>::Continue(())
        });
        if ids.len() > 1 {
            summary.print(layout);
        }
        worst
    }

    fn show(
        &self,
        builder: &Builder,
        problem: &Problem,
        tested: &Tested,
        layout: Layout,
    ) -> Result<Status> {
        if tested.cases.is_empty() && tested.verdict().is_pass() {
            if self.are_named {
                report::build(&tested.build);
                return Err(no_cases(builder.workspace, problem));
            }
            let layout: Layout = if layout == Layout::Table {
                Layout::Brief
            } else {
                layout
            };
            return Ok(show(builder, problem, tested, Profile::Judge, layout));
        }
        Ok(show(
            builder,
            problem,
            tested,
            super::profile(self.args.debug),
            layout,
        ))
    }

    /// Tests, waits for a save, and tests what it bears on. Only Ctrl-C ends this.
    fn watch(&self, mut workspace: Workspace, mut stale: Vec<ProblemId>) -> Result<Status> {
        if let [id] = stale[..]
            && !workspace.problem_dir(id).is_dir()
        {
            workspace.problem(id)?;
        }
        let mut watcher = Watcher::default();
        loop {
            let reread = Workspace::containing(&workspace.root).map(|fresh| workspace = fresh);
            let builder: Result<Builder> = reread.and_then(|()| Builder::new(&workspace));
            // Before the test, so that a save during it is noticed too.
            for &id in &stale {
                watcher.add(&workspace, builder.as_ref().ok(), id);
            }
            match builder {
                Ok(builder) => drop(self.test(&builder, &stale)),
                Err(error) => report::error(&error),
            }
            report::watching();
            stale = watcher.wait();
            report::fresh_screen();
        }
    }
}

fn test_with_progress(builder: &Builder, problem: &Problem, options: Options) -> Result<Tested> {
    let mut bar = Bar::start(&format!("Testing {}", problem.id));
    judge::test(builder, problem, options, |done, total| {
        bar.set(done, total, "cases")
    })
}

fn show(
    builder: &Builder,
    problem: &Problem,
    tested: &Tested,
    profile: Profile,
    layout: Layout,
) -> Status {
    report::tested(problem, tested, layout);
    advise(
        builder,
        problem,
        &tested.wrong_answers().collect::<Vec<_>>(),
        profile,
    );
    tested.verdict().into()
}

/// Says what may lie behind wrong answers, if there are any.
pub(super) fn advise(
    builder: &Builder,
    problem: &Problem,
    wrong_answers: &[&Case],
    profile: Profile,
) {
    if wrong_answers.is_empty() {
        return;
    }
    if problem.lacks_its_checker() {
        report::checker_needed(problem);
    }
    if profile == Profile::Judge {
        let _bar = Bar::start("Looking for an overflow");
        if let Some((case, panic)) = judge::debug_panic(builder, problem, wrong_answers) {
            report::debug_panic(case, &panic);
        }
    }
}

fn no_cases(workspace: &Workspace, problem: &Problem) -> anyhow::Error {
    let (id, folder) = (problem.id, workspace.relative(&problem.cases_dir).display());
    let note = Role::Interactor.todo(problem);
    match Role::Interactor.is_still_to_do(problem) {
        true => anyhow!(
            "problem {id} is interactive, and needs an interactor and a case; see {}",
            workspace.relative(&note).display()
        ),
        false => anyhow!(
            "problem {id} compiles, but has no cases; put NAME.in and NAME.out into {folder}, \
             or paste them into `baek case {id}`"
        ),
    }
}

impl From<Verdict> for Status {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Accepted | Verdict::Ran => Self::Success,
            Verdict::HelperFailed => Self::Trouble,
            _ => Self::Rejected,
        }
    }
}
