//! Compiles helper programs that are written in C++.

use std::collections::BTreeMap;
use std::env;
use std::path::{self, Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use super::toolchain::{answer, on_path};
use super::{Compiled, Compiler, executable_name, run_compiler};
use crate::run::Scratch;
use crate::{files, platform};

impl Compiler {
    /// Compiles the C++ file `source`, whose own headers lie beside it or one folder up.
    pub fn compile_cpp(&self, source: &Path) -> Result<Compiled> {
        let compiler: PathBuf = find_compiler().with_context(|| {
            format!(
                "{} needs a C++ compiler; install g++ or clang++, or name one in CXX",
                source.display()
            )
        })?;
        let folders: Vec<&Path> = source.ancestors().skip(1).take(2).collect();
        let ask = |question: &str| answer(&compiler, &[question], Path::new("."));

        let mut command = Command::new(&compiler);
        command.args(["-std=gnu++2a", "-O2", "-o", &executable_name()]);
        for folder in &folders {
            command.arg("-I").arg(folder);
        }
        command
            .arg(source)
            .args(platform::stack_link_flag(&ask("-dumpmachine")?));

        let mut texts: BTreeMap<PathBuf, Vec<u8>> = BTreeMap::new();
        read_with_headers(source, &folders, &mut texts)?;
        let identity: String = format!("{command:?} {}", ask("--version")?);
        let key: String = files::digest(texts.into_values().chain([identity.into_bytes()]));
        if let Some(compiled) = self.cache.get(&key) {
            return Ok(compiled);
        }
        let scratch = Scratch::new(&self.scratch_home)?;
        match run_compiler(command, &scratch)? {
            // The cause may be a system header that is yet to be installed.
            failed if failed.executable.is_none() => Ok(failed),
            compiled => self.cache.put(&key, compiled),
        }
    }
}

fn find_compiler() -> Option<PathBuf> {
    match env::var("CXX") {
        Ok(path) if path.contains(path::is_separator) => path::absolute(path).ok(),
        Ok(name) if !name.is_empty() => on_path(&name),
        _ => ["g++", "c++", "clang++"].into_iter().find_map(on_path),
    }
}

/// Adds `file` to `texts`, and all that it includes from its own folder or from `folders`.
fn read_with_headers(
    file: &Path,
    folders: &[&Path],
    texts: &mut BTreeMap<PathBuf, Vec<u8>>,
) -> Result<()> {
    let identity: PathBuf = file.canonicalize().unwrap_or_else(|_| file.to_owned());
    if texts.contains_key(&identity) {
        return Ok(());
    }
    let bytes: Vec<u8> = files::read_bytes(file)?;
    let text: String = String::from_utf8_lossy(&bytes).into_owned();
    texts.insert(identity, bytes);
    for name in text.lines().filter_map(included_name) {
        let places = file.parent().into_iter().chain(folders.iter().copied());
        for header in places
            .map(|place| place.join(name))
            .filter(|path| path.is_file())
        {
            read_with_headers(&header, folders, texts)?;
        }
    }
    Ok(())
}

fn included_name(line: &str) -> Option<&str> {
    let (_, directive) = line.split_once('#')?;
    directive
        .trim_start()
        .strip_prefix("include")?
        .split(['"', '<', '>'])
        .nth(1)
}
