//! Finds the real `rustc` and learns its version, usually without starting any process.
//!
//! The `rustc` on the `PATH` is most often rustup's proxy, whose start-up costs more than all the
//! rest of an unchanged test. Its answer is remembered with a stamp of everything that it consults.

use std::env::{self, consts::EXE_SUFFIX};
use std::fs;
use std::path::{self, Path, PathBuf};
use std::process::{Command, Output, Stdio};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::files;
use crate::workspace::Workspace;

/// One installed compiler.
#[derive(Debug, Serialize, Deserialize)]
pub struct Toolchain {
    pub rustc: PathBuf,
    /// What `rustc -vV` prints.
    description: String,
    stamp: String,
}

/// The way to a compiler.
#[derive(Debug)]
enum Route<'a> {
    /// Through this `rustup`, to the named toolchain or to the one that it picks.
    Rustup(PathBuf, Option<&'a str>),
    /// Straight to this program.
    Direct(PathBuf),
}

impl Toolchain {
    /// The compiler that the `rustc` setting names.
    pub fn find(workspace: &Workspace) -> Result<Self> {
        let found = Route::of(workspace).and_then(|route| Self::recall_or_ask(&route, workspace));
        found.with_context(|| match &workspace.settings.rustc {
            Some(setting) => format!(
                "{}: cannot use `rustc = {setting:?}`; install that compiler, or correct the setting",
                workspace.manifest.path.display()
            ),
            None => "cannot find a working rustc; install Rust from https://rustup.rs".to_owned(),
        })
    }

    /// Such as `rustc 1.63.0 (4b91a6ea7 2022-08-08)`.
    pub fn version(&self) -> &str {
        self.description.lines().next().unwrap_or_default()
    }

    /// Such as `x86_64-unknown-linux-gnu`.
    pub fn host(&self) -> &str {
        let mut lines = self.description.lines();
        lines
            .find_map(|line| line.strip_prefix("host: "))
            .unwrap_or_default()
    }

    /// Differs between any two compilers, even of one version.
    pub fn identity(&self) -> String {
        format!("{}{}", self.description, self.stamp)
    }

    fn recall_or_ask(route: &Route, workspace: &Workspace) -> Result<Self> {
        let root: &Path = &workspace.root;
        let memo: PathBuf = workspace
            .cache_dir()
            .join("toolchains")
            .join(route.digest(root));
        let recalled: Option<Self> = fs::read(&memo)
            .ok()
            .and_then(|json| serde_json::from_slice(&json).ok());
        if let Some(toolchain) = recalled.filter(|known| known.stamp == files::stamp(&known.rustc))
        {
            return Ok(toolchain);
        }
        let rustc: PathBuf = match route {
            Route::Direct(rustc) => rustc.clone(),
            Route::Rustup(rustup, name) => {
                let mut arguments: Vec<&str> = vec!["which", "rustc"];
                arguments.extend(name.iter().flat_map(|name| ["--toolchain", name]));
                answer(rustup, &arguments, root)?.into()
            }
        };
        let toolchain = Self {
            stamp: files::stamp(&rustc),
            description: answer(&rustc, &["-vV"], root)?,
            rustc,
        };
        ensure!(
            !toolchain.host().is_empty(),
            "{} is not a Rust compiler",
            toolchain.rustc.display()
        );
        // A wrapper or a version manager's shim may start another compiler tomorrow.
        if !toolchain.is_wrapper(root)
            && let Ok(json) = serde_json::to_vec(&toolchain)
        {
            files::write_atomically(&memo, json)?;
        }
        Ok(toolchain)
    }

    fn is_wrapper(&self, root: &Path) -> bool {
        let real = answer(&self.rustc, &["--print", "sysroot"], root)
            .map(|sysroot| files::stamp(&rustc_in(Path::new(&sysroot))));
        real.ok().as_ref() != Some(&self.stamp)
    }
}

impl<'a> Route<'a> {
    fn of(workspace: &'a Workspace) -> Result<Self> {
        let rustc: PathBuf = match workspace.settings.rustc.as_deref() {
            None => on_path("rustc").context("it is not on the PATH")?,
            Some(path) if path.contains(path::is_separator) => match workspace.root.join(path) {
                folder if folder.is_dir() => rustc_in(&folder),
                file => file,
            },
            Some(name) => {
                let rustup: PathBuf = on_path("rustup").context(
                    "a name with no / in it is a rustup toolchain, and rustup is not on the PATH",
                )?;
                return Ok(Self::Rustup(rustup, Some(name)));
            }
        };
        // The proxy is a link to the `rustup` beside it, or a copy of it.
        let rustup: PathBuf = rustc.with_file_name(format!("rustup{EXE_SUFFIX}"));
        Ok(match (rustc.metadata(), rustup.metadata()) {
            (Ok(one), Ok(other)) if one.len() == other.len() => Self::Rustup(rustup, None),
            _ => Self::Direct(rustc),
        })
    }

    /// Changes whenever the route may lead to another file.
    fn digest(&self, root: &Path) -> String {
        let mut parts: Vec<String> = vec![format!("{self:?} {root:?}")];
        if let Self::Rustup(..) = self {
            let home: PathBuf = env::var_os("RUSTUP_HOME").map_or_else(
                || env::home_dir().unwrap_or_default().join(".rustup"),
                PathBuf::from,
            );
            let overrides = root.ancestors().flat_map(|folder| {
                ["rust-toolchain", "rust-toolchain.toml"].map(|name| folder.join(name))
            });
            let settings = ["settings.toml", "toolchains"].map(|name| home.join(name));
            parts.extend(overrides.chain(settings).map(|path| files::stamp(&path)));
            parts.push(format!("{:?}", env::var_os("RUSTUP_TOOLCHAIN")));
        }
        files::digest(parts)
    }
}

fn rustc_in(toolchain_folder: &Path) -> PathBuf {
    toolchain_folder
        .join("bin")
        .join(format!("rustc{EXE_SUFFIX}"))
}

/// The program that a shell would start as `name`.
pub fn on_path(name: &str) -> Option<PathBuf> {
    env::split_paths(&env::var_os("PATH")?)
        .map(|folder| folder.join(format!("{name}{EXE_SUFFIX}")))
        .find(|path| path.is_file())
        .and_then(|path| path::absolute(path).ok())
}

/// What a short command prints when it is run in `folder`.
pub fn answer(program: &Path, arguments: &[&str], folder: &Path) -> Result<String> {
    let Output {
        status,
        stdout,
        stderr,
    } = Command::new(program)
        .args(arguments)
        .current_dir(folder)
        .env("RUSTUP_AUTO_INSTALL", "0")
        .env_remove("RUST_BACKTRACE")
        .stdin(Stdio::null())
        .output()
        .with_context(|| format!("cannot run {}", program.display()))?;
    ensure!(
        status.success(),
        "`{} {}` failed\n{}",
        program.display(),
        arguments.join(" "),
        String::from_utf8_lossy(&stderr).trim()
    );
    Ok(String::from_utf8_lossy(&stdout).trim().to_owned())
}
