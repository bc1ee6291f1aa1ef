//! `baek init`.

use std::path::PathBuf;

use anyhow::Result;

use super::Status;
use crate::intake::init;
use crate::report;

/// Make a workspace of your own, with the `common` library
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  baek init boj  Then `cd boj` and `baek new 1000`
  baek init .    In a folder that you have, such as a fresh clone; nothing is overwritten")]
pub struct Args {
    /// The folder to make it in
    #[arg(value_hint = clap::ValueHint::DirPath)]
    dir: PathBuf,
}

pub fn run(args: &Args) -> Result<Status> {
    let kept = init::create(&args.dir)?;
    report::intake::initialised(&args.dir, &kept);
    Ok(Status::Success)
}
