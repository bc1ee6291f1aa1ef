//! Pass 2: takes out of a source file all that depends on Cargo, on other files or on its edition.
//!
//! Every change is an edit that keeps line numbers, so the solution and the libraries share the
//! pass, and later errors can name a line.

mod anchors;
mod attributes;
mod builtins;
mod cfg;
mod editions;
mod module_files;
mod tree;

use std::cell::{OnceCell, RefCell};
use std::path::Path;

use anyhow::{Context, Result};
use proc_macro2::TokenStream;

pub use anchors::{anchor, anchored_crate};
pub use builtins::REFUSAL;
pub use cfg::{Cfg, Differences};
pub use module_files::Folders;

use super::cache::Inputs;
use super::resolve::{Crate, CrateId};
use super::syntax;
use crate::files;
use crate::workspace::Edition;

/// The most files that may lead to one another by `include!`, or as modules inside functions.
const FILE_DEPTH_LIMIT: usize = 8;

/// Settles the files of one crate.
pub struct Settler<'a> {
    /// The program's libraries, and then the program.
    pub crates: &'a [Crate],
    pub id: CrateId,
    /// The user's program is changed no more than it must be.
    pub is_program: bool,
    pub cfg: Cfg<'a>,
    /// The edition of the bundle.
    pub edition: Edition,
    pub inputs: RefCell<&'a mut Inputs>,
    /// The names that the crate gives to others, found when first asked for.
    pub renamed_crates: OnceCell<Vec<String>>,
}

/// A file that is being settled.
struct Source<'a> {
    path: &'a Path,
    text: &'a str,
    /// How many `include!`s led to it.
    depth: usize,
    /// The macros that it declares, found when first asked for.
    macros: OnceCell<Vec<String>>,
}

impl<'a> Source<'a> {
    fn new(path: &'a Path, text: &'a str, depth: usize) -> Self {
        Self {
            path,
            text,
            depth,
            macros: OnceCell::new(),
        }
    }

    fn defines_macro(&self, name: &str) -> bool {
        let find = || syntax::find_all(syntax::tokens_of(self.text), |it| it.defined_macro());
        self.macros.get_or_init(find).iter().any(|it| it == name)
    }
}

impl Settler<'_> {
    pub fn krate(&self) -> &Crate {
        &self.crates[self.id]
    }

    /// Reads a source file, and refuses one that is too large or too deeply nested.
    pub fn read(&self, path: &Path) -> Result<String> {
        self.watch(path);
        let mut text = files::read_text(path)?;
        let is_shebang = |rest: &str| !rest.trim_start().starts_with('[');
        if text.strip_prefix("#!").is_some_and(is_shebang) {
            text.drain(..text.find('\n').unwrap_or(text.len()));
        }
        if let Ok(tokens) = syntax::lex(&text) {
            syntax::check_nesting(tokens).with_context(|| path.display().to_string())?;
        }
        Ok(text)
    }

    /// Settles `text`, which was read from `path` and finds its modules in `folders`.
    pub fn settle(&self, text: &str, path: &Path, folders: &Folders) -> Result<String> {
        let text = self.settle_tokens(&Source::new(path, text, 0))?;
        self.settle_tree(&text, folders.clone(), 0)
    }

    /// Settles what a macro's arguments added to its body, both of which are settled already.
    pub fn settle_expansion(&self, tokens: &TokenStream, path: &Path) -> Result<TokenStream> {
        let text = syntax::spaced(tokens);
        let source = Source::new(path, &text, 0);
        syntax::lex(&syntax::rewrite(&text, |cursor| {
            if cursor.within.quoted {
                return None;
            }
            self.settle_attribute(cursor, &[])
                .or_else(|| self.settle_builtin(cursor, &source))
        })?)
    }

    fn settle_tokens(&self, source: &Source) -> Result<String> {
        let snippet_names = self.snippet_names(source.text);
        syntax::rewrite(source.text, |cursor| {
            if cursor.within.quoted {
                return None;
            }
            self.settle_attribute(cursor, &snippet_names)
                .or_else(|| self.settle_builtin(cursor, source))
                .or_else(|| self.anchor_path(cursor))
                .or_else(|| self.migrate_token(cursor))
        })
    }

    /// The files of a published crate never change, unless it has a build script to write them.
    fn watch(&self, path: &Path) {
        let krate = self.krate();
        if krate.is_local || krate.env.contains_key("OUT_DIR") || !path.starts_with(&krate.folder) {
            self.inputs.borrow_mut().watch(path);
        }
    }
}
