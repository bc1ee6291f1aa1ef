//! Turns each item into nodes.

use anyhow::Result;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::parse::{ParseStream, Parser};
use syn::visit::{self, Visit};
use syn::{Attribute, ForeignItem, Ident, ImplItem, Item, TraitItem, Visibility};

use super::bodies::{Body, is_for_the_linker};
use super::headers::{Header, Type};
use super::loader::{Loader, Site};
use super::{Kind, MacroUse, Stays};
use crate::bundle::settle::anchor;
use crate::bundle::syntax::{self, Cursor, imports};

/// Libraries that every Rust program on Linux links anyway.
const SYSTEM_LIBRARIES: &[&str] = &["c", "m", "pthread", "rt", "dl", "util", "gcc_s"];

/// What all items and members start with.
pub struct Head {
    pub attributes: Vec<Attribute>,
    visibility: Visibility,
    pub line: usize,
}

impl Head {
    fn of(tokens: &TokenStream) -> Self {
        let parse = |input: ParseStream| {
            let (attributes, visibility) = (input.call(Attribute::parse_outer)?, input.parse()?);
            let line = input.span().start().line;
            input.parse::<TokenStream>().map(|_| Self {
                attributes,
                visibility,
                line,
            })
        };
        parse.parse2(tokens.clone()).unwrap_or(Self {
            attributes: Vec::new(),
            visibility: Visibility::Inherited,
            line: 1,
        })
    }

    pub fn has(&self, name: &str) -> bool {
        self.attributes
            .iter()
            .any(|attribute| attribute.path().is_ident(name))
    }
}

impl Loader<'_> {
    pub fn load_items(&mut self, site: &Site, items: &[Item]) -> Result<()> {
        items.iter().try_for_each(|item| self.load_item(site, item))
    }

    fn load_item(&mut self, site: &Site, item: &Item) -> Result<()> {
        let tokens = match item {
            Item::Mod(item) if self.is_disabled(&item.attrs) => return Ok(()),
            Item::Mod(item) => return self.load_module(site, item),
            Item::Impl(item) => without_members(item.to_token_stream(), &item.attrs),
            Item::Trait(item) => without_members(item.to_token_stream(), &item.attrs),
            Item::ForeignMod(item) => without_members(item.to_token_stream(), &item.attrs),
            item => item.to_token_stream(),
        };
        let head = Head::of(&tokens);
        if self.is_disabled(&head.attributes) {
            return Ok(());
        }
        let first = self.outline.nodes.len();
        match item {
            Item::Use(item) => {
                self.load_import(site, item, &head);
                self.note_lines(site, first, tokens);
            }
            Item::Macro(item) => {
                self.load_macro(site, item, &head)?;
                self.note_lines(site, first, tokens);
            }
            item => {
                let (kind, name) = self.kind_and_name(item, &head);
                let inside = self.load_piece(site, kind, name, tokens, &head)?;
                self.load_contents(&inside, item)?;
            }
        }
        self.note_conditions(site, first, &head.attributes);
        Ok(())
    }

    fn kind_and_name<'i>(&self, item: &'i Item, head: &Head) -> (Kind, Option<&'i Ident>) {
        match item {
            Item::Const(item) => (Kind::Constant, Some(&item.ident)),
            Item::Static(item) => (Kind::Value, Some(&item.ident)),
            Item::Fn(item) => (Kind::Value, Some(&item.sig.ident)),
            Item::Struct(item) => (
                Kind::Type {
                    variants: Vec::new(),
                },
                Some(&item.ident),
            ),
            Item::Union(item) => (
                Kind::Type {
                    variants: Vec::new(),
                },
                Some(&item.ident),
            ),
            Item::Enum(item) => {
                let variants = item
                    .variants
                    .iter()
                    .map(|variant| syntax::name(&variant.ident));
                (
                    Kind::Type {
                        variants: variants.collect(),
                    },
                    Some(&item.ident),
                )
            }
            Item::Type(item) => (Kind::Alias(Type::of_alias(item)), Some(&item.ident)),
            Item::Trait(item) => (Kind::Trait, Some(&item.ident)),
            Item::Impl(item) => (Kind::Impl(Header::of(item)), None),
            Item::ExternCrate(item) => {
                let kind = Kind::ExternCrate {
                    target: self.crate_path(&item.ident),
                    macros: macro_use(&head.attributes),
                };
                (
                    kind,
                    Some(item.rename.as_ref().map_or(&item.ident, |(_, name)| name)),
                )
            }
            Item::ForeignMod(_) => (
                Kind::ExternBlock {
                    links_natively: head.attributes.iter().any(links_natively),
                },
                None,
            ),
            _ => (Kind::Opaque, None),
        }
    }

    /// Adds an item or a member, and returns the site inside it.
    fn load_piece(
        &mut self,
        site: &Site,
        kind: Kind,
        name: Option<&Ident>,
        tokens: TokenStream,
        head: &Head,
    ) -> Result<Site> {
        let stays = match kind {
            _ if head.attributes.iter().any(is_for_the_linker) => Stays::IfLinked,
            Kind::Opaque => Stays::WithItsCrate,
            _ => Stays::Never,
        };
        let private_to = self.private_to(site, &head.visibility);
        let name = name.map(syntax::name).unwrap_or_default();
        let (id, text) = (self.outline.nodes.len(), syntax::in_lines(tokens.clone()));
        let node = self.add(site, kind, name, text, head.line);
        (node.private_to, node.stays) = (private_to, stays);
        self.note_lines(site, id, tokens);
        self.inside_last(site)
    }

    fn load_contents(&mut self, inside: &Site, item: &Item) -> Result<()> {
        match item {
            Item::Impl(item) => item.items.iter().try_for_each(|member| {
                let (kind, name) = match member {
                    ImplItem::Fn(method) => (Kind::Member, Some(&method.sig.ident)),
                    ImplItem::Const(constant) => (Kind::Member, Some(&constant.ident)),
                    ImplItem::Type(_) => (Kind::Member, None),
                    _ => (Kind::MemberCall, None),
                };
                self.load_member(inside, kind, name, member, |body| {
                    body.visit_impl_item(member)
                })
            }),
            Item::Trait(item) => item.items.iter().try_for_each(|member| {
                let (kind, name) = match member {
                    TraitItem::Fn(method) => (Kind::Member, Some(&method.sig.ident)),
                    TraitItem::Const(constant) => (Kind::Member, Some(&constant.ident)),
                    TraitItem::Type(_) => (Kind::Member, None),
                    _ => (Kind::MemberCall, None),
                };
                self.load_member(inside, kind, name, member, |body| {
                    body.visit_trait_item(member)
                })
            }),
            Item::ForeignMod(block) => block.items.iter().try_for_each(|member| {
                let (kind, name) = match member {
                    ForeignItem::Fn(function) => (Kind::Value, Some(&function.sig.ident)),
                    ForeignItem::Static(variable) => (Kind::Value, Some(&variable.ident)),
                    _ => (Kind::Opaque, None),
                };
                self.load_member(inside, kind, name, member, |_| {})
            }),
            item => {
                self.load_body(inside, |body| visit::visit_item(body, item));
                Ok(())
            }
        }
    }

    fn load_member(
        &mut self,
        site: &Site,
        kind: Kind,
        name: Option<&Ident>,
        member: &impl ToTokens,
        visit: impl FnOnce(&mut Body),
    ) -> Result<()> {
        let tokens = member.to_token_stream();
        let head = Head::of(&tokens);
        if !self.is_disabled(&head.attributes) {
            let inside = self.load_piece(site, kind, name, tokens, &head)?;
            self.note_conditions(site, inside.parent, &head.attributes);
            self.load_body(&inside, visit);
        }
        Ok(())
    }

    fn load_import(&mut self, site: &Site, item: &syn::ItemUse, head: &Head) {
        let (attributes, visibility) = (&item.attrs, &item.vis);
        let text = syntax::spaced(quote!(#(#attributes)* #visibility));
        let private_to = self.private_to(site, visibility);
        for mut leaf in imports::leaves(&item.tree) {
            if item.leading_colon.is_some() {
                // An empty first name prints as `::`.
                leaf.path.insert(0, String::new());
            }
            let kind = Kind::Import {
                is_glob: leaf.is_glob(),
                path: leaf.path,
            };
            self.add(site, kind, leaf.name, text.clone(), head.line)
                .private_to = private_to;
        }
    }

    /// How a path starts that leads to the crate in `extern crate NAME`.
    fn crate_path(&self, name: &Ident) -> String {
        match self.settler.krate().externs.get(&syntax::name(name)) {
            Some(&id) => anchor(id),
            None if name == "self" => anchor(self.settler.id),
            None => syntax::name(name),
        }
    }
}

/// A trait, an `impl` or an `extern` block, with nothing between its braces but its inner attributes.
fn without_members(tokens: TokenStream, attributes: &[Attribute]) -> TokenStream {
    let mut header: Vec<proc_macro2::TokenTree> = tokens.into_iter().collect();
    header.pop();
    let inner = attributes
        .iter()
        .filter(|attribute| matches!(attribute.style, syn::AttrStyle::Inner(_)));
    quote!(#(#header)* { #(#inner)* })
}

/// What all the `#[macro_use]` among `attributes` take together.
fn macro_use(attributes: &[Attribute]) -> MacroUse {
    let mut names = Vec::new();
    for attribute in attributes
        .iter()
        .filter(|it| it.path().is_ident("macro_use"))
    {
        let Ok(list) = attribute.meta.require_list() else {
            return MacroUse::All;
        };
        names.extend(syntax::find_all(list.tokens.clone(), |it| it.word()));
    }
    MacroUse::Only(names)
}

fn links_natively(attribute: &Attribute) -> bool {
    let names_system_library = |cursor: &Cursor| {
        let library = cursor.token().and_then(syntax::string_value);
        library.is_some_and(|library| SYSTEM_LIBRARIES.contains(&library.as_str()))
    };
    attribute.path().is_ident("link")
        && !syntax::any_token(attribute.to_token_stream(), names_system_library)
}
