//! Asks Cargo about the stand-in package.
//!
//! `cargo metadata` gives the packages. Its features are the union over all platforms and over
//! build dependencies, so those come from `cargo tree`. `cargo check` runs only if a build script
//! has to.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use tempfile::TempDir;

use super::{Crate, CrateId, Graph, notice, package_env};
use crate::bundle::cache::Inputs;
use crate::workspace::Edition;

const JUDGE_TARGET: &str = "x86_64-unknown-linux-gnu";

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
    resolve: Resolve,
}

#[derive(Deserialize)]
pub struct Package {
    id: String,
    pub name: String,
    pub version: String,
    pub source: Option<String>,
    pub license: Option<String>,
    pub license_file: Option<PathBuf>,
    pub authors: Vec<String>,
    /// The registries that it may go to: none for `publish = false`.
    pub publish: Option<Vec<String>>,
    description: Option<String>,
    rust_version: Option<String>,
    manifest_path: PathBuf,
    targets: Vec<Target>,
}

#[derive(Deserialize)]
struct Target {
    name: String,
    kind: Vec<String>,
    src_path: PathBuf,
    edition: String,
}

#[derive(Deserialize)]
struct Resolve {
    root: String,
    nodes: Vec<Node>,
}

#[derive(Deserialize)]
struct Node {
    id: String,
    deps: Vec<Edge>,
}

#[derive(Deserialize)]
struct Edge {
    name: String,
    pkg: String,
    dep_kinds: Vec<EdgeKind>,
}

#[derive(Deserialize)]
struct EdgeKind {
    /// `None` for a normal dependency.
    kind: Option<String>,
}

/// What a build script told Cargo.
#[derive(Deserialize)]
struct BuildScript {
    package_id: String,
    cfgs: Vec<String>,
    env: Vec<(String, String)>,
    linked_libs: Vec<String>,
    out_dir: PathBuf,
}

impl Package {
    pub fn folder(&self) -> &Path {
        self.manifest_path.parent().unwrap_or(&self.manifest_path)
    }

    fn target(&self, kinds: &[&str]) -> Option<&Target> {
        self.targets.iter().find(|target| {
            target
                .kind
                .iter()
                .any(|kind| kinds.contains(&kind.as_str()))
        })
    }
}

/// Resolves the package that `manifest` describes, at the versions in `lock`.
pub fn resolve(
    cache: &Path,
    manifest: &str,
    lock: &str,
    key: String,
    inputs: &mut Inputs,
) -> Result<Graph> {
    let probe = Probe::create(cache, manifest, lock)
        .with_context(|| format!("cannot write in {}", cache.display()))?;
    let metadata: Metadata = serde_json::from_str(&probe.cargo(&[
        "metadata",
        "--format-version=1",
        "--filter-platform",
        JUDGE_TARGET,
    ])?)?;
    let features = probe.features()?;
    let is_scripted = |package: &Package| {
        package.target(&["custom-build"]).is_some() && features.contains_key(&label(package))
    };
    let scripts: Vec<BuildScript> = if metadata.packages.iter().any(is_scripted) {
        probe.build_scripts(cache)?
    } else {
        Vec::new()
    };

    let mut answers = Answers {
        metadata: &metadata,
        features,
        scripts,
        inputs,
        libraries: Vec::new(),
        ids: HashMap::new(),
    };
    let externs = answers.externs(&metadata.resolve.root)?;
    let cfgs: Vec<String> = answers
        .features
        .remove("baek-probe v0.0.0")
        .unwrap_or_default();
    Ok(Graph {
        libraries: answers.libraries,
        externs,
        cfgs,
        key,
    })
}

/// What Cargo says if the dependencies in `manifest` do not compile.
pub fn errors(cache: &Path, manifest: &str, lock: &str) -> Result<Option<String>> {
    let checked: Result<String> =
        Probe::create(cache, manifest, lock)?.cargo(&["check", "--release", &target_dir(cache)]);
    Ok(checked.err().map(|error| error.to_string()))
}

fn target_dir(cache: &Path) -> String {
    format!("--target-dir={}", cache.join("cargo").display())
}

/// A package as `cargo tree` names it.
fn label(package: &Package) -> String {
    format!("{} v{}", package.name, package.version)
}

/// The stand-in package, in a folder of its own.
struct Probe(TempDir);

impl Probe {
    fn create(cache: &Path, manifest: &str, lock: &str) -> std::io::Result<Self> {
        fs::create_dir_all(cache)?;
        let folder = TempDir::new_in(cache)?;
        for (name, contents) in [
            ("Cargo.toml", manifest),
            ("Cargo.lock", lock),
            ("lib.rs", ""),
        ] {
            if name != "Cargo.lock" || !contents.is_empty() {
                fs::write(folder.path().join(name), contents)?;
            }
        }
        Ok(Self(folder))
    }

    fn cargo(&self, args: &[&str]) -> Result<String> {
        let output = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()))
            .args(args)
            .args(["--quiet", "--color=never"])
            .current_dir(self.0.path())
            .stdin(Stdio::null())
            .output()
            .context("cannot run cargo; install Rust, and put it on the PATH")?;
        ensure!(
            output.status.success(),
            "Cargo says\n{}",
            String::from_utf8_lossy(&output.stderr).trim_end()
        );
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }

    /// The feature cfgs of each package that is linked into the program, by its [`label`].
    fn features(&self) -> Result<HashMap<String, Vec<String>>> {
        let tree: String = self.cargo(&[
            "tree",
            "--edges=normal,no-proc-macro",
            "--prefix=none",
            "--format={f}|{p}",
            "--target",
            JUDGE_TARGET,
        ])?;
        let lines = tree.lines().filter_map(|line| line.split_once('|'));
        Ok(lines
            .map(|(features, package)| {
                let label: Vec<&str> = package.split(' ').take(2).collect();
                let cfgs = features
                    .split_terminator(',')
                    .map(|feature| format!("feature={feature:?}"));
                (label.join(" "), cfgs.collect())
            })
            .collect())
    }

    fn build_scripts(&self, cache: &Path) -> Result<Vec<BuildScript>> {
        let check = [
            "check",
            "--release",
            "--message-format=json-render-diagnostics",
            &target_dir(cache),
        ];
        // Few machines other than the judge's kind have its standard library.
        let messages: String = self
            .cargo(&[&check[..], &["--target", JUDGE_TARGET]].concat())
            .or_else(|_| self.cargo(&check))?;
        Ok(messages
            .lines()
            .filter_map(|line| serde_json::from_str(line).ok())
            .collect())
    }
}

/// Joins Cargo's answers into crates.
struct Answers<'a> {
    metadata: &'a Metadata,
    features: HashMap<String, Vec<String>>,
    scripts: Vec<BuildScript>,
    inputs: &'a mut Inputs,
    libraries: Vec<Crate>,
    ids: HashMap<&'a str, CrateId>,
}

impl<'a> Answers<'a> {
    /// Adds what the package `id` depends on, and returns that by name.
    fn externs(&mut self, id: &str) -> Result<BTreeMap<String, CrateId>> {
        let metadata: &Metadata = self.metadata;
        let edges = metadata
            .resolve
            .nodes
            .iter()
            .filter(|node| node.id == id)
            .flat_map(|node| &node.deps);
        let mut externs = BTreeMap::new();
        for edge in edges.filter(|edge| edge.dep_kinds.iter().any(|edge| edge.kind.is_none())) {
            let package = metadata
                .packages
                .iter()
                .find(|package| package.id == edge.pkg)
                .context("Cargo left out a package")?;
            if package.target(&["proc-macro"]).is_some()
                || self.features.contains_key(&label(package))
            {
                externs.insert(edge.name.clone(), self.library(package)?);
            }
        }
        Ok(externs)
    }

    fn library(&mut self, package: &'a Package) -> Result<CrateId> {
        if let Some(&id) = self.ids.get(package.id.as_str()) {
            return Ok(id);
        }
        let target: &Target = package
            .target(&["lib", "rlib", "dylib", "proc-macro"])
            .with_context(|| {
                format!(
                    "{} has no Rust library; depend on a crate that has one",
                    package.manifest_path.display()
                )
            })?;
        let is_proc_macro: bool = package.target(&["proc-macro"]).is_some();
        self.inputs.watch(&package.manifest_path);
        let mut library = Crate {
            package: package.name.clone(),
            name: target.name.replace('-', "_"),
            version: package.version.clone(),
            edition: Edition::from_year(&target.edition).with_context(|| {
                format!(
                    "`{}` is of the unknown edition {}; use an older version",
                    package.name, target.edition
                )
            })?,
            rust_version: package.rust_version.clone(),
            folder: package.folder().to_owned(),
            entry: target.src_path.clone(),
            is_local: package.source.is_none(),
            is_proc_macro,
            externs: if is_proc_macro {
                BTreeMap::new()
            } else {
                self.externs(&package.id)?
            },
            cfgs: self
                .features
                .get(&label(package))
                .cloned()
                .unwrap_or_default(),
            env: package_env(&package.name, &package.version, package.folder()),
            native_libraries: Vec::new(),
            notice: notice::of(package, self.inputs),
        };
        library
            .env
            .insert("CARGO_PKG_AUTHORS".to_owned(), package.authors.join(":"));
        library.env.insert(
            "CARGO_PKG_DESCRIPTION".to_owned(),
            package.description.clone().unwrap_or_default(),
        );
        // A package that is a build dependency too has its script run twice.
        let runs = self
            .scripts
            .iter()
            .filter(|script| script.package_id == package.id);
        if let Some(script) =
            runs.max_by_key(|script| script.out_dir.iter().any(|part| part == JUDGE_TARGET))
        {
            script.configure(&mut library, self.inputs);
        }
        self.ids.insert(&package.id, self.libraries.len());
        self.libraries.push(library);
        Ok(self.libraries.len() - 1)
    }
}

impl BuildScript {
    fn configure(&self, library: &mut Crate, inputs: &mut Inputs) {
        library
            .cfgs
            .extend(self.cfgs.iter().map(|cfg| match cfg.split_once('=') {
                Some((key, value)) => format!("{}={}", key.trim(), value.trim()),
                None => cfg.trim().to_owned(),
            }));
        library.env.extend(self.env.iter().cloned());
        library.env.insert(
            "OUT_DIR".to_owned(),
            self.out_dir.to_string_lossy().into_owned(),
        );
        library.native_libraries.clone_from(&self.linked_libs);

        inputs.watch_tree(&self.out_dir);
        if library.is_local {
            inputs.watch_tree(&library.folder);
            let printed: String =
                fs::read_to_string(self.out_dir.with_file_name("output")).unwrap_or_default();
            for (_, path) in printed
                .lines()
                .filter_map(|line| line.split_once(":rerun-if-changed="))
            {
                inputs.watch_tree(&library.folder.join(path));
            }
        }
    }
}
