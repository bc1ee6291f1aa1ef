//! Graphs: a frame in the shape of some tree, and more edges at random.

use std::iter;

use super::edges::{flattened, paired, Edge, Kind, Wanted};
use super::source::Draw;
use super::trees::{Tree, SHAPES};
use super::Generator;

/// How many random edges are tried for each that is wanted. Any that lack then fill a clique.
const TRIES_PER_EDGE: usize = 4;

impl Generator {
    /// The edges of an undirected graph on `1..=nodes`, with no loop and no edge twice.
    #[track_caller]
    pub fn graph(&self, nodes: usize, edges: usize) -> Vec<(usize, usize)> {
        self.draw_graph(Wanted::new(Kind::Undirected, nodes, edges))
    }

    /// As [`graph`](Self::graph), with a path between any two nodes.
    #[track_caller]
    pub fn connected_graph(&self, nodes: usize, edges: usize) -> Vec<(usize, usize)> {
        self.draw_graph(Wanted::new(Kind::Connected, nodes, edges))
    }

    /// As [`graph`](Self::graph), but directed: `(u, v)` and `(v, u)` may both be there.
    #[track_caller]
    pub fn digraph(&self, nodes: usize, edges: usize) -> Vec<(usize, usize)> {
        self.draw_graph(Wanted::new(Kind::Directed, nodes, edges))
    }

    /// As [`digraph`](Self::digraph), with no cycle. An edge may lead to a lower node.
    #[track_caller]
    pub fn dag(&self, nodes: usize, edges: usize) -> Vec<(usize, usize)> {
        self.draw_graph(Wanted::new(Kind::Acyclic, nodes, edges))
    }

    #[track_caller]
    fn draw_graph(&self, wanted: Wanted) -> Vec<Edge> {
        let make = |draw: &mut Draw| flattened(made_up(draw, wanted));
        let repair = |ends| flattened(wanted.repair(ends));
        paired(&self.draw(wanted.request(), make, repair))
    }
}

fn made_up(draw: &mut Draw, wanted: Wanted) -> Vec<Edge> {
    let Wanted { kind, nodes, edges } = wanted;
    let ((shape, order), random) = (SHAPES[draw.shape], &mut *draw.random);
    let frame = match (shape, kind) {
        // With no frame, it may fall apart however many edges it has.
        (Tree::Random, Kind::Undirected | Kind::Directed | Kind::Acyclic) => Vec::new(),
        _ => shape.grow(random, nodes.min(edges + 1)),
    };
    // Short hops keep a long frame long.
    let longest_hop = match shape {
        Tree::Path | Tree::Deep => 2 + 2 * edges / nodes.max(1),
        _ => nodes,
    };
    let more = iter::repeat_with(|| {
        let u = 1 + random.below(nodes);
        let (first, last) = (
            u.saturating_sub(longest_hop).max(1),
            nodes.min(u + longest_hop),
        );
        let v = first + random.below(last - first + 1);
        match kind {
            Kind::Directed => (u, v),
            _ => (u.min(v), u.max(v)),
        }
    });
    let mut edges = wanted.build(frame.into_iter().chain(more.take(edges * TRIES_PER_EDGE)));
    order.apply(random, wanted, 1, &mut edges);
    edges
}
