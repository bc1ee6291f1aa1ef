//! `baek stress`.

use std::path::PathBuf;

use anyhow::Result;

use super::Status;
use crate::build::Builder;
use crate::session::Stress;
use crate::workspace::ProblemId;

/// Try many inputs up to the largest, and save the smallest that fails as a case
#[derive(Debug, clap::Args)]
#[command(after_help = "\
With `corpus` set, the inputs and the answers come from testcase.ac's data. Otherwise it needs a
generator in testcases/ID, and writes a starter file if there is none. With a generator alone it
looks for RE, TLE, MLE and overflow. A reference, a checker or an interactor adds WA.

Examples:
  baek stress 17613                      from tiny inputs to the largest, in about half a minute
  baek stress 17613 --runs 50000         a longer search
  baek stress 17613 --runs 99 --seed 7   the same inputs every time
  baek stress 17613 --reference old.cpp  against a solution that you have elsewhere")]
pub struct Args {
    /// The problem's number; inside its folder, leave it out
    id: Option<ProblemId>,
    /// Try this many inputs, however long it takes [default: up to 1000]
    #[arg(long, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=1_000_000_000))]
    runs: Option<u32>,
    /// The seed of the first input; without it, a random one
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Take the answers from this program alone: a .rs, .py, .cpp or .c file
    #[arg(long, value_name = "FILE")]
    reference: Option<PathBuf>,
    /// Use only this generator; `validator` names the inputs drawn from the validator
    #[arg(long, value_name = "NAME")]
    generator: Option<String>,
}

pub fn run(args: &Args) -> Result<Status> {
    let workspace = super::current_workspace()?;
    let problem = super::chosen_problem(&workspace, args.id)?;
    let stress = Stress {
        runs: args.runs.map(|runs| runs as usize),
        seed: super::seed_or_random(args.seed),
        reference: args.reference.as_deref(),
        generator: args.generator.as_deref(),
    };
    stress.run(&Builder::new(&workspace)?, &problem)
}
