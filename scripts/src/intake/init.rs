//! Makes a workspace of the user's own, from files that the binary carries.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use toml_edit::{DocumentMut, Item};

use super::folder::{self, Contents};
use crate::files;

/// `common`'s manifest, sources and licences, by their paths inside it. `build.rs` lists them.
const COMMON: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/common_files.rs"));

/// Files that a folder may well have already; the user's own then stay.
const EXTRAS: [(&str, &str); 4] = [
    (".gitignore", include_str!("templates/workspace/gitignore")),
    (
        ".vscode/settings.json",
        include_str!("templates/workspace/vscode.json"),
    ),
    (
        "rust-analyzer.toml",
        include_str!("templates/workspace/rust-analyzer.toml.in"),
    ),
    // Cargo refuses `problems/*` while it matches nothing, and git keeps no empty folder.
    ("problems/.gitkeep", ""),
];

/// Makes a workspace in `root`, and returns the files that were there already and stay as they are.
pub fn create(root: &Path) -> Result<Vec<&'static str>> {
    let shown = root.display();
    ensure!(!root.is_file(), "{shown} is a file; give a folder");
    let exists = |name: &str| fs::symlink_metadata(root.join(name)).is_ok();
    for name in ["Cargo.toml", "common"] {
        ensure!(
            !exists(name),
            "{shown} already has a {name}, and nothing is overwritten; give another folder"
        );
    }
    fs::create_dir_all(root).with_context(|| format!("cannot create {shown}"))?;

    let (kept, missing): (Vec<_>, Vec<_>) = EXTRAS.into_iter().partition(|(name, _)| exists(name));
    for (name, text) in missing {
        files::write_new(&root.join(name), text)?;
    }
    folder::create(root, &root.join("common"), &common()?)?;
    let manifest: &str = include_str!("templates/workspace/Cargo.toml.in");
    files::write_new(&root.join("Cargo.toml"), manifest)?;
    Ok(kept.into_iter().map(|(name, _)| name).collect())
}

fn common() -> Result<Contents> {
    let shipped = |&(name, bytes): &(&str, &[u8])| {
        let bytes: Vec<u8> = match name {
            "Cargo.toml" => library_only(str::from_utf8(bytes)?)?.into_bytes(),
            _ => bytes.to_vec(),
        };
        Ok((PathBuf::from(name), bytes))
    };
    COMMON.iter().map(shipped).collect()
}

/// A manifest without what only this repository's tests, benchmarks and lints need.
fn library_only(manifest: &str) -> Result<String> {
    let mut manifest: DocumentMut = manifest.parse()?;
    for key in ["dev-dependencies", "test", "bench", "example", "lints"] {
        manifest.remove(key);
    }
    if let Some(targets) = manifest.get_mut("target").and_then(Item::as_table_like_mut) {
        for target in targets
            .iter_mut()
            .filter_map(|(_, target)| target.as_table_like_mut())
        {
            target.remove("dev-dependencies");
        }
    }
    Ok(manifest.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_library_is_left_in_a_manifest() {
        let library = "[dependencies]\na = '1'\n[target.'cfg(unix)'.dependencies]\nb = '1'\n";
        let rest = "[dev-dependencies]\nc = '1'\n[target.'cfg(unix)'.dev-dependencies]\nd = '1'\n\
                    [[bench]]\nname = 'io'\n[lints]\nworkspace = true\n";
        assert_eq!(library_only(&format!("{library}{rest}")).unwrap(), library);
    }
}
