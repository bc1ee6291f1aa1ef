//! The one path from a program's source to an executable: bundle it, then compile the bundle.

pub(crate) mod carried;
mod code;
mod compiler;
mod cpp;
mod diagnostics;
mod fallback;
mod hints;
mod kept;
mod machines;
mod messages;
mod places;
mod programs;
mod symbols;
mod testkit;
mod toolchain;
mod unfold;

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::bundle::{Bundle, Bundler, Options};
use crate::inputs::Inputs;
use crate::workspace::{Package, Profile, Workspace};
use code::Code;
use compiler::Compilation;
use machines::Machine;
use messages::{Cause, Level, Mark, Message, Span};

pub use compiler::{Compiled, Compiler};
pub(crate) use cpp::CppOptions;
pub(crate) use machines::Submission;
pub(crate) use messages::FILE_NAME;
pub(crate) use places::{BEFORE_FRAME, Places};
pub(crate) use symbols::{Purpose, SourceFile, Symbols};

/// Builds the programs of one workspace. Threads may share it.
#[derive(Debug)]
pub struct Builder<'a> {
    /// The workspace that it builds in.
    pub workspace: &'a Workspace,
    /// The compiler that checks every bundle.
    pub compiler: Compiler,
    /// Pack the libraries, even in a bundle that would fit without.
    pub minify: bool,
}

/// A program, bundled and compiled.
#[derive(Debug, Clone)]
pub struct Build {
    /// The file that was compiled.
    pub bundle: Bundle,
    /// The program, or `None` after a compile error.
    pub executable: Option<PathBuf>,
    /// The compiler's errors and warnings, pointing at the user's own file.
    pub diagnostics: String,
    /// What the user should know about the bundle.
    pub warnings: Vec<String>,
}

impl Build {
    /// Whether the program's own code calls `std::process::exit`.
    pub(crate) fn calls_exit(&self) -> bool {
        Code::of(&self.bundle, 0).calls_exit()
    }
}

/// One try at a build.
struct Attempt {
    build: Build,
    messages: Vec<Message>,
    machine: Machine,
}

impl<'a> Builder<'a> {
    /// A builder with the compiler that the workspace's settings name.
    pub fn new(workspace: &'a Workspace) -> Result<Self> {
        Ok(Self {
            workspace,
            compiler: Compiler::find(workspace)?,
            minify: false,
        })
    }

    /// Builds `source`, a solution or a Rust helper, with the dependencies of `package`.
    ///
    /// A compile error is a [`Build`] without an executable; `Err` means that there is no bundle,
    /// or that a solution compiles for the judge and cannot be built on this machine.
    pub fn build(&self, package: &Package, source: &Path, profile: Profile) -> Result<Build> {
        let options = self.options(profile);
        let is_solution = !is_helper(package, source);
        if is_solution && self.compiler.can_cross_compile() {
            return self.build_for_both(package, source, options);
        }
        let bundled = self.bundler().bundle(package, source, options)?;
        let trimmed = self.compile(package, source, options, Machine::This, bundled)?;
        let has_failed = is_solution && trimmed.build.executable.is_none();
        let hint = has_failed.then(|| self.target_hint(&trimmed)).flatten();
        let mut build = self.best_of(package, source, options, trimmed)?;
        build
            .diagnostics
            .extend(hint.filter(|_| build.executable.is_none()));
        Ok(build)
    }

    /// The `trimmed` build, unless it failed and there is a better one.
    fn best_of(
        &self,
        package: &Package,
        source: &Path,
        options: Options,
        trimmed: Attempt,
    ) -> Result<Build> {
        if trimmed.build.executable.is_some() || trimmed.build.bundle.parts.len() == 1 {
            return Ok(trimmed.build);
        }
        self.fall_back(package, source, options, trimmed)
    }

    /// Adds to `inputs` what the bundle of `source` is made from, as far as it can be made.
    pub(crate) fn record_inputs(
        &self,
        package: &Package,
        source: &Path,
        profile: Profile,
        inputs: &mut Inputs,
    ) {
        // The build that follows will report the error.
        let _ = self
            .bundler()
            .bundle_recording(package, source, self.options(profile), inputs);
    }

    /// The folders of the path libraries that `package` depends on, directly or not.
    pub fn library_folders(&self, package: &Package) -> Result<Vec<PathBuf>> {
        self.bundler().library_folders(package)
    }

    fn bundler(&self) -> Bundler<'_> {
        Bundler {
            workspace: self.workspace,
            compiler: &self.compiler.version,
        }
    }

    fn options(&self, profile: Profile) -> Options {
        Options {
            profile,
            minify: self.minify,
            whole: false,
            differences: self.differences(),
        }
    }

    fn compile(
        &self,
        package: &Package,
        source: &Path,
        Options { profile, .. }: Options,
        machine: Machine,
        (bundle, warnings): (Bundle, Vec<String>),
    ) -> Result<Attempt> {
        let Compilation {
            executable,
            mut messages,
        } = match machine {
            Machine::This => self.compile_program(package, source, &bundle, profile)?,
            Machine::Judge => {
                self.compiler
                    .cross_compile(&bundle.text, package.edition, profile)?
            }
        };
        // The compiler does not lint what another crate's macro expands to, but now it is the same crate.
        messages.retain(|message| {
            let is_in_library = message
                .lines
                .first()
                .is_some_and(|&line| part_at(&bundle, line) > 0);
            !(message.level == Level::Warning && is_in_library)
        });
        let places = self.places(package, source, profile, &bundle);
        let mut diagnostics: String = messages
            .iter()
            .map(|message| diagnostics::shown(message, &places))
            .collect();
        if executable.is_none() {
            for hint in hints::for_errors(&messages, &bundle, package, source, self.workspace) {
                diagnostics += &format!("hint: {hint}\n");
            }
        }
        Ok(Attempt {
            messages,
            machine,
            build: Build {
                bundle,
                executable,
                diagnostics,
                warnings,
            },
        })
    }
}

fn is_helper(package: &Package, source: &Path) -> bool {
    !source.starts_with(package.manifest.folder())
}

/// The index of the part of `bundle` that holds `line`. The program's is 0.
fn part_at(bundle: &Bundle, line: usize) -> usize {
    bundle
        .parts
        .iter()
        .rposition(|part| part.first_line <= line)
        .unwrap_or(0)
}

/// The part at fault, if `message` is an error. One inside a macro is laid on the macro's caller.
fn blamed_part(bundle: &Bundle, message: &Message) -> Option<usize> {
    let &line = message.lines.last()?;
    (message.level == Level::Error).then(|| part_at(bundle, line))
}
