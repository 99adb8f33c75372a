//! Time and peak memory beside `pathfinding` and `petgraph`, as a Markdown table.
//!
//! `cargo bench --bench peers -- [--rounds N] [--baseline PROGRAM] [--no-peers] [WORKLOAD...]`.
//! `docs/performance.md` has the method.

mod graph;
mod grid;
mod puzzles;
#[path = "../support/mod.rs"]
mod support;
#[path = "../../examples/write_your_own_a_star.rs"]
mod write_your_own_a_star;

use std::env;
use std::path::{Path, PathBuf};

use support::process;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Side {
    Statewalk,
    Pathfinding,
    Petgraph,
    /// The built-in `AStar`, beside one written outside the crate.
    AStar,
}

/// A prepared workload. It returns the cost of each of its searches.
type Run = Box<dyn FnOnce() -> Vec<f64>>;

struct Workload {
    name: &'static str,
    title: &'static str,
    peers: &'static [Side],
    needs_data: bool,
    prepare: fn(Side) -> Run,
}

const fn workload(name: &'static str, title: &'static str, prepare: fn(Side) -> Run) -> Workload {
    Workload { name, title, peers: &[Side::Pathfinding], needs_data: true, prepare }
}

impl Workload {
    const fn beside(self, peers: &'static [Side]) -> Self {
        Self { peers, ..self }
    }

    const fn generated(self) -> Self {
        Self { needs_data: false, ..self }
    }
}

const BOTH_PEERS: &[Side] = &[Side::Pathfinding, Side::Petgraph];

const WORKLOADS: &[Workload] = &[
    workload("astar", "A*, `NPuzzle` with `Manhattan`", puzzles::a_star),
    workload("textbook", "The example's `TextbookAStar`, the same", puzzles::textbook)
        .beside(&[Side::AStar]),
    workload("batched", "The example's `BatchedAStar`, the same", puzzles::batched)
        .beside(&[Side::AStar]),
    workload("idastar", "IDA*, the same", puzzles::ida_star),
    workload("own", "A*, a user's `u64` 15-puzzle", puzzles::own_state),
    workload("bfs", "BFS, the whole 2x5 puzzle", puzzles::whole_space).generated(),
    workload("heap", "A*, `Vec<u8>` states", puzzles::heap_states),
    workload("map", "A*, `f64`, `brc202d`, both aids", grid::with_aids),
    workload("map-plain", "The same with neither aid", grid::without_aids),
    workload("graph", "Uniform-cost, a million nodes", graph::hashed)
        .beside(BOTH_PEERS)
        .generated(),
    workload("graph-dense", "The same with a dense index", graph::dense)
        .beside(BOTH_PEERS)
        .generated(),
    workload("tiny", "Tiny searches, 8-puzzles", puzzles::tiny).generated(),
    workload("tiny-map", "Tiny searches, `f64` map", grid::tiny),
];

struct Options {
    rounds: usize,
    /// This benchmark as built from another commit.
    baseline: Option<PathBuf>,
    has_peers: bool,
}

fn main() {
    if let Some(arguments) = process::child_arguments() {
        return run_once(&arguments[0], &arguments[1]);
    }
    let (mut options, mut names) =
        (Options { rounds: 3, baseline: None, has_peers: true }, Vec::new());
    let mut arguments = process::arguments().into_iter();
    while let Some(argument) = arguments.next() {
        let mut value = || arguments.next().expect("a value after the option");
        match argument.as_str() {
            "--rounds" => options.rounds = value().parse().expect("a count"),
            "--baseline" => options.baseline = Some(value().into()),
            "--no-peers" => options.has_peers = false,
            _ => names.push(argument),
        }
    }
    println!("| Work | statewalk | Fastest peer | Speed | Memory | Baseline | Speed | Memory |");
    println!("|---|---|---|---|---|---|---|---|");
    for workload in
        WORKLOADS.iter().filter(|it| names.is_empty() || names.contains(&it.name.into()))
    {
        if workload.needs_data && env::var_os("STATEWALK_DATA").is_none() {
            println!("| {} | skipped: needs `STATEWALK_DATA` |", workload.title);
        } else {
            compare(workload, &options);
        }
    }
}

fn run_once(name: &str, side: &str) {
    let workload = WORKLOADS.iter().find(|workload| workload.name == name).expect("a workload");
    let sides = [Side::Statewalk, Side::Pathfinding, Side::Petgraph, Side::AStar];
    let side = sides.into_iter().find(|known| format!("{known:?}") == side).expect("a side");
    let (costs, seconds, bytes) = process::measure((workload.prepare)(side));
    println!("{seconds} {bytes}");
    costs.iter().for_each(|cost| println!("{cost}"));
}

/// Prints each side's median round, having checked that all costs agree.
fn compare(workload: &Workload, options: &Options) {
    let mut expected: Option<Vec<f64>> = None;
    // A side's rounds are consecutive, so that the median one finds the machine's memory as that
    // side leaves it, not as another did.
    let mut median = |program: &Path, side: Side| {
        let run = |_| process::run_program(program, "", &[workload.name, &format!("{side:?}")]);
        let mut runs: Vec<_> = (0..options.rounds).map(run).collect();
        for costs in runs.iter().map(|run| &run[2..]) {
            let expected = expected.get_or_insert_with(|| costs.to_vec());
            let agree = |(left, right): (&f64, &f64)| (left - right).abs() <= 1e-9 * right;
            let all_agree =
                costs.len() == expected.len() && costs.iter().zip(&*expected).all(agree);
            assert!(all_agree && !costs.is_empty(), "the costs differ in {}", workload.name);
        }
        runs.sort_by(|left, right| left[0].total_cmp(&right[0]));
        (runs[options.rounds / 2][0], runs[options.rounds / 2][1] / 1e6)
    };
    let this = env::current_exe().expect("a path to this program");
    let (seconds, megabytes) = median(&this, Side::Statewalk);
    let cells = |name: String, (other_seconds, other_megabytes): (f64, f64)| {
        // A resident set moves by a few pages from run to run.
        let memory = match other_megabytes.min(megabytes) < 5.0 {
            true => "-".to_owned(),
            false => format!("{:.2}", megabytes / other_megabytes),
        };
        let speed = other_seconds / seconds;
        format!("{name}{other_seconds:.2} s, {other_megabytes:.0} MB | {speed:.2}x | {memory}")
    };
    // Where the peer is our own `AStar`, no baseline is wanted.
    let is_internal = workload.peers == [Side::AStar];
    let baseline = options.baseline.as_deref().filter(|_| !is_internal);
    let baseline = baseline.map(|program| cells(String::new(), median(program, Side::Statewalk)));
    let peers = workload.peers.iter().filter(|_| options.has_peers || is_internal);
    let peers = peers.map(|&side| (side, median(&this, side)));
    let peer = peers.min_by(|left, right| left.1.0.total_cmp(&right.1.0)).map(|(side, figures)| {
        let name = format!("`{side:?}` ");
        cells(if is_internal { name } else { name.to_lowercase() }, figures)
    });
    let [peer, baseline] = [peer, baseline].map(|cells| cells.unwrap_or("| |".into()));
    println!("| {} | {seconds:.2} s, {megabytes:.0} MB | {peer} | {baseline} |", workload.title);
}
