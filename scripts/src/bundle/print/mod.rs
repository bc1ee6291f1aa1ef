//! Pass 5: writes the file. The program comes first, on its own lines; each library follows as a
//! module.

mod editions;
mod fastout;
pub mod firewall;
mod format;
mod imports;
mod items;
mod minify;
mod preludes;
mod program;
mod quoting;
mod reroot;

use std::collections::HashSet;
use std::ops::Range;

use anyhow::Result;

use self::quoting::Quoting;
use super::outline::{Kind, NodeId, Outline, Program};
use super::reach::Reach;
use super::reach::names::{ANY, Names, Scope, each};
use super::resolve::{Crate, CrateId};
use super::syntax;
use super::{Bundle, Part};

/// A module with one of these names would hide something from the program.
const RESERVED_NAMES: &[&str] = &[
    "std", "core", "alloc", "bool", "char", "str", "f32", "f64", "i8", "i16", "i32", "i64", "i128",
    "isize", "u8", "u16", "u32", "u64", "u128", "usize",
];

/// Prints what `reach` keeps.
pub struct Printer<'a> {
    names: &'a Names<'a>,
    outline: &'a Outline,
    crates: &'a [Crate],
    reach: &'a Reach,
    /// The name of each library's module.
    modules: Vec<String>,
    /// The kept macros that libraries export.
    exported: Vec<NodeId>,
    quoting: Quoting,
    /// What the user should know about the code that is printed.
    pub warnings: Vec<String>,
}

impl<'a> Printer<'a> {
    pub fn new(names: &'a Names<'a>, crates: &'a [Crate], reach: &'a Reach) -> Self {
        let outline = names.outline;
        let is_exported = |&id: &NodeId| {
            reach.kept[id] && matches!(outline[id].kind, Kind::Macro { is_exported: true })
        };
        let exported: Vec<NodeId> = (0..outline.roots[outline.program()])
            .filter(is_exported)
            .collect();
        let kept = (0..outline.nodes.len()).filter(|&id| reach.kept[id]);
        let code: Vec<_> = kept
            .map(|id| (id, syntax::tokens_of(&outline[id].text)))
            .collect();
        let quoting = Quoting::of(code.iter().map(|(_, tokens)| tokens.clone()));
        let in_own_libraries = code.iter().filter(|(id, _)| {
            outline[*id].krate != outline.program() && crates[outline[*id].krate].is_local
        });
        let warnings = in_own_libraries.filter_map(|(id, tokens)| {
            Some(format!(
                "{}: `{}!` may stringify a path that the bundle changes; import the name, and leave out `crate::`",
                outline.place(*id),
                quoting.changed_text(tokens.clone())?
            ))
        });
        Self {
            names,
            outline,
            crates,
            reach,
            modules: module_names(names, crates),
            exported,
            warnings: warnings.collect(),
            quoting,
        }
    }

    /// The whole file. `minify` packs the libraries, and leaves the program alone.
    pub fn bundle(&self, program: &Program, minify: bool) -> Result<Bundle> {
        let mut text = self.program(program)?;

        let mut parts = vec![Part {
            name: "the solution".to_owned(),
            first_line: 1,
            bytes: text.len(),
        }];
        let libraries = self.libraries();
        if !libraries.is_empty() {
            text += if minify {
                "\n"
            } else {
                "\n// Libraries, without the parts that the solution does not use.\n"
            };
            text += &self.root_additions(&text);
        }

        let lints = program::denied_lints(&program.text) + self.edition_lints();
        for id in libraries {
            let source = format!(
                "#[allow(warnings{lints})] pub mod {} {}",
                self.modules[id],
                self.item(self.outline.roots[id])?
            );
            let library = firewall::comment(&self.crates[id].notice)
                + &format::library(&source, &self.quoting, minify)?;
            parts.push(Part {
                name: format!("{} {}", self.crates[id].package, self.crates[id].version),
                first_line: text.lines().count() + 1,
                bytes: library.len(),
            });
            text = text + if minify { "" } else { "\n" } + &library;
        }
        let module_file = |(module, declaration): &(NodeId, Range<usize>)| {
            let first_item = *self.outline[*module].children.first()?;
            Some((
                self.outline.files[self.outline[first_item].file].clone(),
                program.text[..declaration.start].matches('\n').count() + 1,
            ))
        };
        let module_files = program
            .file_modules
            .iter()
            .filter_map(module_file)
            .collect();
        Ok(Bundle {
            text,
            parts,
            sources: Vec::new(),
            module_files,
        })
    }

    /// The libraries that are in the bundle: the user's own first, since those are what others
    /// want to read, and otherwise each before those that it depends on.
    pub fn libraries(&self) -> Vec<CrateId> {
        let is_kept = |&id: &CrateId| self.reach.kept[self.outline.roots[id]];
        let mut libraries: Vec<CrateId> =
            (0..self.outline.program()).rev().filter(is_kept).collect();
        libraries.sort_by_key(|&id| {
            let library = &self.crates[id];
            let is_common = library.is_common();
            let is_own = library.is_local && library.notice.is_empty();
            (!is_own && !is_common, is_common)
        });
        libraries
    }

    /// `text`, from `krate`, with nothing left of procedural macros.
    fn without_proc_macros(&self, krate: CrateId, text: String) -> String {
        let Reach {
            idle_imports,
            fastout,
            ..
        } = self.reach;
        let mut owners = idle_imports
            .iter()
            .map(|(owner, _)| owner)
            .chain(fastout.iter().map(|(owner, _)| owner));
        if !owners.any(|&owner| owner == krate) {
            return text;
        }
        let text =
            syntax::imports::without(&text, |leaf| idle_imports.contains(&(krate, leaf.clone())));
        fastout::expanded(&text, |path| fastout.contains(&(krate, path)))
    }
}

/// Gives each library the name that the program knows it by, unless that is taken.
fn module_names(names: &Names, crates: &[Crate]) -> Vec<String> {
    let program = names.outline.program();
    let (externs, root) = (&crates[program].externs, names.outline.roots[program]);
    let mut taken = HashSet::new();
    let mut name_of = |id: CrateId| {
        let wanted = externs
            .iter()
            .find(|&(_, &direct)| direct == id)
            .map_or(&crates[id].name, |(name, _)| name);
        let mut candidates = (0..).map(|attempt| match attempt {
            0 => wanted.clone(),
            1 => format!("{wanted}_crate"),
            _ => format!("{wanted}_crate_{attempt}"),
        });
        let is_free = |name: &String| {
            externs.get(name).is_none_or(|&direct| direct == id)
                && !RESERVED_NAMES.contains(&name.as_str())
                && syntax::escaped(name) == *name
                && each(ANY)
                    .all(|space| names.inside(root, name, space, &Scope::of(root)).is_empty())
                && taken.insert(name.clone())
        };
        candidates.find(is_free).unwrap_or_default()
    };
    (0..program).map(&mut name_of).collect()
}
