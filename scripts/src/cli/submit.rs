//! `baek submit`.

use anyhow::Result;

use super::{Status, output};
use crate::build::{Builder, Submission};
use crate::intake::submit_link;
use crate::platform::desktop;
use crate::report::{self, submit::Handover};
use crate::session::test_for_submit;
use crate::workspace::{Problem, ProblemId, Workspace};

const EXAMPLES: &str = "\
Examples:
  baek submit 1000          Test, copy, and open the submit page
  baek submit 1000 --force  Even though a case fails

You paste the file and press the button: the judge bans automatic submission.";

/// Test, copy the file to submit to the clipboard, and open the submit page
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The problem's number; inside its folder, leave it out
    id: Option<ProblemId>,
    /// Go on although a case fails or cannot be judged, or the file builds only for the judge
    #[arg(long)]
    force: bool,
    /// Only print the submit page's link
    #[arg(long)]
    no_browser: bool,
    /// Pack the libraries; the solution stays as it is
    #[arg(long)]
    minify: bool,
}

pub fn run(args: &Args) -> Result<Status> {
    let workspace = super::current_workspace()?;
    let id = super::chosen_id(&workspace, args.id)?;
    output::conclude(&workspace, id, submit(&workspace, id, args))
}

fn submit(workspace: &Workspace, id: ProblemId, args: &Args) -> Result<Status> {
    let problem = workspace.problem(id)?;
    // At once, so that Ctrl-C leaves no stale file either.
    workspace.discard_bundle(id)?;
    let builder = Builder {
        minify: args.minify,
        ..Builder::new(workspace)?
    };
    let (submission, status) = test(&builder, &problem, args.force)?;
    let build = &submission.build;
    if !submission.compiles() || (status != Status::Success && !args.force) {
        report::submit::refused(submission.compiles());
        return Ok(status);
    }
    report::submit::machines(&builder, &submission);
    if status != Status::Success && !submission.is_only_for_judge {
        report::submit::forced();
    }

    let file = workspace.submission_path(id);
    output::write(workspace, &file, &build.bundle.text)?;
    let link = submit_link(id);
    report::submit::handed_over(&Handover {
        copied: desktop::copy(&build.bundle.text),
        opened: (!args.no_browser).then(|| desktop::open(&link)),
        file: &file,
        link: &link,
        edition: problem.package.edition,
        compiler: &builder.compiler.version,
    });
    if workspace.settings.rustc.is_none() && workspace.is_first_time("judges-compiler") {
        report::submit::judges_compiler();
    }
    Ok(Status::Success)
}

/// Tests the solution. Under `--force`, cases that cannot be judged leave it merely compiled.
fn test(builder: &Builder, problem: &Problem, force: bool) -> Result<(Submission, Status)> {
    match test_for_submit(builder, problem) {
        Ok(tested) => {
            if !tested.has_cases && tested.status == Status::Success {
                report::submit::untested(problem.id);
            }
            if tested.has_corpus_inputs && tested.status == Status::Success {
                report::corpus::has_data(problem.id);
            }
            Ok((tested.build.into(), tested.status))
        }
        Err(error) if force => {
            let submission = Submission::from_error(error).or_else(|error| {
                let warn = |_: &Submission| report::warning(format_args!("{error:#}"));
                builder.submission(problem).inspect(warn)
            })?;
            report::build(&submission.build);
            Ok((submission, Status::Rejected))
        }
        Err(error) => Err(error),
    }
}
