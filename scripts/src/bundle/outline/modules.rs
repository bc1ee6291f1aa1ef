//! Follows `mod` declarations from a crate's root to all of its files.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use quote::{ToTokens, quote};
use syn::{AttrStyle, Attribute, ItemMod};

use super::loader::{Loader, Site};
use super::{Kind, NodeId};
use crate::bundle::settle::Folders;
use crate::bundle::syntax;

impl Loader<'_> {
    pub fn load_module(&mut self, site: &Site, item: &ItemMod) -> Result<()> {
        let (name, line) = (syntax::name(&item.ident), item.ident.span().start().line);

        let file = match item.content {
            Some(_) => None,
            None => {
                let declaration = format!("{}:{line}", self.outline.files[site.file].display());
                Some(
                    self.module_file(site, item)
                        .with_context(|| format!("{declaration}: `mod {name}`"))?,
                )
            }
        };
        let attributes: Vec<Attribute> = item
            .attrs
            .iter()
            .chain(file.iter().flat_map(|(_, _, file)| &file.attrs))
            .cloned()
            .collect();
        if self.is_disabled(&attributes) {
            return Ok(());
        }
        let (id, macros_before) = (self.outline.nodes.len(), self.macros_in_scope.len());
        let private_to = self.private_to(site, &item.vis);
        self.add(
            site,
            Kind::Module,
            name.clone(),
            header(item, &attributes),
            line,
        )
        .private_to = private_to;
        self.note_conditions(site, id, &attributes);
        let inside = Site {
            module: id,
            ..self.inside_last(site)?
        };
        let is_in_program_file =
            self.settler.is_program && self.open_files.len() == 1 && site.call_line.is_none();

        if let Some((brace, items)) = &item.content {
            if is_in_program_file {
                let (open, close) = (brace.span.open(), brace.span.close());
                let contents = open.byte_range().end..close.byte_range().start;
                self.program.inline_modules.push((id, contents));
            }
            let folders = site.folders.in_module(item);
            self.load_items(&Site { folders, ..inside }, items)?;
        } else if let Some((path, folders, file)) = file {
            if is_in_program_file {
                self.program.file_modules.push((id, syntax::range(item)));
            }
            let site = self.site_of_file(id, &path, folders);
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

    fn module_file(&self, site: &Site, item: &ItemMod) -> Result<(PathBuf, Folders, syn::File)> {
        let (path, folders) = site.folders.file_of(item)?;
        ensure!(
            !self.open_files.contains(&path.canonicalize()?),
            "{} is already being loaded, so the modules form a cycle; correct the `#[path]`",
            path.display()
        );
        let file = self.parse_file(&path, &folders)?;
        Ok((path, folders, file))
    }

    pub fn parse_file(&self, path: &Path, folders: &Folders) -> Result<syn::File> {
        let text = self.settler.read(path)?;
        let settled = self
            .settler
            .settle(&text, path, folders)
            .with_context(|| path.display().to_string())?;
        syn::parse2(syntax::lex(&settled)?).map_err(|error| {
            anyhow!(
                "{}:{}: {error}; `cargo check` says more",
                path.display(),
                error.span().start().line
            )
        })
    }

    pub fn load_file(&mut self, site: &Site, path: &Path, file: &syn::File) -> Result<()> {
        self.open_files.push(path.canonicalize()?);
        self.load_items(site, &file.items)?;
        self.open_files.pop();
        Ok(())
    }

    pub fn site_of_file(&mut self, module: NodeId, path: &Path, folders: Folders) -> Site {
        self.outline.files.push(path.to_owned());
        let file = self.outline.files.len() - 1;
        Site {
            parent: module,
            module,
            file,
            call_line: None,
            is_implied: false,
            folders,
        }
    }
}

/// The module as an inline one with no items.
fn header(item: &ItemMod, attributes: &[Attribute]) -> String {
    let (outer, inner): (Vec<_>, Vec<_>) = attributes
        .iter()
        .filter(|attribute| !attribute.path().is_ident("path"))
        .partition(|attribute| matches!(attribute.style, AttrStyle::Outer));
    let (visibility, name) = (item.vis.to_token_stream(), &item.ident);
    syntax::spaced(quote!(#(#outer)* #visibility mod #name { #(#inner)* }))
}
