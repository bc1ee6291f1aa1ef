//! Compiles one file with the judge's command, at most once.

use std::env::{self, consts::EXE_SUFFIX};
use std::hash::Hash;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Result, bail, ensure};

use super::messages::{self, FILE_NAME, Message};
use super::programs::Cache;
use super::toolchain::Toolchain;
use crate::cache::digest;
use crate::inputs::Inputs;
use crate::platform;
use crate::run::{self, Scratch};
use crate::workspace::{Allowance, Edition, Profile, Workspace};

/// A compiler that fails with less room than this on the disk may have run out of it.
pub(super) const ROOM_TO_COMPILE_BYTES: usize = 16 << 20;
/// How compilers and linkers say that the machine is at fault.
const MACHINE_FAULTS: [&str; 9] = [
    "No space left on device",
    "not enough space on the disk",
    "Disk quota exceeded",
    "File too large",
    "Cannot allocate memory",
    "Resource temporarily unavailable",
    "failed: signal: ",
    "terminated with signal",
    "signal terminated program",
];

/// What the compiler made of a file.
#[derive(Debug, Clone)]
pub struct Compiled {
    /// The program, or `None` if the file does not compile. It lies in the cache, and a full cache
    /// drops what was used least recently: link or copy it to keep it for long.
    pub executable: Option<PathBuf>,
    /// Errors and warnings, as rustc words them. They call the file `Main.rs`.
    pub diagnostics: String,
}

/// A [`Compiled`] whose messages are still apart.
#[derive(Debug)]
pub(crate) struct Compilation {
    pub executable: Option<PathBuf>,
    pub messages: Vec<Message>,
}

impl Compilation {
    pub(super) fn diagnostics(&self) -> String {
        self.messages
            .iter()
            .map(|message| message.text.as_str())
            .collect()
    }
}

impl From<Compilation> for Compiled {
    fn from(compilation: Compilation) -> Self {
        Self {
            diagnostics: compilation.diagnostics(),
            executable: compilation.executable,
        }
    }
}

/// The compiler that stands in for the judge's.
#[derive(Debug)]
pub struct Compiler {
    pub(super) toolchain: Toolchain,
    pub(super) cache: Cache,
    pub(super) scratch_home: PathBuf,
    pub(super) headers_home: PathBuf,
    pub(super) allowance: Allowance,
    /// Whether the workspace's settings name it.
    pub(super) is_chosen: bool,
    /// What `rustc --version` prints, such as `rustc 1.63.0 (4b91a6ea7 2022-08-08)`.
    pub version: String,
}

impl Compiler {
    /// Finds the compiler that the workspace's settings name.
    pub fn find(workspace: &Workspace) -> Result<Self> {
        let toolchain = Toolchain::find(workspace, &mut Inputs::default())?;
        Ok(Self {
            version: toolchain.version().to_owned(),
            toolchain,
            cache: Cache::new(workspace),
            scratch_home: Scratch::home(workspace),
            headers_home: workspace.cache_dir().join("headers"),
            allowance: workspace.compile_allowance()?,
            is_chosen: workspace.settings.rustc.is_some(),
        })
    }

    /// Adds to `inputs` what [`Self::find`] depends on, even if it fails.
    pub(crate) fn record_inputs(workspace: &Workspace, inputs: &mut Inputs) {
        let _ = Toolchain::find(workspace, inputs);
    }

    /// Compiles `source`. A compile error is a result; `Err` means that the machine is at fault,
    /// or that the compiler passed its limits.
    pub fn compile(&self, source: &str, edition: Edition, profile: Profile) -> Result<Compiled> {
        self.compile_rust(source, edition, profile)
            .map(Compiled::from)
    }

    pub(crate) fn compile_rust(
        &self,
        source: &str,
        edition: Edition,
        profile: Profile,
    ) -> Result<Compilation> {
        let command = || self.rustc(edition, profile);
        self.compile_beside(source, command, &(), |_| Ok(()))
    }

    /// Compiles `source` with `command`, in a folder where `provide` has put `libraries`.
    pub(super) fn compile_beside(
        &self,
        source: &str,
        command: impl Fn() -> Command,
        libraries: &impl Hash,
        provide: impl FnOnce(&Scratch) -> Result<()>,
    ) -> Result<Compilation> {
        let job = (source, libraries, &self.toolchain);
        let key = key_of(&command(), &job, &variables_read_by(source));
        if let Some(compiled) = self.cache.get(&key) {
            return Ok(compiled);
        }
        let scratch = Scratch::new(&self.scratch_home)?;
        provide(&scratch)?;
        let compile = |source: &str| {
            scratch.write(FILE_NAME, source)?;
            self.run(command(), &scratch)
        };
        let compiled = compile(source)?;
        if compiled.executable.is_some() || messages::blame_only_the_source(&compiled.messages) {
            return self.cache.put(&key, compiled);
        }
        // An error with no location may be a missing linker, or a missing symbol. A sound program tells.
        scratch.ensure_room_for(ROOM_TO_COMPILE_BYTES)?;
        let control = compile("fn main() {}")?;
        ensure!(
            control.executable.is_some(),
            "{} cannot build even an empty program on this machine; fix the error below\n{}",
            self.toolchain.rustc.display(),
            control.diagnostics().trim_end()
        );
        Ok(compiled)
    }

    /// The judge's command, with what this machine needs to give a program the judge's stack.
    pub(super) fn rustc(&self, edition: Edition, profile: Profile) -> Command {
        let mut command = self.judges_command(edition, profile);
        let stack = platform::stack_link_flag(self.toolchain.host());
        command.args(stack.map(|flag| format!("-Clink-arg={flag}")));
        command
    }

    pub(super) fn judges_command(&self, edition: Edition, profile: Profile) -> Command {
        let mut command = Command::new(&self.toolchain.rustc);
        command.args(["--edition", &edition.to_string(), "-O"]);
        command.args(["-o", &executable_name(), FILE_NAME, "--error-format=json"]);
        if profile == Profile::Debug {
            command.args(["-Coverflow-checks", "-Cdebug-assertions", "--cfg", "local"]);
        }
        without_settings(command)
    }

    /// Runs a compiler that writes its program, and any temporary file, into `scratch`.
    pub(super) fn run(&self, mut command: Command, scratch: &Scratch) -> Result<Compilation> {
        let name = command.get_program().display().to_string();
        command
            .current_dir(scratch.path())
            .env("TMPDIR", scratch.path());
        let reply = run::consult(command, self.allowance)?;
        scratch.ensure_room()?;
        let compiled = Compilation {
            executable: (reply.code == 0).then(|| scratch.join(&executable_name())),
            messages: messages::read(&reply.stderr),
        };
        // A message with a location quotes the source, which may hold any words.
        let placeless = compiled
            .messages
            .iter()
            .filter(|message| message.lines.is_empty());
        let mut lines = placeless.flat_map(|message| message.text.lines());
        let fault = lines.find(|line| MACHINE_FAULTS.iter().any(|fault| line.contains(fault)));
        if let Some(fault) = fault.filter(|_| reply.code != 0) {
            scratch.ensure_room_for(ROOM_TO_COMPILE_BYTES)?;
            bail!(
                "{name} failed because of this machine, not your code; check the free disk space, the memory and `ulimit -a`\n{}",
                fault.trim()
            );
        }
        ensure!(
            matches!(reply.code, 0 | 1),
            "the compiler {name} broke, with exit code {}\n{}",
            reply.code,
            compiled.diagnostics()
        );
        Ok(compiled)
    }
}

/// The judge has no `RUSTC_` variables. `RUSTC_BOOTSTRAP` would let unstable features through.
pub(super) fn without_settings(mut rustc: Command) -> Command {
    for (name, _) in env::vars_os() {
        if name.as_encoded_bytes().starts_with(b"RUSTC_") {
            rustc.env_remove(name);
        }
    }
    rustc
}

pub(super) fn executable_name() -> String {
    format!("Main{EXE_SUFFIX}")
}

/// The name in the cache of what `command` makes for `job` from `inputs`.
pub(super) fn key_of(command: &Command, job: &impl Hash, inputs: &Inputs) -> String {
    let arguments: Vec<_> = command.get_args().collect();
    digest::key(&(command.get_program(), arguments, job, inputs))
}

/// The variables that `env!("NAME")` and `option_env!("NAME")` would compile into `source`.
///
/// This searches the text, since it must be quick, and a variable too many does no harm.
pub(super) fn variables_read_by(source: &str) -> Inputs {
    let mut inputs = Inputs::default();
    let calls = source.split("env!").skip(1);
    for name in calls.filter_map(|call| call.split('"').nth(1)) {
        inputs.watch_variable(name);
    }
    inputs
}
