//! Follows `mod` declarations from a crate's root to all of its files.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use quote::{ToTokens, quote};
use syn::{AttrStyle, Attribute, Expr, ExprLit, ItemMod, Lit, Visibility};

use super::{Kind, Node, NodeId, Outline, Program};
use crate::bundle::settle::Settler;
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
    /// How many tokens the crate's macro calls have expanded to.
    pub expanded_tokens: usize,
    open_files: Vec<PathBuf>,
    program: Program,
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
    /// Where `mod name;` looks for its file.
    children_folder: PathBuf,
    /// Where `#[path]` starts from.
    path_folder: PathBuf,
}

impl<'a> Loader<'a> {
    pub fn load(outline: &'a mut Outline, settler: Settler<'a>) -> Result<Program> {
        let entry: PathBuf = settler.krate().entry.clone();
        let mut loader = Self {
            outline,
            settler,
            macros_in_scope: Vec::new(),
            expanded_tokens: 0,
            open_files: Vec::new(),
            program: Program::default(),
        };
        let root: NodeId = loader.outline.nodes.len();
        let site: Site = loader.site_of_file(root, &entry, entry.with_file_name(""));
        loader.outline.roots.push(root);
        loader
            .add(&site, Kind::Module, String::new(), "{}".to_owned(), 1)
            .parent = None;

        if loader.settler.krate().is_proc_macro {
            loader.load_proc_macros(&site, &entry)?;
        } else if loader.settler.is_program {
            loader.load_program(&site, &entry)?;
        } else {
            let file: syn::File = loader.parse_file(&entry)?;
            let lints = file
                .attrs
                .iter()
                .filter(|attribute| attribute.path().is_ident("allow"));
            loader.outline.nodes[root].text = syntax::spaced(quote!({ #(#lints)* }));
            if !loader.is_disabled(&file.attrs) {
                loader.load_file(&site, &entry, &file)?;
            }
        }
        Ok(loader.program)
    }

    /// A syntax error in the program is left for the compiler, which explains it best.
    fn load_program(&mut self, site: &Site, entry: &Path) -> Result<()> {
        let written: String = self.settler.read(entry)?;
        self.program.text = self.settler.settle(&written, entry).unwrap_or(written);
        let Ok(tokens) = syntax::lex(&self.program.text) else {
            return Ok(());
        };
        match syn::parse2::<syn::File>(tokens) {
            Ok(file) => self.load_file(site, entry, &file),
            Err(_) => {
                self.add(
                    site,
                    Kind::Opaque,
                    String::new(),
                    self.program.text.clone(),
                    1,
                );
                Ok(())
            }
        }
    }

    /// Adds a node under `site`, for the caller to complete.
    pub fn add(
        &mut self,
        site: &Site,
        kind: Kind,
        name: String,
        text: String,
        line: usize,
    ) -> &mut Node {
        let id: NodeId = self.outline.nodes.len();
        if let Some(parent) = self.outline.nodes.get_mut(site.parent) {
            parent.children.push(id);
        }
        self.outline.nodes.push(Node {
            kind,
            name,
            text,
            krate: self.settler.id,
            module: site.module,
            parent: Some(site.parent),
            children: Vec::new(),
            private_to: None,
            is_implied: site.is_implied,
            is_pinned: false,
            file: site.file,
            line: site.call_line.unwrap_or(line),
        });
        &mut self.outline.nodes[id]
    }

    /// The site inside the node that was added last.
    pub fn inside_last(&self, site: &Site) -> Result<Site> {
        let parent: NodeId = self.outline.nodes.len() - 1;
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
        Ok(Site {
            parent,
            ..site.clone()
        })
    }

    pub fn is_disabled(&self, attributes: &[Attribute]) -> bool {
        attributes
            .iter()
            .any(|attribute| self.settler.cfg.disables(attribute))
    }

    /// The module that `visibility` confines an item of `site` to.
    pub fn private_to(&self, site: &Site, visibility: &Visibility) -> Option<NodeId> {
        match visibility {
            Visibility::Public(_) => None,
            Visibility::Inherited => Some(site.module),
            Visibility::Restricted(to) if to.path.is_ident("self") => Some(site.module),
            Visibility::Restricted(to) if to.path.is_ident("super") => {
                Some(self.outline[site.module].module)
            }
            Visibility::Restricted(_) => Some(self.outline.roots[self.settler.id]),
        }
    }

    pub fn load_module(&mut self, site: &Site, item: &ItemMod) -> Result<()> {
        let (name, line): (String, usize) =
            (syntax::name(&item.ident), item.ident.span().start().line);
        let custom_path: Option<PathBuf> =
            path_attribute(&item.attrs).map(|path| site.path_folder.join(path));
        let file: Option<(PathBuf, syn::File)> = match item.content {
            Some(_) => None,
            None => {
                let declaration = format!("{}:{line}", self.outline.files[site.file].display());
                Some(
                    self.module_file(site, &name, custom_path.clone())
                        .with_context(|| format!("{declaration}: `mod {name}`"))?,
                )
            }
        };
        let attributes: Vec<Attribute> = item
            .attrs
            .iter()
            .chain(file.iter().flat_map(|(_, file)| &file.attrs))
            .cloned()
            .collect();
        if self.is_disabled(&attributes) {
            return Ok(());
        }
        let (id, macros_before): (NodeId, usize) =
            (self.outline.nodes.len(), self.macros_in_scope.len());
        let private_to: Option<NodeId> = self.private_to(site, &item.vis);
        self.add(
            site,
            Kind::Module,
            name.clone(),
            header(item, &attributes),
            line,
        )
        .private_to = private_to;
        let inside = Site {
            module: id,
            ..self.inside_last(site)?
        };
        let is_in_program_file: bool =
            self.settler.is_program && self.open_files.len() == 1 && site.call_line.is_none();

        if let Some((brace, items)) = &item.content {
            if is_in_program_file {
                self.program
                    .inline_modules
                    .push((id, brace.span.close().byte_range().start));
            }
            let folder: PathBuf = custom_path.unwrap_or_else(|| site.children_folder.join(&name));
            self.load_items(
                &Site {
                    children_folder: folder.clone(),
                    path_folder: folder,
                    ..inside
                },
                items,
            )?;
        } else if let Some((path, file)) = file {
            if is_in_program_file {
                self.program.file_modules.push((id, syntax::range(item)));
            }
            let owns_its_folder: bool = custom_path.is_some() || path.ends_with("mod.rs");
            let folder: PathBuf = if owns_its_folder {
                path.with_file_name("")
            } else {
                path.with_extension("")
            };
            let site: Site = self.site_of_file(id, &path, folder);
            self.load_file(&site, &path, &file)?;
        }
        if !attributes
            .iter()
            .any(|attribute| attribute.path().is_ident("macro_use"))
        {
            self.macros_in_scope.truncate(macros_before);
        }
        Ok(())
    }

    fn module_file(
        &self,
        site: &Site,
        name: &str,
        custom_path: Option<PathBuf>,
    ) -> Result<(PathBuf, syn::File)> {
        let candidates: Vec<PathBuf> = match custom_path {
            Some(path) => vec![path],
            None => vec![
                site.children_folder.join(format!("{name}.rs")),
                site.children_folder.join(name).join("mod.rs"),
            ],
        };
        let path: &PathBuf = match candidates
            .iter()
            .filter(|path| path.is_file())
            .collect::<Vec<_>>()[..]
        {
            [path] => path,
            [] => bail!(
                "its file is missing; create {}, or remove the declaration",
                candidates[0].display()
            ),
            _ => bail!(
                "both {} and {} exist; remove one",
                candidates[0].display(),
                candidates[1].display()
            ),
        };
        ensure!(
            !self.open_files.contains(&path.canonicalize()?),
            "{} is already being loaded, so the modules form a cycle; correct the `#[path]`",
            path.display()
        );
        Ok((path.clone(), self.parse_file(path)?))
    }

    fn parse_file(&self, path: &Path) -> Result<syn::File> {
        let text: String = self.settler.read(path)?;
        let settled: String = self
            .settler
            .settle(&text, path)
            .with_context(|| path.display().to_string())?;
        syn::parse2(syntax::lex(&settled)?).map_err(|error| {
            anyhow!(
                "{}:{}: {error}; `cargo check` says more",
                path.display(),
                error.span().start().line
            )
        })
    }

    fn load_file(&mut self, site: &Site, path: &Path, file: &syn::File) -> Result<()> {
        self.open_files.push(path.canonicalize()?);
        self.load_items(site, &file.items)?;
        self.open_files.pop();
        Ok(())
    }

    fn site_of_file(&mut self, module: NodeId, path: &Path, children_folder: PathBuf) -> Site {
        self.outline.files.push(path.to_owned());
        let file: usize = self.outline.files.len() - 1;
        Site {
            parent: module,
            module,
            file,
            call_line: None,
            is_implied: false,
            children_folder,
            path_folder: path.with_file_name(""),
        }
    }
}

/// The module as an inline one with no items.
fn header(item: &ItemMod, attributes: &[Attribute]) -> String {
    let (outer, inner): (Vec<&Attribute>, Vec<&Attribute>) = attributes
        .iter()
        .filter(|attribute| !attribute.path().is_ident("path"))
        .partition(|attribute| matches!(attribute.style, AttrStyle::Outer));
    let (visibility, name) = (item.vis.to_token_stream(), &item.ident);
    syntax::spaced(quote!(#(#outer)* #visibility mod #name { #(#inner)* }))
}

fn path_attribute(attributes: &[Attribute]) -> Option<String> {
    let attribute: &Attribute = attributes
        .iter()
        .find(|attribute| attribute.path().is_ident("path"))?;
    match &attribute.meta.require_name_value().ok()?.value {
        Expr::Lit(ExprLit {
            lit: Lit::Str(path),
            ..
        }) => Some(path.value()),
        _ => None,
    }
}
