//! Records what Cargo's answers rest on, whether Cargo gives them or fails.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{env, fs};

use toml_edit::{DocumentMut, Item};

use super::manifest::{entries, normalized};
use crate::bundle::cache::Inputs;

/// How the names of the variables that configure Cargo begin.
const VARIABLES: [&str; 11] = [
    "CARGO_BUILD_",
    "CARGO_ENCODED_",
    "CARGO_HOME",
    "CARGO_PROFILE_",
    "CARGO_REGISTR",
    "CARGO_RESOLVER_",
    "CARGO_TARGET_",
    "CARGO_UNSTABLE_",
    "RUSTC",
    "RUSTFLAGS",
    "RUSTUP_TOOLCHAIN",
];

/// Records Cargo's configuration in `folder`, and the local packages that it or `manifest` lead to.
pub fn surroundings(folder: &Path, manifest: &str, inputs: &mut Inputs) {
    VARIABLES.iter().for_each(|it| inputs.watch_variables(it));
    let home = env::var_os("CARGO_HOME").map(PathBuf::from);
    let home = home.or_else(|| Some(env::home_dir()?.join(".cargo")));
    let visited = BTreeSet::new();
    let mut walk = Walk { inputs, visited };
    for folder in folder.ancestors().map(|it| it.join(".cargo")).chain(home) {
        walk.configuration(&folder.join("config"));
        walk.configuration(&folder.join("config.toml"));
    }
    if let Ok(manifest) = manifest.parse::<DocumentMut>() {
        walk.dependencies(manifest.as_item(), folder);
        walk.dependencies(&manifest["workspace"], folder);
    }
}

/// Records the local package in `folder`, which Cargo has found.
pub fn package(folder: &Path, inputs: &mut Inputs) {
    // A `build.rs` or a licence counts by just being there.
    inputs.watch(folder);
    // It inherits from the nearest workspace, which any of these may be or become.
    for folder in folder.ancestors() {
        inputs.watch(&folder.join("Cargo.toml"));
    }
}

/// Follows paths from file to file, without Cargo.
struct Walk<'a> {
    inputs: &'a mut Inputs,
    visited: BTreeSet<PathBuf>,
}

impl Walk<'_> {
    fn configuration(&mut self, file: &Path) {
        let Some(document) = self.read(file) else {
            return;
        };
        let beside = file.parent().unwrap_or(file);
        let above = beside.parent().unwrap_or(beside);
        for included in paths_in(document.get("include")) {
            self.configuration(&normalized(&beside.join(included)));
        }
        for replacement in paths_in(document.get("paths")) {
            self.package(&above.join(replacement));
        }
        self.dependencies(document.as_item(), above);
    }

    fn package(&mut self, folder: &Path) {
        let folder = normalized(folder);
        let Some(manifest) = self.read(&folder.join("Cargo.toml")) else {
            return;
        };
        package(&folder, self.inputs);
        if let Some(root) = (manifest.get("package")).and_then(|it| it.get("workspace")?.as_str()) {
            self.inputs.watch(&folder.join(root).join("Cargo.toml"));
        }
        self.dependencies(manifest.as_item(), &folder);
    }

    /// Follows the path dependencies and the patches in `document`.
    fn dependencies(&mut self, document: &Item, folder: &Path) {
        let platforms = entries(document.get("target")).map(|(_, tables)| tables);
        let tables = platforms
            .chain([document])
            .flat_map(|tables| ["dependencies", "build-dependencies"].map(|kind| tables.get(kind)));
        let patches = entries(document.get("patch")).map(|(_, table)| Some(table));
        let tables = tables.chain(patches).chain([document.get("replace")]);
        for (_, dependency) in tables.flat_map(entries) {
            if let Some(path) = dependency.get("path").and_then(Item::as_str) {
                self.package(&folder.join(path));
            }
        }
    }

    /// Records `file`, and parses it if it is met for the first time.
    fn read(&mut self, file: &Path) -> Option<DocumentMut> {
        self.inputs.watch(file);
        if !self.visited.insert(file.canonicalize().ok()?) {
            return None;
        }
        fs::read_to_string(file).ok()?.parse().ok()
    }
}

/// The paths in a list, each of which is text or a table with a `path`.
fn paths_in(list: Option<&Item>) -> impl Iterator<Item = &str> {
    let items = (0..).map_while(move |index: usize| list?.get(index));
    items.filter_map(|item| item.get("path").unwrap_or(item).as_str())
}
