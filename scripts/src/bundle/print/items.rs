//! Puts the kept nodes of a module back together, as unformatted source.

use std::collections::HashSet;

use anyhow::Result;

use super::Printer;
use crate::bundle::outline::{Kind, Node, NodeId};
use crate::bundle::reach::names::{MACROS, outside};
use crate::bundle::syntax::{self, Edit, escaped, imports};

/// `use warn;` would be ambiguous between a macro and the built-in attribute.
const BUILT_IN_ATTRIBUTES: &[&str] = &[
    "allow",
    "cold",
    "deny",
    "deprecated",
    "doc",
    "expect",
    "feature",
    "forbid",
    "ignore",
    "inline",
    "link",
    "path",
    "repr",
    "used",
    "warn",
];

impl Printer<'_> {
    /// The source of `id`, with its kept children.
    pub(super) fn item(&self, id: NodeId) -> Result<String> {
        let node = &self.outline[id];
        let text = self.reach.changed.get(&id).unwrap_or(&node.text).clone();
        let text = self.with_dyn(id, &self.without_proc_macros(node.krate, text))?;
        let text = self.rerooted(id, &text)?;
        let enclosing =
            |contents: String| format!("{} {contents} }}", text.strip_suffix('}').unwrap_or(&text));
        Ok(match node.kind {
            Kind::Module => enclosing(self.module_contents(id)?),
            Kind::Trait | Kind::Impl(_) | Kind::ExternBlock { .. } => enclosing(self.children(id)?),
            Kind::Call { .. } if text.is_empty() => self.children(id)?,
            Kind::Macro { .. } if self.is_exported(id) && self.is_renamed(id) => {
                let (module, name) = (self.export_module(id), &node.name);
                let renamed = syntax::rewrite(&text, |cursor| {
                    let is_own_name =
                        cursor.follows(("macro_rules", "!")) && !cursor.within.definition;
                    is_own_name.then(|| Edit::replace(cursor.bytes(), "__renamed"))
                })?;
                let conditions = self.outline.conditions(id);
                format!(
                    "{conditions}pub mod {module} {{ {renamed} pub(crate) use __renamed as {name}; }}"
                )
            }
            // The module keeps the macro's textual scope, and lets it be imported without
            // whatever else has its name.
            Kind::Macro { .. } if self.is_exported(id) => {
                format!(
                    "{}#[macro_use] pub mod {} {{ {text} pub(crate) use {}; }}",
                    self.outline.conditions(id),
                    self.export_module(id),
                    escaped(&node.name)
                )
            }
            _ => text,
        })
    }

    /// Whether the exported macro `id` is defined under another name, and so has no textual scope.
    /// Rust 1.63 finds `use name;` ambiguous if the macro hides any other of that name.
    fn is_renamed(&self, id: NodeId) -> bool {
        let Node { name, krate, .. } = &self.outline[id];
        let is_other_macro =
            |other: NodeId| other != id && matches!(self.outline[other].kind, Kind::Macro { .. });
        let has_namesake = outside::is_prelude_macro(name, MACROS)
            || self.names.namesakes(name).any(is_other_macro);
        let imports_it = |node: &Node| {
            node.krate == *krate
                && matches!(&node.kind, Kind::Import { path, .. } if *path == [name.as_str()])
        };
        let is_used_in_its_crate = || {
            self.reach
                .callers
                .get(&id)
                .is_some_and(|callers| callers.contains(krate))
                || self.outline.nodes.iter().any(imports_it)
        };
        BUILT_IN_ATTRIBUTES.contains(&name.as_str()) || (has_namesake && !is_used_in_its_crate())
    }

    fn module_contents(&self, id: NodeId) -> Result<String> {
        let children = self.children(id)?;
        Ok(self.edition_prelude(self.outline[id].krate)
            + &self.added_items(id, &children).join(" ")
            + &self.exports(id)
            + &children)
    }

    fn children(&self, id: NodeId) -> Result<String> {
        let is_printed = |child: &NodeId| {
            self.reach.kept[*child]
                && !self.outline[*child].is_implied
                && !self.names.imports_only_proc_macros(*child)
        };
        let children: Vec<NodeId> = self.outline[id]
            .children
            .iter()
            .copied()
            .filter(is_printed)
            .collect();
        let shared_start = |child: &NodeId| self.import(*child).map(|(start, _)| start);
        let runs = children.chunk_by(|first, second| {
            shared_start(first).is_some_and(|start| Some(start) == shared_start(second))
        });
        let (mut text, mut in_scope) = (String::new(), HashSet::new());
        for run in runs {
            let macros = run.iter().flat_map(|&child| self.uncovering_macros(child));
            text.extend(macros.filter(|definition| in_scope.insert(definition.clone())));
            text += &match shared_start(&run[0]) {
                Some(start) => self.imports(run, &start)?,
                None => self.item(run[0])?,
            };
            text += " ";
            // A module may pass its own uncovering macros on.
            if matches!(self.outline[run[0]].kind, Kind::Module) {
                in_scope.clear();
            }
        }
        Ok(text)
    }

    /// The imports `run` as one `use`, which begins with `start`.
    fn imports(&self, run: &[NodeId], start: &str) -> Result<String> {
        let names = Vec::from_iter(run.iter().filter_map(|&id| Some(self.import(id)?.1)));
        let names = match &names[..] {
            [name] if !name.starts_with("self") => name.clone(),
            _ => format!("{{{}}}", names.join(", ")),
        };
        self.rerooted(run[0], &format!("{start}{names};"))
    }

    /// An import's source, in two parts: what its neighbours may share, and what is its own.
    fn import(&self, id: NodeId) -> Option<(String, String)> {
        let node = &self.outline[id];
        let Kind::Import { path, .. } = &node.kind else {
            return None;
        };
        let (prefix, own) = imports::split(path, &node.name);
        Some((format!("{} use {prefix}", node.text), own))
    }

    /// The imports that hand each exported macro below `module` up to the library's root.
    fn exports(&self, module: NodeId) -> String {
        let mut exports = String::new();
        for id in self.exported.iter().copied() {
            let modules: Vec<NodeId> = self
                .outline
                .ancestors(id)
                .filter(|&above| matches!(self.outline[above].kind, Kind::Module))
                .collect();
            let Some(depth) = modules.iter().position(|&above| above == module) else {
                continue;
            };
            let (holder, conditions) = (self.export_module(id), self.outline.conditions(id));
            if let Some(&below) = modules[..depth].last() {
                exports += &format!(
                    "{conditions}pub use self::{}::{holder}; ",
                    escaped(&self.outline[below].name)
                );
            }
            if depth + 1 == modules.len() {
                exports += &format!(
                    "{conditions}pub(crate) use self::{holder}::{}; ",
                    escaped(&self.outline[id].name)
                );
            }
        }
        exports
    }

    /// Whether `id` is a macro that a library exports.
    pub(super) fn is_exported(&self, id: NodeId) -> bool {
        self.exported.contains(&id)
    }

    pub(super) fn export_module(&self, id: NodeId) -> String {
        format!("__export_{}", self.outline[id].name)
    }
}
