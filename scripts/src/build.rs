//! The one path from a program's source to an executable: bundle it, then compile the bundle.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::bundle::{self, Bundle, Bundler, Differences, IN_LIBRARY, Options};
use crate::compile::{Compiled, Compiler, Profile};
use crate::workspace::{Package, ProblemId, Workspace};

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
    /// A compile error is a [`Build`] without an executable; `Err` means that there is no bundle.
    pub fn build(&self, package: &Package, source: &Path, profile: Profile) -> Result<Build> {
        let options = Options {
            profile,
            minify: self.minify,
            whole: false,
            differences: Differences::of_this_machine(),
        };
        let mut trimmed: Build = self.attempt(package, source, options)?;
        if trimmed.executable.is_some() || trimmed.bundle.parts.len() == 1 {
            return Ok(trimmed);
        }
        // The compiler is the safety net under the walk that drops unused code.
        if let Ok(mut whole) = self.attempt(
            package,
            source,
            Options {
                whole: true,
                ..options
            },
        ) {
            if whole.executable.is_some() {
                whole.warnings.push(
                    "the bundle compiles only with its libraries whole, so unused code stays in it"
                        .to_owned(),
                );
                return Ok(whole);
            }
            // Only with every method there can the compiler suggest the one that was meant.
            if !blames_a_library(&whole.diagnostics) {
                return Ok(whole);
            }
        }
        if blames_a_library(&trimmed.diagnostics) {
            match self.bundler().library_errors(package)? {
                Some(errors) => trimmed.diagnostics = errors,
                None => trimmed.diagnostics += &self.library_advice(package),
            }
        }
        Ok(trimmed)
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

    fn attempt(&self, package: &Package, source: &Path, options: Options) -> Result<Build> {
        let (bundle, warnings) = self.bundler().bundle(package, source, options)?;
        let Compiled {
            executable,
            diagnostics,
        } = self
            .compiler
            .compile(&bundle.text, package.edition, options.profile)?;
        let mut diagnostics: String = without_library_warnings(&relocated(
            &diagnostics,
            &bundle,
            self.workspace.relative(source),
        ));
        for (file, line) in bundle.module_files.iter().filter(|_| executable.is_none()) {
            diagnostics += &format!(
                "note: line {line} holds all of {}; `cargo check` gives the lines in it\n",
                self.workspace.relative(file).display()
            );
        }
        Ok(Build {
            bundle,
            executable,
            diagnostics,
            warnings,
        })
    }

    fn library_advice(&self, package: &Package) -> String {
        format!(
            "\nnote: Cargo builds the libraries, but they fail as modules of one file, with {} and edition {}. \
             If they need a newer edition, raise `edition` in {}; docs/bundling.md lists the other causes\n",
            self.compiler.version,
            package.edition,
            self.workspace.relative(&package.manifest.path).display()
        )
    }
}

/// Removes `submit/ID.rs`, so that whatever fails next leaves no stale file to send by mistake.
pub fn withdraw_submission(workspace: &Workspace, id: ProblemId) -> Result<()> {
    let path: PathBuf = workspace.submission_path(id);
    match fs::remove_file(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        result => result.with_context(|| format!("cannot remove the old {}", path.display())),
    }
}

/// `diagnostics`, with each place in `Main.rs` given as the user's file or as a library.
fn relocated(diagnostics: &str, bundle: &Bundle, source: &Path) -> String {
    let relocate = |text: &str| -> Option<String> {
        let (arrow, place) = text
            .split_once(" Main.rs:")
            .filter(|(arrow, _)| matches!(arrow.trim(), "-->" | ":::"))?;
        let line: usize = place.split(':').next()?.parse().ok()?;
        Some(format!(
            "{arrow} {}:{place}",
            bundle::origin(&bundle.parts, line, source.display())
        ))
    };
    diagnostics
        .lines()
        .map(|text| relocate(text).unwrap_or_else(|| text.to_owned()) + "\n")
        .collect()
}

/// Whether a diagnostic is of this `level`, and its own place, not a note's, is in a library.
fn is_about_library(diagnostic: &str, level: &str) -> bool {
    diagnostic.starts_with(level)
        && diagnostic
            .lines()
            .nth(1)
            .is_some_and(|place| place.contains(IN_LIBRARY))
}

fn blames_a_library(diagnostics: &str) -> bool {
    diagnostics
        .split_inclusive("\n\n")
        .any(|diagnostic| is_about_library(diagnostic, "error"))
}

/// The compiler does not lint what another crate's macro expands to, but now it is the same crate.
fn without_library_warnings(diagnostics: &str) -> String {
    let is_count = |diagnostic: &str| {
        diagnostic.starts_with("warning: ") && diagnostic.trim_end().ends_with(" emitted")
    };
    let all = diagnostics.split_inclusive("\n\n");
    all.filter(|diagnostic| !is_about_library(diagnostic, "warning") && !is_count(diagnostic))
        .collect()
}
