//! How the engine holds up at scale, on awkward problems and against its limits.
//!
//! `cargo bench --features disk --bench stress -- [scale|shapes|memory|time|growth]...` prints a Markdown table for each.

mod support;

use std::cell::Cell;
use std::hash::Hash;
use std::thread;
use std::time::{Duration, Instant};

use statewalk::grid::Grid;
use statewalk::heuristic::Zero;
use statewalk::npuzzle::{Goal, Manhattan, NPuzzle, RandomBoards};
use statewalk::{
    AStar, Beam, Bfs, BidirectionalAStar, BidirectionalBfs, CancelToken, Dfs, Greedy, IdaStar,
    Limits, Monitor, Problem, Search, SearchResult, SearchStrategy, Stats, StopReason, UniformCost,
    cheapest_solutions, problem,
};
use support::process;

fn main() {
    if let Some(arguments) = process::child_arguments() {
        return fill_memory(&arguments[0], arguments[1].parse().expect("a limit"));
    }
    let names = process::arguments();
    let parts: [(&str, fn()); 5] = [
        ("scale", scale),
        ("shapes", shapes),
        ("memory", memory),
        ("time", time),
        ("growth", growth),
    ];
    for (name, part) in parts {
        if names.is_empty() || names.iter().any(|wanted| wanted == name) {
            part();
            println!();
        }
    }
}

/// A board that none of these searches can finish.
fn hard_puzzle(side: usize) -> NPuzzle {
    let goal = Goal::BlankLast.board(side, side).unwrap();
    NPuzzle::new(RandomBoards::new(goal.clone(), 1).solvable(), goal).unwrap()
}

fn strategy(name: &str) -> Box<dyn SearchStrategy<NPuzzle>> {
    match name {
        "BFS" => Box::new(Bfs::new()),
        "DFS" => Box::new(Dfs::new()),
        "A*" => Box::new(AStar::new(Manhattan)),
        "Weighted A*" => Box::new(AStar::new(Manhattan).weight(1.01)),
        "Greedy" => Box::new(Greedy::new(Manhattan)),
        "IDA*" => Box::new(IdaStar::new(Manhattan)),
        "Beam" => Box::new(Beam::new(Manhattan, 1_000_000)),
        "Bidirectional BFS" => Box::new(BidirectionalBfs::new()),
        "BAE*" => Box::new(BidirectionalAStar::new(Manhattan, Manhattan)),
        _ => unreachable!("no strategy is called {name}"),
    }
}

/// Prints the time and memory for each node of the faster of two runs.
fn print_rates(title: &str, search: impl Fn() -> Stats) {
    let stats = [search(), search()].into_iter().min_by_key(|stats| stats.elapsed).unwrap();
    println!(
        "| {title} | {:.1} M | {:.0} | {:.0} |",
        stats.peak_stored as f64 / 1e6,
        stats.elapsed.as_nanos() as f64 / stats.peak_stored as f64,
        stats.peak_bytes as f64 / stats.peak_stored as f64,
    );
}

const RATES: &str = "| Search | Nodes | ns a node | Bytes a node |\n|---|---|---|---|";

fn scale() {
    println!("{RATES}");
    let puzzle = hard_puzzle(5);
    for name in ["BFS", "A*"] {
        for expansions in [1_000_000, 10_000_000] {
            let limits = Limits::new().expansions(expansions);
            print_rates(name, || {
                Search::new(&puzzle).limits(limits.clone()).run(strategy(name)).stats
            });
        }
    }
}

/// Uniform-cost search of a tree of two million nodes, numbered level by level.
fn tree<S: Clone + Eq + Hash>(
    title: &str,
    branching: u64,
    key: fn(u64) -> S,
    cost: fn(u64) -> u64,
) {
    const NODES: u64 = 2_000_000;
    /// A state that hashes as its key alone.
    #[derive(Clone, PartialEq, Eq)]
    struct Keyed<S>(u64, S);
    impl<S: Hash> Hash for Keyed<S> {
        fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
            self.1.hash(hasher);
        }
    }
    let children = |&Keyed(number, _): &Keyed<S>| {
        let numbers = number * branching + 1..NODES.min((number + 1) * branching + 1);
        numbers.map(move |child| ((), Keyed(child, key(child)), cost(child)))
    };
    let tree = problem::from_fn(Keyed(0, key(0)), children, |_| false);
    print_rates(title, || Search::new(&tree).run(UniformCost::new()).stats);
}

fn shapes() {
    println!("{RATES}");
    let scatter: fn(u64) -> u64 = |number| number.wrapping_mul(0x2545_f491_4f6c_dd1d).swap_bytes();
    let plain: fn(u64) -> u64 = |number| number;
    let unit: fn(u64) -> u64 = |_| 1;
    let varied: fn(u64) -> u64 = |number| 1 + number * 7919 % 1_000_003;
    tree("Scattered keys", 2, scatter, unit);
    tree("Multiples of 2^32", 2, |number| number << 32, unit);
    tree("Grid pairs", 2, |number| ((number / 1414) as u32, (number % 1414) as u32), unit);
    tree("64 bytes, 56 of them shared", 2, |number| [7, 7, 7, 7, 7, 7, 7, number], unit);
    tree("One step of 10^18", 2, plain, |number| if number == 2 { 10_u64.pow(18) } else { 1 });
    tree("Every step 10^9", 2, plain, |_| 1_000_000_000);
    tree("Steps up to a million", 2, plain, varied);
    tree("Two million children of one node", 2_000_000, plain, varied);
    tree("One path", 1, plain, unit);
}

/// Runs a search into its memory limit, and prints how much the process grew.
fn fill_memory(case: &str, limit: usize) {
    let (name, side) = case.split_once(", ").expect("a strategy and a shape");
    let puzzle = hard_puzzle(side[..1].parse().expect("a side"));
    let search = Search::new(&puzzle).limits(Limits::new().memory(limit));
    let (report, _, bytes) = process::measure(|| search.run(strategy(name)));
    assert_eq!(report.stopped, Some(StopReason::Memory));
    println!("{bytes} {}", report.stats.peak_stored);
}

fn memory() {
    const LIMIT: usize = 300 << 20;
    println!(
        "| Search | Peak over a 300 MiB limit | Nodes | Nodes under `ulimit -v` |\n|---|---|---|---|"
    );
    let ulimit = format!("ulimit -v {}", LIMIT / 1024 * 115 / 100);
    let cases = ["BFS, 4x4", "DFS, 5x5", "A*, 5x5", "Weighted A*, 5x5", "A*, 7x7", "Greedy, 9x9"];
    for case in cases.into_iter().chain(["Beam, 5x5", "Bidirectional BFS, 5x5", "BAE*, 5x5"]) {
        let [free, confined] =
            ["", &ulimit].map(|prelude| process::run_child(prelude, &[case, &LIMIT.to_string()]));
        let share = free[0] / LIMIT as f64;
        println!("| {case} | {share:.2} | {:.1} M | {:.1} M |", free[1] / 1e6, confined[1] / 1e6);
    }
}

/// Notes when the strategy inside it returns, which is before a lent workspace is freed.
struct Timed<'a, S>(S, &'a Cell<Option<Instant>>);

impl<P: Problem, S: SearchStrategy<P>> SearchStrategy<P> for Timed<'_, S> {
    fn run(&self, problem: &P, monitor: &mut Monitor<'_, P>) -> SearchResult<P> {
        let result = self.0.run(problem, monitor);
        self.1.set(Some(Instant::now()));
        result
    }
}

/// Prints the worst delay in stopping, for a time limit and for a cancel after each of `waits`.
fn print_delays<P: Problem>(
    title: &str,
    problem: &P,
    strategy: impl SearchStrategy<P>,
    waits: &[u64],
) {
    let (mut worst, mut nodes) = ([Duration::ZERO; 2], 0);
    for wait in waits.iter().copied().map(Duration::from_millis) {
        for (worst, by_token) in worst.iter_mut().zip([false, true]) {
            let (token, returned) = (CancelToken::new(), Cell::new(None));
            let limits = if by_token {
                Limits::new().cancel(token.clone())
            } else {
                Limits::new().time(wait)
            };
            let began = Instant::now();
            let canceller = thread::spawn(move || {
                thread::sleep(wait);
                token.cancel();
                Instant::now()
            });
            let mut workspace = statewalk::Workspace::new();
            let search = Search::new(problem).limits(limits).workspace(&mut workspace);
            let report = search.run(Timed(&strategy, &returned));
            assert!(matches!(report.stopped, Some(StopReason::Time | StopReason::Cancelled)));
            let due = if by_token { canceller.join().unwrap() } else { began + wait };
            *worst = returned.get().unwrap().saturating_duration_since(due).max(*worst);
            nodes = report.stats.peak_stored.max(nodes);
        }
    }
    let [time, cancel] = worst.map(|delay| delay.as_secs_f64() * 1e3);
    println!("| {title} | {:.1} M | {time:.1} ms | {cancel:.1} ms |", nodes as f64 / 1e6);
}

fn time() {
    println!("| Search | Most nodes | Time limit | Cancel |\n|---|---|---|---|");
    let puzzle = hard_puzzle(5);
    print_delays("A*", &puzzle, strategy("A*"), &[150, 700, 12_000]);
    for name in ["BFS", "Weighted A*", "IDA*"] {
        print_delays(name, &puzzle, strategy(name), &[150, 700]);
    }
    // Quick at first, so that no guess at the rate of expansions would hold.
    let slowing = |&number: &u64| {
        thread::sleep(Duration::from_millis(if number > 10_000 { 3 } else { 0 }));
        [((), number + 1, 1_u64)]
    };
    let slowing = problem::from_fn(0, slowing, |_| false);
    print_delays("Successors that take 3 ms", &slowing, UniformCost::new(), &[50, 101, 152]);
}

/// Prints the best of five times that `work` gives for `size`, and for ten times that size.
fn print_growth(title: &str, size: u32, work: impl Fn(u32) -> Duration) {
    let best = |size| (0..5).map(|_| work(size)).min().unwrap().as_secs_f64() * 1e3;
    let (small, large) = (best(size), best(10 * size));
    println!("| {title} | {size} | {small:.2} ms | {large:.2} ms | {:.1} |", large / small);
}

/// A directed graph with 16 states at each depth. Each has a step onward and a step far back.
#[cfg(feature = "disk")]
struct Deep {
    depth: u64,
}

#[cfg(feature = "disk")]
impl Problem for Deep {
    type State = u64;
    type Action = ();
    type Cost = u32;

    fn starts(&self) -> Vec<u64> {
        (0..16).collect()
    }

    fn is_goal(&self, _: &u64) -> bool {
        false
    }

    fn successors(&self, &state: &u64, mut emit: impl FnMut((), u64, u32)) {
        emit((), (state + 16) % (16 * self.depth), 1);
        emit((), state / 2, 1);
    }
}

#[cfg(feature = "disk")]
impl statewalk::Encode for Deep {
    fn name(&self) -> String {
        format!("{} layers", self.depth)
    }

    fn encoded_len(&self) -> usize {
        8
    }

    fn encode(&self, state: &u64, bytes: &mut [u8]) {
        bytes.copy_from_slice(&state.to_le_bytes());
    }

    fn decode(&self, bytes: &[u8]) -> u64 {
        u64::from_le_bytes(bytes.try_into().expect("eight bytes"))
    }
}

/// The time to list all `count` solutions of a graph that starts at 0.
fn list<I: IntoIterator<Item = (u32, u64)>>(
    count: u32,
    steps: impl Fn(&u32) -> I,
    is_goal: impl Fn(&u32) -> bool,
) -> Duration {
    let (graph, began) = (problem::from_edges(0, steps, is_goal), Instant::now());
    let solutions = cheapest_solutions(&graph, Zero, Limits::new());
    assert_eq!(solutions.filter(Result::is_ok).count(), count as usize);
    began.elapsed()
}

fn growth() {
    println!("| Work | Size | Time | Time at ten times the size | Ratio |\n|---|---|---|---|---|");
    print_growth("`Grid::waypoints` of a staircase, by its cells", 1000, |cells| {
        let grid = Grid::new(cells / 2 + 1, cells / 2, |_| true).unwrap();
        let stairs = Vec::from_iter((0..cells).map(|step| (step.div_ceil(2), step / 2)));
        let began = Instant::now();
        assert_eq!(grid.waypoints(&stairs).unwrap().len(), 2);
        began.elapsed()
    });
    print_growth(
        "`cheapest_solutions`, a path with a one-way triangle at each cell",
        10_000,
        |len| {
            let steps = |&at: &u32| match at % 3 {
                0 => vec![(at + 3, 1), (at + 1, 1)],
                1 => vec![(at + 1, 1)],
                _ => vec![(at - 2, 1)],
            };
            list(1, steps, |&at| at == 3 * len)
        },
    );
    print_growth("`cheapest_solutions`, a path beside a lane that leads back", 10_000, |len| {
        let steps = |&at: &u32| match at % 2 {
            0 => [(at + 2, 1), (at + 1, 1)],
            _ => [(at.saturating_sub(2).max(1), 1), (at - 1, 1)],
        };
        list(1, steps, |&at| at == 2 * len)
    });
    print_growth("`cheapest_solutions`, goals next to the start", 10_000, |goals| {
        list(goals, |_| (1..=goals).map(|goal| (goal, goal.into())), |&at| at > 0)
    });
    #[cfg(feature = "disk")]
    print_growth("Directed `DiskBfs`, by layers of 16 states", 300, |depth| {
        let (folder, began) = (tempfile::tempdir().expect("a folder"), Instant::now());
        let (search, deep) = (statewalk::DiskBfs::new(folder.path()), Deep { depth: depth.into() });
        assert_eq!(search.count(&deep, Limits::new(), |_, _| {}), Ok(vec![16; depth as usize]));
        began.elapsed()
    });
}
