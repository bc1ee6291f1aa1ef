//! Marks the paths that start at some crate's root, whatever else is in scope.
//!
//! Each crate will be a module, but its name is chosen last, to suit the solution. Until then
//! such a path starts with an *anchor*: an identifier that holds the crate's number. Other paths
//! stay as written, and the module that holds them is given an import.

use proc_macro2::TokenStream;

use super::Settler;
use crate::bundle::outline::imports::{self, Leaf};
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
            let id: CrateId = self.dependency(&cursor.word(0)?, text)?;
            return Some(Edit::replace(cursor.bytes(0, 0), anchor(id)));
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
        let head: isize = if cursor.is(1, "::") { 3 } else { 1 };
        let name: String = cursor
            .word(head)
            .filter(|name| Some(name) != self.snippet_crate())?;
        let id: CrateId = self.dependency(&name, text)?;
        let statement: TokenStream = cursor.statement()?;
        let last: isize = statement.clone().into_iter().count() as isize - 2;
        let leaves: Vec<Leaf> = imports::leaves(&syn::parse2::<syn::ItemUse>(statement).ok()?.tree);
        let own: &Leaf = leaves.iter().find(|leaf| leaf.name == name)?;
        if own.path[1..].iter().any(|segment| segment != "self") {
            return Some(Edit::replace(cursor.bytes(1, head), anchor(id)));
        }
        // The crate itself is imported, and must keep its name whatever its module is called.
        let anchored = |leaf: &Leaf| {
            let rest = leaf.path[1..]
                .iter()
                .filter(|segment| *segment != "self")
                .cloned();
            let (prefix, own) = imports::split(
                &[anchor(id)].into_iter().chain(rest).collect::<Vec<_>>(),
                &leaf.name,
            );
            prefix + &own
        };
        let leaves: Vec<String> = leaves.iter().map(anchored).collect();
        Some(Edit::replace(
            cursor.bytes(1, last),
            format!("{{{}}}", leaves.join(", ")),
        ))
    }

    /// The dependency called `name`, unless a module of this file has that name too.
    fn dependency(&self, name: &str, text: &str) -> Option<CrateId> {
        let id: CrateId = *self.krate().externs.get(name)?;
        let is_module: bool = [";", " {"]
            .iter()
            .any(|end| text.contains(&format!("mod {name}{end}")));
        (!is_module).then_some(id)
    }
}
