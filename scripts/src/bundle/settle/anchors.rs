//! Marks the paths that start at some crate's root, whatever else is in scope.
//!
//! Each crate will be a module, but its name is chosen last, to suit the solution. Until then
//! such a path starts with an *anchor*: an identifier that holds the crate's number. Other paths
//! stay as written, and the module that holds them is given an import.

use super::Settler;
use crate::bundle::outline::imports;
use crate::bundle::resolve::CrateId;
use crate::bundle::syntax::{Cursor, Edit};
use crate::workspace::Edition;

const PREFIX: &str = "__baek_crate_";

/// The identifier that stands for the root of a crate.
pub fn anchor(id: CrateId) -> String {
    format!("{PREFIX}{id}")
}

/// The crate that `word` stands for, if it is an anchor.
pub fn anchored_crate(word: &str) -> Option<CrateId> {
    word.strip_prefix(PREFIX)?.parse().ok()
}

impl Settler<'_> {
    pub(super) fn anchor_path(&self, cursor: &Cursor, text: &str) -> Option<Edit> {
        if cursor.is(0, "$") && cursor.is(1, "crate") && !self.is_program {
            return Some(Edit::replace(cursor.bytes(0, 1), anchor(self.id)));
        }
        if cursor.is(0, "::") {
            return self.anchor_global_path(cursor);
        }
        if cursor.is(0, "use") && !cursor.is(1, "<") {
            return self.anchor_import(cursor, text);
        }
        if !cursor.starts_path() {
            return None;
        }
        if cursor.within.local_inner_macros
            && !cursor.within.matcher
            && cursor.macro_arguments().is_some()
        {
            return Some(Edit::insert(
                cursor.bytes(0, 0).start,
                format!("{}::", anchor(self.id)),
            ));
        }
        // A module inside a function or a macro cannot be given an import later.
        if cursor.within.inner_module && cursor.is(1, "::") {
            return self.anchor_dependency(cursor, 0, text);
        }
        None
    }

    /// `::name` is a dependency, or else something at the crate's root.
    fn anchor_global_path(&self, cursor: &Cursor) -> Option<Edit> {
        let name: String = cursor.word(2)?;
        let closes_generics: bool = cursor.is(-1, ">") && !cursor.is_any(-2, &["->", "=>"]);
        let is_module_like: bool =
            cursor.is(3, "::") && cursor.word(5).is_some() && name.starts_with(char::is_lowercase);
        let follows_repetition: bool =
            cursor.is(-2, "$") || (cursor.is_any(-1, &["*", "+", "?"]) && cursor.is(-3, "$"));
        let continues_a_path: bool =
            cursor.is_name(-1) || follows_repetition || (closes_generics && !is_module_like);
        // In `a:::b` the first colon stands alone.
        if continues_a_path || cursor.is(1, "::") || name == "std" || name == "core" {
            return None;
        }
        let is_2015: bool = self.krate().edition == Edition::Rust2015;
        match self.krate().externs.get(&name) {
            Some(&id) => Some(Edit::replace(cursor.bytes(0, 2), anchor(id))),
            None if !self.is_program && (is_2015 || name == "alloc") => {
                Some(Edit::insert(cursor.bytes(0, 0).start, anchor(self.id)))
            }
            None => None,
        }
    }

    fn anchor_import(&self, cursor: &Cursor, text: &str) -> Option<Edit> {
        if self.krate().edition == Edition::Rust2015 {
            // There, an import starts at the crate's root.
            let is_rooted: bool =
                cursor.is_any(1, &["self", "super", "crate", "std", "core", "::", "$"]);
            let start: usize = cursor
                .token(1)
                .filter(|_| !is_rooted && !self.is_program)?
                .span()
                .byte_range()
                .start;
            return Some(Edit::insert(start, format!("{}::", anchor(self.id))));
        }
        // `use name::name` takes the very name that an import of the crate would need.
        let name: String = cursor
            .word(1)
            .filter(|name| self.krate().externs.contains_key(name))?;
        let item: syn::ItemUse = syn::parse2(cursor.statement()?).ok()?;
        let takes_the_name: bool = imports::leaves(&item.tree)
            .iter()
            .any(|leaf| leaf.name == name);
        self.anchor_dependency(cursor, 1, text)
            .filter(|_| takes_the_name && Some(&name) != self.snippet_crate())
    }

    /// Anchors the word at `offset` if it names a dependency, and no module of this file.
    fn anchor_dependency(&self, cursor: &Cursor, offset: isize, text: &str) -> Option<Edit> {
        let name: String = cursor.word(offset)?;
        let id: CrateId = *self.krate().externs.get(&name)?;
        let is_module: bool = [";", " {"]
            .iter()
            .any(|end| text.contains(&format!("mod {name}{end}")));
        (!is_module).then(|| Edit::replace(cursor.bytes(offset, offset), anchor(id)))
    }
}
