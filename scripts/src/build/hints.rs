//! Names the way out of compile errors whose cure the compiler cannot know.

use std::iter;

use toml_edit::{Item, Key};

use super::code::Code;
use super::{Cause, Job, Message, blamed_part, part_at, testkit};
use crate::bundle::Bundle;
use crate::workspace::{Manifest, Package, Workspace};

const PRINTING: &str = "a type that is not `Writable`, such as a big or a modular integer, is printed \
    through `Display`, one value at a time: `writeln!(out, \"{}\", x)`; an iterator is printed by \
    `out.words(values)`";
const READING: &str = "a type that is not `Readable`, such as a big or a modular integer, is read \
    through `FromStr`, one value at a time: implement that if it is missing, and call \
    `input.parsed()` on a `Reader`";

const FASTOUT: &str = "`common` has no `#[fastout]`: remove it and its import, and print through a \
    buffer with `let mut out = common::Writer::stdout();` and `writeln!(out, …)`";
const SOURCES: &str = "`common` has no `LineSource`, `OnceSource` or `AutoSource`: `input!` with no \
    `from` also serves interactive problems; for `from &mut source`, write \
    `let mut source = common::Reader::stdin();`, or `Reader::with_source(text.as_bytes())`";
const DERIVING: &str =
    "`common` has no `#[derive_readable]`: implement `common::Readable` for the type";

const NOT_FOR_SOLUTIONS: &str = "testkit is only for the helpers in testcases/, and never goes \
    into a submission; a solution reads and writes with `common`";
const TWO_COMMONS: &str = "testkit has its own copy of `common`, so what it reads or writes takes \
    `input!`, `marker`, `Readable`, `Reader`, `Writable` and `Fixed` from `testkit::`";
/// Errors that may come from mixing the two `common`s have one of these codes and words.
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

/// What may cure the errors among `messages`, each hint once.
pub fn for_errors(messages: &[Message], bundle: &Bundle, job: Job) -> Vec<String> {
    let mut hints = Vec::new();
    for error in messages
        .iter()
        .filter(|it| blamed_part(bundle, it) == Some(0))
    {
        let cures = error
            .causes
            .iter()
            .filter_map(|cause| cure(cause, bundle, job));
        let mixes_commons = job.is_helper() && mixes_two_commons(error, bundle);
        let others = ways_from_proconio(error)
            .into_iter()
            .chain(mixes_commons.then_some(TWO_COMMONS));
        for hint in cures.chain(others.map(String::from)) {
            if !hints.contains(&hint) {
                hints.push(hint);
            }
        }
    }
    hints
}

fn cure(cause: &Cause, bundle: &Bundle, job: Job) -> Option<String> {
    match cause {
        Cause::UnknownCrate(name) => {
            let is_ours = name == testkit::NAME && !job.is_helper() && !has_module(bundle, name);
            missing_dependency(name, job.package, job.builder.workspace)
                .or_else(|| is_ours.then(|| NOT_FOR_SOLUTIONS.to_owned()))
        }
        Cause::MissingImpl {
            trait_name,
            required_on,
        } => way_around(trait_name)
            .filter(|_| is_commons(trait_name, required_on, bundle))
            .map(str::to_owned),
    }
}

/// Whether `error` may come from giving `testkit` a value of the workspace's `common`.
fn mixes_two_commons(error: &Message, bundle: &Bundle) -> bool {
    let fits = |&(code, word): &(&str, &str)| {
        error.code.as_deref() == Some(code) && error.text.contains(word)
    };
    bundle.text.contains(testkit::NAME)
        && !has_module(bundle, testkit::NAME)
        && has_module(bundle, "common")
        && MISMATCHES.iter().any(fits)
}

fn has_module(bundle: &Bundle, name: &str) -> bool {
    bundle.text.contains(&format!("mod {name}"))
}

/// What takes the place of each name of proconio's that `error` misses in `common`.
fn ways_from_proconio(error: &Message) -> Vec<&'static str> {
    // An import is quoted whole, as `common::source`, and any other path as `source` in `common`.
    let misses = |name: &&str| {
        [format!("`common::{name}`"), format!("`{name}` in `common`")]
            .iter()
            .any(|quoted| error.headline.contains(quoted))
    };
    let sources = ["source", "LineSource", "OnceSource", "AutoSource"];
    let ways = [
        (&["fastout"][..], FASTOUT),
        (&sources, SOURCES),
        (&["derive_readable"], DERIVING),
    ];
    let needed = ways
        .into_iter()
        .filter(|(names, _)| names.iter().any(misses));
    needed.map(|(_, way)| way).collect()
}

/// What to do with a type that lacks `common`'s trait of this name.
fn way_around(trait_name: &str) -> Option<&'static str> {
    match trait_name {
        "Writable" | "Row" => Some(PRINTING),
        "Readable" | "Marker" => Some(READING),
        _ => None,
    }
}

/// Whether the trait is `common`'s. The compiler shortens paths, so where other code declares one
/// of the same name, it is told by who asked for it.
fn is_commons(trait_name: &str, required_on: &[usize], bundle: &Bundle) -> bool {
    let Some(common) = bundle
        .parts
        .iter()
        .position(|part| part.name.starts_with("common "))
    else {
        return false;
    };
    let declares = |part: usize| Code::of(bundle, part).declares_trait(trait_name);
    let mut others = (0..bundle.parts.len()).filter(|&part| part != common);
    declares(common)
        && (required_on
            .iter()
            .any(|&line| part_at(bundle, line) == common)
            || !others.any(declares))
}

/// How to depend on the crate that code calls `name`, if the workspace offers it.
fn missing_dependency(name: &str, package: &Package, workspace: &Workspace) -> Option<String> {
    let manifest = &package.manifest;
    let (key, _) = entries(workspace.manifest.get(&["workspace", "dependencies"]))
        .find(|&(key, dependency)| crate_name(key, dependency, workspace) == name)?;
    let platforms =
        entries(manifest.get(&["target"])).map(|(_, tables)| tables.get("dependencies"));
    let mut present = iter::once(manifest.get(&["dependencies"]))
        .chain(platforms)
        .flat_map(entries);
    if present.any(|(present, _)| present == key) {
        return None;
    }
    let table = match manifest.get(&["dependencies"]) {
        Some(_) => "[dependencies]",
        None => "a new line [dependencies]",
    };
    Some(format!(
        "this problem does not depend on {key} yet; add `{}.workspace = true` under {table} in {}",
        Key::new(key),
        workspace.relative(&manifest.path).display()
    ))
}

/// The name that code knows a workspace dependency by. A path library may give itself another.
fn crate_name(key: &str, dependency: &Item, workspace: &Workspace) -> String {
    let own_name = || {
        let folder = workspace.root.join(dependency.get("path")?.as_str()?);
        let manifest = Manifest::read(&folder.join("Cargo.toml")).ok()?;
        Some(manifest.get(&["lib", "name"])?.as_str()?.to_owned())
    };
    let is_renamed = dependency.get("package").is_some();
    own_name()
        .filter(|_| !is_renamed)
        .unwrap_or_else(|| key.replace('-', "_"))
}

fn entries(table: Option<&Item>) -> impl Iterator<Item = (&str, &Item)> {
    let table = table.and_then(Item::as_table_like);
    table.into_iter().flat_map(|table| table.iter())
}
