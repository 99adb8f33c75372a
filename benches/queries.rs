//! Searches with many answers beside `pathfinding`, distance tables beside those filled by hand, and
//! A*+IDA* beside IDA*.
//!
//! `cargo bench --features tables --bench queries -- [paths] [cheapest] [hanoi] [corners] [korf [BOARD..]]`

#[path = "../examples/solve_the_pocket_cube.rs"]
mod cube;
#[path = "../examples/solve_hanoi_with_distance_tables.rs"]
mod hanoi;
mod support;

use std::env;
use std::hint::black_box;
use std::time::Instant;

use cube::Cube;
use hanoi::Hanoi;
use pathfinding::prelude::{build_path, dijkstra_all, yen};
use statewalk::heuristic::Zero;
use statewalk::npuzzle::{Manhattan, NPuzzle};
use statewalk::{
    AStarIdaStar, DistanceTable, IdaStar, Limits, Problem, Search, SearchStrategy,
    cheapest_solutions, problem, shortest_paths,
};
use support::{Numbers, process};

const MIB: f64 = (1 << 20) as f64;

/// For each node, its neighbours and what the steps to them cost. Both sides read the same lists.
struct Graph(Vec<Vec<(u32, u32)>>);

impl Graph {
    /// A square of cells with four neighbours.
    fn grid(side: u32, dearest: u32) -> Self {
        let mut numbers = Numbers(1);
        let steps = |cell: u32| {
            let (x, y) = (cell % side, cell / side);
            let near = [(x + 1, y), (x, y + 1), (x.wrapping_sub(1), y), (x, y.wrapping_sub(1))];
            let near = near.into_iter().filter(|&(x, y)| x < side && y < side);
            near.map(|(x, y)| (y * side + x, 1 + numbers.below(dearest))).collect()
        };
        Self((0..side * side).map(steps).collect())
    }

    /// Each node has an edge to the next, so that all are connected, and to three random others.
    fn random(nodes: u32, dearest: u32) -> Self {
        let mut numbers = Numbers(1);
        let steps = |node: u32| {
            let mut near = Vec::from_iter((0..3).map(|_| numbers.below(nodes)));
            near.push((node + 1) % nodes);
            // The peer takes parallel edges for one.
            near.sort_unstable();
            near.dedup();
            near.into_iter().map(|to| (to, 1 + numbers.below(dearest))).collect()
        };
        Self((0..nodes).map(steps).collect())
    }

    fn edges(&self, node: u32) -> impl Iterator<Item = (u32, u32)> {
        self.0[node as usize].iter().copied()
    }

    fn last(&self) -> u32 {
        self.0.len() as u32 - 1
    }
}

/// Prints the least time of each side, run in turns. Their costs must `agree` one by one.
fn race(
    name: &str,
    rounds: usize,
    agree: fn(&u32, &u32) -> bool,
    sides: [&dyn Fn() -> Vec<u32>; 2],
) {
    let mut least = [f64::INFINITY; 2];
    for _ in 0..rounds {
        let [ours, theirs] = [0, 1].map(|side| {
            let began = Instant::now();
            let costs = sides[side]();
            least[side] = least[side].min(began.elapsed().as_secs_f64() * 1e3);
            costs
        });
        let all_agree = ours.iter().zip(&theirs).all(|(ours, theirs)| agree(ours, theirs));
        assert!(all_agree && (ours.len(), ours[0]) == (theirs.len(), theirs[0]), "{name}");
    }
    let [ours, theirs] = least;
    println!("{name:52} {ours:8.2} ms, pathfinding {theirs:8.2} ms: {:5.2}x", theirs / ours);
}

fn paths() {
    for (name, graph, rounds) in [
        ("256x256 grid, costs to 9", Graph::grid(256, 9), 20),
        ("256x256 grid, costs to 10^6", Graph::grid(256, 1_000_000), 20),
        ("50,000 random nodes, costs to 10^6", Graph::random(50_000, 1_000_000), 20),
        ("1,000,000 random nodes, costs to 10^6", Graph::random(1_000_000, 1_000_000), 2),
    ] {
        let mut numbers = Numbers(2);
        let targets = [(); 50].map(|()| 1 + numbers.below(graph.last()));
        let ours = || {
            let mut paths =
                shortest_paths(problem::from_edges(0, |&node| graph.edges(node), |_| false));
            targets.iter().map(|target| black_box(paths.path_to(target).unwrap()).cost()).collect()
        };
        let theirs = || {
            let parents = dijkstra_all(&0, |&node| graph.edges(node));
            let cost = |target| (black_box(build_path(target, &parents)), parents[target].1).1;
            targets.iter().map(cost).collect()
        };
        race(&format!("50 paths, {name}"), rounds, u32::eq, [&ours, &theirs]);
    }
}

fn cheapest() {
    const K: usize = 100;
    for (name, graph) in [
        ("30x30 grid, costs to 9", Graph::grid(30, 9)),
        ("30x30 grid, costs to 10^6", Graph::grid(30, 1_000_000)),
        ("5,000 random nodes, costs to 10^6", Graph::random(5000, 1_000_000)),
    ] {
        let (edges, is_goal) =
            (|&node: &u32| graph.edges(node), |&node: &u32| node == graph.last());
        let ours = || {
            let problem = problem::from_edges(0, edges, is_goal);
            let solutions = cheapest_solutions(&problem, Zero, Limits::new()).take(K);
            solutions.map(|solution| solution.unwrap().cost()).collect()
        };
        let theirs = || yen(&0, edges, is_goal, K).into_iter().map(|(_, cost)| cost).collect();
        // Among many ties the peer leaves some paths out, and so reaches dearer ones sooner.
        race(&format!("{K} cheapest, {name}"), 3, u32::le, [&ours, &theirs]);
    }
}

/// Breadth-first search with a byte for each state, and a list for each of two layers.
fn hanoi_by_hand(discs: u32) -> Vec<u8> {
    let (hanoi, mut distances) = (Hanoi { discs, start: 0 }, vec![u8::MAX; 1 << (2 * discs)]);
    let (mut layer, mut next, mut depth) = (vec![0], Vec::new(), 0);
    distances[0] = 0;
    while !layer.is_empty() {
        depth += 1;
        for pegs in layer.drain(..) {
            hanoi.successors(&pegs, |(), child, _| {
                if distances[child as usize] == u8::MAX {
                    distances[child as usize] = depth;
                    next.push(child);
                }
            });
        }
        (layer, next) = (next, layer);
    }
    distances
}

/// Hanoi without `state_at`.
struct NoInverse(Hanoi);

impl Problem for NoInverse {
    type State = u32;
    type Action = ();
    type Cost = u8;

    fn starts(&self) -> Vec<u32> {
        self.0.starts()
    }
    fn is_goal(&self, pegs: &u32) -> bool {
        self.0.is_goal(pegs)
    }
    fn successors(&self, pegs: &u32, emit: impl FnMut((), u32, u8)) {
        self.0.successors(pegs, emit);
    }
    fn state_count(&self) -> Option<usize> {
        self.0.state_count()
    }
    fn state_index(&self, pegs: &u32) -> usize {
        self.0.state_index(pegs)
    }
}

/// Prints the seconds, the bytes and the sum of the distances.
fn hanoi_child(side: &str) {
    let discs = black_box(12);
    let (distance, seconds, bytes) = process::measure(|| -> Box<dyn Fn(u32) -> u8> {
        if side == "table" {
            let table = hanoi::table(discs).unwrap();
            return Box::new(move |pegs| table.distance(&pegs));
        } else if side == "no inverse" {
            let table =
                DistanceTable::from_starts(NoInverse(Hanoi { discs, start: 0 }), Limits::new())
                    .unwrap();
            return Box::new(move |pegs| table.distance(&pegs));
        }
        let distances = hanoi_by_hand(discs);
        Box::new(move |pegs| distances[pegs as usize])
    });
    let sum: u64 = (0..1 << (2 * discs)).map(|pegs| u64::from(distance(pegs))).sum();
    println!("{seconds} {bytes} {sum}");
}

/// Scans the table for each layer. Once a layer has more states than are left, each of those looks
/// for one neighbour in it.
fn corners_by_hand(cube: &Cube<18>) -> Vec<u8> {
    const TWISTS: usize = Cube::<18>::TWISTS;
    let mut distances = vec![u8::MAX; cube.orders.len() * TWISTS];
    let (mut depth, mut layer, mut left) = (0, 1, distances.len() - 1);
    distances[0] = 0;
    while left > 0 {
        let is_backward = left < layer;
        let wanted = if is_backward { u8::MAX } else { depth };
        layer = 0;
        for (order, orders) in cube.orders.iter().enumerate() {
            let rows = orders.map(|order| usize::from(order) * TWISTS);
            for (index, twists) in (order * TWISTS..).zip(&cube.twists[..]) {
                if distances[index] != wanted {
                    continue;
                }
                let mut near = (0..18).map(|turn| rows[turn] + usize::from(twists[turn]));
                if !is_backward {
                    for next in near {
                        if distances[next] == u8::MAX {
                            (distances[next], layer) = (depth + 1, layer + 1);
                        }
                    }
                } else if near.any(|next| distances[next] == depth) {
                    (distances[index], layer) = (depth + 1, layer + 1);
                }
            }
        }
        (depth, left) = (depth + 1, left - layer);
    }
    distances
}

/// Prints the seconds, the bytes and the sum of the distances. The table is saved at `path`.
fn corners_child(side: &str, path: &str) {
    let cube = Cube::<18>::solved();
    let (sum, seconds, bytes): (u64, _, _) = if side == "hand" {
        let (distances, seconds, bytes) = process::measure(|| corners_by_hand(&cube));
        (distances.into_iter().map(u64::from).sum(), seconds, bytes)
    } else {
        let (table, seconds, bytes) = process::measure(|| match side {
            "load" => DistanceTable::load(path, cube.clone()).unwrap(),
            _ => DistanceTable::to_goals(&cube, Limits::new()).unwrap(),
        });
        table.save(path).unwrap();
        let states = (0..cube.state_count().unwrap()).filter_map(|index| cube.state_at(index));
        (states.map(|state| u64::from(table.distance(&state))).sum(), seconds, bytes)
    };
    println!("{seconds} {bytes} {sum}");
}

/// Prints the quickest of three runs of each side. The last side is the one written by hand.
fn race_tables(name: &str, sides: [&str; 3]) {
    let folder = tempfile::tempdir().expect("a folder");
    let path = folder.path().join("table").display().to_string();
    let rounds = [(); 3].map(|()| sides.map(|side| process::run_child("", &[name, side, &path])));
    let quickest =
        |side: usize| rounds.iter().map(|round| &round[side]).min_by(|a, b| a[0].total_cmp(&b[0]));
    let best = [0, 1, 2].map(|side| quickest(side).unwrap());
    for (side, run) in sides.into_iter().zip(best) {
        assert_eq!(run[2], best[2][2]);
        let (time, memory) = (run[0] / best[2][0], run[1] / best[2][1]);
        let (seconds, mib) = (run[0], run[1] / MIB);
        println!("{name:8} {side:10} {seconds:5.2} s ({time:.2}x), {mib:5.1} MiB ({memory:.2}x)");
    }
}

fn korf(numbers: &[u64]) {
    if env::var_os("STATEWALK_DATA").is_none() {
        return println!("Korf's boards are skipped: STATEWALK_DATA is not set");
    }
    let strategies: [&dyn SearchStrategy<NPuzzle>; 2] =
        [&AStarIdaStar::new(Manhattan), &IdaStar::new(Manhattan)];
    let mut totals = [0.0; 2];
    for (number, (puzzle, optimal)) in numbers.iter().zip(support::korf(numbers)) {
        print!("board {number:2}");
        for (side, name) in ["A*+IDA*", "IDA*"].into_iter().enumerate() {
            let began = Instant::now();
            let report =
                Search::new(&puzzle).limits(Limits::new().memory(256 << 20)).run(strategies[side]);
            let seconds = began.elapsed().as_secs_f64();
            assert_eq!(report.result.unwrap().cost(), optimal);
            print!("   {name} {seconds:5.2} s, {:10} expanded", report.stats.expanded);
            totals[side] += seconds;
        }
        println!();
    }
    println!("A*+IDA* {:.1} s, IDA* {:.1} s: {:.2}x", totals[0], totals[1], totals[1] / totals[0]);
}

fn main() {
    if let Some(arguments) = process::child_arguments() {
        return match &*arguments[0] {
            "hanoi" => hanoi_child(&arguments[1]),
            _ => corners_child(&arguments[1], &arguments[2]),
        };
    }
    let arguments = process::arguments();
    let mut boards = Vec::from_iter(arguments.iter().filter_map(|argument| argument.parse().ok()));
    boards.sort_unstable();
    if boards.is_empty() {
        boards.extend(1..=20);
    }
    let parts: [(&str, &dyn Fn()); 5] = [
        ("paths", &paths),
        ("cheapest", &cheapest),
        ("hanoi", &|| race_tables("hanoi", ["table", "no inverse", "hand"])),
        ("corners", &|| race_tables("corners", ["table", "load", "hand"])),
        ("korf", &|| korf(&boards)),
    ];
    for (name, part) in parts {
        if arguments.is_empty() || arguments.iter().any(|argument| argument == name) {
            part();
        }
    }
}
