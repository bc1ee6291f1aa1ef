//! Gives `testkit` to the helpers that name it, and never to a solution.
//!
//! It is compiled once from the sources that the binary carries, as a crate of its own over the
//! tool's own `common`. So it owes nothing to the workspace, and an edit compiles only the helper.

use std::fs;
use std::hash::Hash;
use std::path::Path;
use std::process::Command;
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, ensure};

use super::carried::{self, COMMON, TESTKIT};
use super::code::Code;
use super::compiler::{Compilation, Compiler, executable_name, key_of, without_settings};
use super::messages::{Cause, Message};
use super::{Builder, is_helper};
use crate::bundle::Bundle;
use crate::files;
use crate::inputs::Inputs;
use crate::run::Scratch;
use crate::workspace::{Edition, Package, Profile};

const NAME: &str = "testkit";

const NOT_FOR_SOLUTIONS: &str = "testkit is only for the helpers in testcases/, and never goes \
    into a submission; a solution reads and writes with `common`";
const TWO_COMMONS: &str = "testkit has its own copy of `common`, so what it reads or writes takes \
    `input!`, `marker`, `Readable`, `Reader`, `Writable` and `Fixed` from `testkit::`";
/// Errors that may come from mixing the two have one of these codes and words.
const MISMATCHES: [(&str, &str); 8] = [
    ("E0053", "Reader"),
    ("E0277", "Readable"),
    ("E0277", "Writable"),
    ("E0277", "FromStr"),
    ("E0308", "Reader"),
    ("E0599", "FromStr"),
    ("E0599", "Readable"),
    ("E0599", "lend_or_give"),
];

impl Builder<'_> {
    /// Whether `source` is built with our `testkit`.
    pub(crate) fn uses_testkit(&self, package: &Package, source: &Path) -> Result<bool> {
        let options = self.options(Profile::Judge);
        let (bundle, _) = self.bundler().bundle(package, source, options)?;
        self.gives_testkit(package, source, &bundle)
    }

    /// Compiles the `bundle` of `source`.
    pub(super) fn compile_program(
        &self,
        package: &Package,
        source: &Path,
        bundle: &Bundle,
        profile: Profile,
    ) -> Result<Compilation> {
        let (compiler, text) = (&self.compiler, &bundle.text);
        match self.gives_testkit(package, source, bundle)? {
            true => compiler.compile_with_testkit(text, package.edition, profile),
            false => compiler.compile_rust(text, package.edition, profile),
        }
    }

    fn gives_testkit(&self, package: &Package, source: &Path, bundle: &Bundle) -> Result<bool> {
        Ok(is_helper(package, source)
            && bundle.text.contains(NAME)
            && Code::of(bundle, 0).names_crate(NAME)
            && !self.bundler().has_dependency(package, NAME)?)
    }
}

/// What to say of an `error` that has to do with our `testkit`.
pub fn hint(
    error: &Message,
    bundle: &Bundle,
    package: &Package,
    source: &Path,
) -> Option<&'static str> {
    let has_module = |name: &str| bundle.text.contains(&format!("mod {name}"));
    if !bundle.text.contains(NAME) || has_module(NAME) {
        return None;
    }
    if is_helper(package, source) {
        let fits = |&(code, word): &(&str, &str)| {
            error.code.as_deref() == Some(code) && error.text.contains(word)
        };
        (has_module("common") && MISMATCHES.iter().any(fits)).then_some(TWO_COMMONS)
    } else {
        let misses_it = |cause: &Cause| matches!(cause, Cause::UnknownCrate(name) if name == NAME);
        let causes = &error.causes;
        causes.iter().any(misses_it).then_some(NOT_FOR_SOLUTIONS)
    }
}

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
