//! Makes code that was written for a crate of its own mean the same inside a module.

use std::collections::BTreeSet;

use anyhow::Result;
use proc_macro2::{Delimiter, Literal};

use super::Printer;
use crate::bundle::outline::{Kind, NodeId};
use crate::bundle::reach::names::{MACROS, Meaning, Scope, TYPES};
use crate::bundle::reach::standard;
use crate::bundle::resolve::CrateId;
use crate::bundle::settle::anchored_crate;
use crate::bundle::syntax::{self, Cursor, Edit};
use crate::workspace::Edition;

impl Printer<'_> {
    /// `text`, which belongs to the node `id`, as it must read in the bundle.
    pub(super) fn rerooted(&self, id: NodeId, text: &str) -> Result<String> {
        syntax::rewrite(text, |cursor| self.reroot(id, cursor))
    }

    pub(super) fn reroot(&self, id: NodeId, cursor: &Cursor) -> Option<Edit> {
        let krate: CrateId = self.outline[id].krate;
        let edit: Option<Edit> = self.replace_extern_crate(krate, cursor);
        let Some(word) = cursor.word(0).filter(|_| edit.is_none()) else {
            return edit;
        };
        let is_old: bool =
            self.crates[krate].edition < Edition::Rust2021 && krate != self.outline.program();
        let dyn_keyword: &str = if is_old && self.is_bare_trait_object(id, cursor) {
            "dyn "
        } else {
            ""
        };

        // In a macro, `crate` is the caller's.
        let home: CrateId = self
            .reach
            .callers
            .get(&id)
            .and_then(|callers| callers.last().copied())
            .unwrap_or(krate);
        let replacement: String = match (word.as_str(), anchored_crate(&word)) {
            (_, Some(anchored)) => self.root_path(anchored),
            _ if home == self.outline.program() && dyn_keyword.is_empty() => return None,
            ("crate", _) if cursor.is_any(1, &["::", "as"]) => self.root_path(home),
            // Were it left to the whole file, a private method could win over a trait's.
            ("pub", _)
                if cursor
                    .group_in(1, Delimiter::Parenthesis)?
                    .stream()
                    .to_string()
                    == "crate" =>
            {
                return Some(Edit::replace(
                    cursor.bytes(0, 1),
                    format!("pub(in {})", self.root_path(home)),
                ));
            }
            ("module_path", _)
                if cursor.macro_arguments().is_some()
                    && cursor.starts_path()
                    && !cursor.within.definition =>
            {
                return Some(Edit::replace(
                    cursor.bytes(0, 2),
                    Literal::string(&self.module_path(id)).to_string(),
                ));
            }
            _ if cursor.macro_arguments().is_some() && cursor.starts_path() => {
                self.imported_macro(id, &word)?
            }
            _ => {
                return (!dyn_keyword.is_empty())
                    .then(|| Edit::insert(cursor.bytes(0, 0).start, dyn_keyword));
            }
        };
        Some(Edit::replace(
            cursor.bytes(0, 0),
            format!("{dyn_keyword}{replacement}"),
        ))
    }

    /// The path of a crate's root.
    pub(super) fn root_path(&self, krate: CrateId) -> String {
        self.modules
            .get(krate)
            .map_or("crate".to_owned(), |module| format!("crate::{module}"))
    }

    /// `extern crate library` becomes an import, and the macros that it brought are imported too.
    fn replace_extern_crate(&self, krate: CrateId, cursor: &Cursor) -> Option<Edit> {
        let is_extern_crate =
            |offset: isize| cursor.is(offset, "extern") && cursor.is(offset + 1, "crate");
        let library = |offset: isize| match cursor.word(offset + 2)?.as_str() {
            "self" => Some(krate).filter(|&krate| krate != self.outline.program()),
            name => self.crates[krate].externs.get(name).copied(),
        };
        if cursor.is(0, "#")
            && cursor
                .group(1)?
                .stream()
                .to_string()
                .starts_with("macro_use")
        {
            let is_item_end = |offset: isize| {
                cursor.is(offset, ";") || cursor.group_in(offset, Delimiter::Brace).is_some()
            };
            let offset: isize = (2..cursor.rest().len() as isize)
                .take_while(|&offset| !is_item_end(offset))
                .find(|&offset| is_extern_crate(offset))?;
            let is_needed: bool = krate == self.outline.program() && library(offset).is_none();
            return (!is_needed)
                .then(|| Edit::replace(cursor.bytes(0, 1), "#[allow(unused_imports)]"));
        }
        let path: String = self.root_path(is_extern_crate(0).then(|| library(0))??);
        let rename: String = if cursor.is(3, "as") {
            String::new()
        } else {
            format!(" as {}", cursor.token(2)?)
        };
        Some(Edit::replace(
            cursor.bytes(0, 2),
            format!("use {path}{rename}"),
        ))
    }

    /// The program's own macros are in textual scope in the libraries below it. These shadow each
    /// that some library calls with the standard one, which a library's own may shadow in turn.
    pub(super) fn standard_macros(&self) -> String {
        let (libraries, program) = self
            .outline
            .nodes
            .split_at(self.outline.roots[self.outline.program()]);
        let is_called = |name: &&String| {
            let calls = [format!("{name}!"), format!("{name} !")];
            let mut kept = libraries
                .iter()
                .zip(&self.reach.kept)
                .filter(|(_, is_kept)| **is_kept);
            kept.any(|(node, _)| calls.iter().any(|call| node.text.contains(call)))
        };
        let names = program
            .iter()
            .filter(|node| matches!(node.kind, Kind::Macro { .. }))
            .map(|node| &node.name);
        let called: BTreeSet<&String> = names.filter(is_called).collect();
        let shadow = |name: &String| {
            format!(
                "macro_rules! {name} {{ ($($all:tt)*) => {{ ::std::{name}! {{ $($all)* }} }} }} "
            )
        };
        called.into_iter().map(shadow).collect()
    }

    /// A macro that a library imports would be ambiguous with the program's of the same name.
    fn imported_macro(&self, id: NodeId, name: &str) -> Option<String> {
        let module: NodeId = self.outline[id].module;
        self.names
            .textual_macros(self.outline.roots[self.outline.program()], name)
            .first()?;
        let is_borrowed: bool = self
            .reach
            .borrowed
            .iter()
            .any(|borrowed| borrowed.module == module && borrowed.name == name);
        let by_path = self.names.inside(module, name, MACROS, &Scope::of(module));
        let is_imported: bool = by_path.via.iter().any(|&step| self.reach.kept[step]);
        (is_borrowed || is_imported).then(|| format!("self::{name}"))
    }

    /// Before 2021, a trait could be a type without `dyn`.
    fn is_bare_trait_object(&self, id: NodeId, cursor: &Cursor) -> bool {
        let node = &self.outline[id];
        let is_self_type: bool = match &node.kind {
            Kind::Impl { of_trait, .. } => {
                cursor.is(-1, if of_trait.is_some() { "for" } else { "impl" })
            }
            Kind::Alias { .. } => cursor.is(-1, "="),
            _ => false,
        };
        if !(cursor.expects_pointee() || is_self_type)
            || !cursor.is_name(0)
            || cursor.is(-2, "impl") && cursor.is(-1, "<")
        {
            return false;
        }
        let path: Vec<String> = cursor.path();
        let after: isize = 3 * path.len() as isize - 2;
        let found = self.names.resolve(&Scope::of(node.module), &path, TYPES);
        let is_trait = |meaning: &Meaning| match meaning {
            Meaning::Item(item) => matches!(self.outline[*item].kind, Kind::Trait),
            Meaning::Outside(path) => standard::is_object_trait(path),
            Meaning::Variant(_) => false,
        };
        let is_trait: bool = if found.meanings.is_empty() {
            path == ["Iterator"]
        } else {
            found.meanings.iter().all(is_trait)
        };
        is_trait && !cursor.is_any(after, &[":", "=", "!"])
            || is_trait && cursor.is(after, "=") && !cursor.is(-1, "<")
    }

    /// What `module_path!()` was in the library's own crate.
    fn module_path(&self, id: NodeId) -> String {
        let modules = self
            .outline
            .ancestors(self.outline[id].module)
            .map(|above| self.outline[above].name.as_str());
        let mut names: Vec<&str> = modules.filter(|name| !name.is_empty()).collect();
        names.push(&self.crates[self.outline[id].krate].name);
        names.reverse();
        names.join("::")
    }
}
