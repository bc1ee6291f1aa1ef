//! Trees, as edges or as parents.

use super::edges::{flattened, paired, Edge, Kind, Order, Wanted};
use super::random::Random;
use super::source::{Draw, ROUND};
use super::Generator;

/// A shape to ask of [`Generator::shaped_tree`]. It also holds while an input is shrunk.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tree {
    /// Any tree, and mostly a shallow one.
    Random,
    /// Any tree, and mostly a deep one with short branches.
    Deep,
    /// No node has more than two neighbours.
    Path,
    /// One node is the neighbour of all others.
    Star,
    /// A path, with leaves on it.
    Caterpillar,
    /// Below node 1, no node has more than two children.
    Binary,
}

/// The shape of a tree, or of the frame of a graph, for each seed of a round.
pub(super) const SHAPES: [(Tree, Order); ROUND] = [
    (Tree::Random, Order::Shuffled),
    (Tree::Path, Order::AsBuilt),
    (Tree::Star, Order::AsBuilt),
    (Tree::Path, Order::Backward),
    (Tree::Caterpillar, Order::Shuffled),
    (Tree::Binary, Order::AsBuilt),
    (Tree::Path, Order::Shuffled),
    (Tree::Star, Order::Shuffled),
    (Tree::Deep, Order::Shuffled),
    (Tree::Random, Order::AsBuilt),
    (Tree::Caterpillar, Order::AsBuilt),
    (Tree::Binary, Order::Shuffled),
];

impl Tree {
    /// The edge to each of the nodes `2..=nodes`, from a lower one.
    pub(super) fn grow(self, random: &mut Random, nodes: usize) -> Vec<Edge> {
        let spine = (nodes / 2).max(1);
        let mut parent = |node: usize| match self {
            Self::Random => 1 + random.below(node - 1),
            Self::Deep => node - 1 - random.below((node - 1).min(3)),
            Self::Caterpillar if node > spine => 1 + random.below(spine),
            Self::Path | Self::Caterpillar => node - 1,
            Self::Star => 1,
            Self::Binary => node / 2,
        };
        (2..=nodes).map(|node| (parent(node), node)).collect()
    }

    /// Whether the tree with these `edges` has this shape.
    fn describes(self, edges: &[Edge]) -> bool {
        let degrees = |edges: &mut dyn Iterator<Item = &Edge>, nodes: usize| {
            let mut degrees = vec![0; nodes + 1];
            edges
                .flat_map(|&(u, v)| [u, v])
                .for_each(|end| degrees[end] += 1);
            degrees
        };
        let nodes = edges.len() + 1;
        let all = degrees(&mut edges.iter(), nodes);
        match self {
            Self::Random | Self::Deep => true,
            Self::Path => all.iter().all(|&degree| degree <= 2),
            Self::Star => all.contains(&edges.len()),
            Self::Binary => all[1] <= 2 && all.iter().all(|&degree| degree <= 3),
            Self::Caterpillar => {
                let mut spine = edges.iter().filter(|&&(u, v)| all[u] > 1 && all[v] > 1);
                degrees(&mut spine, nodes).iter().all(|&degree| degree <= 2)
            }
        }
    }
}

impl Generator {
    /// The `nodes - 1` edges of a tree on `1..=nodes`.
    #[track_caller]
    pub fn tree(&self, nodes: usize) -> Vec<(usize, usize)> {
        self.draw_tree(None, nodes)
    }

    /// As [`tree`](Self::tree), always in this `shape`.
    #[track_caller]
    pub fn shaped_tree(&self, shape: Tree, nodes: usize) -> Vec<(usize, usize)> {
        self.draw_tree(Some(shape), nodes)
    }

    /// The parents of the nodes `2..=nodes`, in a tree below node 1. Each is less than its child.
    #[track_caller]
    pub fn parents(&self, nodes: usize) -> Vec<usize> {
        let make = |draw: &mut Draw| flattened(SHAPES[draw.shape].0.grow(draw.random, nodes));
        let repair = |ends: Vec<i128>| {
            let edge = |(child, ends): (i128, &[i128])| [ends[0].clamp(1, child - 1), child];
            (2..).zip(ends.chunks(2)).flat_map(edge).collect()
        };
        let edges = paired(&self.draw(tree_of(nodes).request(), make, repair));
        edges.into_iter().map(|(parent, _)| parent).collect()
    }

    #[track_caller]
    fn draw_tree(&self, asked: Option<Tree>, nodes: usize) -> Vec<Edge> {
        let wanted = tree_of(nodes);
        let make = |draw: &mut Draw| {
            let (shape, order) = SHAPES[draw.shape];
            let shape = asked.unwrap_or(shape);
            let mut edges = shape.grow(draw.random, nodes);
            let first_moved = if shape == Tree::Binary { 2 } else { 1 };
            order.apply(draw.random, wanted, first_moved, &mut edges);
            flattened(edges)
        };
        let repair = |ends| match (wanted.repair(ends), asked) {
            (edges, Some(shape)) if !shape.describes(&edges) => {
                flattened(shape.grow(&mut Random(0), nodes))
            }
            (edges, _) => flattened(edges),
        };
        paired(&self.draw(wanted.request(), make, repair))
    }
}

#[track_caller]
fn tree_of(nodes: usize) -> Wanted {
    assert!(nodes > 0, "a tree has at least one node");
    Wanted::new(Kind::Connected, nodes, nodes - 1)
}
