//! Links a helper with `testkit`, which is compiled once from the sources that the binary carries.
//!
//! It is a crate of its own, over the tool's own `common`. So it owes nothing to the workspace,
//! and an edit compiles only the helper.

use std::fs;
use std::hash::Hash;
use std::process::Command;
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, ensure};

use super::{Compilation, Compiler, executable_name, key_of, without_settings};
use crate::carried::{self, COMMON, TESTKIT};
use crate::files;
use crate::inputs::Inputs;
use crate::run::Scratch;
use crate::workspace::{Edition, Profile};

/// What rustc needs to find the libraries that [`Compiler::provide_testkit`] leaves.
const LINK: [&str; 2] = ["--extern=testkit=libtestkit.rlib", "-Ldependency=."];

/// One of the carried crates.
#[derive(Hash)]
struct Library {
    name: &'static str,
    files: carried::Files,
    /// Comes before its files' paths in messages, where they must not pass for the workspace's.
    prefix: &'static str,
    flags: &'static [&'static str],
}

/// Each depends on the one before it.
const LIBRARIES: [Library; 2] = [
    Library {
        name: "common",
        files: COMMON,
        prefix: "testkit/",
        flags: &["--cfg=feature=\"__testkit\""],
    },
    Library {
        name: "testkit",
        files: TESTKIT,
        prefix: "",
        flags: &["--extern=common=libcommon.rlib"],
    },
];

impl Compiler {
    /// Like [`Self::compile_rust`], for a `source` that may name `testkit`.
    pub(crate) fn compile_with_testkit(
        &self,
        source: &str,
        edition: Edition,
        profile: Profile,
    ) -> Result<Compilation> {
        let command = || {
            let mut command = self.rustc(edition, profile);
            command.args(LINK);
            command
        };
        self.compile_beside(source, command, &LIBRARIES, |scratch| {
            self.provide_testkit(scratch)
        })
    }

    /// Puts the compiled libraries in `scratch`.
    fn provide_testkit(&self, scratch: &Scratch) -> Result<()> {
        // Helpers are built side by side, and the others can use what the first one makes.
        static TURN: Mutex<()> = Mutex::new(());
        let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);

        // rustc takes a library only with the very dependency that it was compiled against.
        let mut compiled = Vec::new();
        for library in &LIBRARIES {
            let job = (library, &compiled, &self.toolchain);
            let key = key_of(&self.rustc_for(library), &job, &Inputs::default());
            let cached = self.cache.get(&key).and_then(|entry| entry.executable);
            compiled = match cached.and_then(|file| fs::read(file).ok()) {
                Some(compiled) => compiled,
                None => self.compile_library(library, &key, scratch)?,
            };
            let file = scratch.join(&format!("lib{}.rlib", library.name));
            files::write_atomically(&file, &compiled)?;
        }
        Ok(())
    }

    /// Compiles `library`, keeps it in the cache under `key`, and returns it.
    fn compile_library(&self, library: &Library, key: &str, scratch: &Scratch) -> Result<Vec<u8>> {
        for (name, text) in library.files {
            let file = scratch.join(&format!("{}{name}", library.prefix));
            files::write_atomically(&file, carried::without_snippets(text))?;
        }
        let mut command = self.rustc_for(library);
        // Or else a message about a helper would name this folder, which is gone by then.
        let folder = scratch.path();
        for folder in [folder, &folder.canonicalize()?] {
            command.arg(format!("--remap-path-prefix={}=", folder.display()));
        }
        let compiled = self.run(command, scratch)?;
        ensure!(
            compiled.executable.is_some(),
            "{} cannot compile testkit, which needs Rust 1.63 or newer; choose such a compiler\n{}",
            self.version,
            compiled.diagnostics().trim_end()
        );
        let file = scratch.join(&executable_name());
        let bytes = fs::read(&file).with_context(|| format!("cannot read {}", file.display()))?;
        self.cache.put(key, compiled)?;
        Ok(bytes)
    }

    /// Its output has a program's name, which is what the cache keeps.
    fn rustc_for(&self, library: &Library) -> Command {
        let Library { name, prefix, .. } = library;
        let mut command = without_settings(Command::new(&self.toolchain.rustc));
        command.args(["--edition=2021", "-O", "--crate-type=rlib"]);
        command.args(["--crate-name", name, &format!("{prefix}{name}/src/lib.rs")]);
        command.args(["-o", &executable_name(), "--error-format=json"]);
        command.arg("--cap-lints=allow").args(library.flags);
        command
    }
}
