//! Every strategy and heuristic on 8-puzzles by solution depth, and `pathfinding` on the same.
//!
//! `cargo bench --bench strategies -- [FILTER]`

mod support;

use std::hint::black_box;
use std::time::Duration;

use criterion::{BenchmarkId, Criterion};
use statewalk::npuzzle::{Goal, LinearConflict, Manhattan, Misplaced, NPuzzle, RandomBoards};
use statewalk::{
    AStar, AStarIdaStar, AnytimeAStar, AnytimeBeam, Beam, Bfs, BidirectionalAStar,
    BidirectionalBfs, BranchAndBound, Dfs, Focal, Fringe, Greedy, Heuristic, IdaStar,
    IterativeDeepening, Rbfs, SearchStrategy, UniformCost,
};
use support::packed::Packed;

const DEPTHS: [u32; 4] = [6, 12, 18, 24];
const BOARDS_A_DEPTH: usize = 8;

type Labelled = (String, Box<dyn SearchStrategy<NPuzzle>>);
type Peer = fn(&Packed) -> u32;

/// Seeded puzzles whose optimal solution has exactly `depth` moves.
fn puzzles(depth: u32) -> Vec<NPuzzle> {
    let goal = Goal::BlankLast.board(3, 3).unwrap();
    let mut boards = RandomBoards::new(goal.clone(), depth.into());
    std::iter::repeat_with(|| NPuzzle::new(boards.scrambled(depth as usize), goal.clone()).unwrap())
        .filter(|puzzle| AStar::new(Manhattan).solve(puzzle).unwrap().cost() == depth)
        .take(BOARDS_A_DEPTH)
        .collect()
}

fn informed<H: Heuristic<NPuzzle> + Copy + 'static>(name: &str, heuristic: H) -> Vec<Labelled> {
    vec![
        (format!("greedy/{name}"), Box::new(Greedy::new(heuristic))),
        (format!("lazy-greedy/{name}"), Box::new(Greedy::new(heuristic).lazy())),
        (format!("astar/{name}"), Box::new(AStar::new(heuristic))),
        (format!("weighted-astar/{name}"), Box::new(AStar::new(heuristic).weight(2.0))),
        (format!("anytime-astar/{name}"), Box::new(AnytimeAStar::new(heuristic))),
        (format!("anytime-beam/{name}"), Box::new(AnytimeBeam::new(heuristic))),
        (format!("idastar/{name}"), Box::new(IdaStar::new(heuristic))),
        (format!("astar-idastar/{name}"), Box::new(AStarIdaStar::new(heuristic).max_stored(256))),
        (format!("rbfs/{name}"), Box::new(Rbfs::new(heuristic))),
        (format!("fringe/{name}"), Box::new(Fringe::new(heuristic))),
        // No 8-puzzle needs more than 31 moves.
        (
            format!("branch-and-bound/{name}"),
            Box::new(BranchAndBound::new(heuristic).first_bound(31)),
        ),
        (format!("focal/{name}"), Box::new(Focal::new(heuristic, 2.0))),
        (format!("beam/{name}"), Box::new(Beam::new(heuristic, 100))),
        (
            format!("bidirectional-astar/{name}"),
            Box::new(BidirectionalAStar::new(heuristic, heuristic)),
        ),
    ]
}

fn by_depth(criterion: &mut Criterion) {
    let mut strategies: Vec<Labelled> = vec![
        ("bfs".into(), Box::new(Bfs::new())),
        ("dfs".into(), Box::new(Dfs::new())),
        ("uniform-cost".into(), Box::new(UniformCost::new())),
        ("iterative-deepening".into(), Box::new(IterativeDeepening::new())),
        ("bidirectional-bfs".into(), Box::new(BidirectionalBfs::new())),
    ];
    #[cfg(feature = "parallel")]
    strategies.extend::<[Labelled; _]>([
        ("parallel-bfs".into(), Box::new(statewalk::ParallelBfs::new())),
        ("parallel-astar/manhattan".into(), Box::new(statewalk::ParallelAStar::new(Manhattan))),
        ("parallel-idastar/manhattan".into(), Box::new(statewalk::ParallelIdaStar::new(Manhattan))),
    ]);
    strategies.extend(informed("misplaced", Misplaced));
    strategies.extend(informed("manhattan", Manhattan));
    strategies.extend(informed("linear-conflict", LinearConflict));
    let peers: [(&str, Peer); 2] = [
        ("pathfinding/astar", Packed::peer_a_star),
        ("pathfinding/idastar", Packed::peer_ida_star),
    ];

    let mut group = criterion.benchmark_group("8-puzzle");
    for depth in DEPTHS {
        let puzzles = puzzles(depth);
        for (label, strategy) in &strategies {
            group.bench_function(BenchmarkId::new(label, depth), |bencher| {
                bencher.iter(|| {
                    puzzles.iter().for_each(|puzzle| drop(black_box(strategy.solve(puzzle))))
                });
            });
        }
        let packed: Vec<Packed> = puzzles.iter().map(Packed::new).collect();
        for (label, solve) in peers {
            group.bench_function(BenchmarkId::new(label, depth), |bencher| {
                bencher.iter(|| packed.iter().map(solve).sum::<u32>());
            });
        }
    }
    group.finish();
}

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_millis(800))
        .configure_from_args();
    by_depth(&mut criterion);
    criterion.final_summary();
}
