//! `baek completions`.

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;

use super::{Command, Status};
use crate::report;

/// Print a script that makes a shell complete baek's commands and options
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  eval \"$(baek completions bash)\"                               In ~/.bashrc
  eval \"$(baek completions zsh)\"                                In ~/.zshrc, after compinit
  baek completions fish | source                                In config.fish
  baek completions powershell | Out-String | Invoke-Expression  In $PROFILE")]
pub struct Args {
    /// The shell to print it for
    shell: Shell,
}

pub fn run(args: &Args) -> Result<Status> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Command::command(), "baek", &mut script);
    report::result(String::from_utf8(script)?.trim());
    Ok(Status::Success)
}
