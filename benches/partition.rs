//! Threads against one thread, and what a search over many partitions would meet.
//!
//! `cargo bench --all-features --bench partition -- [ida] [astar] [bfs] [small] [narrow] [busy] [ranks]`

#[path = "../tests/support/ranks.rs"]
mod ranks;
mod support;

use std::sync::Arc;
use std::time::Instant;
use std::{env, thread};

use ranks::{Rank, on_ranks};
use statewalk::heuristic::Zero;
use statewalk::npuzzle::{Board, Goal, Manhattan, Move, NPuzzle, RandomBoards};
use statewalk::partition::{DistributedAStar, DistributedBfs};
use statewalk::{
    AStar, Bfs, Event, IdaStar, ParallelAStar, ParallelBfs, ParallelIdaStar, Problem, Search,
    SearchStrategy,
};

const ROUNDS: usize = 5;

/// The Towers of Hanoi with four pegs. A state has two bits for each disc's peg, smallest first.
struct Hanoi {
    discs: u32,
}

impl Problem for Hanoi {
    type State = u32;
    type Action = ();
    type Cost = u32;

    fn starts(&self) -> Vec<u32> {
        vec![0]
    }

    fn is_goal(&self, &state: &u32) -> bool {
        state == (1 << (2 * self.discs)) - 1
    }

    #[inline]
    fn successors(&self, &state: &u32, mut emit: impl FnMut((), u32, u32)) {
        let discs = 0x5555_5555 & ((1 << (2 * self.discs)) - 1);
        // The place of the smallest disc on each peg, or 32.
        let tops = [0, 1, 2, 3].map(|peg| {
            let other = state ^ (peg * 0x5555_5555);
            (!(other | other >> 1) & discs).trailing_zeros()
        });
        for (from, to) in [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3)] {
            let smaller = tops[from].min(tops[to]);
            if smaller < 32 {
                emit((), state ^ ((from ^ to) as u32) << smaller, 1);
            }
        }
    }
}

/// A binary tree whose leaves all lead into a corridor with `lanes` states at each depth.
struct Funnel {
    lanes: u64,
}

impl Funnel {
    const TREE: u64 = 1 << 16;
    const CORRIDOR: u64 = 1 << 21;
}

impl Problem for Funnel {
    type State = u64;
    type Action = ();
    type Cost = u32;

    fn starts(&self) -> Vec<u64> {
        vec![1]
    }

    fn is_goal(&self, &state: &u64) -> bool {
        state == Self::TREE + Self::CORRIDOR
    }

    fn successors(&self, &state: &u64, mut emit: impl FnMut((), u64, u32)) {
        if state < Self::TREE / 2 {
            emit((), 2 * state, 1);
            emit((), 2 * state + 1, 1);
        } else if state < Self::TREE {
            emit((), Self::TREE + state % self.lanes, 1);
        } else {
            emit((), state + self.lanes, 1);
        }
    }
}

/// Races the graph searches on problems that are wide at first and then narrow.
fn narrow(machine: &str) {
    for lanes in [1, 16, 1024] {
        let (name, funnel) = (format!("{lanes} wide{machine}"), [Funnel { lanes }]);
        race(&format!("BFS, {name}"), &funnel, [&Bfs::new(), &ParallelBfs::new().threads(2)]);
        let a_star = ParallelAStar::new(Zero).threads(2);
        race(&format!("A*, {name}"), &funnel, [&AStar::new(Zero), &a_star]);
    }
    let (name, many) = (format!("A*, 64 threads{machine}"), ParallelAStar::new(Zero).threads(64));
    race(&name, &[Funnel { lanes: 1 }], [&AStar::new(Zero), &many]);
}

/// Runs `work` while another thread spins for each core.
fn on_a_busy_machine(work: impl FnOnce() + Send) {
    thread::scope(|scope| {
        let work = Arc::new(scope.spawn(work));
        for _ in 0..thread::available_parallelism().map_or(1, usize::from) {
            let work = Arc::clone(&work);
            scope.spawn(move || while !work.is_finished() {});
        }
    });
}

/// Prints the median times of two strategies, which take turns.
fn race<P: Problem<Cost = u32>>(
    name: &str,
    problems: &[P],
    strategies: [&dyn SearchStrategy<P>; 2],
) {
    let (mut times, mut work) = ([const { Vec::new() }; 2], [(0, 0); 2]);
    for turn in 0..2 * ROUNDS {
        let (side, began) = (turn % 2, Instant::now());
        work[side] = problems.iter().fold((0, 0), |(cost, expanded), problem| {
            let report = Search::new(problem).run(strategies[side]);
            (cost + report.result.expect("solvable").cost(), expanded + report.stats.expanded)
        });
        times[side].push(began.elapsed());
    }
    assert_eq!(work[0].0, work[1].0, "the costs differ");
    let [one, two] = times.map(|mut times| *times.select_nth_unstable(ROUNDS / 2).1);
    let (speed, more) = (one.div_duration_f64(two), work[1].1 as f64 / work[0].1 as f64 - 1.0);
    println!("{name:24} {one:9.1?} {two:9.1?} {speed:5.2}x {:+6.1}% expansions", 100.0 * more);
}

/// Prints what `search` comes to on each number of ranks, against the `plain` expansions.
fn spread(
    name: &str,
    puzzles: &[NPuzzle],
    plain: u64,
    search: impl Fn(Search<'_, NPuzzle>, &Rank) + Sync,
) {
    for count in [4, 8, 16, 32, 64] {
        let ranks = on_ranks(count, |rank| {
            // An observer is told only of its own rank's expansions. These are counted by round.
            let mut rounds = Vec::<u64>::new();
            for puzzle in puzzles {
                let observer = |event: Event<'_, Board, Move, u32>| {
                    if let Event::Expanded { .. } = event {
                        rounds.resize(rank.exchanges.get() as usize + 1, 0);
                        rounds[rank.exchanges.get() as usize] += 1;
                    }
                };
                search(Search::new(puzzle).observer(observer), rank);
            }
            rounds.resize(rank.exchanges.get() as usize, 0);
            (rounds, rank.sent.get())
        });
        let totals = Vec::from_iter(ranks.iter().map(|(rounds, _)| rounds.iter().sum::<u64>()));
        let (all, exchanges) = (totals.iter().sum::<u64>() as f64, ranks[0].0.len());
        let slowest =
            |round: usize| ranks.iter().map(|(rounds, _)| rounds[round]).max().unwrap_or(0);
        println!(
            "{name:5} {count:3} ranks: busiest {:.3}x the mean, {:.0}% busy, {:+.1}% expansions, \
             {:.1} bytes an expansion, {exchanges} exchanges",
            (totals.iter().max().unwrap_or(&0) * count as u64) as f64 / all,
            100.0 * all / ((0..exchanges).map(slowest).sum::<u64>() * count as u64) as f64,
            100.0 * (all / plain as f64 - 1.0),
            ranks.iter().map(|(_, sent)| sent).sum::<u64>() as f64 / all,
        );
    }
}

fn scrambles(side: usize, moves: usize, count: usize) -> Vec<NPuzzle> {
    let goal = Goal::BlankLast.board(side, side).expect("a size");
    let mut random = RandomBoards::new(goal.clone(), 1);
    (0..count)
        .map(|_| NPuzzle::new(random.scrambled(moves), goal.clone()).expect("one size"))
        .collect()
}

fn main() {
    let wanted = support::process::arguments();
    let wants = |name: &str| wanted.is_empty() || wanted.iter().any(|it| it == name);
    let boards = if env::var_os("STATEWALK_DATA").is_some() {
        support::korf(&support::REFERENCE_BOARDS).into_iter().map(|(puzzle, _)| puzzle).collect()
    } else {
        println!("STATEWALK_DATA is not set, so scrambles stand in for Korf's boards");
        scrambles(4, 60, 4)
    };
    let a_stars: [&dyn SearchStrategy<_>; 2] =
        [&AStar::new(Manhattan), &ParallelAStar::new(Manhattan).threads(2)];
    let ida_stars: [&dyn SearchStrategy<_>; 2] =
        [&IdaStar::new(Manhattan), &ParallelIdaStar::new(Manhattan).threads(2)];
    let bfs: [&dyn SearchStrategy<_>; 2] = [&Bfs::new(), &ParallelBfs::new().threads(2)];

    println!("{:24} {:>9} {:>9}", "threads", 1, 2);
    if wants("ida") {
        race("IDA*, four 15-puzzles", &boards, ida_stars);
    }
    if wants("astar") {
        race("A*, four 15-puzzles", &boards, a_stars);
    }
    if wants("bfs") {
        race("BFS, 12 discs", &[Hanoi { discs: 12 }], bfs);
    }
    if wants("small") {
        race("IDA*, 1,000 8-puzzles", &scrambles(3, 100, 1000), ida_stars);
        race("A*, 1,000 8-puzzles", &scrambles(3, 100, 1000), a_stars);
        race("BFS, 1 to 8 discs", &Vec::from_iter((1..=8).map(|discs| Hanoi { discs })), bfs);
    }
    if wants("narrow") {
        narrow("");
    }
    if wants("busy") {
        on_a_busy_machine(|| narrow(", busy"));
    }
    if wants("ranks") {
        let expanded = |puzzle| Search::new(puzzle).run(a_stars[0]).stats.expanded;
        spread("A*", &boards, boards.iter().map(expanded).sum(), |search, rank| {
            search.run(DistributedAStar::new(rank, Manhattan)).result.expect("solvable");
        });
        // The goal is out of reach, so each state within the depth is expanded.
        const DEPTH: usize = 21;
        let states = on_ranks(1, |rank| {
            let search = DistributedBfs::new(rank).undirected().max_depth(DEPTH);
            Search::new(&boards[0]).run(search).stats.expanded
        });
        spread("BFS", &boards[..1], states[0], |search, rank| {
            drop(search.run(DistributedBfs::new(rank).undirected().max_depth(DEPTH)));
        });
    }
}
