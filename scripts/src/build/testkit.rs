//! Decides which programs are given `testkit`: the helpers that name it, and never a solution.

use std::path::Path;

use anyhow::Result;

use super::code::Code;
use super::{Builder, is_helper};
use crate::bundle::Bundle;
use crate::compile::{Cause, Compilation, Message};
use crate::workspace::{Package, Profile};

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
