//! Tests any number of problems: once, or again at every save.

use std::ops::ControlFlow;

use anyhow::{Result, anyhow};

use super::status::Status;
use super::{jury_of, show, show_hint, test_with_progress};
use crate::advice::{self, Recheck};
use crate::build::Builder;
use crate::helpers::Role;
use crate::judge::{self, Jury, Options, Results};
use crate::parallel;
use crate::report::{self, Bar, Layout, Summary};
use crate::watch::Watcher;
use crate::workspace::{ProblemId, Profile, Workspace};

/// With more problems than this, one that passes gets a row instead of a table.
const MOST_TABLES: usize = 10;

/// How to test some problems, and how to tell the results.
pub struct Batch<'a> {
    pub profile: Profile,
    /// The name of the only case to run, if not all.
    pub only_case: Option<&'a str>,
    pub as_json: bool,
    /// Whether the user chose the problems, and so expects each to have cases.
    pub are_named: bool,
}

impl Batch<'_> {
    /// Tests the problems side by side. What is wrong with one does not hold up the others.
    pub fn test(&self, builder: &Builder, ids: &[ProblemId]) -> Status {
        let options = Options {
            profile: self.profile,
            only_case: self.only_case,
            problems_at_once: parallel::workers().min(ids.len()),
        };
        let layout = match ids.len() {
            _ if self.as_json => Layout::Json,
            ..=MOST_TABLES => Layout::Table,
            _ => Layout::Brief,
        };
        // A whole archive is tested to see that it still passes, and would take twice as long.
        let recheck = match ids.len() {
            ..=MOST_TABLES => Recheck::Unjudged,
            _ => Recheck::Nothing,
        };
        let job = |index: usize| -> Result<(Jury, Results)> {
            let jury = jury_of(builder, &builder.workspace.problem(ids[index])?)?;
            let tested = match ids.len() {
                1 => test_with_progress(&jury, options, recheck)?,
                _ => judge::judge_cases(&jury, options, |_, _| {})?,
            };
            Ok((jury, tested))
        };

        let (mut worst, mut summary, mut done) = (Status::Success, Summary::default(), 0);
        let mut bar = (ids.len() > 1).then(|| Bar::start("Compiling"));
        parallel::in_order(ids.len(), options.problems_at_once, job, |result| {
            if layout == Layout::Table && done > 0 {
                report::result("");
            }
            let tested = result.as_ref().ok().map(|(_, tested)| tested);
            summary.count(ids[done], tested.map(|it| (it.verdict(), it.cases.len())));
            let shown =
                result.and_then(|(jury, tested)| self.show(&jury, &tested, layout, recheck));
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
        jury: &Jury,
        tested: &Results,
        layout: Layout,
        recheck: Recheck,
    ) -> Result<Status> {
        let is_only_compiled = tested.cases.is_empty() && tested.verdict().is_pass();
        if is_only_compiled && self.are_named {
            report::build(&tested.solution.build);
            advice::on_files(&jury.problem, &[])
                .into_iter()
                .for_each(|hint| show_hint(jury, hint));
            return Err(no_cases(jury));
        }
        let layout = match layout {
            Layout::Table if is_only_compiled => Layout::Brief,
            layout => layout,
        };
        Ok(show(jury, tested, self.profile, layout, recheck))
    }

    /// Tests, waits for a save, and tests what it bears on. Only Ctrl-C ends this.
    pub fn watch(&self, mut workspace: Workspace, mut stale: Vec<ProblemId>) -> Result<Status> {
        if let [id] = stale[..]
            && !workspace.problem_dir(id).is_dir()
        {
            workspace.problem(id)?;
        }
        let mut watcher = Watcher::default();
        loop {
            if !self.as_json {
                report::fit_to_pane();
            }
            let reread = Workspace::containing(&workspace.root).map(|fresh| workspace = fresh);
            let builder = reread.and_then(|()| Builder::new(&workspace));
            // Before the test, so that a save during it is noticed too.
            for &id in &stale {
                watcher.add(&workspace, builder.as_ref().ok(), id, self.profile);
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

fn no_cases(jury: &Jury) -> anyhow::Error {
    let (workspace, problem) = (jury.builder.workspace, &jury.problem);
    let (id, folder) = (problem.id, workspace.relative(&problem.cases_dir).display());
    let note = Role::Interactor.todo(problem);
    match jury.helpers.is_still_to_do(Role::Interactor, problem) {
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
