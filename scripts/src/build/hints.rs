//! Names the way out of compile errors whose cure the compiler cannot know.

use std::iter;
use std::path::Path;

use toml_edit::{Item, Key};

use super::code::Code;
use super::{Cause, Message, blamed_part, part_at, testkit};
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

/// What may cure the errors among `messages`, each hint once.
pub fn for_errors(
    messages: &[Message],
    bundle: &Bundle,
    package: &Package,
    source: &Path,
    workspace: &Workspace,
) -> Vec<String> {
    let mut hints = Vec::new();
    let own_errors = messages
        .iter()
        .filter(|message| blamed_part(bundle, message) == Some(0));
    for cause in own_errors.clone().flat_map(|error| &error.causes) {
        let hint = match cause {
            Cause::UnknownCrate(name) => missing_dependency(name, package, workspace),
            Cause::MissingImpl {
                trait_name,
                required_on,
            } => way_around(trait_name)
                .filter(|_| is_commons(trait_name, required_on, bundle))
                .map(str::to_owned),
        };
        if let Some(hint) = hint.filter(|hint| !hints.contains(hint)) {
            hints.push(hint);
        }
    }
    let from_proconio = own_errors.clone().flat_map(ways_from_proconio);
    for hint in from_proconio.map(String::from) {
        if !hints.contains(&hint) {
            hints.push(hint);
        }
    }
    let about_testkit = |error| testkit::hint(error, bundle, package, source);
    hints.extend(
        own_errors
            .filter_map(about_testkit)
            .take(1)
            .map(String::from),
    );
    hints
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
