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
    leaves_after(tree, &[])
}

fn leaves_after(tree: &UseTree, prefix: &[String]) -> Vec<Leaf> {
    let extended = |ident: &syn::Ident| [prefix, &[name(ident)]].concat();
    let (name, path) = match tree {
        UseTree::Path(step) => return leaves_after(&step.tree, &extended(&step.ident)),
        UseTree::Group(group) => {
            let trees = group.items.iter();
            return trees.flat_map(|tree| leaves_after(tree, prefix)).collect();
        }
        UseTree::Name(last) => {
            let path = extended(&last.ident);
            (natural_name(&path).to_owned(), path)
        }
        UseTree::Rename(last) => (name(&last.rename), extended(&last.ident)),
        UseTree::Glob(_) => ("*".to_owned(), prefix.to_vec()),
    };
    vec![Leaf { path, name }]
}

/// The name that `path` binds if it is not renamed.
fn natural_name(path: &[String]) -> &str {
    path.iter()
        .rfind(|segment| *segment != "self")
        .map_or("self", String::as_str)
}

/// The source of one leaf, in two parts: what its neighbours may share, and what is its own.
pub fn split(path: &[String], name: &str) -> (String, String) {
    let joined = |prefix: &[String]| String::from_iter(prefix.iter().map(|it| escaped(it) + "::"));
    match path.split_last() {
        Some((last, prefix)) if name == natural_name(path) => (joined(prefix), escaped(last)),
        Some((last, prefix)) if name != "*" => {
            (joined(prefix), escaped(last) + " as " + &escaped(name))
        }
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
            let head = (Repeated(OUTER_ATTRIBUTE), Optional(VISIBILITY));
            let start = cursor.before(head).unwrap_or(*cursor);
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
        UseTree::Path(step) => {
            let prefix = [prefix, &[name(&step.ident)]].concat();
            prune(&step.tree, &prefix, unwanted, edits)
        }
        UseTree::Group(group) => {
            let pairs = group.items.pairs();
            let idle =
                Vec::from_iter(pairs.filter(|it| prune(it.value(), prefix, unwanted, edits)));
            edits.extend(idle.iter().map(|pair| Edit::remove(range(pair))));
            !idle.is_empty() && idle.len() == group.items.len()
        }
        leaf => leaves_after(leaf, prefix).iter().all(unwanted),
    }
}
