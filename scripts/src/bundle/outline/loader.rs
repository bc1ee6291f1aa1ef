//! The state of outlining one crate, which modules, items and macro calls all add nodes to.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use proc_macro2::TokenStream;
use quote::quote;
use syn::{Attribute, Visibility};

use super::{Corrections, Guess, Kind, Node, NodeId, Outline, Program, Stays};
use crate::bundle::settle::{Folders, Settler, anchored_crate};
use crate::bundle::syntax;

/// The most modules and macro calls that may enclose an item.
const DEPTH_LIMIT: usize = 256;
/// The most pieces that a program and its libraries may come to.
const NODE_LIMIT: usize = 1_000_000;

/// Adds one crate to an outline.
pub struct Loader<'a> {
    pub outline: &'a mut Outline,
    pub settler: Settler<'a>,
    /// The `macro_rules!` that the current place in the source can see, the latest last.
    pub macros_in_scope: Vec<NodeId>,
    pub corrections: &'a Corrections,
    pub guesses: Vec<Guess>,
    /// How many tokens the crate's macro calls have expanded to.
    pub expanded_tokens: usize,
    pub written_out_calls: usize,
    pub open_files: Vec<PathBuf>,
    pub program: Program,
}

/// Where the items that are being loaded stand.
#[derive(Debug, Clone)]
pub struct Site {
    pub parent: NodeId,
    pub module: NodeId,
    pub file: usize,
    /// The line of the macro call that made them, if one did.
    pub call_line: Option<usize>,
    pub is_implied: bool,
    pub folders: Folders,
}

impl<'a> Loader<'a> {
    /// Adds the crate of `settler`. The guesses that it returns are still to be checked.
    pub fn load(
        outline: &'a mut Outline,
        settler: Settler<'a>,
        corrections: &'a Corrections,
    ) -> Result<(Program, Vec<Guess>)> {
        let entry = settler.krate().entry.clone();
        let mut loader = Self {
            outline,
            settler,
            macros_in_scope: Vec::new(),
            corrections,
            guesses: Vec::new(),
            expanded_tokens: 0,
            written_out_calls: 0,

            open_files: Vec::new(),
            program: Program::default(),
        };
        let root = loader.outline.nodes.len();
        let site = loader.site_of_file(root, &entry, Folders::beside(&entry));
        loader.outline.roots.push(root);
        loader.add(&site, Kind::Module, "", "{}", 1).parent = None;

        if loader.settler.krate().is_proc_macro {
            loader.load_proc_macros(&site, &entry)?;
        } else if loader.settler.is_program {
            loader.load_program(&site, &entry)?;
        } else {
            loader.load_library(&site, &entry)?;
        }
        Ok((loader.program, loader.guesses))
    }

    fn load_library(&mut self, root: &Site, entry: &Path) -> Result<()> {
        let file = self.parse_file(entry, &root.folders)?;
        let kept = syntax::named(&file.attrs, "doc").chain(syntax::named(&file.attrs, "allow"));
        self.outline.nodes[root.module].text = syntax::spaced(quote!({ #(#kept)* }));
        if !self.is_disabled(&file.attrs) {
            self.load_file(root, entry, &file)?;
        }
        self.outline.mark_effects();
        let asks_for_std =
            |node: &Node| matches!(node.kind, Kind::ExternCrate { .. }) && node.name == "std";
        if syntax::has_attribute(&file.attrs, "no_std")
            && !self.outline.nodes[root.module..].iter().any(asks_for_std)
        {
            self.outline.without_std.insert(self.settler.id);
        }
        Ok(())
    }

    /// A syntax error in the program is left for the compiler, which explains it best.
    fn load_program(&mut self, site: &Site, entry: &Path) -> Result<()> {
        let written = self.settler.read(entry)?;
        let text = self.settler.settle(&written, entry, &site.folders);
        let text = text.unwrap_or(written);
        self.program.text.clone_from(&text);
        match syn::parse2(syntax::tokens_of(&text)) {
            Ok(file) => self.load_file(site, entry, &file)?,
            Err(_) => _ = self.add(site, Kind::Opaque, "", &text, 1),
        }
        Ok(())
    }

    /// Adds a node under `site`, for the caller to complete.
    pub fn add(
        &mut self,
        site: &Site,
        kind: Kind,
        name: &str,
        text: &str,
        line: usize,
    ) -> &mut Node {
        let id = self.outline.nodes.len();
        if let Some(parent) = self.outline.nodes.get_mut(site.parent) {
            parent.children.push(id);
        }
        self.outline.nodes.push(Node {
            kind,
            name: name.to_owned(),
            text: text.to_owned(),
            krate: self.settler.id,
            module: site.module,
            parent: Some(site.parent),
            children: Vec::new(),
            private_to: None,
            is_implied: site.is_implied,
            is_conditional: false,
            stays: Stays::Never,
            file: site.file,
            line: site.call_line.unwrap_or(line),
            code_lines: site.call_line.map_or(vec![(line, line)], |_| Vec::new()),
        });
        &mut self.outline.nodes[id]
    }

    /// Gives the lines of `tokens` to the children of `site` from the node `first` on.
    pub fn note_lines(&mut self, site: &Site, first: NodeId, tokens: TokenStream) {
        if site.call_line.is_some() {
            return;
        }
        let mut runs: Vec<(usize, usize)> = Vec::new();
        syntax::each_leaf(tokens, &mut |_, span| {
            let line = span.start().line;
            match runs.last_mut() {
                // A token of our own making is on no line.
                _ if span.byte_range().is_empty() => {}
                Some((first, last)) if (*first..=*last + 1).contains(&line) => {
                    *last = line.max(*last);
                }
                _ => runs.push((line, line)),
            }
        });
        let added = self.outline.nodes[first..].iter_mut();
        for node in added.filter(|node| node.parent == Some(site.parent)) {
            node.code_lines.clone_from(&runs);
        }
    }

    /// The site inside the node that was added last.
    pub fn inside_last(&self, site: &Site) -> Result<Site> {
        let parent = self.outline.nodes.len() - 1;
        let place = || self.outline.place(parent);
        ensure!(
            self.outline.ancestors(parent).count() <= DEPTH_LIMIT,
            "{}: modules and macro calls nest past the limit of {DEPTH_LIMIT}; flatten them",
            place()
        );
        ensure!(
            parent < NODE_LIMIT,
            "{}: the code runs past the limit of {NODE_LIMIT} items; use less of it",
            place()
        );
        let site = site.clone();
        Ok(Site { parent, ..site })
    }

    pub fn is_disabled(&self, attributes: &[Attribute]) -> bool {
        attributes.iter().any(|it| self.settler.cfg.disables(it))
    }

    /// Marks what an item with `attributes` has added to the module of `site`, from `first` on.
    pub fn note_conditions(&mut self, site: &Site, first: NodeId, attributes: &[Attribute]) {
        if syntax::has_attribute(attributes, "cfg") {
            for node in &mut self.outline.nodes[first..] {
                node.is_conditional |= node.module == site.module;
            }
        }
    }

    /// The module that `visibility` confines an item of `site` to.
    pub fn private_to(&self, site: &Site, visibility: &Visibility) -> Option<NodeId> {
        let path = match visibility {
            Visibility::Public(_) => return None,
            Visibility::Inherited => return Some(site.module),
            Visibility::Restricted(to) => syntax::segments(&to.path),
        };
        // The path always leads to a module around the item.
        let around = Vec::from_iter(self.outline.modules_around(site.module));
        let root = around.len() - 1;
        let is_relative = path[0] == "self" || path[0] == "super";
        let start = if is_relative { 0 } else { root };
        let level = path.iter().fold(start, |level, name| match name.as_str() {
            "super" => level + 1,
            name if name == "self" || name == "crate" || anchored_crate(name).is_some() => level,
            _ => level.saturating_sub(1),
        });
        Some(around[level.min(root)])
    }
}
