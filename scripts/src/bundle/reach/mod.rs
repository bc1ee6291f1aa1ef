//! Pass 4: finds what the program can reach. Everything else is dropped.
//!
//! The walk needs no types, and keeps what it cannot rule out:
//!
//! - an item stays if a path in kept code leads to it;
//! - a method or an associated constant stays if kept code has its name, in its own crate or in
//!   one that depends on it;
//! - a trait also stays if it is in scope where kept code has the name of one of its methods;
//! - an `impl` stays if its trait and all its types do, since it may be used without a word.

mod mentions;
pub mod names;
pub mod standard;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::rc::Rc;

use anyhow::{Result, bail};

use self::mentions::{Mentions, RARE_PRIMITIVES};
use self::names::{ANY, Borrowed, Found, MACROS, Meaning, Names, Scope, TYPES};
use super::outline::{Kind, NodeId, Outline, Path};
use super::resolve::{Crate, CrateId};

/// Aliases of aliases are followed this far, and count as kept beyond.
const ALIAS_DEPTH: usize = 8;

/// What the bundle holds.
#[derive(Debug)]
pub struct Reach {
    /// Whether each node stays.
    pub kept: Vec<bool>,
    /// The imports that modules must be given.
    pub borrowed: BTreeSet<Borrowed>,
    /// The crates that call each macro.
    pub callers: HashMap<NodeId, BTreeSet<CrateId>>,
}

/// Walks from the program. With `keeps_all`, nothing is dropped from a library that it touches.
pub fn reach(names: &Names, crates: &[Crate], keeps_all: bool) -> Result<Reach> {
    let outline: &Outline = names.outline;
    let mut walk = Walk {
        names,
        outline,
        crates,
        reach: Reach {
            kept: vec![false; outline.nodes.len()],
            borrowed: BTreeSet::new(),
            callers: HashMap::new(),
        },
        pending: Vec::new(),
        members: vec![HashSet::new(); crates.len()],
        rare_primitives: [false; 2],
        mentions: HashMap::new(),
        in_scope: HashMap::new(),
    };
    (outline.roots[outline.program()]..outline.nodes.len()).for_each(|id| walk.keep(id));
    while !walk.pending.is_empty() {
        while let Some(id) = walk.pending.pop() {
            walk.visit(id)?;
        }
        for (id, node) in outline.nodes.iter().enumerate() {
            if !walk.reach.kept[id]
                && walk.reach.kept[outline.roots[node.krate]]
                && (keeps_all || walk.is_wanted(id))
            {
                walk.keep(id);
            }
        }
    }
    Ok(walk.reach)
}

struct Walk<'a> {
    names: &'a Names<'a>,
    outline: &'a Outline,
    crates: &'a [Crate],
    reach: Reach,
    /// Nodes that are kept, but not yet visited.
    pending: Vec<NodeId>,
    /// For each crate, the member names in all kept code that can see it.
    members: Vec<HashSet<String>>,
    rare_primitives: [bool; 2],
    mentions: HashMap<NodeId, Rc<Mentions>>,
    in_scope: HashMap<NodeId, Rc<Vec<Found>>>,
}

impl Walk<'_> {
    fn keep(&mut self, id: NodeId) {
        if !std::mem::replace(&mut self.reach.kept[id], true) {
            self.pending.push(id);
        }
    }

    /// Keeps what the code of `user` has found.
    fn keep_found(&mut self, user: NodeId, found: &Found) -> Result<()> {
        for id in found.items().chain(found.via.iter().copied()) {
            let (node, krate) = (&self.outline[id], &self.crates[self.outline[id].krate]);
            if let Kind::ProcMacro = node.kind {
                bail!(
                    "{}: `{}` is a procedural macro of `{}`, which the judge cannot run; write out the code that it makes",
                    self.outline.place(user),
                    node.name,
                    krate.package
                );
            }
            self.keep(id);
        }
        self.reach.borrowed.extend(found.borrowed.iter().cloned());
        Ok(())
    }

    /// Keeps what a kept node needs.
    fn visit(&mut self, id: NodeId) -> Result<()> {
        let node = &self.outline[id];
        node.parent.into_iter().for_each(|parent| self.keep(parent));
        node.children
            .iter()
            .filter(|&&child| self.outline[child].is_implied)
            .for_each(|&child| self.keep(child));
        match &node.kind {
            Kind::Import { .. } | Kind::ExternCrate { .. } => {
                self.keep_found(id, self.names.imported(id))
            }
            // The expansion is visited in place of the arguments.
            Kind::Call { path } if !node.text.is_empty() => {
                let found: Found = self.names.resolve(&Scope::of(node.module), path, MACROS);
                found
                    .items()
                    .try_for_each(|called| self.note_call(id, called))?;
                self.keep_found(id, &found)
            }
            // A macro's body means something only where it is called.
            Kind::Macro { .. } => Ok(()),
            Kind::ExternBlock { links_natively }
                if *links_natively || !self.crates[node.krate].native_libraries.is_empty() =>
            {
                self.refuse(
                    id,
                    "it calls native code, which the judge does not have; use a crate in pure Rust",
                )
            }
            _ => {
                // A trait and its impls must agree on their members.
                if let (Kind::Member, Some(parent)) = (&node.kind, node.parent) {
                    for krate in self.trait_crates(parent) {
                        self.members[krate].insert(node.name.clone());
                    }
                }
                self.visit_code(id)
            }
        }
    }

    fn refuse(&self, id: NodeId, reason: &str) -> Result<()> {
        bail!(
            "cannot inline `{}`: {}: {reason}",
            self.crates[self.outline[id].krate].package,
            self.outline.place(id)
        )
    }

    fn note_call(&mut self, caller: NodeId, called: NodeId) -> Result<()> {
        let names_its_crate: bool = self.mentions(called).names_its_crate;
        let callers = self.reach.callers.entry(called).or_default();
        callers.insert(self.outline[caller].krate);
        if names_its_crate && callers.len() > 1 {
            return self.refuse(called, "`crate::` in this macro means another crate to each of its callers; write `$crate::`");
        }
        Ok(())
    }

    fn mentions(&mut self, id: NodeId) -> Rc<Mentions> {
        self.mentions
            .entry(id)
            .or_insert_with(|| Rc::new(Mentions::of(&self.outline[id].text)))
            .clone()
    }

    /// Keeps what the text of `id` names, together with the macros that it calls.
    fn visit_code(&mut self, id: NodeId) -> Result<()> {
        let mut sources: Vec<NodeId> = vec![id];
        let mut scope = Scope::of(self.outline[id].module);
        // A macro may bring imports and further macros, so go round until nothing is new.
        loop {
            let known: (usize, usize) = (sources.len(), scope.imports.len());
            let all: Vec<Rc<Mentions>> = sources
                .iter()
                .map(|&source| self.mentions(source))
                .collect();
            let splices_paths: bool = all.iter().any(|mentions| mentions.splices_paths);
            let imports = all
                .iter()
                .flat_map(|mentions| &mentions.imports)
                .map(|leaf| (&leaf.path, ANY, Some(leaf.name.as_str())));
            let paths = all
                .iter()
                .flat_map(|mentions| &mentions.paths)
                .map(|(path, spaces)| (path, *spaces, None));
            for (path, spaces, bound) in imports.chain(paths) {
                let found: Found = self.names.resolve(&scope, path, spaces);
                self.keep_found(id, &found)?;
                if found.is_member
                    || found
                        .meanings
                        .iter()
                        .any(|meaning| matches!(meaning, Meaning::Outside(_)))
                        && path.len() > 1
                {
                    path.last()
                        .into_iter()
                        .for_each(|name| self.name_member(self.outline[id].krate, name));
                }
                for called in found
                    .items()
                    .filter(|&item| matches!(self.outline[item].kind, Kind::Macro { .. }))
                {
                    if !sources.contains(&called) {
                        self.note_call(id, called)?;
                        sources.push(called);
                    }
                }
                let opens_module: bool = splices_paths
                    && found
                        .items()
                        .any(|item| matches!(self.outline[item].kind, Kind::Module));
                if let Some(name) = bound.or(opens_module.then_some("*")) {
                    let import = (name.to_owned(), Found::of(found.meanings));
                    if !scope.imports.contains(&import) {
                        scope.imports.push(import);
                    }
                }
            }
            if known == (sources.len(), scope.imports.len()) {
                return self.finish_code(&sources, &scope);
            }
        }
    }

    /// Records the members that `sources` name, and keeps the traits that may provide them.
    fn finish_code(&mut self, sources: &[NodeId], scope: &Scope) -> Result<()> {
        let mut members: HashSet<String> = HashSet::new();
        for &source in sources {
            let mentions: Rc<Mentions> = self.mentions(source);
            if let Some(reason) = &mentions.refusal {
                return self.refuse(source, reason);
            }
            self.rare_primitives = std::array::from_fn(|kind| {
                self.rare_primitives[kind] || mentions.rare_primitives[kind]
            });
            mentions
                .members
                .iter()
                .for_each(|name| self.name_member(self.outline[scope.module].krate, name));
            members.extend(mentions.members.iter().cloned());
            members.extend(
                mentions
                    .paths
                    .iter()
                    .filter_map(|(path, _)| path.iter().skip(1).next_back().cloned()),
            );
        }
        let globbed = scope
            .imports
            .iter()
            .filter(|(name, _)| name == "*")
            .flat_map(|(_, found)| found.items());
        for module in globbed.chain([scope.module]) {
            let in_scope: Rc<Vec<Found>> = self
                .in_scope
                .entry(module)
                .or_insert_with(|| Rc::new(self.names.everything_in(module)))
                .clone();
            for found in in_scope.iter() {
                if found
                    .meanings
                    .iter()
                    .any(|meaning| self.may_provide(meaning, &members))
                {
                    self.keep_found(sources[0], found)?;
                }
            }
        }
        Ok(())
    }

    /// Records a member name in the code of `krate`, which may mean one of any crate below it.
    fn name_member(&mut self, krate: CrateId, name: &str) {
        let mut pending: Vec<CrateId> = vec![krate];
        let mut seen: HashSet<CrateId> = HashSet::new();
        while let Some(krate) = pending.pop() {
            if seen.insert(krate) {
                self.members[krate].insert(name.to_owned());
                pending.extend(self.crates[krate].externs.values());
            }
        }
    }

    /// Whether code that names `members` may need `meaning` in scope, without naming it.
    fn may_provide(&self, meaning: &Meaning, members: &HashSet<String>) -> bool {
        match meaning {
            Meaning::Outside(path) => {
                path == "*" || (!members.is_empty() && standard::may_bring_methods(path))
            }
            Meaning::Item(id) if matches!(self.outline[*id].kind, Kind::Trait) => {
                self.outline[*id].children.iter().any(|&member| {
                    let member = &self.outline[member];
                    members.contains(&member.name)
                        || (member.name.is_empty() && member.text.contains('!'))
                })
            }
            _ => false,
        }
    }

    /// Whether a node that nothing names must stay all the same.
    fn is_wanted(&self, id: NodeId) -> bool {
        let node = &self.outline[id];
        let are_kept = |types: &[Path]| {
            types
                .iter()
                .all(|path| self.is_type_kept(node.module, path, 0))
        };
        let is_named = |member: NodeId, krate: CrateId| {
            let name: &String = &self.outline[member].name;
            name.is_empty() || self.members[krate].contains(name)
        };
        match (&node.kind, node.parent) {
            (
                Kind::Impl {
                    of_trait: Some(of_trait),
                    types,
                },
                _,
            ) => self.is_type_kept(node.module, of_trait, 0) && are_kept(types),
            (
                Kind::Impl {
                    of_trait: None,
                    types,
                },
                _,
            ) => {
                node.children
                    .iter()
                    .any(|&member| is_named(member, node.krate))
                    && are_kept(types)
            }
            (Kind::InnerImpl { header }, _) => are_kept(header),
            (Kind::Member, Some(parent)) if self.reach.kept[parent] => {
                if !matches!(
                    self.outline[parent].kind,
                    Kind::Impl {
                        of_trait: Some(_),
                        ..
                    }
                ) {
                    return is_named(id, node.krate);
                }
                // The standard library may call any member of its own traits.
                let crates: Vec<CrateId> = self.trait_crates(parent);
                crates.is_empty() || crates.into_iter().any(|krate| is_named(id, krate))
            }
            _ => node.is_pinned,
        }
    }

    /// The crates that may define the trait that `id` is or implements; none if `std` may.
    fn trait_crates(&self, id: NodeId) -> Vec<CrateId> {
        let found: Found = match &self.outline[id].kind {
            Kind::Trait => return vec![self.outline[id].krate],
            Kind::Impl {
                of_trait: Some(path),
                ..
            } => self
                .names
                .resolve(&Scope::of(self.outline[id].module), path, TYPES),
            _ => return Vec::new(),
        };
        let is_ours: bool = found.items().count() == found.meanings.len();
        found
            .items()
            .filter(|_| is_ours)
            .map(|item| self.outline[item].krate)
            .collect()
    }

    /// Whether kept code can hold a value of the type, or use the trait, at `path`.
    fn is_type_kept(&self, module: NodeId, path: &[String], depth: usize) -> bool {
        let found: Found = self.names.resolve(&Scope::of(module), path, TYPES);
        if found.items().next().is_none() {
            let rare = RARE_PRIMITIVES
                .iter()
                .position(|(types, _)| path.len() == 1 && types.contains(&path[0].as_str()));
            return rare.is_none_or(|kind| self.rare_primitives[kind]);
        }
        found.items().count() < found.meanings.len()
            || found.items().any(|id| match &self.outline[id].kind {
                Kind::Alias { of } => {
                    depth == ALIAS_DEPTH
                        || of
                            .iter()
                            .all(|path| self.is_type_kept(self.outline[id].module, path, depth + 1))
                }
                // A module may be named like a primitive type, which then still means the type.
                Kind::Module => true,
                _ => self.reach.kept[id],
            })
    }
}
