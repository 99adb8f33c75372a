//! Path planning on a Moving AI map with `f64` costs.

use std::cmp::Ordering;
use std::f64::consts::SQRT_2;
use std::iter;
use std::ops::Add;

use pathfinding::num_traits::Zero;
use statewalk::{AStar, Problem, Search, Workspace, heuristic};

use crate::support::data;
use crate::{Run, Side};

type Cell = (u16, u16);

const DIRECTIONS: [(i16, i16, f64); 8] = [
    (0, -1, 1.0),
    (-1, 0, 1.0),
    (1, 0, 1.0),
    (0, 1, 1.0),
    (-1, -1, SQRT_2),
    (1, -1, SQRT_2),
    (-1, 1, SQRT_2),
    (1, 1, SQRT_2),
];

struct Map {
    width: usize,
    /// For each cell, a bit for each direction it can be left in.
    exits: Vec<u8>,
}

impl Map {
    fn read(name: &str) -> Self {
        let text = data::text(name);
        let rows: Vec<&[u8]> = text.lines().skip(4).map(str::as_bytes).collect();
        let is_free = |x: i16, y: i16| {
            matches!(rows.get(y as usize).and_then(|row| row.get(x as usize)), Some(b'.' | b'G'))
        };
        let width = rows[0].len();
        let exits = (0..width * rows.len()).map(|cell| {
            let (x, y) = ((cell % width) as i16, (cell / width) as i16);
            DIRECTIONS.iter().rev().fold(0, |exits, &(dx, dy, _)| {
                let is_open = is_free(x + dx, y + dy) && is_free(x + dx, y) && is_free(x, y + dy);
                exits << 1 | u8::from(is_open)
            })
        });
        Self { width, exits: exits.collect() }
    }

    #[inline]
    fn index(&self, (x, y): Cell) -> usize {
        usize::from(y) * self.width + usize::from(x)
    }

    #[inline]
    fn neighbours(&self, (x, y): Cell) -> impl Iterator<Item = (Cell, f64)> + use<> {
        let mut exits = self.exits[self.index((x, y))];
        iter::from_fn(move || {
            let &(dx, dy, cost) = DIRECTIONS.get(exits.trailing_zeros() as usize)?;
            exits &= exits - 1;
            Some(((x.wrapping_add_signed(dx), y.wrapping_add_signed(dy)), cost))
        })
    }
}

#[inline]
fn octile(from: Cell, to: Cell) -> f64 {
    let (dx, dy) = (from.0.abs_diff(to.0), from.1.abs_diff(to.1));
    f64::from(dx.max(dy)) + (SQRT_2 - 1.0) * f64::from(dx.min(dy))
}

#[derive(Clone, Copy)]
struct Trip<'a, const DENSE: bool> {
    map: &'a Map,
    from: Cell,
    to: Cell,
}

impl<const DENSE: bool> Problem for Trip<'_, DENSE> {
    type State = Cell;
    type Action = ();
    type Cost = f64;

    fn starts(&self) -> Vec<Cell> {
        vec![self.from]
    }

    fn is_goal(&self, &cell: &Cell) -> bool {
        cell == self.to
    }

    #[inline]
    fn successors(&self, &cell: &Cell, mut emit: impl FnMut((), Cell, f64)) {
        for (next, cost) in self.map.neighbours(cell) {
            emit((), next, cost);
        }
    }

    fn state_count(&self) -> Option<usize> {
        DENSE.then_some(self.map.exits.len())
    }

    fn state_index(&self, &cell: &Cell) -> usize {
        self.map.index(cell)
    }
}

/// `pathfinding` needs a cost that is `Ord`. Lengths are never negative, so their bits are in order.
#[derive(Clone, Copy, PartialEq)]
struct Length(f64);

impl Eq for Length {}

impl PartialOrd for Length {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Length {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.to_bits().cmp(&other.0.to_bits())
    }
}

impl Add for Length {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Zero for Length {
    fn zero() -> Self {
        Self(0.0)
    }

    fn is_zero(&self) -> bool {
        self.0 == 0.0
    }
}

fn scenarios(name: &str) -> Vec<(Cell, Cell)> {
    let ends = |line: &str| {
        let numbers: Vec<u16> = line.split('\t').skip(4).take(4).flat_map(str::parse).collect();
        let &[x, y, goal_x, goal_y] = &numbers[..] else { return None };
        Some(((x, y), (goal_x, goal_y)))
    };
    data::text(name).lines().filter_map(ends).collect()
}

/// The length of a trip, and for `statewalk` the expansions it took.
fn travel<const DENSE: bool>(
    side: Side,
    trip: Trip<'_, DENSE>,
    workspace: Option<&mut Workspace<Cell, (), f64>>,
) -> (f64, u64) {
    if side != Side::Statewalk {
        let found = pathfinding::prelude::astar(
            &trip.from,
            |&cell| trip.map.neighbours(cell).map(|(next, cost)| (next, Length(cost))),
            |&cell| Length(octile(cell, trip.to)),
            |&cell| cell == trip.to,
        );
        return (found.unwrap().1.0, 0);
    }
    let search = match workspace {
        Some(workspace) => Search::new(&trip).workspace(workspace),
        None => Search::new(&trip),
    };
    let estimate = heuristic::from_fn(|trip: &Trip<DENSE>, &cell| octile(cell, trip.to));
    let report = search.run(AStar::new(estimate));
    (report.result.unwrap().cost(), report.stats.expanded)
}

fn all_scenarios<const AIDED: bool>(side: Side) -> Run {
    let (map, trips) = (Map::read("movingai/brc202d.map"), scenarios("movingai/brc202d.map.scen"));
    Box::new(move || {
        let mut workspace = Workspace::new();
        let length = |&(from, to): &(Cell, Cell)| {
            travel(side, Trip::<AIDED> { map: &map, from, to }, AIDED.then_some(&mut workspace)).0
        };
        trips.iter().map(length).collect()
    })
}

pub fn with_aids(side: Side) -> Run {
    all_scenarios::<true>(side)
}

pub fn without_aids(side: Side) -> Run {
    all_scenarios::<false>(side)
}

/// The scenarios of `arena` that take under 100 expansions, each many times over.
pub fn tiny(side: Side) -> Run {
    let (map, mut trips) = (Map::read("movingai/arena.map"), scenarios("movingai/arena.map.scen"));
    let solve = |side, map: &Map, &(from, to): &(Cell, Cell)| {
        travel(side, Trip::<false> { map, from, to }, None)
    };
    trips.retain(|trip| solve(Side::Statewalk, &map, trip).1 < 100);
    Box::new(move || {
        (0..500).map(|_| trips.iter().map(|trip| solve(side, &map, trip).0).sum()).collect()
    })
}
