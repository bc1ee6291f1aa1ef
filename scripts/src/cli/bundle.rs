//! `baek bundle`.

use anyhow::Result;

use super::Status;
use crate::build::Builder;
use crate::compile::Profile;
use crate::workspace::ProblemId;
use crate::{files, report};

/// Write the single file to submit, once it has compiled
#[derive(Debug, clap::Args)]
pub struct Args {
    /// The problem's number; inside its folder, leave it out
    id: Option<ProblemId>,
}

pub fn run(args: &Args) -> Result<Status> {
    let workspace = super::current_workspace()?;
    let problem = super::chosen_problem(&workspace, args.id)?;
    let build =
        Builder::new(&workspace)?.build(&problem.package, &problem.solution, Profile::Judge)?;
    report::build(&build);
    if build.executable.is_none() {
        return Ok(Status::Rejected);
    }
    files::write_atomically(&workspace.submission_path(problem.id), &build.bundle.text)?;
    Ok(Status::Success)
}
