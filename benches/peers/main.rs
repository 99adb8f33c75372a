//! Time and peak memory beside `pathfinding` and `petgraph`, as a Markdown table.
//!
//! `cargo bench --bench peers -- [--rounds N] [WORKLOAD...]`. `docs/performance.md` has the method.

mod graph;
mod grid;
mod puzzles;
#[path = "../support/mod.rs"]
mod support;

use support::process;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Side {
    Statewalk,
    Pathfinding,
    Petgraph,
}

/// A prepared workload. It returns the cost of each of its searches.
type Run = Box<dyn FnOnce() -> Vec<f64>>;

struct Workload {
    name: &'static str,
    title: &'static str,
    peers: &'static [Side],
    prepare: fn(Side) -> Run,
}

const fn workload(name: &'static str, title: &'static str, prepare: fn(Side) -> Run) -> Workload {
    Workload { name, title, peers: &[Side::Pathfinding], prepare }
}

const BOTH_PEERS: &[Side] = &[Side::Pathfinding, Side::Petgraph];

const WORKLOADS: [Workload; 11] = [
    workload("astar", "A*, `NPuzzle` with `Manhattan`", puzzles::a_star),
    workload("idastar", "IDA*, the same", puzzles::ida_star),
    workload("own", "A*, a user's `u64` 15-puzzle", puzzles::own_state),
    workload("bfs", "BFS, the whole 2x5 puzzle", puzzles::whole_space),
    workload("heap", "A*, `Vec<u8>` states", puzzles::heap_states),
    workload("map", "A*, `f64`, `brc202d`, both aids", grid::with_aids),
    workload("map-plain", "The same with neither aid", grid::without_aids),
    Workload {
        peers: BOTH_PEERS,
        ..workload("graph", "Uniform-cost, a million nodes", graph::hashed)
    },
    Workload {
        peers: BOTH_PEERS,
        ..workload("graph-dense", "The same with a dense index", graph::dense)
    },
    workload("tiny", "Tiny searches, 8-puzzles", puzzles::tiny),
    workload("tiny-map", "Tiny searches, `f64` map", grid::tiny),
];

fn main() {
    if let Some(arguments) = process::child_arguments() {
        return run_once(&arguments[0], &arguments[1]);
    }
    let mut names = process::arguments();
    let mut rounds = 3;
    if names.first().is_some_and(|first| first == "--rounds") {
        rounds =
            names.drain(..2).next_back().and_then(|count| count.parse().ok()).expect("a count");
    }
    println!("| Work | statewalk | Fastest peer | Speed | Memory |\n|---|---|---|---|---|");
    for workload in &WORKLOADS {
        if names.is_empty() || names.iter().any(|name| name == workload.name) {
            compare(workload, rounds);
        }
    }
}

fn run_once(name: &str, side: &str) {
    let workload = WORKLOADS.iter().find(|workload| workload.name == name).expect("a workload");
    let sides = [Side::Statewalk, Side::Pathfinding, Side::Petgraph];
    let side = sides.into_iter().find(|known| format!("{known:?}") == side).expect("a side");
    let (costs, seconds, bytes) = process::measure((workload.prepare)(side));
    println!("{seconds} {bytes}");
    costs.iter().for_each(|cost| println!("{cost}"));
}

/// Runs each side `rounds` times, checks that all costs agree, and prints each side's median round.
fn compare(workload: &Workload, rounds: usize) {
    let sides = [&[Side::Statewalk], workload.peers].concat();
    // A side's rounds are consecutive, so that the median one finds the machine's memory as that
    // side leaves it, not as another did.
    let run = |side: &Side| process::run_child("", &[workload.name, &format!("{side:?}")]);
    let runs: Vec<Vec<_>> =
        sides.iter().map(|side| (0..rounds).map(|_| run(side)).collect()).collect();
    let expected = runs[0][0][2..].to_vec();
    for costs in runs.iter().flatten().map(|run| &run[2..]) {
        let agree = |(left, right): (&f64, &f64)| (left - right).abs() <= 1e-9 * right;
        let all_agree = costs.len() == expected.len() && costs.iter().zip(&expected).all(agree);
        assert!(all_agree && !costs.is_empty(), "the costs differ in {}", workload.name);
    }
    let mut medians = sides.iter().zip(runs).map(|(side, mut runs)| {
        runs.sort_by(|left, right| left[0].total_cmp(&right[0]));
        (side, runs[rounds / 2][0], runs[rounds / 2][1] / 1e6)
    });
    let (_, seconds, megabytes) = medians.next().expect("our side");
    let (peer, peer_seconds, peer_megabytes) =
        medians.min_by(|left, right| left.1.total_cmp(&right.1)).expect("a peer");
    // A resident set moves by a few pages from run to run.
    let memory = match peer_megabytes.min(megabytes) < 5.0 {
        true => "-".to_owned(),
        false => format!("{:.2}", megabytes / peer_megabytes),
    };
    println!(
        "| {} | {seconds:.2} s, {megabytes:.0} MB | `{}` {peer_seconds:.2} s, {peer_megabytes:.0} MB \
         | {:.1}x | {memory} |",
        workload.title,
        format!("{peer:?}").to_lowercase(),
        peer_seconds / seconds,
    );
}
