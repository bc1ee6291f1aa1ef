//! Runs a program on our terminal, but passes on its standard error ourselves.

use std::io::{self, IsTerminal, Read};
use std::process::{Command, Stdio};

use anyhow::Result;
use same_file::Handle;

use super::capture::{Capture, END_BYTES};
use super::platform::Placement;
use super::{Limits, Run, Stop, machine, supervise};

/// Runs `command` where it may read the keyboard. `pass_on` gets each piece of the standard error,
/// and an empty one at its end. Where both streams go to one place, it gets both, in their order.
///
/// The program is stopped only once it holds `spare_bytes` more than `limits` allow.
pub fn relayed(
    mut command: Command,
    limits: Limits,
    spare_bytes: u64,
    pass_on: impl FnMut(&[u8]) -> io::Result<()> + Send + 'static,
) -> Result<Run> {
    let pipe = redirect(&mut command)?;
    let said = Capture::start(Relay { pipe, pass_on }, END_BYTES)?;
    let mut caps = limits.caps();
    caps.cpu = None;
    let mut roomier = limits;
    roomier.memory_bytes += spare_bytes;
    let mut run = supervise(command, Some(caps), Placement::Foreground, |process| {
        let is_far_over = roomier.is_far_over_memory(process.sample());
        is_far_over.then_some(Stop::Memory)
    })?;
    run.stderr = said.finish();
    machine::ensure_output_arrived(&run)?;
    machine::unless_at_fault(run, limits)
}

/// Leads the standard error of `command` to us. A program that would have had a terminal still
/// finds one, since that decides whether `common` buffers.
fn redirect(command: &mut Command) -> io::Result<Box<dyn Read + Send>> {
    let mut write_to = |stdout: Stdio, stderr: Stdio| {
        if streams_share_a_place() {
            command.stdout(stdout);
        }
        command.stderr(stderr);
    };
    #[cfg(unix)]
    if io::stderr().is_terminal()
        && let Ok((screen, writer)) = super::platform::terminal::terminal_pipe()
    {
        write_to(writer.try_clone()?.into(), writer.into());
        return Ok(Box::new(screen));
    }
    let (pipe, writer) = io::pipe()?;
    write_to(writer.try_clone()?.into(), writer.into());
    Ok(Box::new(pipe))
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
