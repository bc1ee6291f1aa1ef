//! Compiles a bundle again with debug information, for a backtrace, a debugger or a profiler.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail};
use walkdir::WalkDir;

use super::compiler::{Compiler, executable_name, key_of, variables_read_by, without_settings};
use super::messages::FILE_NAME;
use crate::files;
use crate::run::Scratch;
use crate::workspace::{Edition, Profile};

/// Where Windows and macOS keep debug information, beside the executable.
const SIDE_FILES: [&str; 2] = ["Main.pdb", "Main.dSYM"];
/// Keeps LLVM from sharing the code of two calls, which would then be on no line.
const KEEP_CALLS_APART: [&str; 2] = [
    "-Cllvm-args=-sink-common-insts=false",
    "-Cllvm-args=-enable-tail-merge=false",
];

/// What debug information is wanted for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// Timing: the judge's optimisation, and line tables.
    Profiler,
    /// Stepping: no optimisation, and variables too.
    Debugger,
    /// A backtrace with every frame, of a short run: no optimisation.
    ExactBacktrace,
    /// A backtrace of a run that may be long. A call that ends its function may have no frame.
    FastBacktrace,
}

/// A build with debug information, of a bundle that is known to compile.
#[derive(Debug, Clone, Copy)]
pub struct Symbols<'a> {
    /// The first is the crate's root, and its path is [`FILE_NAME`].
    pub files: &'a [SourceFile],
    pub edition: Edition,
    pub profile: Profile,
    pub purpose: Purpose,
}

/// One file of a program.
#[derive(Debug, Hash)]
pub struct SourceFile {
    /// Where it is compiled, from the compiler's folder.
    pub path: PathBuf,
    /// What the debug information calls it.
    pub original: PathBuf,
    pub text: String,
}

impl SourceFile {
    /// A whole bundle, to be called `original`.
    pub fn root(text: &str, original: impl Into<PathBuf>) -> Self {
        Self {
            path: FILE_NAME.into(),
            original: original.into(),
            text: text.to_owned(),
        }
    }
}

impl Compiler {
    /// Makes `build`, and puts it in `folder`, where the cache's limit does not reach.
    pub(crate) fn compile_with_symbols(&self, build: Symbols, folder: &Path) -> Result<PathBuf> {
        let mut command = self.rustc_with_symbols(build);
        let job = (build.files, &self.toolchain);
        let texts = String::from_iter(build.files.iter().map(|file| file.text.as_str()));
        let key = key_of(&command, &job, &variables_read_by(&texts));
        let scratch = Scratch::new(&self.scratch_home)?;
        let cached = self.cache.get(&key).and_then(|entry| entry.executable);
        let entry = cached.as_deref().and_then(Path::parent);
        // Another build may push it out at any time.
        if entry.is_some_and(|entry| link_program(entry, folder, &scratch).is_ok()) {
            return Ok(folder.join(executable_name()));
        }

        let mut rename = |from: &Path, to: &Path| {
            let (from, to) = (from.display(), to.display());
            command.arg(format!("--remap-path-prefix={from}={to}"));
        };
        rename(scratch.path(), Path::new("."));
        rename(&scratch.path().canonicalize()?, Path::new("."));
        for file in build.files {
            rename(&file.path, &file.original);
            files::write_atomically(&scratch.path().join(&file.path), &file.text)?;
        }
        let compiled = self.run(command, &scratch)?;
        if compiled.executable.is_none() {
            let said = compiled.diagnostics();
            bail!("the program does not compile with debug information\n{said}");
        }
        link_program(scratch.path(), folder, &scratch)
            .with_context(|| format!("cannot put the program in {}", folder.display()))?;
        if let Some(cached) = self.cache.put(&key, compiled)?.executable {
            for name in SIDE_FILES {
                let _ = fs::rename(scratch.join(name), cached.with_file_name(name));
            }
        }
        Ok(folder.join(executable_name()))
    }

    fn rustc_with_symbols(&self, build: Symbols) -> Command {
        let (is_optimised, flags): (bool, &[&str]) = match build.purpose {
            Purpose::Profiler => (true, &[]),
            Purpose::FastBacktrace => (true, &KEEP_CALLS_APART),
            Purpose::Debugger | Purpose::ExactBacktrace => (false, &[]),
        };
        let judges = self.rustc(build.edition, build.profile);
        let mut command = without_settings(Command::new(judges.get_program()));
        command.args((judges.get_args()).filter(|&flag| is_optimised || flag != "-O"));
        command.args(flags).arg("--cap-lints=allow");
        command.arg(match build.purpose {
            Purpose::Debugger => "-Cdebuginfo=2",
            _ => "-Cdebuginfo=1",
        });
        // Without optimisation, rustc would turn them on by itself.
        if build.profile == Profile::Judge && !is_optimised {
            command.arg("-Cdebug-assertions=off");
        }
        // Lays a macro's code on the line of its call, as happens for another crate's.
        let minor = self.version.split('.').nth(1);
        if minor.and_then(|minor| minor.parse().ok()) >= Some(80) {
            command.arg("-Ccollapse-macro-debuginfo=yes");
        }
        command
    }
}

/// Links the program in the folder `from`, with its side files, into `to`. Each file is replaced in
/// one step, so an earlier program there may still be running.
fn link_program(from: &Path, to: &Path, drafts: &Scratch) -> io::Result<()> {
    let side_files = SIDE_FILES.map(|name| from.join(name));
    let present = side_files.into_iter().filter(|path| path.exists());
    let paths = present.chain([from.join(executable_name())]);
    for entry in paths.flat_map(WalkDir::new) {
        let entry = entry?;
        let target = to.join(entry.path().strip_prefix(from).unwrap_or(entry.path()));
        if entry.file_type().is_file() {
            let draft = drafts.join("baek-draft");
            // A rename onto another link to the same file leaves both.
            let _ = fs::remove_file(&draft);
            fs::hard_link(entry.path(), &draft)
                .or_else(|_| fs::copy(entry.path(), &draft).map(drop))?;
            fs::create_dir_all(target.parent().unwrap_or(to))?;
            fs::rename(draft, target)?;
        }
    }
    Ok(())
}
