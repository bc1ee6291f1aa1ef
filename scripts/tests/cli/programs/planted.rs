//! Small problems, each solved rightly and with a usual bug. An input starts with its problem's name.

/// A row or a grid of numbers or letters, or else a weighted graph on the nodes `0..nodes`.
#[derive(Debug, Clone, Default)]
pub struct Input {
    pub name: String,
    pub cells: Vec<Vec<i64>>,
    pub nodes: usize,
    pub edges: Vec<(usize, usize, i64)>,
}

pub fn parse(text: &str) -> Input {
    let words: Vec<&str> = text.split_whitespace().collect();
    let number = |word: &&str| word.parse::<i64>().unwrap();
    let letters = |word: &&str| {
        let rank = |letter| {
            "abc"
                .find(letter)
                .or("()".find(letter))
                .or(".#".find(letter))
        };
        word.chars().map(|it| rank(it).unwrap() as i64).collect()
    };
    let mut input = Input {
        name: words[0].to_owned(),
        ..Input::default()
    };
    match words[0].split('-').next().unwrap() {
        "array" => input.cells = vec![words[2..].iter().map(number).collect()],
        "string" => input.cells = vec![letters(&words[1])],
        "grid" => input.cells = words[3..].iter().map(letters).collect(),
        _ => {
            let numbers: Vec<i64> = words[1..].iter().map(number).collect();
            let edge = |it: &[i64]| (it[0] as usize - 1, it[1] as usize - 1, it[2]);
            input.nodes = numbers[0] as usize;
            input.edges = numbers[2..].chunks(3).map(edge).collect();
        }
    }
    input
}

pub fn answer(input: &Input, bug: bool) -> i64 {
    let row = input.cells.first().cloned().unwrap_or_default();
    match input.name.as_str() {
        "array-best-part" => {
            let (mut best, mut ending_here) = (if bug { 0 } else { i64::MIN }, 0);
            for value in row {
                ending_here = value.max(ending_here + value);
                best = best.max(ending_here);
            }
            best
        }
        "array-sum" if bug => row.iter().sum::<i64>() as i32 as i64,
        "array-sum" => row.iter().sum(),
        "array-longest-rise" => {
            let mut ends = Vec::new();
            for value in row {
                let place = ends.partition_point(|&end| end < value || (bug && end == value));
                ends.resize(ends.len().max(place + 1), 0);
                ends[place] = value;
            }
            ends.len() as i64
        }
        "array-coins" => {
            // The most that one hand takes, of no two neighbours. The bug takes every other one.
            let every_other = |first| row.iter().skip(first).step_by(2).sum::<i64>();
            let step = |(without, best): (i64, i64), value| (best, best.max(without + value));
            match bug {
                true => every_other(0).max(every_other(1)),
                false => row.iter().fold((0, 0), step).1,
            }
        }
        "string-overlaps" => {
            let (mut count, mut start) = (0, 0);
            while start < row.len() {
                let is_there = row[start..].starts_with(&[0, 1, 0]);
                count += i64::from(is_there);
                start += if is_there && bug { 3 } else { 1 };
            }
            count
        }
        "string-brackets" => {
            let depth = |len: usize| row[..len].iter().map(|it| 1 - 2 * it).sum::<i64>();
            i64::from(depth(row.len()) == 0 && (bug || (0..row.len()).all(|it| depth(it) >= 0)))
        }
        "grid-maze" => {
            let steps = &[(0, 1), (1, 0), (0, -1), (-1, 0)][..if bug { 2 } else { 4 }];
            let mut cells = input.cells.clone();
            let was_open = cells.concat().last() == Some(&0);
            flood(&mut cells, (0, 0), steps);
            i64::from(was_open && cells.concat().last() == Some(&1))
        }
        "grid-islands" => {
            let steps = [(0, 1), (1, 0), (0, -1), (-1, 0), (1, 1), (1, -1)];
            let (mut cells, mut count) = (input.cells.clone(), 0);
            for place in (0..cells.len() * row.len()).map(|it| (it / row.len(), it % row.len())) {
                count += i64::from(cells[place.0][place.1] == 0);
                flood(&mut cells, place, &steps[..if bug { 6 } else { 4 }]);
            }
            count
        }
        "tree-diameter" => {
            // The bug takes the root for one end.
            let farthest = |from| distances(input, from, false).into_iter().max().unwrap();
            (0..if bug { 1 } else { input.nodes })
                .map(farthest)
                .max()
                .unwrap()
        }
        "tree-depths" if bug => {
            // It takes the lower node of an edge for the parent.
            let mut depths = vec![0; input.nodes];
            let mut edges =
                Vec::from_iter(input.edges.iter().map(|&(u, v, w)| (u.max(v), u.min(v), w)));
            edges.sort();
            for (child, parent, weight) in edges {
                depths[child] = depths[parent] + weight;
            }
            depths.iter().sum()
        }
        "tree-depths" => distances(input, 0, false).iter().sum(),
        "connected-routes" => distances(input, 0, bug).iter().sum(),
        "graph-two-colours" => {
            // The bug looks only at the part that holds the first node.
            let mut colours = vec![None; input.nodes];
            for start in 0..if bug { 1 } else { input.nodes } {
                colours[start].get_or_insert(false);
                for (u, v, _) in both_ways(input).repeat(input.nodes) {
                    colours[v] = colours[v].or(colours[u].map(|colour| !colour));
                }
            }
            let clashes =
                |&(u, v, _): &(usize, usize, i64)| colours[u].is_some() && colours[u] == colours[v];
            i64::from(!input.edges.iter().any(clashes))
        }
        name => panic!("there is no problem {name}"),
    }
}

/// Turns the zeros that can be reached from `place` into ones.
fn flood(cells: &mut [Vec<i64>], (row, column): (usize, usize), steps: &[(isize, isize)]) {
    if let Some(cell @ 0) = cells.get_mut(row).and_then(|row| row.get_mut(column)) {
        *cell = 1;
        for &(down, right) in steps {
            let next = (
                row.wrapping_add_signed(down),
                column.wrapping_add_signed(right),
            );
            flood(cells, next, steps);
        }
    }
}

fn both_ways(input: &Input) -> Vec<(usize, usize, i64)> {
    let both = |&(u, v, weight): &(usize, usize, i64)| [(u, v, weight), (v, u, weight)];
    input.edges.iter().flat_map(both).collect()
}

/// Dijkstra's method. The bug keeps the first distance that it finds for a node.
pub fn distances(input: &Input, from: usize, bug: bool) -> Vec<i64> {
    let (mut known, mut done) = (vec![i64::MAX; input.nodes], vec![false; input.nodes]);
    let edges = both_ways(input);
    known[from] = 0;
    while let Some(node) = (0..input.nodes)
        .filter(|&node| !done[node] && known[node] < i64::MAX)
        .min_by_key(|&node| known[node])
    {
        done[node] = true;
        for &(_, next, weight) in edges.iter().filter(|edge| edge.0 == node) {
            if !bug || known[next] == i64::MAX {
                known[next] = known[next].min(known[node] + weight);
            }
        }
    }
    known
}
