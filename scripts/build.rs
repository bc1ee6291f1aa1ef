//! Lists the files of `common` that `baek init` ships, so that the binary can carry them.
//!
//! In a checkout they are the repository's own. A package cannot reach outside its folder, so
//! `.ci/package` copies them into `staged/` first.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let package = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default());
    // Cargo leaves out of a package every folder that has a `Cargo.toml`.
    let (root, manifest) = match package.join("staged").exists() {
        true => (package.join("staged"), "Cargo.toml.in"),
        false => (package.join(".."), "Cargo.toml"),
    };
    let common: PathBuf = root.join("common");
    if !common.join(manifest).exists() {
        println!(
            "cargo::error=`common` is missing; package baek with .ci/package, which stages it"
        );
        return Ok(());
    }

    let mut files: Vec<(String, PathBuf)> = vec![("Cargo.toml".into(), common.join(manifest))];
    files.extend(["LICENSE-APACHE", "LICENSE-MIT"].map(|name| (name.into(), root.join(name))));
    list(&common.join("src"), "src", &mut files)?;
    files.sort();
    // Cargo already watches each file that is included; this is for the ones that get added.
    println!("cargo::rerun-if-changed={}", common.join("src").display());

    let entries: String = files
        .iter()
        .map(|(name, path)| format!("({name:?}, include_bytes!({path:?})),\n"))
        .collect();
    let out = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default());
    fs::write(out.join("common_files.rs"), format!("&[\n{entries}]\n"))
}

/// Adds every file below `folder`, each named `prefix/…`, but not editors' hidden and backup files.
fn list(folder: &Path, prefix: &str, files: &mut Vec<(String, PathBuf)>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry: fs::DirEntry = entry?;
        let name: String = entry.file_name().to_string_lossy().into_owned();
        if name.starts_with(['.', '#']) || name.ends_with('~') {
            continue;
        } else if entry.path().is_dir() {
            list(&entry.path(), &format!("{prefix}/{name}"), files)?;
        } else {
            files.push((format!("{prefix}/{name}"), entry.path()));
        }
    }
    Ok(())
}
