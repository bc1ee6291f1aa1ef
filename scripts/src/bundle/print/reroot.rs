//! Makes code that was written for a crate of its own mean the same inside a module.

use std::ops::Range;

use anyhow::Result;
use proc_macro2::{Delimiter, Literal};

use super::Printer;
use crate::bundle::outline::NodeId;
use crate::bundle::reach::names::Scope;
use crate::bundle::resolve::CrateId;
use crate::bundle::settle::anchored_crate;
use crate::bundle::syntax::pattern::Any::Word;
use crate::bundle::syntax::pattern::{MACRO_CALL, OUTER_ATTRIBUTE, Optional, Repeated, VISIBILITY};
use crate::bundle::syntax::{self, Cursor, Edit};

const EXTERN_CRATE: (&str, &str) = ("extern", "crate");

impl Printer<'_> {
    /// `text`, which belongs to the node `id`, as it must read in the bundle.
    pub(super) fn rerooted(&self, id: NodeId, text: &str) -> Result<String> {
        let edits = self.import_edits(text, |_| Scope::at(self.outline, id));
        let text = &syntax::apply(text, edits);
        let text = syntax::rewrite(text, |cursor| {
            let unchanged = |bytes: Range<usize>| Edit::replace(bytes.clone(), &text[bytes]);
            self.reroot(id, cursor)
                .or_else(|| self.quoting.text_only(cursor).map(unchanged))
        })?;
        let edits = self.inner_module_edits(&text, |_, node| node == id);
        Ok(syntax::apply(&text, edits))
    }

    pub(super) fn reroot(&self, id: NodeId, cursor: &Cursor) -> Option<Edit> {
        if cursor.within.quoted {
            return None;
        }
        let krate = self.outline[id].krate;
        let edit = self.replace_extern_crate(krate, cursor);
        if let Some(edit) = edit.or_else(|| self.replace_macro_use(krate, cursor)) {
            return Some(edit);
        }
        let word = cursor.word()?;
        if let Some(anchored) = anchored_crate(&word) {
            return Some(Edit::replace(cursor.bytes(), self.root_path(anchored)));
        }
        // In a macro, `crate` is the caller's.
        let caller = self.reach.callers.get(&id).and_then(|it| it.last());
        let home = caller.copied().unwrap_or(krate);
        if home == self.outline.program() {
            return None;
        }
        if cursor.is(("crate", ["::", "as"])) {
            return Some(Edit::replace(cursor.bytes(), self.root_path(home)));
        }
        // Were it left to the whole file, a private method could win over a trait's.
        if cursor.is(("pub", Delimiter::Parenthesis)) {
            let scope = cursor.after("pub")?;
            let is_whole_crate = scope.group()?.stream().to_string() == "crate";
            return is_whole_crate
                .then(|| Edit::replace(scope.bytes(), format!("(in {})", self.root_path(home))));
        }
        let call = cursor.bytes_of(MACRO_CALL)?;
        (word == "module_path" && cursor.starts_path() && !cursor.within.definition)
            .then(|| Edit::replace(call, Literal::string(&self.module_path(id)).to_string()))
    }

    /// The path of a crate's root.
    pub(super) fn root_path(&self, krate: CrateId) -> String {
        self.modules
            .get(krate)
            .map_or("crate".to_owned(), |module| format!("crate::{module}"))
    }

    /// `extern crate library` becomes an import.
    fn replace_extern_crate(&self, krate: CrateId, cursor: &Cursor) -> Option<Edit> {
        let name = cursor.after(EXTERN_CRATE)?;
        let path = self.root_path(self.library_called(krate, &name.word()?)?);
        let import = match name.precedes("as") {
            true => format!("use {path}"),
            false => format!("use {path} as {}", name.token()?),
        };
        let bytes = cursor.bytes_of((EXTERN_CRATE, Word))?;
        Some(Edit::replace(bytes, import))
    }

    /// `#[macro_use]` goes from an `extern crate`, since the modules import the macros that it brought.
    fn replace_macro_use(&self, krate: CrateId, cursor: &Cursor) -> Option<Edit> {
        let rest = (Repeated(OUTER_ATTRIBUTE), Optional(VISIBILITY));
        let name = cursor
            .after((OUTER_ATTRIBUTE, rest, EXTERN_CRATE))?
            .word()?;
        let attribute = cursor.after("#")?.group()?.stream();
        let is_macro_use =
            syntax::any_token(attribute, |word| word.is("macro_use") && !word.within.body);
        let is_needed =
            krate == self.outline.program() && self.library_called(krate, &name).is_none();
        let bytes = cursor.bytes_of(OUTER_ATTRIBUTE)?;
        (is_macro_use && !is_needed).then(|| Edit::replace(bytes, "#[allow(unused_imports)]"))
    }

    /// The library that `extern crate NAME` means in `krate`.
    fn library_called(&self, krate: CrateId, name: &str) -> Option<CrateId> {
        match name {
            "self" => Some(krate).filter(|&krate| krate != self.outline.program()),
            name => self.crates[krate].externs.get(name).copied(),
        }
    }

    /// What `module_path!()` was in the library's own crate.
    fn module_path(&self, id: NodeId) -> String {
        let node = &self.outline[id];
        let mut path = self.outline.path_of(node.module);
        path.insert(0, self.crates[node.krate].name.clone());
        path.join("::")
    }
}
