//! Runs a solution on the terminal, with its panics in the user's own files.

use std::env;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, IsTerminal, Seek, SeekFrom};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use same_file::Handle;

use super::program::{BACKTRACE_BYTES, Program, Solution, backtrace_after};
use super::run_error::panic_place;
use super::{Judge, Judgement, RunError};
use crate::build::{Builder, Places, Purpose};
use crate::run::{self, Limits, Run, Scratch};
use crate::workspace::{Problem, Profile};

const BACKTRACE_TITLE: &str = "stack backtrace:";
/// What follows a panic that has no backtrace.
const HOW_TO_GET_ONE: &str =
    "note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace\n";
/// A line that has no end yet is not held back past this length.
const LONGEST_HELD_BYTES: usize = 4096;

/// A solution that is about to run on the terminal.
pub struct Attached<'a> {
    pub builder: &'a Builder<'a>,
    pub problem: &'a Problem,
    pub solution: &'a Solution,
    pub profile: Profile,
    /// Takes what the solution says.
    pub print: fn(&[u8]) -> io::Result<()>,
}

impl Attached<'_> {
    /// Runs it in `folder`, after `announce`.
    ///
    /// A backtrace, if `RUST_BACKTRACE` asks for one, needs a build with line tables. That runs
    /// only after a panic if the input can be read again, and else in the judged program's place.
    pub fn run(&self, folder: &Path, announce: impl FnOnce()) -> Result<Judgement> {
        let style = env::var_os("RUST_BACKTRACE").filter(|style| style != "0");
        let (traced, replay) = match (style, Replay::of_our_input()) {
            (None, _) => (None, None),
            (Some(style), Some(replay)) => (None, Some((style, replay))),
            (Some(style), None) => (Some(self.traced(Purpose::FastBacktrace, style)?), None),
        };
        let program = traced.as_ref().or(self.solution.program.as_ref());
        let program = program.context("the solution does not compile")?;
        let spare_bytes = traced.as_ref().map_or(0, |_| BACKTRACE_BYTES);

        let mut relocator = Relocator {
            places: program.places().context("it is not Rust")?.clone(),
            is_backtrace_to_follow: replay.is_some(),
            held: Vec::new(),
        };
        let print = self.print;
        let pass_on = move |piece: &[u8]| print(&relocator.take(piece));
        let mut limits = Judge::limits(self.problem);
        announce();
        let mut run = run::relayed(program.command(folder), limits, spare_bytes, pass_on)?;
        run.stderr = program.relocate(&run.stderr);

        if let Some((style, replay)) = replay
            && panic_place(&run.stderr).is_some()
        {
            let backtrace = self.backtrace(&run, folder, style, replay);
            let words = backtrace.unwrap_or_else(|why| format!("note: no backtrace: {why:#}\n"));
            let _ = print(words.as_bytes());
        }
        // The memory that a backtrace takes is not the solution's.
        if run.stderr.contains(BACKTRACE_TITLE) && panic_place(&run.stderr).is_some() {
            limits.memory_bytes += spare_bytes;
        }
        Ok(Judgement::of_run_error(RunError::of(&run, limits)).with_run(run))
    }

    fn traced(&self, purpose: Purpose, style: OsString) -> Result<Program> {
        Program::traced(
            self.builder,
            self.problem,
            self.solution,
            self.profile,
            purpose,
            style,
        )
        .context("cannot build for a backtrace; unset RUST_BACKTRACE to run without one")
    }

    /// The backtrace of the panic in `first`, from a second run on the same input.
    fn backtrace(
        &self,
        first: &Run,
        folder: &Path,
        style: OsString,
        replay: Replay,
    ) -> Result<String> {
        let program = self.traced(backtrace_after(first.usage.cpu), style)?;
        let scratch = Scratch::new(&Scratch::home(self.builder.workspace))?;
        let (input, output) = (scratch.join("baek-input"), scratch.join("baek-output"));
        replay.save(&input)?;
        let limits = Judge::limits(self.problem);
        let limits = Limits {
            time: first.usage.cpu * 4 + Duration::from_secs(5),
            memory_bytes: limits.memory_bytes * 2 + BACKTRACE_BYTES,
            ..limits
        };
        let again = run::with_files(program.command(folder), Some(&input), &output, limits)?;
        let said = program.relocate(&again.stderr);
        let start = said.find(BACKTRACE_TITLE);
        let start = start.filter(|_| panic_place(&said) == panic_place(&first.stderr));
        let start = start.context("the panic did not repeat; give the input through a pipe")?;
        Ok(said[start..].to_owned())
    }
}

/// Our standard input, where it can be read again, and the place that a program will start at.
struct Replay(Handle, u64);

impl Replay {
    fn of_our_input() -> Option<Self> {
        let input = Handle::stdin().ok()?;
        let mut file = input.as_file();
        // Only on Unix does a pipe refuse to tell its position.
        let may_seek = !file.is_terminal() && (cfg!(unix) || file.metadata().ok()?.is_file());
        let start = file.stream_position().ok().filter(|_| may_seek)?;
        Some(Self(input, start))
    }

    /// Writes the input to `path`. A device, such as `/dev/null`, has no length and gives nothing.
    fn save(self, path: &Path) -> io::Result<u64> {
        let mut file = self.0.as_file();
        let length = file.metadata()?.len();
        file.seek(SeekFrom::Start(self.1))?;
        io::copy(&mut io::Read::take(file, length), &mut File::create(path)?)
    }
}

/// Relocates a stream that comes in pieces.
struct Relocator {
    places: Arc<Places>,
    is_backtrace_to_follow: bool,
    /// The start of a line, whose place may not be whole yet.
    held: Vec<u8>,
}

impl Relocator {
    /// What can be printed now that `piece` has come. An empty one ends the stream.
    fn take(&mut self, piece: &[u8]) -> Vec<u8> {
        let mut ready = std::mem::take(&mut self.held);
        ready.extend(piece);
        let newline = ready.iter().rposition(|&byte| byte == b'\n');
        let last_line = newline.map_or(0, |newline| newline + 1);
        let start = String::from_utf8_lossy(&ready[last_line..]);
        let may_be_dropped = self.is_backtrace_to_follow && start.starts_with("note: run with");
        if !piece.is_empty()
            && ready.len() - last_line < LONGEST_HELD_BYTES
            && (may_be_dropped || Places::may_be_cut(&start))
        {
            self.held = ready.split_off(last_line);
        }
        let mut relocated = Vec::new();
        for chunk in ready.utf8_chunks() {
            let mut text = self.places.relocate(chunk.valid());
            if self.is_backtrace_to_follow {
                text = text.replace(HOW_TO_GET_ONE, "");
            }
            relocated.extend(text.bytes());
            relocated.extend(chunk.invalid());
        }
        relocated
    }
}
