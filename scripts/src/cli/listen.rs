//! `baek listen`.

use anyhow::Result;

use super::Status;
use crate::intake::listener;
use crate::report;

/// Start the problems that the Competitive Companion browser extension sends
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  baek listen               Then press Competitive Companion's button on each problem's page
  baek listen --port 27121  If another program has the usual port

The extension does not tell a special judge or an interactive problem from a plain one.
For those, save the page and give it to `baek new`.")]
pub struct Args {
    /// The port to listen on, on this computer only
    #[arg(long, default_value_t = 10043)]
    port: u16,
}

pub fn run(args: &Args) -> Result<Status> {
    // A wrong setting is an error now, and not when the first problem comes.
    super::current_workspace()?.new_problem_dependencies()?;
    let socket = listener::bind(args.port)?;
    report::intake::listening(socket.local_addr()?.port());
    // The settings are read for each problem, since a listener may stay up for days.
    let start = |task| super::start(&super::current_workspace()?, task);
    listener::serve(&socket, start, report::error);
    Ok(Status::Success)
}
