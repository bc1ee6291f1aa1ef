//! `stress` finds usual bugs from a few lines of generator, and shrinks them until nothing can go.

#[path = "programs/planted.rs"]
mod planted;

use std::fs;

use crate::judging::with_solution;
use crate::sandbox::Sandbox;
use planted::{Input, answer, distances, parse};

/// Each problem, the least of its numbers, and the body of its generator.
const PLANTED: [(&str, i64, &str); 12] = [
    (
        "array-best-part",
        -1_000,
        "let n = g.count(1..=100_000); g.line(n); g.line(g.ints(n, -1_000..=1_000));",
    ),
    (
        "array-sum",
        1,
        "let n = g.count(1..=100_000); g.line(n); g.line(g.ints(n, 1..=1_000_000_000));",
    ),
    (
        "array-longest-rise",
        1,
        "let n = g.count(1..=100_000); g.line(n); g.line(g.ints(n, 1..=1_000_000_000));",
    ),
    (
        "array-coins",
        0,
        "let n = g.count(1..=100_000); println!(\"{n}\"); for _ in 0..n { g.line(g.int(0..=10_000)) }",
    ),
    (
        "string-overlaps",
        0,
        "g.line(g.string(g.count(1..=100_000), \"abc\"));",
    ),
    (
        "string-brackets",
        0,
        "g.line(g.string(g.count(1..=1_000), \"()\"));",
    ),
    (
        "grid-maze",
        0,
        "let (r, c) = (g.count(1..=100), g.count(1..=100)); g.line((r, c)); g.lines(g.char_grid(r, c, \".#\"));",
    ),
    (
        "grid-islands",
        0,
        "let (r, c) = (g.count(1..=100), g.count(1..=100)); g.line((r, c));
         for _ in 0..r { g.line(String::from_iter((0..c).map(|_| g.pick(['.', '#'])))) }",
    ),
    (
        "tree-diameter",
        1,
        "let n = g.count(2..=200); g.line((n, n - 1)); for (u, v) in g.tree(n) { g.line((u, v, g.int(1..=10_000))) }",
    ),
    (
        "tree-depths",
        1,
        "let n = g.count(2..=1_000); g.line((n, n - 1)); for (u, v) in g.tree(n) { g.line((u, v, g.int(1..=10_000))) }",
    ),
    (
        "connected-routes",
        1,
        "let n = g.count(2..=500); let m = g.count(n - 1..=n * (n - 1) / 2); g.line((n, m));
         for (u, v) in g.connected_graph(n, m) { g.line((u, v, g.int(1..=1_000_000))) }",
    ),
    (
        "graph-two-colours",
        1,
        "let n = g.count(1..=200); let m = g.count(0..=500.min(n * (n - 1) / 2)); g.line((n, m));
         for (u, v) in g.graph(n, m) { g.line((u, v, 1)) }",
    ),
];

pub fn set_generator(sandbox: &Sandbox, body: &str) {
    let source = format!("fn main() {{\n    let g = testkit::Generator::new();\n    {body}\n}}\n");
    sandbox.write("testcases/1/generator.rs", source);
}

/// Searches with `seed`, and takes the input that was saved away again.
fn least_failure(sandbox: &Sandbox, seed: &str) -> String {
    let search = sandbox.baek(&["stress", "1", "--seed", seed, "--runs", "1000"]);
    search.exits(1).says("no element can be removed");
    let input = sandbox.read("testcases/1/stress-1.in");
    for extension in ["in", "out"] {
        fs::remove_file(
            sandbox
                .path("testcases/1/stress-1")
                .with_extension(extension),
        )
        .unwrap();
    }
    input
}

/// `input` without one row, column, edge or node, or with one number lowered.
fn neighbours(input: &Input, least: i64) -> Vec<Input> {
    let mut all = Vec::new();
    let mut add = |change: &dyn Fn(&mut Input)| {
        all.push(input.clone());
        change(all.last_mut().unwrap());
    };
    let lower = |value: i64| {
        let near = (0..16).map(move |it| it * value.signum());
        let all = near.chain([value / 2, value - value.signum()]);
        all.filter(move |it| it.abs() < value.abs() && *it >= least)
    };
    for (row, cells) in input.cells.iter().enumerate() {
        add(&|it| drop(it.cells.remove(row)));
        for (column, &value) in cells.iter().enumerate() {
            add(&|it| it.cells.iter_mut().for_each(|row| _ = row.remove(column)));
            lower(value).for_each(|value| add(&|it| it.cells[row][column] = value));
        }
    }
    for (edge, &(u, v, weight)) in input.edges.iter().enumerate() {
        add(&|it| _ = it.edges.remove(edge));
        (0..u).for_each(|u| add(&|it| it.edges[edge].0 = u));
        (0..v).for_each(|v| add(&|it| it.edges[edge].1 = v));
        lower(weight).for_each(|weight| add(&|it| it.edges[edge].2 = weight));
    }
    for gone in 0..input.nodes {
        let name = |node: usize| node - usize::from(node > gone);
        let kept = input.edges.iter().filter(|it| it.0 != gone && it.1 != gone);
        let edges = Vec::from_iter(kept.map(|&(u, v, weight)| (name(u), name(v), weight)));
        add(&|it| (it.nodes, it.edges) = (it.nodes - 1, edges.clone()));
    }
    all
}

fn is_valid(input: &Input) -> bool {
    let pairs = input.edges.iter().map(|&(u, v, _)| (u.min(v), u.max(v)));
    let pairs = std::collections::BTreeSet::from_iter(pairs.filter(|(u, v)| u != v));
    let is_simple = input.nodes > 0 && pairs.len() == input.edges.len();
    let is_connected = || input.nodes > 1 && !distances(input, 0, false).contains(&i64::MAX);
    match input.name.split('-').next().unwrap() {
        "graph" => is_simple,
        "connected" => is_simple && is_connected(),
        "tree" => is_simple && is_connected() && pairs.len() == input.nodes - 1,
        _ => !input.cells.concat().is_empty(),
    }
}

fn planted_bugs_are_shrunk(seeds: &[&str]) {
    let program = |bug: bool| {
        let text = "&std::io::read_to_string(std::io::stdin()).unwrap()";
        let main = format!("fn main() {{ println!(\"{{}}\", answer(&parse({text}), {bug})) }}");
        include_str!("programs/planted.rs").to_owned() + &main
    };
    let sandbox = with_solution("", &program(true));
    sandbox.write("testcases/1/reference.rs", program(false));
    let fails = |input: &Input| is_valid(input) && answer(input, true) != answer(input, false);
    for (name, least, body) in PLANTED {
        set_generator(&sandbox, &format!("g.line({name:?}); {body}"));
        for seed in seeds {
            let input = parse(&least_failure(&sandbox, seed));
            assert!(fails(&input), "{input:?}");
            let smaller = neighbours(&input, least).into_iter().find(fails);
            assert!(smaller.is_none(), "{input:?} could be {smaller:?}");
        }
    }
}

#[test]
fn twelve_planted_bugs_are_found_and_shrunk_to_minimal_inputs() {
    planted_bugs_are_shrunk(&["1"]);
}

#[test]
#[ignore = "takes minutes"]
fn so_are_they_with_other_seeds() {
    planted_bugs_are_shrunk(&["5000", "777777"]);
}

/// The least input on which the solution's `is_bad` holds, for the numbers of the input.
fn shrunk(generator: &str, is_bad: &str) -> String {
    let solution = format!(
        "fn main() {{
            let text = std::io::read_to_string(std::io::stdin()).unwrap();
            let x: Vec<usize> = text.split_whitespace().map(|it| it.parse().unwrap()).collect();
            println!(\"{{}}\", {{ {is_bad} }});
        }}"
    );
    let sandbox = with_solution("", &solution);
    sandbox.write(
        "testcases/1/reference.rs",
        "fn main() { println!(\"false\") }",
    );
    set_generator(&sandbox, generator);
    least_failure(&sandbox, "1")
}

#[test]
fn a_query_keeps_pointing_at_its_element() {
    let generator = "let (n, q) = (g.count(1..=1000), g.count(1..=1000)); g.line((n, q));
        g.line(g.ints(n, 0..=30)); g.line(g.ints(n, 0..=30));
        for _ in 0..q { g.line((g.int(1..=n), g.int(0..=9))) }";
    let is_bad = "let (n, at) = (x[0], |query: &[usize]| 1 + query[0]);
        x[2 + 2 * n..].chunks(2).any(|it| x[at(it)] == 17 && x[at(it) + n] > 20 && it[1] > 3)";
    assert_eq!(shrunk(generator, is_bad), "1 1\n17\n21\n1 4\n");
}

#[test]
fn one_test_of_many_is_left_and_shrunk_too() {
    let generator = "let tests = g.count(1..=100); g.line(tests);
        for _ in 0..tests { let n = g.int(1..=12); g.line(n); for _ in 0..n { g.line(g.int(0..=999)) } }";
    let is_bad = "let (mut at, mut is_bad) = (1, false);
        while at < x.len() { is_bad |= x[at + 1..][..x[at]].windows(2).any(|it| it[0] > 990 && it[1] > 900); at += 1 + x[at] }
        is_bad";
    assert_eq!(shrunk(generator, is_bad), "1\n2\n991\n901\n");
}

#[test]
fn a_permutation_and_a_drawing_loop_stay_valid() {
    let generator = "let n = g.count(2..=1000); g.line(g.permutation(n));";
    let is_bad = "x.windows(4).any(|it| it[2] < it[0] && it[0] < it[3] && it[3] < it[1])";
    assert_eq!(shrunk(generator, is_bad), "2 4 1 3\n");

    let generator = "loop { let (a, b) = (g.int(0..=500), g.int(0..=500)); if a != b { break g.line((a, b)) } }";
    assert_eq!(shrunk(generator, "x[0].min(x[1]) >= 300"), "300 301\n");
}
