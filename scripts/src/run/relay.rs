//! Runs a program on our terminal, but passes on its standard error ourselves.

use std::io::{self, IsTerminal, Read};
use std::process::{Command, Stdio};

use anyhow::Result;
use same_file::Handle;

use super::capture::Capture;
use super::{Limits, Run, in_foreground, machine};

/// Like [`super::attached`], and gives `pass_on` each piece of the standard error, and an empty one
/// at its end. Where both streams go to one place, it gets both, so that they stay in order.
///
/// The program is stopped only once it holds `spare_bytes` more than `limits` allow.
pub fn relayed(
    mut command: Command,
    limits: Limits,
    spare_bytes: u64,
    pass_on: impl FnMut(&[u8]) -> io::Result<()> + Send + 'static,
) -> Result<Run> {
    let (pipe, [stdout, stderr]) = channel()?;
    if streams_share_a_place() {
        command.stdout(stdout);
    } else {
        drop(stdout);
    }
    command.stderr(stderr);
    let said = Capture::ends(Relay { pipe, pass_on })?;
    let run = in_foreground(command, limits, spare_bytes)?;
    let run = Run {
        stderr: said.finish(),
        ..run
    };
    machine::ensure_output_arrived(&run)?;
    machine::unless_at_fault(run, limits)
}

/// Something to read from, and two ways to write to it. A program that would have had a terminal
/// still finds one, since that decides whether `common` buffers.
fn channel() -> io::Result<(Box<dyn Read + Send>, [Stdio; 2])> {
    #[cfg(unix)]
    if io::stderr().is_terminal()
        && let Ok((screen, writer)) = crate::run::platform::terminal::terminal_pipe()
    {
        return Ok((
            Box::new(screen),
            [writer.try_clone()?.into(), writer.into()],
        ));
    }
    let (pipe, writer) = io::pipe()?;
    Ok((Box::new(pipe), [writer.try_clone()?.into(), writer.into()]))
}

fn streams_share_a_place() -> bool {
    (io::stdout().is_terminal() && io::stderr().is_terminal())
        || matches!((Handle::stdout(), Handle::stderr()), (Ok(out), Ok(error)) if out == error)
}

/// Once a piece cannot be passed on, the pipe closes, and so the program learns of it.
struct Relay<PassOn> {
    pipe: Box<dyn Read + Send>,
    pass_on: PassOn,
}

impl<PassOn: FnMut(&[u8]) -> io::Result<()>> Read for Relay<PassOn> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.pipe.read(buffer)?;
        (self.pass_on)(&buffer[..length])?;
        Ok(length)
    }
}
