//! The third stage: compiles one file with the judge's command.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

use crate::files;
use crate::workspace::{Edition, Workspace};

/// How a program is built.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Profile {
    /// Exactly as the judge does.
    Judge,
    /// With overflow checks, debug assertions and `cfg(local)` as well.
    Debug,
}

/// What the compiler made of a file.
#[derive(Debug, Clone)]
pub struct Compiled {
    /// The program, or `None` if the file does not compile.
    pub executable: Option<PathBuf>,
    /// Errors and warnings, as rustc words them. They call the file `Main.rs`.
    pub diagnostics: String,
}

/// The compiler that stands in for the judge's.
#[derive(Debug)]
pub struct Compiler {
    cache: PathBuf,
    /// What `rustc --version` prints, such as `rustc 1.63.0 (4b91a6ea7 2022-08-08)`.
    pub version: String,
}

impl Compiler {
    /// Finds the compiler that the workspace's settings name.
    pub fn find(workspace: &Workspace) -> Result<Self> {
        let output = Command::new("rustc")
            .arg("--version")
            .output()
            .context("cannot run rustc")?;
        let version = String::from_utf8_lossy(&output.stdout).trim().to_owned();
        Ok(Self {
            cache: workspace.cache_dir().join("programs"),
            version,
        })
    }

    /// Compiles `source`. A compile error is a result; `Err` means that rustc could not be run.
    pub fn compile(&self, source: &str, edition: Edition, profile: Profile) -> Result<Compiled> {
        let folder = self
            .cache
            .join(files::digest([source, &format!("{edition} {profile:?}")]));
        files::write_atomically(&folder.join("Main.rs"), source)?;
        let mut command = Command::new("rustc");
        command.args([
            "--edition",
            &edition.to_string(),
            "-O",
            "-o",
            "Main",
            "Main.rs",
        ]);
        if profile == Profile::Debug {
            command.args(["-Coverflow-checks", "-Cdebug-assertions", "--cfg", "local"]);
        }
        let output = command
            .current_dir(&folder)
            .output()
            .context("cannot run rustc")?;
        Ok(Compiled {
            executable: output.status.success().then(|| folder.join("Main")),
            diagnostics: String::from_utf8_lossy(&output.stderr).into_owned(),
        })
    }
}
