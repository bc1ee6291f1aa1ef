//! Finds what takes effect inside a function's body or a constant's value, even if that is never
//! used: an `impl` for a type from outside, or an item that the linker sees.

use std::collections::{BTreeSet, HashMap, HashSet};

use proc_macro2::{Delimiter, TokenStream};
use syn::visit::{self, Visit};
use syn::{Attribute, Item, Stmt};

use super::headers::{Header, Type};
use super::loader::{Loader, Site};
use super::{Kind, Stays};
use crate::bundle::syntax::pattern::Optional;
use crate::bundle::syntax::{self, Cursor, imports};

/// Attributes that make an item take effect though nothing names it. `unsafe(…)` wraps the others.
const LINKER_ATTRIBUTES: &[&str] = &[
    "global_allocator",
    "no_mangle",
    "export_name",
    "link_section",
    "used",
    "unsafe",
    "panic_handler",
];

pub fn is_for_the_linker(attribute: &Attribute) -> bool {
    LINKER_ATTRIBUTES
        .iter()
        .any(|name| attribute.path().is_ident(name))
}

impl Loader<'_> {
    /// Looks into the node that `inside` is in, which `visit` goes through.
    pub fn load_body(&mut self, inside: &Site, visit: impl FnOnce(&mut Body)) {
        let mut body = Body::default();
        visit(&mut body);
        for header in body.headers {
            self.add(
                inside,
                Kind::InnerImpl(header),
                String::new(),
                String::new(),
                1,
            )
            .is_implied = true;
        }
        let node = &mut self.outline.nodes[inside.parent];
        node.stays = node.stays.max(body.stays);
        self.body_calls
            .extend(body.calls.into_iter().map(|name| (inside.parent, name)));
    }

    /// Keeps each body that calls a macro which may take effect there. Macros count by name, so
    /// this waits until the crate has all of its own.
    pub fn keep_bodies_for_their_macros(&mut self) {
        let names = &mut self.outline.macros_with_effects;
        let mut leads_to: HashMap<&String, Vec<String>> = HashMap::new();
        for node in &self.outline.nodes[self.outline.roots[self.settler.id]..] {
            match &node.kind {
                Kind::Macro { .. } => {
                    let tokens = syntax::tokens_of(&node.text);
                    if may_take_effect(tokens.clone()) {
                        names.insert(node.name.clone());
                    }
                    leads_to
                        .entry(&node.name)
                        .or_default()
                        .extend(syntax::find_all(tokens, |cursor| {
                            cursor.word().filter(|_| may_be_called(cursor))
                        }));
                }
                Kind::Import { path, .. } => leads_to
                    .entry(&node.name)
                    .or_default()
                    .extend(path.last().cloned()),
                _ => {}
            }
        }
        while let Some((name, _)) = leads_to.iter().find(|(name, others)| {
            !names.contains(**name) && others.iter().any(|other| names.contains(other))
        }) {
            names.insert((*name).clone());
        }
        for (id, _) in self
            .body_calls
            .iter()
            .filter(|(_, name)| names.contains(name))
        {
            let node = &mut self.outline.nodes[*id];
            node.stays = node.stays.max(Stays::WithItsCrate);
        }
    }
}

/// What a body holds.
#[derive(Default)]
pub struct Body {
    headers: Vec<Header>,
    /// The names of the macros that it calls, or may pass to another.
    calls: BTreeSet<String>,
    stays: Stays,
    /// The blocks and modules around the place that is being visited, the innermost last.
    scopes: Vec<LocalScope>,
}

#[derive(Default)]
struct LocalScope {
    /// Its types and traits, which nothing outside the body can name.
    own: HashSet<String>,
    /// Its aliases, imports and modules, which may mean anything.
    others: HashSet<String>,
    /// Any other name may mean something else here than outside.
    hides_all: bool,
}

impl LocalScope {
    fn of<'a>(items: impl Iterator<Item = &'a Item>) -> Self {
        let mut scope = Self::default();
        for item in items {
            match item {
                Item::Struct(syn::ItemStruct { ident, .. })
                | Item::Enum(syn::ItemEnum { ident, .. })
                | Item::Union(syn::ItemUnion { ident, .. })
                | Item::Trait(syn::ItemTrait { ident, .. }) => {
                    scope.own.extend([syntax::name(ident)])
                }
                Item::Type(syn::ItemType { ident, .. }) | Item::Mod(syn::ItemMod { ident, .. }) => {
                    scope.others.extend([syntax::name(ident)]);
                }
                Item::Use(item) => scope.others.extend(
                    imports::leaves(&item.tree)
                        .into_iter()
                        .map(|leaf| leaf.name),
                ),
                _ => {}
            }
        }
        scope.hides_all = scope.others.contains("*");
        scope
    }

    fn hides(&self, name: &str) -> bool {
        self.hides_all || self.own.contains(name) || self.others.contains(name)
    }
}

impl Body {
    fn is_own(&self, ty: &Type) -> bool {
        let Type::Named(path, _) = ty else {
            return false;
        };
        let innermost = self.scopes.iter().rfind(|scope| scope.hides(&path[0]));
        innermost.is_some_and(|scope| scope.own.contains(&path[0]))
    }
}

impl Visit<'_> for Body {
    fn visit_block(&mut self, block: &syn::Block) {
        self.scopes
            .push(LocalScope::of(block.stmts.iter().filter_map(
                |statement| match statement {
                    Stmt::Item(item) => Some(item),
                    _ => None,
                },
            )));
        visit::visit_block(self, block);
        self.scopes.pop();
    }

    fn visit_item_mod(&mut self, module: &syn::ItemMod) {
        let items = module.content.iter().flat_map(|(_, items)| items);
        self.scopes.push(LocalScope {
            hides_all: true,
            ..LocalScope::of(items)
        });
        visit::visit_item_mod(self, module);
        self.scopes.pop();
    }

    fn visit_item_impl(&mut self, item: &syn::ItemImpl) {
        let mut header = Header::of(item);
        if !header
            .of_trait
            .iter()
            .chain([&header.self_type])
            .any(|ty| self.is_own(ty))
        {
            for ty in header.of_trait.iter_mut().chain([&mut header.self_type]) {
                ty.forget(&|name| self.scopes.iter().any(|scope| scope.hides(name)));
            }
            self.headers.push(header);
        }
        visit::visit_item_impl(self, item);
    }

    fn visit_attribute(&mut self, attribute: &Attribute) {
        if is_for_the_linker(attribute) {
            self.stays = Stays::IfLinked;
        }
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        self.calls.extend(syntax::segments(&call.path).pop());
        self.calls
            .extend(syntax::find_all(call.tokens.clone(), |cursor| {
                cursor.word()
            }));
        if may_take_effect(call.tokens.clone()) {
            self.stays = self.stays.max(Stays::WithItsCrate);
        }
    }
}

/// Whether a macro's rules or arguments hold an item for the linker, or an `impl` whose type and
/// trait they do not declare themselves.
fn may_take_effect(tokens: TokenStream) -> bool {
    syntax::any_token(tokens.clone(), |cursor| {
        let starts_impl = cursor.is("impl") && !cursor.follows([":", "->", "&", "mut", "<"]);
        let is_declared = |name: String| {
            let declaration = (
                ["struct", "enum", "union", "trait"],
                Optional("$"),
                name.as_str(),
            );
            syntax::any_token(tokens.clone(), |cursor| cursor.is(declaration))
        };
        !cursor.within.matcher
            && ((cursor.within.attribute && cursor.is(LINKER_ATTRIBUTES))
                || (starts_impl && !outermost_names(cursor).into_iter().any(is_declared)))
    })
}

/// The words of the header that starts at `keyword`, but for those in its generic arguments.
fn outermost_names(keyword: &Cursor) -> Vec<String> {
    keyword
        .outside_angles()
        .take_while(|cursor| !cursor.is("where") && !cursor.is(Delimiter::Brace))
        .filter_map(|cursor| cursor.word())
        .collect()
}

fn may_be_called(word: &Cursor) -> bool {
    word.within.may_be_arguments || word.macro_arguments().is_some()
}
