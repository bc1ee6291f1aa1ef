//! Marks the paths that start at some crate's root, whatever else is in scope.
//!
//! Each crate will be a module, but its name is chosen last, to suit the solution. Until then
//! such a path starts with an *anchor*: an identifier that holds the crate's number. Other paths
//! stay as written, and the module that holds them is given an import.

use super::Settler;
use crate::bundle::resolve::CrateId;
use crate::bundle::syntax::imports::{self, Leaf};
use crate::bundle::syntax::pattern::Any::{Name, Word};
use crate::bundle::syntax::pattern::{METAVARIABLE, NEXT_SEGMENT, Optional, REPETITION};
use crate::bundle::syntax::{self, Cursor, Edit};
use crate::files;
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
    pub(super) fn anchor_path(&self, cursor: &Cursor) -> Option<Edit> {
        if let Some(bytes) = cursor.bytes_of(("$", "crate")).filter(|_| !self.is_program) {
            return Some(Edit::replace(bytes, anchor(self.id)));
        }
        if cursor.is("::") {
            return self.anchor_global_path(cursor);
        }
        if cursor.is("use") && !cursor.precedes("<") {
            return self.anchor_import(cursor);
        }
        let is_local_call = cursor.within.local_inner_macros
            && !cursor.within.matcher
            && cursor.starts_path()
            && cursor.macro_arguments().is_some();
        is_local_call.then(|| self.start_at_own_root(cursor))
    }

    fn start_at_own_root(&self, path: &Cursor) -> Edit {
        Edit::insert(path.bytes().start, format!("{}::", anchor(self.id)))
    }

    /// `::name` is a dependency, or else something at the crate's root.
    fn anchor_global_path(&self, cursor: &Cursor) -> Option<Edit> {
        let head = cursor.after("::")?;
        let name = head.word()?;
        let closes_generics = cursor.follows(">") && !cursor.follows(["->", "=>"]);
        let is_module_like = head.precedes(NEXT_SEGMENT) && name.starts_with(char::is_lowercase);
        let continues_a_path = cursor.follows(Name)
            || cursor.follows(METAVARIABLE)
            || cursor.follows((REPETITION, Optional(["*", "+", "?"])))
            || (closes_generics && !is_module_like);
        if continues_a_path || name == "std" || name == "core" {
            return None;
        }
        let is_2015 = self.krate().edition == Edition::Rust2015;
        let is_at_root =
            || (!self.is_program && (is_2015 || name == "alloc")) || self.is_renamed_crate(&name);
        match self.krate().externs.get(&name) {
            Some(&id) => Some(Edit::replace(cursor.bytes_of(NEXT_SEGMENT)?, anchor(id))),
            None if is_at_root() => Some(Edit::insert(cursor.bytes().start, anchor(self.id))),
            None => None,
        }
    }

    /// Whether the crate's root file has an `extern crate … as name`.
    fn is_renamed_crate(&self, name: &str) -> bool {
        let find = || {
            let text = files::read_text(&self.krate().entry).unwrap_or_default();
            syntax::find_all(syntax::tokens_of(&text), |cursor| {
                cursor.after(("extern", "crate", Word, "as"))?.word()
            })
        };
        let names = self.renamed_crates.get_or_init(find);
        names.iter().any(|renamed| renamed == name)
    }

    fn anchor_import(&self, cursor: &Cursor) -> Option<Edit> {
        let tree = cursor.after("use").filter(|tree| tree.token().is_some())?;
        if self.krate().edition == Edition::Rust2015 {
            // There, an import starts at the crate's root.
            let is_rooted = tree.is(["self", "super", "crate", "std", "core", "::", "$"]);
            return (!is_rooted && !self.is_program).then(|| self.start_at_own_root(&tree));
        }
        // `use ::name;` must keep that name, whatever the crate's module is called.
        let name = tree.after("::")?.word()?;
        let id = *self.krate().externs.get(&name)?;
        let mut leaves = imports::leaves(&cursor.import()?.tree);
        let is_crate = |leaf: &Leaf| leaf.path[1..].iter().all(|segment| segment == "self");
        if !leaves.iter().any(|it| it.name == name && is_crate(it)) {
            return None;
        }
        for leaf in &mut leaves {
            leaf.path[0] = anchor(id);
        }
        let leaves = Vec::from_iter(leaves.iter().map(Leaf::text)).join(", ");
        let bytes = tree.bytes_until(&tree.semicolon()?);
        Some(Edit::replace(bytes, format!("{{{leaves}}}")))
    }
}
