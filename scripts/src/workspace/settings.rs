//! The workspace's settings, and what is assumed where it has none.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, ensure};
use serde::{Deserialize, Deserializer};

use super::{BOJ, Edition, Manifest, RustVersion, Workspace, section};

/// Assumed: the judge does not publish its limit on the size of a source file.
const SOURCE_LIMIT_BYTES: u64 = 524_288;
const CACHE_LIMIT_MB: u64 = 1024;

/// `[workspace.metadata.baek]`, with defaults filled in.
#[derive(Debug, Clone, Hash)]
pub struct Settings {
    /// The judge's compiler, as a rustup toolchain or a path; `None` is the `rustc` on the `PATH`.
    pub rustc: Option<String>,
    /// The version of the judge's compiler, in place of those in [`BOJ`].
    pub judge_rust: Option<RustVersion>,
    /// The largest file that the judge accepts.
    pub source_limit_bytes: u64,
    /// The file that new solutions start as, in place of the built-in one.
    pub template: Option<PathBuf>,
    /// The size that all of `target/baek` is kept within.
    pub cache_limit_mb: u64,
}

/// What one call of a compiler may use.
#[derive(Debug, Clone, Copy)]
pub struct Allowance {
    /// By the clock.
    pub time: Duration,
    pub memory_mb: u64,
}

impl Default for Allowance {
    fn default() -> Self {
        Self {
            time: Duration::from_secs(60),
            memory_mb: 4096,
        }
    }
}

/// The table as it is written.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
struct Written {
    #[serde(deserialize_with = "section::text")]
    rustc: Option<String>,
    #[serde(deserialize_with = "version")]
    judge_rust: Option<RustVersion>,
    #[serde(deserialize_with = "section::count::<_, { 1 << 30 }>")]
    source_limit_bytes: Option<u64>,
    #[serde(deserialize_with = "section::text")]
    template: Option<String>,
    #[serde(deserialize_with = "section::count::<_, { 1 << 24 }>")]
    cache_limit_mb: Option<u64>,
    #[serde(deserialize_with = "section::count::<_, 3_600_000>")]
    compile_time_limit_ms: Option<u64>,
    #[serde(deserialize_with = "section::count::<_, { 1 << 20 }>")]
    compile_memory_limit_mb: Option<u64>,
    #[serde(deserialize_with = "section::names")]
    dependencies: Option<Vec<String>>,
    #[serde(deserialize_with = "section::text")]
    corpus: Option<String>,
}

impl Written {
    fn read(manifest: &Manifest) -> Result<Self> {
        section::read(manifest, &["workspace", "metadata", "baek"])
    }
}

fn version<'de, D: Deserializer<'de>>(value: D) -> Result<Option<RustVersion>, D::Error> {
    let wanted = "a version of Rust in double quotes, such as \"1.90\"";
    let is_version = |text: &String| text.parse::<RustVersion>().is_ok();
    Ok(section::checked(value, wanted, is_version)?.and_then(|text| text.parse().ok()))
}

impl Settings {
    /// The version that files in `edition` are held to, unless the setting `rustc` decides.
    pub fn judges_rust(&self, edition: Edition) -> Option<RustVersion> {
        let version = self.judge_rust.unwrap_or(BOJ.compiler(edition));
        self.rustc.is_none().then_some(version)
    }

    pub(super) fn read(manifest: &Manifest, root: &Path) -> Result<Self> {
        let written = Written::read(manifest)?;
        Ok(Self {
            rustc: written.rustc,
            judge_rust: written.judge_rust,
            source_limit_bytes: written.source_limit_bytes.unwrap_or(SOURCE_LIMIT_BYTES),
            template: written.template.map(|path| root.join(path)),
            cache_limit_mb: written.cache_limit_mb.unwrap_or(CACHE_LIMIT_MB),
        })
    }
}

impl Workspace {
    /// The settings `compile-time-limit-ms` and `compile-memory-limit-mb`.
    pub(crate) fn compile_allowance(&self) -> Result<Allowance> {
        let (written, usual) = (Written::read(&self.manifest)?, Allowance::default());
        Ok(Allowance {
            time: written
                .compile_time_limit_ms
                .map_or(usual.time, Duration::from_millis),
            memory_mb: written.compile_memory_limit_mb.unwrap_or(usual.memory_mb),
        })
    }

    /// The setting `corpus`, as an absolute path.
    pub(crate) fn corpus_folder(&self) -> Result<Option<PathBuf>> {
        let folder = Written::read(&self.manifest)?.corpus;
        Ok(folder.map(|folder| self.root.join(folder)))
    }

    /// The setting `dependencies`, if it is set: which of `[workspace.dependencies]` a new problem
    /// gets. Each name is in that table, and comes once.
    pub(crate) fn new_problem_dependencies(&self) -> Result<Option<Vec<String>>> {
        let Some(listed) = Written::read(&self.manifest)?.dependencies else {
            return Ok(None);
        };
        let mut names = Vec::new();
        for name in listed {
            ensure!(
                self.manifest
                    .get(&["workspace", "dependencies", &name])
                    .is_some(),
                "{}: `dependencies` in [workspace.metadata.baek] names {name:?}; add it to [workspace.dependencies]",
                self.manifest.path.display()
            );
            if !names.contains(&name) {
                names.push(name);
            }
        }
        Ok(Some(names))
    }
}
