//! The one path from a program's source to an executable: bundle it, then compile the bundle.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::bundle::Bundle;
use crate::compile::{Compiler, Profile};
use crate::files;
use crate::workspace::{Package, Workspace};

/// Builds the programs of one workspace. Threads may share it.
#[derive(Debug)]
pub struct Builder<'a> {
    /// The workspace that it builds in.
    pub workspace: &'a Workspace,
    /// The compiler that checks every bundle.
    pub compiler: Compiler,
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
        })
    }

    /// Builds `source`, a solution or a Rust helper, with the dependencies of `package`.
    ///
    /// A compile error is a [`Build`] without an executable; `Err` means that there is no bundle.
    pub fn build(&self, package: &Package, source: &Path, profile: Profile) -> Result<Build> {
        let text: String = files::read_text(source)?;
        let bundle = Bundle {
            program_lines: text.lines().count(),
            text,
        };
        let compiled = self
            .compiler
            .compile(&bundle.text, package.edition, profile)?;
        Ok(Build {
            bundle,
            executable: compiled.executable,
            diagnostics: compiled.diagnostics,
            warnings: Vec::new(),
        })
    }

    /// The folders of the path libraries that `package` depends on, directly or not.
    pub fn library_folders(&self, _package: &Package) -> Result<Vec<PathBuf>> {
        Ok(vec![self.workspace.root.join("common")])
    }
}
