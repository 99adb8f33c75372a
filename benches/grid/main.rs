//! Path planning on maps, as Markdown tables.
//!
//! `cargo bench --bench grid -- [--every N] [--pictures FOLDER] [brc202d|generated|game]...`.
//! `--every N` takes only every Nth trip. `docs/maps.md` has the method.

#[path = "../support/map_peer.rs"]
mod map_peer;
mod maps;
#[path = "../support/mod.rs"]
mod support;

use std::path::Path;
use std::time::Instant;
use std::{env, fs};

use statewalk::grid::{Cell, Grid, JumpPointSearch, Octile, Picture, Trip, read_scenarios};
use statewalk::{AStar, Search, SearchError, SearchStrategy, Workspace};
use support::{Numbers, data, process};

fn main() {
    let (mut every, mut names) = (1, Vec::new());
    let mut arguments = process::arguments().into_iter();
    while let Some(argument) = arguments.next() {
        let mut value = || arguments.next().expect("a value after the option");
        match argument.as_str() {
            "--every" => every = value().parse().expect("a count"),
            "--pictures" => return draw(value().as_ref()),
            _ => names.push(argument),
        }
    }
    let parts: [(_, fn(usize)); 3] =
        [("game", |_| game()), ("brc202d", published), ("generated", generated)];
    for (name, part) in parts {
        if names.is_empty() || names.contains(&name.into()) {
            part(every);
            println!();
        }
    }
}

/// The seconds that `work` takes, and its result.
fn timed<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let began = Instant::now();
    let result = work();
    (began.elapsed().as_secs_f64(), result)
}

/// The median of `rounds` rounds.
fn median<T>(rounds: usize, mut work: impl FnMut() -> T) -> (f64, T) {
    let mut runs = Vec::from_iter((0..rounds).map(|_| timed(&mut work)));
    runs.sort_by(|left, right| left.0.total_cmp(&right.0));
    runs.swap_remove(rounds / 2)
}

/// The length of each trip, and the expansions of all.
fn travel<'a>(
    grid: &'a Grid,
    trips: &[(Cell, Cell)],
    strategy: &dyn SearchStrategy<Trip<'a>>,
) -> (Vec<f64>, u64) {
    let (mut workspace, mut expanded) = (Workspace::new(), 0);
    let lengths = trips.iter().map(|&(start, goal)| {
        let trip = grid.trip(start, goal).unwrap();
        let report = Search::new(&trip).workspace(&mut workspace).run(strategy);
        expanded += report.stats.expanded;
        report.result.unwrap().cost()
    });
    (lengths.collect(), expanded)
}

fn assert_agree(lengths: &[f64], expected: &[f64], tolerance: f64) {
    let agree =
        |(length, expected): (&f64, &f64)| (length - expected).abs() <= tolerance * expected;
    assert!(lengths.len() == expected.len() && lengths.iter().zip(expected).all(agree));
}

/// Every scenario of `brc202d`. Each side's time includes reading both files.
fn published(every: usize) {
    if env::var_os("STATEWALK_DATA").is_none() {
        return println!("`brc202d` is skipped: it needs `STATEWALK_DATA`");
    }
    type Solver = fn(&Grid, &[(Cell, Cell)]) -> (Vec<f64>, u64);
    let run = |solve: Solver| {
        let grid: Grid = data::text("movingai/brc202d.map").parse().unwrap();
        let scenarios = read_scenarios(&data::text("movingai/brc202d.map.scen")).unwrap();
        let (trips, published): (Vec<_>, Vec<_>) =
            scenarios.iter().step_by(every).map(|it| ((it.start, it.goal), it.length)).unzip();
        let (lengths, expanded) = solve(&grid, &trips);
        assert_agree(&lengths, &published, 1e-5);
        expanded
    };
    let peer: Solver = |grid, trips| {
        (trips.iter().map(|&(start, goal)| map_peer::a_star(grid, start, goal)).collect(), 0)
    };
    let (peer_seconds, _) = timed(|| run(peer));
    println!("| `brc202d` | Time | Expanded | Speed |\n|---|---|---|---|");
    println!("| `pathfinding` | {peer_seconds:.2} s | | |");
    let ours: [(_, _, Solver); 2] = [
        ("AStar", 1, |grid, trips| travel(grid, trips, &AStar::new(Octile))),
        ("JumpPointSearch", 9, |grid, trips| travel(grid, trips, &JumpPointSearch::new())),
    ];
    for (name, rounds, solve) in ours {
        let (seconds, expanded) = median(rounds, || run(solve));
        println!("| `{name}` | {seconds:.3} s | {expanded} | {:.1}x |", peer_seconds / seconds);
    }
}

fn generated(every: usize) {
    println!("| Map | `AStar` | `JumpPointSearch` | Speed | Share of expansions |");
    println!("|---|---|---|---|---|");
    let grids = [
        ("Rooms of 15x15", maps::rooms(513, 16)),
        ("A maze, corridors 1 wide", maps::maze(513, 1)),
        ("A maze, corridors 8 wide", maps::maze(513, 8)),
        ("A quarter blocked at random", maps::scattered(513)),
    ];
    for (name, grid) in grids {
        let trips = maps::trips(&grid, 100 / every);
        let (slow, (expected, all)) = median(3, || travel(&grid, &trips, &AStar::new(Octile)));
        let (fast, (lengths, few)) = median(3, || travel(&grid, &trips, &JumpPointSearch::new()));
        assert_agree(&lengths, &expected, 1e-9);
        let [a_star, jumps] = [slow, fast].map(|seconds| seconds * 1e6 / trips.len() as f64);
        let (speed, share) = (slow / fast, few as f64 / all as f64);
        println!("| {name} | {a_star:.0} µs | {jumps:.0} µs | {speed:.1}x | {share:.3} |");
    }
}

/// What a game does around its searches, on 4096x4096 cells.
fn game() {
    const SIDE: u32 = 4096;
    let (mut grid, _, bytes) = process::measure(|| maps::scattered(SIDE));
    println!("| 4096x4096, a quarter blocked | Takes |\n|---|---|");
    println!("| The grid | {:.1} bits a cell |", 8.0 * bytes / f64::from(SIDE * SIDE));
    let row = |name: &str, times: u32, work: &mut dyn FnMut()| {
        let (seconds, ()) = timed(|| (0..times).for_each(|_| work()));
        println!("| {name} | {:.2} µs |", seconds * 1e6 / f64::from(times));
    };

    let mut numbers = Numbers(5);
    let mut flip = |grid: &mut Grid, (left, top): Cell, side| {
        let cell = (left + numbers.below(side), top + numbers.below(side));
        if grid.is_free(cell) { grid.block(cell) } else { grid.unblock(cell) }.unwrap();
    };
    let mut copy = grid.clone();
    row("An edit", 1_000_000, &mut || flip(&mut copy, (0, 0), SIDE));

    let free = |(x, y): Cell| (x..).map(|x| (x, y)).find(|&it| grid.steps(it).count() == 8);
    let [west, near, east] = [(1000, 2000), (1040, 2030), (3000, 2000)].map(|it| free(it).unwrap());
    let mut workspace = Workspace::new();
    let mut search = |grid: &Grid, goal| {
        let trip = grid.trip(west, goal).unwrap();
        let report = Search::new(&trip).workspace(&mut workspace).run(JumpPointSearch::new());
        report.result.map(drop)
    };
    search(&grid, near).unwrap();
    row("A trip of about 50 steps", 1000, &mut || search(&grid, near).unwrap());
    row("An edit on its way, and that trip", 1000, &mut || {
        flip(&mut grid, (1020, 2010), 8);
        search(&grid, near).unwrap();
    });

    (0..SIDE).for_each(|y| grid.block((SIDE / 2, y)).unwrap());
    let mut refuse = |grid: &Grid| assert_eq!(search(grid, east), Err(SearchError::NoSolution));
    row("A goal behind a wall that halves the map, the first time", 1, &mut || refuse(&grid));
    row("The same again", 1000, &mut || refuse(&grid));
    row("The same after an edit", 10, &mut || {
        flip(&mut grid, (1020, 2010), 8);
        refuse(&grid);
    });
    row("The reachable cell nearest to it", 10, &mut || {
        assert!(grid.nearest_reachable(west, east).unwrap().0 < SIDE / 2);
    });
}

/// The pictures of the manual.
fn draw(folder: &Path) {
    let grid = maps::rooms(73, 12);
    let trip = grid.trip((3, 66), (68, 6)).unwrap();
    let strategies: [(_, &dyn SearchStrategy<Trip>); 2] =
        [("map-a-star.svg", &AStar::new(Octile)), ("map-jumps.svg", &JumpPointSearch::new())];
    for (name, strategy) in strategies {
        fs::write(folder.join(name), Picture::of_search(&trip, strategy).to_string()).unwrap();
        println!("{name}: {} expanded", Search::new(&trip).run(strategy).stats.expanded);
    }
}
