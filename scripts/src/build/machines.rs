//! Builds a solution on a machine that is not of the judge's kind.
//!
//! There, the judge's target says whether the file compiles, and this machine only runs it.

use std::path::Path;
use std::{fmt, panic, thread};

use anyhow::{Context, Result};

use super::code::text_of_part;
use super::compiler::{Compilation, Compiler};
use super::{Attempt, Build, Builder, blamed_part};
use crate::bundle::{Differences, Options};
use crate::workspace::{Edition, JUDGE_TARGET, Package, Problem, Profile};

/// What a file is compiled for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Machine {
    This,
    /// The executable that comes of it only shows that the file compiles.
    Judge,
}

/// The error for a solution that is sound, but that this machine cannot build.
#[derive(Debug)]
struct OnlyForJudge {
    /// It has no executable.
    build: Build,
    explanation: String,
}

impl fmt::Display for OnlyForJudge {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.explanation.trim_end())
    }
}

impl std::error::Error for OnlyForJudge {}

/// A solution's file, and whether the judge could take it.
#[derive(Debug)]
pub(crate) struct Submission {
    pub build: Build,
    /// It compiles for the judge, though there is no executable.
    pub is_only_for_judge: bool,
}

impl Submission {
    pub fn compiles(&self) -> bool {
        self.build.executable.is_some() || self.is_only_for_judge
    }

    /// The submission behind `error`, if all that is wrong is that it cannot be built here.
    pub fn from_error(error: anyhow::Error) -> Result<Self> {
        error.downcast().map(|OnlyForJudge { build, .. }| Self {
            build,
            is_only_for_judge: true,
        })
    }
}

impl From<Build> for Submission {
    fn from(build: Build) -> Self {
        Self {
            build,
            is_only_for_judge: false,
        }
    }
}

impl Builder<'_> {
    /// Builds the solution of `problem` for a command that need not run it.
    pub(crate) fn submission(&self, problem: &Problem) -> Result<Submission> {
        self.build(&problem.package, &problem.solution, Profile::Judge)
            .map(Submission::from)
            .or_else(Submission::from_error)
    }

    /// Builds a solution, with a compiler that has the judge's target beside its own.
    pub(super) fn build_for_both(
        &self,
        package: &Package,
        source: &Path,
        options: Options,
    ) -> Result<Build> {
        let bundled = self.bundler().bundle(package, source, options)?;
        let compile = |machine, bundled| self.compile(package, source, options, machine, bundled);
        let (here, there) = thread::scope(|scope| {
            // A debug build is never sent, so one that works here need not work there.
            let there = (options.profile == Profile::Judge)
                .then(|| {
                    let work = || compile(Machine::Judge, bundled.clone());
                    thread::Builder::new().spawn_scoped(scope, work)
                })
                .transpose()
                .context("cannot start a thread; close other programs")?;
            let here = compile(Machine::This, bundled.clone())?;
            let there =
                there.map(|work| work.join().unwrap_or_else(|why| panic::resume_unwind(why)));
            anyhow::Ok((here.build, there.transpose()?))
        })?;
        let there = match there {
            Some(there) => there,
            None if here.executable.is_some() => return Ok(here),
            None => compile(Machine::Judge, bundled)?,
        };

        let mut build = self.best_of(package, source, options, there)?;
        if build.executable.take().is_none() {
            if here.executable.is_some() {
                build.diagnostics += &format!(
                    "note: it builds on this machine, but the judge's is {JUDGE_TARGET}\n"
                );
            }
            return Ok(build);
        }
        // The fallback may have made another file.
        let here = match build.bundle.text == here.bundle.text {
            true => here,
            false => compile(Machine::This, (build.bundle.clone(), Vec::new()))?.build,
        };
        if here.executable.is_some() {
            let executable = here.executable;
            return Ok(Build {
                executable,
                ..build
            });
        }
        let explanation = format!(
            "{} compiles for the judge, but not on this machine ({}), so it was not run; \
             `baek submit --force` sends it untested. Here, the compiler says\n{}",
            self.workspace.relative(source).display(),
            self.compiler.host(),
            here.diagnostics
        );
        Err(OnlyForJudge { build, explanation }.into())
    }

    /// How to find out whether the judge would take a solution that `failed` here, if it might.
    pub(super) fn target_hint(&self, failed: &Attempt) -> Option<String> {
        let way = self.compiler.way_to_judge_target()?;
        let (bundle, differences) = (&failed.build.bundle, self.differences());
        let mut parts: Vec<_> = (failed.messages.iter())
            .filter_map(|error| blamed_part(bundle, error))
            .collect();
        parts.dedup();
        let is_unportable = |&part: &usize| {
            differences.affecting(&text_of_part(bundle, part)) != Differences::default()
        };
        // A linker's error has no place, and one in a library is none of the user's typing.
        let may_be_sound =
            parts.is_empty() || parts.iter().any(|part| *part > 0 || is_unportable(part));
        may_be_sound.then(|| {
            format!(
                "hint: the judge runs x86-64 Linux, and code for that can be submitted from here too: \
                 {way}, and it is compiled for the judge\n"
            )
        })
    }

    /// How the machine that the compiler builds for differs from the judge's.
    pub(super) fn differences(&self) -> Differences {
        Differences::of_target(self.compiler.host())
    }
}

impl Compiler {
    /// What it builds for, such as `x86_64-pc-windows-msvc`.
    pub(crate) fn host(&self) -> &str {
        self.toolchain.host()
    }

    /// Whether there is more to learn by compiling for the judge, and the means to do so.
    pub(crate) fn can_cross_compile(&self) -> bool {
        self.host() != JUDGE_TARGET && self.toolchain.has_judge_target()
    }

    /// What the user must do, if no file can be compiled for the judge as things are.
    pub(crate) fn way_to_judge_target(&self) -> Option<String> {
        if self.host() == JUDGE_TARGET || self.toolchain.has_judge_target() {
            return None;
        }
        let command = format!("rustup target add {JUDGE_TARGET}");
        Some(match self.toolchain.rustup_name() {
            Some(name) if self.is_chosen => format!("run `{command} --toolchain {name}`"),
            Some(_) => format!("run `{command}`"),
            None => format!("use a Rust from https://rustup.rs, and run `{command}`"),
        })
    }

    /// Does all that the judge's command does, short of linking: a mere check would miss errors in
    /// assembly and in generic constants. The object file takes the executable's place.
    pub(crate) fn cross_compile(
        &self,
        source: &str,
        edition: Edition,
        profile: Profile,
    ) -> Result<Compilation> {
        let command = || {
            let mut command = self.judges_command(edition, profile);
            command.args(["--target", JUDGE_TARGET, "--emit=obj"]);
            command
        };
        self.compile_beside(source, command, &(), |_| Ok(()))
    }
}
