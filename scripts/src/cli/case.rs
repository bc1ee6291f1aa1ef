//! `baek case`.

use std::fs::File;
use std::io::{IsTerminal, stdin};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::Status;
use crate::intake::case::{self, CaseName};
use crate::workspace::{Case, ProblemId};
use crate::{report, session};

const EXAMPLES: &str = "\
Examples:
  baek case 1000                        Paste the input, then the expected output
  baek case 1000 board < input.txt      Save it as board.in; a reference gives its answer
  echo 9 9 | baek case 1000 --expect 18
  baek case 1000 big --generate 100     Save one of the generator's largest inputs";

/// Save a case of your own, such as a counterexample from the question board
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The problem's number; inside its folder, leave it out
    id: Option<ProblemId>,
    /// What to call the case [default: the next free case-N]
    name: Option<CaseName>,
    /// The expected output
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    expect: Option<String>,
    /// A file that holds the expected output
    #[arg(long, value_name = "FILE", conflicts_with = "expect")]
    expect_file: Option<PathBuf>,
    /// Take the input from the generator, at a SIZE from 1 to 100, and its answer from the reference
    #[arg(long, value_name = "SIZE", value_parser = clap::value_parser!(u32).range(1..=100))]
    generate: Option<u32>,
    /// The generator's seed; without it, a random one
    #[arg(long, value_name = "S", requires = "generate")]
    seed: Option<u64>,
}

pub fn run(args: &Args) -> Result<Status> {
    let workspace = super::current_workspace()?;
    let problem = super::chosen_problem(&workspace, args.id)?;
    let (folder, name) = (&problem.cases_dir, args.name.as_ref());
    let mut expected = match &args.expect_file {
        Some(file) => Some(read_file(file)?),
        None => args.expect.as_deref().map(case::tidy),
    };

    let input = if let Some(size) = args.generate {
        case::free_path(folder, name)?;
        let call = (super::seed_or_random(args.seed), size);
        let (input, answer) =
            session::generate_case(&workspace, &problem, call, expected.is_none())?;
        expected = expected.or(answer);
        input
    } else if stdin().is_terminal() {
        // A taken name is refused before anything is pasted in vain.
        case::free_path(folder, name)?;
        let input = ask("the input")?;
        if expected.is_none() {
            let answer = ask("the expected output, if you know it")?;
            expected = Some(answer).filter(|answer| !answer.trim().is_empty());
        }
        input
    } else {
        case::read(stdin()).context("cannot read the input")?
    };
    let path = case::store(folder, name, &input, expected.as_deref())?;
    let saved = Case {
        name: path.file_stem().unwrap_or_default().display().to_string(),
        expected: expected.is_some().then(|| path.with_extension("out")),
        input: path,
    };
    let has_expected = match args.generate {
        Some(_) => expected.is_some(),
        None => session::complete_case(&workspace, &problem, &saved),
    };
    report::intake::case_saved(workspace.relative(&saved.input), has_expected);
    Ok(Status::Success)
}

fn read_file(path: &Path) -> Result<String> {
    let read = || case::read(File::open(path)?);
    read().with_context(|| format!("cannot read {}", path.display()))
}

fn ask(what: &str) -> Result<String> {
    report::intake::prompt(what);
    case::read_pasted(stdin()).context("nothing was saved")
}
