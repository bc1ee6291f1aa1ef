//! One problem: its number, its limits, and the Cargo package that solves it.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use anyhow::{Result, bail};
use serde::{Deserialize, Deserializer, Serialize};

use super::{Manifest, Workspace, section};

/// The limits of a problem whose manifest gives none.
const TIME_LIMIT_MS: u64 = 2000;
const MEMORY_LIMIT_MB: u64 = 256;

/// A problem's number on the judge. Being a number, it is safe in any path or link.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ProblemId(u32);

impl FromStr for ProblemId {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.parse::<u32>() {
            Ok(number) if number > 0 && !text.starts_with('+') => Ok(Self(number)),
            _ => bail!(
                "{text:?} is not a problem's number; give the digits from its address, as in 1000"
            ),
        }
    }
}

impl fmt::Display for ProblemId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// A problem, as `problems/ID/Cargo.toml` describes it.
#[derive(Debug, Clone)]
pub struct Problem {
    /// The number that names its folders and its page.
    pub id: ProblemId,
    /// Its name, as the user or the page gave it.
    pub title: Option<String>,
    /// The most CPU time that one case may take.
    pub time_limit: Duration,
    /// The most memory that one case may take.
    pub memory_limit_mb: u64,
    /// How far numbers may differ from the expected ones, absolutely or relatively.
    pub tolerance: Option<f64>,
    /// The package that the solution and its Rust helpers are built in.
    pub package: Package,
    /// `problems/ID/src/main.rs`.
    pub solution: PathBuf,
    /// `testcases/ID`, which need not exist.
    pub cases_dir: PathBuf,
}

/// `[package.metadata.baek]`, as it is written.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
struct Written {
    #[serde(deserialize_with = "section::text")]
    title: Option<String>,
    #[serde(deserialize_with = "section::count::<_, 3_600_000>")]
    time_limit_ms: Option<u64>,
    #[serde(deserialize_with = "section::count::<_, { 1 << 20 }>")]
    memory_limit_mb: Option<u64>,
    #[serde(deserialize_with = "section::non_negative")]
    tolerance: Option<f64>,
    #[serde(deserialize_with = "CheckerStyle::setting")]
    checker_style: Option<CheckerStyle>,
    #[serde(deserialize_with = "section::file_names")]
    corpus_ignore: Option<Vec<String>>,
}

impl Written {
    fn read(manifest: &Manifest) -> Result<Self> {
        section::read(manifest, &["package", "metadata", "baek"])
    }
}

/// How a checker is called, and how it rejects.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CheckerStyle {
    /// `checker INPUT OUTPUT ANSWER`, with an exit code for each verdict.
    #[default]
    Testlib,
    /// `checker INPUT ANSWER OUTPUT`, where any failure rejects.
    Boj,
}

impl CheckerStyle {
    fn setting<'de, D: Deserializer<'de>>(value: D) -> Result<Option<Self>, D::Error> {
        section::checked(value, "\"testlib\" or \"boj\"", |_| true)
    }
}

impl Problem {
    /// The setting `checker-style`.
    pub(crate) fn checker_style(&self) -> Result<CheckerStyle> {
        Ok(Written::read(&self.package.manifest)?
            .checker_style
            .unwrap_or_default())
    }

    /// The setting `corpus-ignore`: the names of the corpus's files that are set aside.
    pub(crate) fn corpus_ignore(&self) -> Result<Vec<String>> {
        let names = Written::read(&self.package.manifest)?.corpus_ignore;
        Ok(names.unwrap_or_default())
    }

    pub(super) fn read(workspace: &Workspace, id: ProblemId) -> Result<Self> {
        let folder = workspace.problem_dir(id);
        let manifest = Manifest::read(&folder.join("Cargo.toml"))?;
        let written = Written::read(&manifest)?;
        Ok(Self {
            id,
            title: written.title,
            time_limit: Duration::from_millis(written.time_limit_ms.unwrap_or(TIME_LIMIT_MS)),
            memory_limit_mb: written.memory_limit_mb.unwrap_or(MEMORY_LIMIT_MB),
            tolerance: written.tolerance,
            solution: folder.join("src").join("main.rs"),
            cases_dir: workspace.cases_dir(id),
            package: Package::new(manifest, workspace)?,
        })
    }
}

/// What Cargo would build a problem's programs with.
#[derive(Debug, Clone)]
pub struct Package {
    /// The problem's `Cargo.toml`.
    pub manifest: Manifest,
    /// The edition that its programs are written in.
    pub edition: Edition,
}

impl Package {
    fn new(manifest: Manifest, workspace: &Workspace) -> Result<Self> {
        let file = manifest.path.display();
        if manifest.get(&["package"]).is_none() {
            bail!(
                "{file} has no [package] table; add one, with `name = \"boj-ID\"` and `edition = \"2021\"`"
            );
        }
        let year = match manifest.get(&["package", "edition", "workspace"]) {
            Some(_) => workspace.manifest.get(&["workspace", "package", "edition"]),
            None => manifest.get(&["package", "edition"]),
        };
        let edition = match year.map(|year| year.as_str().and_then(Edition::from_year)) {
            None => Edition::Rust2015,
            Some(Some(edition)) => edition,
            Some(None) => {
                bail!("{file}: unknown `edition`; make it \"2015\", \"2018\", \"2021\" or \"2024\"")
            }
        };
        Ok(Self { manifest, edition })
    }
}

/// A Rust edition. Each is a language of its own on the submit page.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Edition {
    Rust2015 = 2015,
    Rust2018 = 2018,
    Rust2021 = 2021,
    Rust2024 = 2024,
}

impl Edition {
    /// The edition that a manifest calls `year`.
    pub fn from_year(year: &str) -> Option<Self> {
        [
            Self::Rust2015,
            Self::Rust2018,
            Self::Rust2021,
            Self::Rust2024,
        ]
        .into_iter()
        .find(|edition| edition.to_string() == year)
    }
}

impl fmt::Display for Edition {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (*self as u32).fmt(formatter)
    }
}
