//! One problem: its number, its limits, and the Cargo package that solves it.

use std::cell::LazyCell;
use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use anyhow::{Result, bail};
use serde::{Deserialize, Deserializer, Serialize};

use super::{MOST_MEMORY_MB, MOST_TIME_MS, Manifest, Stated, StatedLimits, Workspace, section};
use crate::workspace::corpus::Corpus;

const WORKSPACE_EDITION: [&str; 3] = ["workspace", "package", "edition"];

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
    /// Its limits, from the manifest or else from the corpus.
    pub stated: StatedLimits,
    /// The most CPU time that the solution may take on one case.
    pub time_limit: Duration,
    /// The most memory that the judge may count for the solution, with what Rust gets on top.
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
    #[serde(deserialize_with = "section::count::<_, MOST_TIME_MS>")]
    time_limit_ms: Option<u64>,
    #[serde(deserialize_with = "section::count::<_, MOST_MEMORY_MB>")]
    memory_limit_mb: Option<u64>,
    #[serde(deserialize_with = "section::count::<_, MOST_TIME_MS>")]
    rust_time_limit_ms: Option<u64>,
    #[serde(deserialize_with = "section::count::<_, MOST_MEMORY_MB>")]
    rust_memory_limit_mb: Option<u64>,
    #[serde(deserialize_with = "section::flag")]
    extra_time: Option<bool>,
    #[serde(deserialize_with = "section::flag")]
    extra_memory: Option<bool>,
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

    /// The limits of the problem `id`. A corpus that cannot be read is reported with the helpers.
    fn limits(&self, workspace: &Workspace, id: ProblemId) -> StatedLimits {
        let known = LazyCell::new(|| Some(Corpus::of(workspace).ok()??.entry(id)?.metadata().0));
        let known_time = || Stated::usable(known.as_ref()?.time_limit_ms, MOST_TIME_MS);
        let known_memory = || Stated::usable(known.as_ref()?.memory_limit_mb, MOST_MEMORY_MB);
        StatedLimits {
            time_ms: Stated {
                general: self.time_limit_ms.or_else(known_time),
                for_rust: self.rust_time_limit_ms,
                has_no_extra: self.extra_time == Some(false),
            },
            memory_mb: Stated {
                general: self.memory_limit_mb.or_else(known_memory),
                for_rust: self.rust_memory_limit_mb,
                has_no_extra: self.extra_memory == Some(false),
            },
        }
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
        let stated = written.limits(workspace, id);
        let (time_limit, memory_limit_mb) = stated.for_rust();
        Ok(Self {
            id,
            title: written.title,
            stated,
            time_limit,
            memory_limit_mb,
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
        let edition = match manifest.get(&["package", "edition", "workspace"]) {
            Some(_) => Edition::under(&workspace.manifest, &WORKSPACE_EDITION)?,
            None => Edition::under(&manifest, &["package", "edition"])?,
        };
        let edition = edition.unwrap_or(Edition::Rust2015);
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

impl Workspace {
    /// The edition of a new problem.
    pub fn edition(&self) -> Result<Edition> {
        let edition = Edition::under(&self.manifest, &WORKSPACE_EDITION)?;
        Ok(edition.unwrap_or(Edition::Rust2021))
    }
}

impl Edition {
    /// The edition that `manifest` gives under `keys`, if any.
    fn under(manifest: &Manifest, keys: &[&str]) -> Result<Option<Self>> {
        match manifest
            .get(keys)
            .map(|year| year.as_str().and_then(Self::from_year))
        {
            Some(None) => bail!(
                "{}: unknown `edition`; make it \"2015\", \"2018\", \"2021\" or \"2024\"",
                manifest.path.display()
            ),
            edition => Ok(edition.flatten()),
        }
    }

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
