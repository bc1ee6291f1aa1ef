//! Flattens a `use` into one path for each name, and folds such paths back.

use syn::UseTree;

use super::pattern::{OUTER_ATTRIBUTE, Optional, Repeated, VISIBILITY};
use super::{Edit, Path, apply, escaped, name, range, tokens_of, walk};

/// One name that a `use` binds, or one glob.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Leaf {
    /// It ends in `self` if the import did, and is the globbed module's for a glob.
    pub path: Path,
    /// `*` for a glob.
    pub name: String,
}

impl Leaf {
    pub fn is_glob(&self) -> bool {
        self.name == "*"
    }

    /// Its source, as a tree of its own.
    pub fn text(&self) -> String {
        match split(&self.path, &self.name) {
            (prefix, own) if self.path.last().is_some_and(|last| last == "self") && own != "*" => {
                format!("{prefix}{{{own}}}")
            }
            (prefix, own) => prefix + &own,
        }
    }
}

/// The leaves of `tree`, in order.
pub fn leaves(tree: &UseTree) -> Vec<Leaf> {
    let mut leaves = Vec::new();
    collect(tree, &[], &mut leaves);
    leaves
}

fn collect(tree: &UseTree, prefix: &[String], leaves: &mut Vec<Leaf>) {
    let extended = |ident: &syn::Ident| [prefix, &[name(ident)]].concat();
    match tree {
        UseTree::Path(step) => collect(&step.tree, &extended(&step.ident), leaves),
        UseTree::Name(last) => {
            let path = extended(&last.ident);
            leaves.push(Leaf {
                name: natural_name(&path).to_owned(),
                path,
            });
        }
        UseTree::Rename(last) => leaves.push(Leaf {
            path: extended(&last.ident),
            name: name(&last.rename),
        }),
        UseTree::Glob(_) => leaves.push(Leaf {
            path: prefix.to_vec(),
            name: "*".to_owned(),
        }),
        UseTree::Group(group) => group
            .items
            .iter()
            .for_each(|tree| collect(tree, prefix, leaves)),
    }
}

/// The name that `path` binds if it is not renamed.
fn natural_name(path: &[String]) -> &str {
    path.iter()
        .rfind(|segment| *segment != "self")
        .map_or("self", String::as_str)
}

/// The source of one leaf, in two parts: what its neighbours may share, and what is its own.
pub fn split(path: &[String], name: &str) -> (String, String) {
    let joined = |prefix: &[String]| {
        prefix
            .iter()
            .map(|segment| escaped(segment) + "::")
            .collect::<String>()
    };
    match path.split_last() {
        Some((last, prefix)) if name == natural_name(path) => (joined(prefix), escaped(last)),
        Some((last, prefix)) if name != "*" => (
            joined(prefix),
            format!("{} as {}", escaped(last), escaped(name)),
        ),
        _ => (joined(path), "*".to_owned()),
    }
}

/// `text` without the leaves that are `unwanted`, in any `use` at any depth.
pub fn without(text: &str, unwanted: impl Fn(&Leaf) -> bool) -> String {
    let mut edits = Vec::new();
    walk(tokens_of(text), &mut |cursor| {
        if let Some(import) = cursor.import()
            && prune(&import.tree, &[], &unwanted, &mut edits)
        {
            let start = cursor
                .before((Repeated(OUTER_ATTRIBUTE), Optional(VISIBILITY)))
                .unwrap_or(*cursor);
            edits.push(Edit::remove(start.bytes().start..range(&import).end));
        }
        true
    });
    apply(text, edits)
}

/// Removes the unwanted leaves from the braces in `tree`, and says whether that leaves none.
fn prune(
    tree: &UseTree,
    prefix: &[String],
    unwanted: &impl Fn(&Leaf) -> bool,
    edits: &mut Vec<Edit>,
) -> bool {
    match tree {
        UseTree::Path(step) => prune(
            &step.tree,
            &[prefix, &[name(&step.ident)]].concat(),
            unwanted,
            edits,
        ),
        UseTree::Group(group) => {
            let idle: Vec<_> = group
                .items
                .pairs()
                .filter(|pair| prune(pair.value(), prefix, unwanted, edits))
                .collect();
            edits.extend(idle.iter().map(|pair| Edit::remove(range(pair))));
            !idle.is_empty() && idle.len() == group.items.len()
        }
        leaf => {
            let mut leaves = Vec::new();
            collect(leaf, prefix, &mut leaves);
            leaves.iter().all(unwanted)
        }
    }
}
