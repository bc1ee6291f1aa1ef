//! A program that is ready to run, in whatever language it was written.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use anyhow::{Context, Result};

use super::turns::beside_others;
use crate::build::{
    Build, Builder, Compiled, CppOptions, FILE_NAME, Places, Purpose, SourceFile, Symbols,
};
use crate::cache::{Entry, digest};
use crate::inputs;
use crate::run::{self, Limits, Run, Scratch};
use crate::workspace::{Package, Problem, Profile};

/// The most memory that printing a backtrace is expected to take.
pub(crate) const BACKTRACE_BYTES: u64 = 512 << 20;

/// A case that took less than this is quick enough without optimisation.
const SHORT_RUN: Duration = Duration::from_millis(30);

/// Runs a script so that an uncaught exception is exit code 3, a failure. Python's own choice is
/// 1, which from a checker would mean a wrong answer.
const PYTHON_LAUNCHER: &str = "
import os, runpy, sys
del sys.argv[0]
sys.path[0] = os.path.dirname(sys.argv[0])
try:
    runpy.run_path(sys.argv[0], run_name='__main__')
except Exception as error:
    import traceback
    frames = error.__traceback__
    while frames and frames.tb_frame.f_code.co_filename != sys.argv[0]:
        frames = frames.tb_next
    traceback.print_exception(type(error), error, frames)
    sys.exit(3)
";

/// A problem's solution, built.
#[derive(Debug)]
pub struct Solution {
    /// The bundle, and what the compiler said of it.
    pub build: Build,
    /// The program, or `None` after a compile error.
    pub program: Option<Program>,
}

impl Solution {
    /// Builds the solution of `problem`.
    pub fn build(builder: &Builder, problem: &Problem, profile: Profile) -> Result<Self> {
        let (build, program) =
            Program::rust(builder, &problem.package, &problem.solution, profile)?;
        Ok(Self { build, program })
    }
}

/// A way to start a program.
#[derive(Debug)]
pub struct Program {
    /// Its source, as messages name it.
    pub name: String,
    executable: PathBuf,
    arguments: Vec<OsString>,
    /// For Rust: where the code of its bundle was written.
    places: Option<Arc<Places>>,
    /// Its `RUST_BACKTRACE`, if it has line tables.
    backtrace: Option<OsString>,
    /// Changes whenever its behaviour may.
    pub(super) identity: String,
    /// Holds our link to the executable.
    _home: Option<Scratch>,
}

impl Program {
    /// A command that runs it in `folder`, where any file that it writes will do no harm.
    pub fn command(&self, folder: &Path) -> Command {
        let mut command = Command::new(&self.executable);
        command.args(&self.arguments).current_dir(folder);
        command.envs(self.backtrace.iter().map(|style| ("RUST_BACKTRACE", style)));
        command
    }

    /// Runs a `command` of this helper, beside any other work.
    pub(super) fn run(
        &self,
        command: Command,
        input: Option<&Path>,
        output: &Path,
        limits: Limits,
    ) -> Result<Run> {
        let mut run = beside_others(|| run::with_files(command, input, output, limits))?;
        run.stderr = self.relocate(&run.stderr);
        Ok(run)
    }

    /// `stderr`, with each place in the bundle given in the file that it was written in.
    pub(super) fn relocate(&self, stderr: &str) -> String {
        match &self.places {
            Some(places) => places.relocate(stderr),
            None => stderr.to_owned(),
        }
    }

    pub(crate) fn places(&self) -> Option<&Arc<Places>> {
        self.places.as_ref()
    }

    /// The `judged` solution once more, but one that prints a backtrace in `style` if it panics.
    pub(crate) fn traced(
        builder: &Builder,
        problem: &Problem,
        judged: &Solution,
        profile: Profile,
        purpose: Purpose,
        style: OsString,
    ) -> Result<Self> {
        let program = judged.program.as_ref().context("it does not compile")?;
        let home = Scratch::new(&Scratch::home(builder.workspace))?;
        let symbols = Symbols {
            files: &[SourceFile::root(&judged.build.bundle.text, FILE_NAME)],
            edition: problem.package.edition,
            profile,
            purpose,
        };
        Ok(Self {
            name: program.name.clone(),
            executable: builder
                .compiler
                .compile_with_symbols(symbols, home.path())?,
            arguments: Vec::new(),
            places: program.places.clone(),
            backtrace: Some(style),
            identity: program.identity.clone(),
            _home: Some(home),
        })
    }

    pub(super) fn rust(
        builder: &Builder,
        package: &Package,
        source: &Path,
        profile: Profile,
    ) -> Result<(Build, Option<Self>)> {
        let make = || builder.build(package, source, profile);
        let (build, program) = Self::linked(builder, source, make, |build| &build.executable)?;
        let places = Some(
            builder
                .places(package, source, profile, &build.bundle)
                .into(),
        );
        Ok((build, program.map(|program| Self { places, ..program })))
    }

    pub(super) fn cpp(
        builder: &Builder,
        source: &Path,
        options: &CppOptions,
    ) -> Result<(Compiled, Option<Self>)> {
        let make = || builder.compiler.compile_cpp(source, options);
        Self::linked(builder, source, make, |compiled| &compiled.executable)
    }

    pub(super) fn python(builder: &Builder, source: &Path) -> Result<Self> {
        static PYTHON: LazyLock<Option<PathBuf>> = LazyLock::new(find_python);
        let name = builder.workspace.relative(source).display().to_string();
        let options = ["-B", "-Xutf8", "-c", PYTHON_LAUNCHER].map(OsString::from);
        // It may import any module beside it.
        let mut modules = inputs::children(source.parent().unwrap_or(source));
        modules.retain(|file| file == source || file.extension().is_some_and(|it| it == "py"));
        let texts = Vec::from_iter(modules.iter().map(|file| fs::read(file).ok()));
        Ok(Self {
            identity: digest::key(&(source, texts, &*PYTHON)),
            executable: PYTHON.clone().with_context(|| {
                format!("{name} needs Python 3; install it, and put it on the PATH")
            })?,
            arguments: options.into_iter().chain([source.into()]).collect(),
            name,
            places: None,
            backtrace: None,
            _home: None,
        })
    }

    /// Compiles with `make`, and takes a link to the executable, which a full cache cannot drop.
    fn linked<Made>(
        builder: &Builder,
        source: &Path,
        make: impl Fn() -> Result<Made>,
        executable_of: fn(&Made) -> &Option<Entry>,
    ) -> Result<(Made, Option<Self>)> {
        let home = Scratch::new(&Scratch::home(builder.workspace))?;
        let made = make()?;
        let Some(cached) = executable_of(&made) else {
            return Ok((made, None));
        };
        let executable = home.path().join(cached.file_name().unwrap_or_default());
        fs::hard_link(cached, &executable)
            .or_else(|_| fs::copy(cached, &executable).map(drop))
            .with_context(|| format!("cannot copy {}", cached.display()))?;
        let program = Self {
            name: builder.workspace.relative(source).display().to_string(),
            // The cache names a program by all that it is made from.
            identity: digest::key(cached),
            executable,
            arguments: Vec::new(),
            places: None,
            backtrace: None,
            _home: Some(home),
        };
        Ok((made, Some(program)))
    }
}

/// The interpreter itself: a version manager's shim is slow, and Windows has one that only
/// advertises its store.
fn find_python() -> Option<PathBuf> {
    ["python3", "python", "py"].into_iter().find_map(|name| {
        let mut command = Command::new(name);
        command.args(["-Xutf8", "-c", "import sys; print(sys.executable)"]);
        let path = PathBuf::from(run::answer(command).ok()?);
        path.is_absolute().then_some(path)
    })
}

/// The best build for the backtrace of a panic that took the judged one `cpu` to reach.
pub(crate) fn backtrace_after(cpu: Duration) -> Purpose {
    match cpu < SHORT_RUN {
        true => Purpose::ExactBacktrace,
        false => Purpose::FastBacktrace,
    }
}
