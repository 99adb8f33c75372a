//! The searches that most programs run, beside `pathfinding` and `petgraph`, as a Markdown table.
//!
//! `cargo bench --bench everyday -- [FILTER]`. Both sides get the same closures, and must agree on
//! every cost. `docs/performance.md` has the method.

#[path = "support/map_peer.rs"]
mod map_peer;
mod support;

use std::env;
use std::hash::Hash;
use std::hint::black_box;
use std::time::{Duration, Instant};

use pathfinding::prelude as peer;
use petgraph::Direction;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::EdgeRef;
use statewalk::grid::{Grid, Octile};
use statewalk::heuristic::{self, Zero};
use statewalk::{AStar, Bfs, BidirectionalAStar, SearchStrategy, UniformCost, problem, reachable};
use support::{Numbers, data, process};

/// The seconds that each side takes for all the searches of a row.
struct Times {
    ours: f64,
    theirs: f64,
}

type Row = (&'static str, fn() -> Times);

const EVERYDAY: [Row; 9] = [
    ("A*, 8-puzzles as `[u8; 9]`, short scrambles", || eight_puzzles(2000, 14)),
    ("The same, random boards", || eight_puzzles(100, 1001)),
    ("Dijkstra, 16x16 cells that cost 1 to 9", || dijkstra_on_cells(16, 9)),
    ("Dijkstra, 100x100", || dijkstra_on_cells(100, 9)),
    ("Dijkstra, 256x256", || dijkstra_on_cells(256, 9)),
    ("A*, 500x500", || a_star_on_cells(500)),
    ("Dijkstra, 256x256, costs up to a million", || dijkstra_on_cells(256, 1_000_000)),
    ("Dijkstra, a cart on 141x141 that may go straight only three times", cart),
    ("A*, a user's own map of rooms, steps of 10 and 14", rooms),
];

const TINY: [Row; 3] = [
    ("`Bfs` over six states", tiny_bfs),
    ("`reachable` over six states", tiny_reachable),
    ("A*, a 9-step trip on a 1024x1024 `Grid`, no workspace", short_trip),
];

const ROADS: [Row; 4] = [
    ("Dijkstra, `bremen_time.gr`", || one_way_on_roads(false)),
    ("The same, through `from_adjacency`", || one_way_on_roads(true)),
    ("Dijkstra from both ends, beside `petgraph`", || both_ways_on_roads(false)),
    ("The same, with a dense index", || both_ways_on_roads(true)),
];

fn main() {
    let filter = process::arguments().pop().unwrap_or_default();
    let print = |rows: &[Row]| {
        let speeds = rows.iter().filter(|row| row.0.contains(&filter)).map(|(title, measure)| {
            let Times { ours, theirs } = measure();
            let [ours_shown, theirs_shown] = [ours, theirs].map(Duration::from_secs_f64);
            println!("| {title} | {ours_shown:.1?} | {theirs_shown:.1?} | {:.2}x |", theirs / ours);
            theirs / ours
        });
        speeds.collect::<Vec<_>>()
    };
    println!("| Work | statewalk | Peer | Speed |\n|---|---|---|---|");
    let speeds = print(&EVERYDAY);
    if speeds.len() == EVERYDAY.len() {
        let mean = speeds.iter().product::<f64>().powf(1.0 / speeds.len() as f64);
        println!("| **Geometric mean** | | | **{mean:.2}x** |");
    }
    print(&TINY);
    match env::var_os("STATEWALK_DATA") {
        Some(_) => _ = print(&ROADS),
        None => println!("| Roads | skipped: needs `STATEWALK_DATA` | | |"),
    }
}

/// Runs both sides on every case, in turns, and gives each side's median time for one case.
fn race<T>(cases: &[T], ours: impl Fn(&T) -> u64, theirs: impl Fn(&T) -> u64) -> Times {
    assert!(cases.iter().all(|case| ours(case) == theirs(case)), "the costs differ");
    // A turn lasts long enough for the caches and the allocator to settle.
    let turn = |side: &dyn Fn(&T) -> u64| {
        let (began, mut runs) = (Instant::now(), 0);
        while began.elapsed() < Duration::from_millis(40) {
            cases.iter().for_each(|case| _ = black_box(side(black_box(case))));
            runs += cases.len();
        }
        began.elapsed().as_secs_f64() / runs as f64
    };
    let (mut ours, mut theirs): (Vec<_>, Vec<_>) =
        (0..9).map(|_| (turn(&ours), turn(&theirs))).unzip();
    ours.sort_by(f64::total_cmp);
    theirs.sort_by(f64::total_cmp);
    Times { ours: ours[4], theirs: theirs[4] }
}

fn race_dijkstra<S: Clone + Eq + Hash, I: IntoIterator<Item = (S, u32)>>(
    cases: &[(S, S)],
    steps: impl Fn(&S) -> I,
    is_goal: impl Fn(&S, &S) -> bool,
) -> Times {
    let ours = |(start, goal): &(S, S)| {
        let problem = problem::from_edges(start.clone(), &steps, |state| is_goal(state, goal));
        UniformCost::new().solve(&problem).map_or(0, |path| path.cost().into())
    };
    let theirs = |(start, goal): &(S, S)| {
        peer::dijkstra(start, &steps, |state| is_goal(state, goal)).map_or(0, |path| path.1.into())
    };
    race(cases, ours, theirs)
}

fn race_a_star<S: Clone + Eq + Hash, I: IntoIterator<Item = (S, u32)>>(
    cases: &[(S, S)],
    steps: impl Fn(&S) -> I,
    estimate: impl Fn(&S, &S) -> u32,
) -> Times {
    let ours = |(start, goal): &(S, S)| {
        let problem = problem::from_edges(start.clone(), &steps, |state| state == goal);
        let heuristic = heuristic::from_fn(|_, state| estimate(state, goal));
        AStar::new(heuristic).solve(&problem).unwrap().cost().into()
    };
    let theirs = |(start, goal): &(S, S)| {
        peer::astar(start, &steps, |state| estimate(state, goal), |state| state == goal)
            .unwrap()
            .1
            .into()
    };
    race(cases, ours, theirs)
}

fn eight_puzzles(count: usize, scramble: u32) -> Times {
    let steps = |&tiles: &[u8; 9]| {
        let blank = tiles.iter().position(|&tile| tile == 0).unwrap();
        let ways = [(blank >= 3, -3), (blank % 3 > 0, -1), (blank % 3 < 2, 1), (blank < 6, 3)];
        ways.into_iter().filter(|way| way.0).map(move |(_, offset)| {
            let mut next = tiles;
            next.swap(blank, blank.wrapping_add_signed(offset));
            (next, 1)
        })
    };
    let manhattan = |tiles: &[u8; 9], _: &[u8; 9]| {
        let placed = (0_u8..).zip(tiles).filter(|(_, tile)| **tile != 0);
        placed
            .map(|(at, tile)| u32::from((at / 3).abs_diff(tile / 3) + (at % 3).abs_diff(tile % 3)))
            .sum()
    };
    let (goal, mut numbers) = ([0, 1, 2, 3, 4, 5, 6, 7, 8], Numbers(1));
    let mut scrambled = |_| {
        let (mut before, mut board) = (goal, goal);
        for _ in 0..scramble {
            let onward = Vec::from_iter(steps(&board).filter(|step| step.0 != before));
            (before, board) = (board, onward[numbers.below(onward.len() as u32) as usize].0);
        }
        (board, goal)
    };
    race_a_star(&Vec::from_iter((0..count).map(&mut scrambled)), steps, manhattan)
}

type Cell = (i32, i32);
const SIDEWAYS: [Cell; 4] = [(1, 0), (0, 1), (-1, 0), (0, -1)];

/// A square of cells, each with the cost of entering it.
struct Cells {
    side: i32,
    costs: Vec<u32>,
}

impl Cells {
    fn random(side: i32, dearest: u32) -> Self {
        let mut numbers = Numbers(7);
        Self { side, costs: (0..side * side).map(|_| 1 + numbers.below(dearest)).collect() }
    }

    fn cost(&self, (x, y): Cell) -> Option<u32> {
        let is_inside = (0..self.side).contains(&x) && (0..self.side).contains(&y);
        is_inside.then(|| self.costs[(y * self.side + x) as usize])
    }

    fn steps(&self, (x, y): Cell) -> impl Iterator<Item = (Cell, u32)> {
        let next = SIDEWAYS.into_iter().map(move |(dx, dy)| (x + dx, y + dy));
        next.filter_map(|cell| Some((cell, self.cost(cell)?)))
    }

    /// From each corner to the opposite one.
    fn crossings(&self) -> [(Cell, Cell); 4] {
        let far = self.side - 1;
        [(0, 0), (0, far), (far, 0), (far, far)].map(|(x, y)| ((x, y), (far - x, far - y)))
    }
}

fn dijkstra_on_cells(side: i32, dearest: u32) -> Times {
    let cells = Cells::random(side, dearest);
    race_dijkstra(&cells.crossings(), |&cell| cells.steps(cell), |cell, goal| cell == goal)
}

fn a_star_on_cells(side: i32) -> Times {
    let cells = Cells::random(side, 9);
    let manhattan = |cell: &Cell, goal: &Cell| cell.0.abs_diff(goal.0) + cell.1.abs_diff(goal.1);
    race_a_star(&cells.crossings()[..1], |&cell| cells.steps(cell), manhattan)
}

/// A state is a cell, a heading, and the number of steps taken in that heading.
fn cart() -> Times {
    let cells = &Cells::random(141, 9);
    let steps = |&((x, y), heading, run): &(Cell, u8, u8)| {
        let ways = [(heading, run + 1), ((heading + 1) % 4, 1), ((heading + 3) % 4, 1)];
        ways.into_iter().filter(|way| way.1 <= 3).filter_map(move |(heading, run)| {
            let (dx, dy) = SIDEWAYS[usize::from(heading)];
            Some((((x + dx, y + dy), heading, run), cells.cost((x + dx, y + dy))?))
        })
    };
    race_dijkstra(&[(((0, 0), 0, 0), ((140, 140), 0, 0))], steps, |state, goal| state.0 == goal.0)
}

/// Rooms of 15x15 cells on a map of 256x256, with a door in each wall.
fn rooms() -> Times {
    const SIDE: i32 = 256;
    let mut numbers = Numbers(3);
    let is_inside_a_room = |index: i32| index % 16 != 0 && index / SIDE % 16 != 0;
    let mut is_free = Vec::from_iter((0..SIDE * SIDE).map(is_inside_a_room));
    for corner in (0..SIDE * SIDE).filter(|index| index % 16 == 0 && index / SIDE % 16 == 0) {
        for along in [1, SIDE] {
            is_free[(corner + along * (1 + numbers.below(15) as i32)) as usize] = true;
        }
    }
    let is_free = |(x, y): Cell| {
        (0..SIDE).contains(&x) && (0..SIDE).contains(&y) && is_free[(y * SIDE + x) as usize]
    };
    let steps = |&(x, y): &Cell| {
        let ways = SIDEWAYS.into_iter().chain([(1, 1), (1, -1), (-1, 1), (-1, -1)]);
        let ways = ways.filter(move |&(dx, dy)| {
            is_free((x + dx, y + dy)) && is_free((x + dx, y)) && is_free((x, y + dy))
        });
        ways.map(move |(dx, dy)| ((x + dx, y + dy), if dx * dy == 0 { 10 } else { 14 }))
    };
    let octile = |cell: &Cell, goal: &Cell| {
        let (across, down) = (cell.0.abs_diff(goal.0), cell.1.abs_diff(goal.1));
        10 * across.max(down) + 4 * across.min(down)
    };
    let mut place = || (numbers.below(16) * 16 + 1 + numbers.below(15)) as i32;
    let trips = Vec::from_iter((0..20).map(|_| ((place(), place()), (place(), place()))));
    race_a_star(&trips, steps, octile)
}

/// A ring of six states with steps in both directions.
fn ring(&state: &u32) -> [(u32, u32); 2] {
    [((state + 1) % 6, 1), ((state + 5) % 6, 1)]
}

fn tiny_bfs() -> Times {
    let ours = |&start: &u32| {
        let problem = problem::from_edges(start, ring, |&state| state == (start + 3) % 6);
        Bfs::new().solve(&problem).unwrap().states().len() as u64
    };
    let theirs = |start: &u32| {
        let next = |state: &u32| ring(state).map(|step| step.0);
        peer::bfs(start, next, |&state| state == (start + 3) % 6).unwrap().len() as u64
    };
    race(&Vec::from_iter((0..600).map(|case| case % 6)), ours, theirs)
}

fn tiny_reachable() -> Times {
    let ours = |&start: &u32| {
        reachable(&problem::from_edges(start, ring, |_| false))
            .map(|it| u64::from(it.unwrap().cost))
            .sum()
    };
    let theirs =
        |start: &u32| peer::dijkstra_reach(start, ring).map(|it| u64::from(it.total_cost)).sum();
    race(&Vec::from_iter((0..600).map(|case| case % 6)), ours, theirs)
}

fn short_trip() -> Times {
    let grid = Grid::new(1024, 1024, |_| true).unwrap();
    let trips =
        Vec::from_iter((0..100).map(|case| ((9 * case, 500), (9 * case + 9, 500 + case % 10))));
    let ours = |&(start, goal): &_| {
        let cost = AStar::new(Octile).solve(&grid.trip(start, goal).unwrap()).unwrap().cost();
        (cost * 1e3).round() as u64
    };
    race(&trips, ours, |&(start, goal)| (map_peer::a_star(&grid, start, goal) * 1e3).round() as u64)
}

/// The road network, and trips between its junctions.
fn roads() -> (DiGraph<(), u32>, Vec<(u32, u32)>) {
    let text = data::text("roads/bremen_time.gr");
    let edges = Vec::from_iter(text.lines().filter_map(|line| {
        let numbers = line.strip_prefix("a ")?.split(' ').map(|it| it.parse::<u32>().unwrap());
        <[u32; 3]>::try_from(Vec::from_iter(numbers)).ok().map(Into::into)
    }));
    let graph = DiGraph::<(), u32>::from_edges::<&Vec<(u32, u32, u32)>>(&edges);
    let (mut numbers, places) = (Numbers(5), graph.node_count() as u32);
    (graph, Vec::from_iter((0..20).map(|_| (numbers.below(places), numbers.below(places)))))
}

fn one_way_on_roads(is_indexed: bool) -> Times {
    let (graph, trips) = roads();
    let mut out = vec![Vec::new(); graph.node_count()];
    for edge in graph.edge_references() {
        out[edge.source().index()].push((edge.target().index() as u32, *edge.weight()));
    }
    let ahead = |&node: &u32| out[node as usize].iter().copied();
    if !is_indexed {
        return race_dijkstra(&trips, ahead, |node, goal| node == goal);
    }
    let ours = |&(from, to): &(u32, u32)| {
        let problem = problem::from_adjacency(&out, from, to).unwrap();
        UniformCost::new().solve(&problem).map_or(0, |path| path.cost().into())
    };
    let theirs = |(from, to): &(u32, u32)| {
        peer::dijkstra(from, ahead, |node| node == to).map_or(0, |path| path.1.into())
    };
    race(&trips, ours, theirs)
}

/// Both sides read the peer's graph.
fn both_ways_on_roads(is_indexed: bool) -> Times {
    let (graph, trips) = roads();
    let ahead = |&node: &u32| {
        graph.edges(node.into()).map(|edge| (edge.target().index() as u32, *edge.weight()))
    };
    let behind = |&node: &u32| {
        let edges = graph.edges_directed(node.into(), Direction::Incoming);
        edges.map(|edge| (edge.source().index() as u32, *edge.weight()))
    };
    let ours = |&(from, to): &(u32, u32)| {
        let problem =
            problem::from_edges(from, ahead, |&node| node == to).with_reverse([to], behind);
        let search = BidirectionalAStar::new(Zero, Zero);
        let cost = match is_indexed {
            true => search
                .solve(&problem.with_index(graph.node_count(), |&node| node as usize))
                .map(|path| path.cost()),
            false => search.solve(&problem).map(|path| path.cost()),
        };
        cost.map_or(0, u64::from)
    };
    let theirs = |&(from, to): &(u32, u32)| {
        let [from, to] = [from, to].map(NodeIndex::from);
        petgraph::algo::bidirectional_dijkstra(&graph, from, to, |edge| *edge.weight())
            .map_or(0, u64::from)
    };
    race(&trips, ours, theirs)
}
