//! `pathfinding`'s A* on a `Grid`.

use std::cmp::Ordering;
use std::f64::consts::SQRT_2;
use std::ops::Add;

use pathfinding::num_traits::Zero;
use statewalk::grid::{Cell, Grid};

/// The length of the shortest path.
pub fn a_star(grid: &Grid, start: Cell, goal: Cell) -> f64 {
    let octile = |&(x, y): &Cell| {
        let (across, down) = (x.abs_diff(goal.0), y.abs_diff(goal.1));
        Length(f64::from(across.max(down)) + (SQRT_2 - 1.0) * f64::from(across.min(down)))
    };
    let steps = |&cell: &Cell| grid.steps(cell).map(|(_, next, cost)| (next, Length(cost)));
    pathfinding::prelude::astar(&start, steps, octile, |&cell| cell == goal).expect("a path").1.0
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
