//! Turns any list of edges into a valid one, and hides how it was built.

use std::collections::HashSet;

use super::bounds::Bounds;
use super::random::Random;
use super::tape::Request;

/// From one node to another. Nodes count from 1.
pub(super) type Edge = (usize, usize);

/// What a graph must be, besides having no loop and no edge twice.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Undirected,
    Connected,
    Directed,
    Acyclic,
}

/// A graph that is asked for, and can exist.
#[derive(Debug, Clone, Copy)]
pub(super) struct Wanted {
    pub kind: Kind,
    pub nodes: usize,
    pub edges: usize,
}

impl Wanted {
    #[track_caller]
    pub fn new(kind: Kind, nodes: usize, edges: usize) -> Self {
        let pairs = nodes as u128 * nodes.saturating_sub(1) as u128 / 2;
        let (name, least, most) = match kind {
            Kind::Undirected => ("a simple graph", 0, pairs),
            Kind::Connected => ("a connected graph", nodes.saturating_sub(1), pairs),
            Kind::Directed => ("a simple directed graph", 0, 2 * pairs),
            Kind::Acyclic => ("an acyclic graph", 0, pairs),
        };
        assert!(
            least <= edges && edges as u128 <= most,
            "{name} on {nodes} nodes has {least} to {most} edges, not {edges}; draw the count from that range"
        );
        Self { kind, nodes, edges }
    }

    pub fn request(self) -> Request {
        Request {
            kind: super::tape::Kind::Edges,
            ..Request::values(Bounds::of_nodes(self.nodes), self.edges, 2)
        }
    }

    /// A valid graph that has as many of the `offered` edges as it can.
    pub fn build(self, offered: impl IntoIterator<Item = Edge>) -> Vec<Edge> {
        let to_first = (2..=self.nodes).map(|node| (1, node));
        let every_pair = (2..=self.nodes).flat_map(|v| (1..v).flat_map(move |u| [(u, v), (v, u)]));
        let mut parts = Parts::new(self.nodes);
        let mut taken = HashSet::with_capacity(self.edges);
        let mut edges = Vec::with_capacity(self.edges);
        for (u, v) in offered.into_iter().chain(to_first).chain(every_pair) {
            let left = self.edges - edges.len();
            if left == 0 {
                break;
            }
            let must_join = self.kind == Kind::Connected && left < parts.count;
            let key = match self.kind {
                Kind::Directed => (u, v),
                _ => (u.min(v), u.max(v)),
            };
            if u != v && !(must_join && parts.root(u) == parts.root(v)) && taken.insert(key) {
                parts.join(u, v);
                edges.push((u, v));
            }
        }
        if self.kind == Kind::Acyclic && has_cycle(self.nodes, &edges) {
            edges = edges.iter().map(|&(u, v)| (u.min(v), u.max(v))).collect();
        }
        edges
    }

    /// [`Self::build`], from the values on a tape.
    pub fn repair(self, values: Vec<i128>) -> Vec<Edge> {
        self.build(paired(&self.request().bounds.clamp_all(values)))
    }
}

/// How the nodes and edges of a graph are numbered, beside the order in which it was built.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Order {
    AsBuilt,
    Backward,
    Shuffled,
}

impl Order {
    /// Nodes below `first_moved` keep their numbers.
    pub fn apply(
        self,
        random: &mut Random,
        wanted: Wanted,
        first_moved: usize,
        edges: &mut [Edge],
    ) {
        let mut names: Vec<usize> = (0..=wanted.nodes).collect();
        let moved = &mut names[first_moved.min(wanted.nodes + 1)..];
        match self {
            Self::AsBuilt => return,
            Self::Backward => moved.reverse(),
            Self::Shuffled => {
                random.shuffle(moved);
                random.shuffle(edges);
            }
        }
        let may_turn =
            self == Self::Shuffled && matches!(wanted.kind, Kind::Undirected | Kind::Connected);
        for edge in edges {
            let (u, v) = (names[edge.0], names[edge.1]);
            *edge = if may_turn && random.one_in(2) {
                (v, u)
            } else {
                (u, v)
            };
        }
    }
}

pub(super) fn paired(values: &[i128]) -> Vec<Edge> {
    let edge = |ends: &[i128]| (ends[0] as usize, ends[1] as usize);
    values.chunks(2).map(edge).collect()
}

pub(super) fn flattened(edges: Vec<Edge>) -> Vec<i128> {
    let ends = |(u, v): Edge| [u as i128, v as i128];
    edges.into_iter().flat_map(ends).collect()
}

/// Takes nodes that nothing leads to away, until none or a cycle is left.
fn has_cycle(nodes: usize, edges: &[Edge]) -> bool {
    let (mut leaving, mut entering) = (vec![Vec::new(); nodes + 1], vec![0; nodes + 1]);
    for &(u, v) in edges {
        leaving[u].push(v);
        entering[v] += 1;
    }
    let mut free: Vec<usize> = (1..=nodes).filter(|&node| entering[node] == 0).collect();
    while let Some(node) = free.pop() {
        for &next in &leaving[node] {
            entering[next] -= 1;
            if entering[next] == 0 {
                free.push(next);
            }
        }
    }
    entering.iter().any(|&left| left > 0)
}

/// The connected parts of a graph, as disjoint sets.
struct Parts {
    parents: Vec<usize>,
    count: usize,
}

impl Parts {
    fn new(nodes: usize) -> Self {
        Self {
            parents: (0..=nodes).collect(),
            count: nodes,
        }
    }

    fn root(&mut self, mut node: usize) -> usize {
        while self.parents[node] != node {
            self.parents[node] = self.parents[self.parents[node]];
            node = self.parents[node];
        }
        node
    }

    fn join(&mut self, u: usize, v: usize) {
        let (u, v) = (self.root(u), self.root(v));
        self.parents[v] = u;
        self.count -= usize::from(u != v);
    }
}
