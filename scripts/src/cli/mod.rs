//! The command line: a thin layer over the library, with one file for each command.

use std::env;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::Parser;

use crate::workspace::{Problem, ProblemId, Workspace};

mod bundle;

/// Judge Rust solutions to Baekjoon problems locally, and bundle each into one file to submit.
#[derive(Debug, Parser)]
#[command(name = "baek", bin_name = "baek", version)]
enum Command {
    Bundle(bundle::Args),
}

/// How a command ended, which is its exit status.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// The job was done, and every verdict was AC or RAN.
    Success = 0,
    /// The solution got another verdict, a compile error included.
    Rejected = 1,
    /// The job could not be done.
    Trouble = 2,
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        Self::from(status as u8)
    }
}

/// Runs the command that the process was started with.
pub fn main() -> Result<Status> {
    match Command::parse() {
        Command::Bundle(args) => bundle::run(&args),
    }
}

fn current_dir() -> Result<PathBuf> {
    env::current_dir().context("the current folder cannot be read; go into another")
}

/// The workspace that the command was typed in.
fn current_workspace() -> Result<Workspace> {
    Workspace::containing(&current_dir()?)
}

/// The problem that was named, or else the one whose folder the command was typed in.
fn chosen_problem(workspace: &Workspace, id: Option<ProblemId>) -> Result<Problem> {
    let id: ProblemId = id
        .or(workspace.problem_at(&current_dir()?))
        .context("which problem? Give its number, or run this inside problems/ID")?;
    workspace.problem(id)
}
