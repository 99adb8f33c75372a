//! What games and robots ask of a map, against searching from scratch with a workspace.
//!
//! `cargo bench --bench games -- WORD` runs the parts whose name has that word.

#[allow(dead_code, reason = "the other maps are for another benchmark")]
#[path = "grid/maps.rs"]
mod maps;
mod support;

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use statewalk::grid::{Cell, Direction, Grid, Navigator, Octile, PathSearch, Trip};
use statewalk::{
    AStar, Budget, Heuristic, Landmarks, Limits, Problem, Search, Workspace, heuristic, problem,
};
use support::Numbers;

const SIDE: u32 = 1024;

fn main() {
    let parts: [(&str, fn()); 6] = [
        ("terrain", || queries(terrain())),
        ("patches", || queries(painted(2, &[4.0]))),
        ("robot", robot),
        ("distances", distances),
        ("roads", roads),
        ("frames", frames),
    ];
    let words = Vec::from_iter(std::env::args().skip(1).filter(|it| !it.starts_with('-')));
    for (name, part) in parts {
        if words.is_empty() || words.iter().any(|word| name.contains(word)) {
            println!("{name}");
            part();
        }
    }
}

/// Rooms, with squares of 4 to 35 cells a side painted until their areas add up to `percent`.
fn painted(percent: u32, costs: &[f64]) -> Grid {
    let (mut grid, mut numbers, mut area) = (maps::rooms(SIDE, 32), Numbers(5), 0);
    while area < SIDE * SIDE / 100 * percent {
        let side = 4 + numbers.below(32);
        let (left, top) = (numbers.below(SIDE - side), numbers.below(SIDE - side));
        let cost = costs[numbers.below(costs.len() as u32) as usize];
        for index in 0..side * side {
            grid.set_cost((left + index % side, top + index / side), cost).unwrap();
        }
        area += side * side;
    }
    grid
}

fn terrain() -> Grid {
    painted(100, &[2.0, 4.0])
}

/// The result, and the milliseconds that it took. On Linux, the time spent waiting for a processor is
/// left out, so that other programs do not show as slow frames.
fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let waited = || {
        let counters = std::fs::read_to_string("/proc/thread-self/schedstat").ok()?;
        Some(Duration::from_nanos(counters.split(' ').nth(1)?.parse().ok()?))
    };
    // The clock and the counter must be read without a wait between them.
    let now = || loop {
        let (before, now) = (waited(), Instant::now());
        if waited() == before {
            break now - before.unwrap_or_default();
        }
    };
    let began = now();
    (work(), (now() - began).as_secs_f64() * 1e3)
}

fn compare(name: &str, count: usize, (cost, time): (f64, f64), (expected, baseline): (f64, f64)) {
    assert!((cost - expected).abs() <= 1e-9 * expected, "{name}: {cost} is not {expected}");
    let each = |time| time / count as f64;
    println!(
        "  {name}: {:.3} ms against {:.3} ms, {:.1}x",
        each(time),
        each(baseline),
        baseline / time
    );
}

/// A trip that offers every step out of a cell, as the baseline does.
struct Plain<'a>(Trip<'a>);

impl Problem for Plain<'_> {
    type State = Cell;
    type Action = Direction;
    type Cost = f64;

    fn starts(&self) -> Vec<Cell> {
        self.0.starts()
    }
    fn is_goal(&self, cell: &Cell) -> bool {
        self.0.is_goal(cell)
    }
    fn successors(&self, cell: &Cell, emit: impl FnMut(Direction, Cell, f64)) {
        self.0.successors(cell, emit);
    }
    fn state_count(&self) -> Option<usize> {
        self.0.state_count()
    }
    fn state_index(&self, cell: &Cell) -> usize {
        self.0.state_index(cell)
    }
}

fn from_scratch() -> impl FnMut(&Grid, Cell, Cell) -> f64 {
    let mut workspace = Workspace::new();
    move |grid, from, to| {
        let trip = Plain(grid.trip(from, to).unwrap());
        let octile =
            heuristic::from_fn(|trip: &Plain<'_>, cell: &Cell| Octile.estimate(&trip.0, cell));
        Search::new(&trip).workspace(&mut workspace).run(AStar::new(octile)).result.unwrap().cost()
    }
}

fn queries(mut grid: Grid) {
    let (trips, mut search) = (maps::trips(&grid, 60), from_scratch());
    let baseline = timed(|| trips.iter().map(|&(from, to)| search(&grid, from, to)).sum());
    let paths =
        |grid: &Grid| timed(|| trips.iter().map(|it| grid.path(it.0, it.1).unwrap().cost()).sum());
    compare("not prepared", trips.len(), paths(&grid), baseline);
    println!("  preparing: {:.0} ms", timed(|| grid.prepare(Limits::new()).unwrap()).1);
    compare("prepared", trips.len(), paths(&grid), baseline);
}

/// Every eighth step, the cell three steps ahead turns out to be blocked or dearer.
fn robot() {
    let (mut grid, mut search) = (terrain(), from_scratch());
    // Whether it was a first plan, and the cost and time on each side.
    let mut plans = Vec::new();
    for (start, goal) in maps::trips(&grid, 3) {
        let (mut here, mut navigator) = (start, Navigator::new(goal));
        loop {
            let (path, time) = timed(|| navigator.path_from(&grid, here).unwrap());
            plans.push((here == start, (path.cost(), time), timed(|| search(&grid, here, goal))));
            let Some(&[next, _, _, ahead, _]) = path.states().get(8..13) else { break };
            here = next;
            grid.block(ahead).unwrap();
            if plans.len() % 2 == 0 || !grid.is_reachable(here, goal) {
                grid.unblock(ahead).unwrap();
                grid.set_cost(ahead, 8.0).unwrap();
            }
        }
    }
    for name in ["all plans", "repairs only"] {
        let add = |sum: (f64, f64), it: (f64, f64)| (sum.0 + it.0, sum.1 + it.1);
        let (ours, baseline) = (plans.iter().map(|it| it.1), plans.iter().map(|it| it.2));
        compare(name, plans.len(), ours.fold((0.0, 0.0), add), baseline.fold((0.0, 0.0), add));
        plans.retain(|plan| !plan.0);
    }
}

fn distances() {
    let grid = terrain();
    let goal = maps::trips(&grid, 1)[0].1;
    let (all, time) = timed(|| grid.distances_to(goal).unwrap());
    let farthest = all.iter().copied().filter(|it| it.is_finite()).fold(0.0, f64::max);
    let index = all.iter().position(|&it| it == farthest).unwrap() as u32;
    let mut paths = statewalk::shortest_paths(grid.trip(goal, goal).unwrap());
    let baseline = timed(|| paths.cost_to(&(index % SIDE, index / SIDE)).unwrap());
    compare("all cells", 1, (farthest, time), baseline);
}

fn roads() {
    if std::env::var_os("STATEWALK_DATA").is_none() {
        return println!("  skipped: set STATEWALK_DATA");
    }
    let (mut out, mut into) = (Vec::<Vec<(u32, u32)>>::new(), Vec::<Vec<(u32, u32)>>::new());
    for line in
        support::data::text("roads/bremen_time.gr").lines().filter(|it| it.starts_with("a "))
    {
        let numbers = Vec::from_iter(line.split_whitespace().filter_map(|it| it.parse().ok()));
        let [from, to, time]: [u32; 3] = numbers.try_into().unwrap();
        let len = out.len().max(from.max(to) as usize + 1);
        [&mut out, &mut into].into_iter().for_each(|edges| edges.resize(len, Vec::new()));
        out[from as usize].push((to, time));
        into[to as usize].push((from, time));
    }
    let (mut numbers, count) = (Numbers(6), out.len() as u32);
    let pairs = Vec::from_iter((0..300).map(|_| (numbers.below(count), numbers.below(count))));
    let steps = |&at: &u32| out[at as usize].iter().copied();
    // The network has islands, so the start is a junction from which a random other one can be reached.
    let is_possible = |it: &&(u32, u32)| statewalk::dijkstra(it.0, steps, |&at| at == it.1).is_ok();
    let start = pairs.iter().find(is_possible).unwrap().0;
    let roads = problem::from_edges(start, steps, |_| false)
        .with_index(out.len(), |&at| at as usize)
        .with_reverse([], |&at: &u32| into[at as usize].iter().copied());
    let (mut landmarks, time) = timed(|| Landmarks::new(&roads, 16, Limits::new()).unwrap());
    println!("  preparing: {time:.0} ms, {} bytes", landmarks.bytes());
    let theirs =
        |&(from, to): &(u32, u32)| pathfinding::prelude::dijkstra(&from, steps, |&at| at == to);
    let baseline = timed(|| pairs.iter().filter_map(theirs).map(|it| f64::from(it.1)).sum());
    let paths = pairs.iter().filter_map(|(from, to)| landmarks.path(from, to).ok());
    compare("a query", pairs.len(), timed(|| paths.map(|it| f64::from(it.cost())).sum()), baseline);
}

/// 500 units wait for a path, with 2 ms a frame. In each frame, a door opens and another closes.
fn frames() {
    let (mut grid, mut numbers) = (terrain(), Numbers(7));
    grid.prepare(Limits::new()).unwrap();
    let walls = (1..SIDE / 32).flat_map(|x| (0..SIDE).map(move |y| (32 * x, y)));
    let doors = Vec::from_iter(walls.filter(|&cell| grid.is_free(cell)));
    let trips = maps::trips(&grid, 500).into_iter();
    let mut waiting = VecDeque::from_iter(trips.map(|(from, to)| PathSearch::new(from, to)));
    let (mut closed, mut times, mut refused) = (VecDeque::new(), Vec::new(), 0);
    let mut frame = || {
        let began = Instant::now();
        closed.push_back(doors[numbers.below(doors.len() as u32) as usize]);
        grid.block(closed[closed.len() - 1]).unwrap();
        if closed.len() > 10 {
            grid.unblock(closed.pop_front().unwrap()).unwrap();
        }
        while let Some(left) = Duration::from_millis(2).checked_sub(began.elapsed())
            && let Some(search) = waiting.front_mut()
            && let Some(result) = search.advance(&grid, Budget::Time(left)).transpose()
        {
            refused += u32::from(result.is_err());
            waiting.pop_front();
        }
        waiting.is_empty()
    };
    loop {
        let (is_done, time) = timed(&mut frame);
        times.push(time);
        if is_done {
            break;
        }
    }
    let (work, longest) = (times.iter().sum::<f64>(), times.iter().copied().fold(0.0, f64::max));
    let slow = times.iter().filter(|&&time| time > 3.0).count();
    println!("  {} frames with {work:.0} ms of work; {refused} units had no path", times.len());
    println!("  the longest frame took {longest:.2} ms, and {slow} took over 3 ms");
}
