//! `baek new`.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::Status;
use crate::intake::{self, Task};
use crate::report;

/// Start a problem, from its number or a saved page
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  baek new 1000                   A crate, with the limits and samples that the corpus has
  baek new ~/Downloads/1000.html  With the title, limits and samples of a page that you saved
  baek new task.json              The same, from Competitive Companion's JSON

Run again, it refreshes the title, limits and samples, and keeps everything else.")]
pub struct Args {
    /// A problem's number or link, its saved page, or Competitive Companion's JSON
    #[arg(required = true, value_name = "ID|PAGE|JSON")]
    sources: Vec<PathBuf>,
}

pub fn run(args: &Args) -> Result<Status> {
    let workspace = super::current_workspace()?;
    let mut status = Status::Success;
    for source in &args.sources {
        if let Err(error) = task_from(source).and_then(|task| super::start(&workspace, task)) {
            report::error(&error);
            status = Status::Trouble;
        }
    }
    Ok(status)
}

fn task_from(source: &Path) -> Result<Task> {
    let text = source.to_string_lossy();
    if let Ok(id) = text.trim().parse() {
        Ok(Task::numbered(id))
    } else if source.exists() {
        intake::read_task(source)
    } else if text.contains("://") || text.contains("acmicpc.net/") {
        intake::problem_in_link(&text).map(Task::numbered)
    } else {
        bail!(
            "{text:?} is not a problem's number, and there is no such file; give the digits from \
             the problem's address, as in 1000, or the path of its saved page"
        )
    }
}
