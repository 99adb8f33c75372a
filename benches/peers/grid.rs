//! Path planning on a Moving AI map with `f64` costs.

#[path = "../support/map_peer.rs"]
mod map_peer;

use statewalk::grid::{Cell, Direction, Grid, Octile, Scenario, Trip, read_scenarios};
use statewalk::{AStar, Heuristic, Problem, Search, Workspace, heuristic};

use crate::support::data;
use crate::{Run, Side};

/// A trip without its dense index.
struct Hashed<'a>(Trip<'a>);

impl Problem for Hashed<'_> {
    type State = Cell;
    type Action = Direction;
    type Cost = f64;

    fn starts(&self) -> Vec<Cell> {
        self.0.starts()
    }

    fn is_goal(&self, cell: &Cell) -> bool {
        self.0.is_goal(cell)
    }

    #[inline]
    fn successors(&self, cell: &Cell, emit: impl FnMut(Direction, Cell, f64)) {
        self.0.successors(cell, emit);
    }
}

fn read(name: &str) -> (Grid, Vec<Scenario>) {
    let grid = data::text(&format!("movingai/{name}.map")).parse().unwrap();
    (grid, read_scenarios(&data::text(&format!("movingai/{name}.map.scen"))).unwrap())
}

/// The length of a trip with neither aid, and for `statewalk` the expansions it took.
fn travel(side: Side, grid: &Grid, scenario: &Scenario) -> (f64, u64) {
    if side != Side::Statewalk {
        return (map_peer::a_star(grid, scenario.start, scenario.goal), 0);
    }
    let octile = heuristic::from_fn(|trip: &Hashed, cell| Octile.estimate(&trip.0, cell));
    let report = Search::new(&Hashed(scenario.trip(grid).unwrap())).run(AStar::new(octile));
    (report.result.unwrap().cost(), report.stats.expanded)
}

pub fn with_aids(side: Side) -> Run {
    if side != Side::Statewalk {
        return without_aids(side);
    }
    let (grid, scenarios) = read("brc202d");
    Box::new(move || {
        let mut workspace = Workspace::new();
        let length = |scenario: &Scenario| {
            let trip = scenario.trip(&grid).unwrap();
            let search = Search::new(&trip).workspace(&mut workspace);
            search.run(AStar::new(Octile)).result.unwrap().cost()
        };
        scenarios.iter().map(length).collect()
    })
}

pub fn without_aids(side: Side) -> Run {
    let (grid, scenarios) = read("brc202d");
    Box::new(move || scenarios.iter().map(|scenario| travel(side, &grid, scenario).0).collect())
}

/// The scenarios of `arena` that take under 100 expansions, each many times over.
pub fn tiny(side: Side) -> Run {
    let (grid, mut scenarios) = read("arena");
    scenarios.retain(|scenario| travel(Side::Statewalk, &grid, scenario).1 < 100);
    let total = move || scenarios.iter().map(|scenario| travel(side, &grid, scenario).0).sum();
    Box::new(move || (0..500).map(|_| total()).collect())
}
