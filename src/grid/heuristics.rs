//! What a trip would cost if no wall were in the way and all terrain were the cheapest.

use std::f64::consts::SQRT_2;

use super::cell::Cell;
use super::jumps::Jumps;
use super::movement::Movement;
use super::trip::Trip;
use crate::error::SearchError;
use crate::heuristic::Heuristic;

/// The heuristic for eight neighbours: the distance to the nearest goal by straight and diagonal
/// steps, at the lowest terrain cost. If up to 64 cells are cheaper than all others, they lower the
/// estimate only by what a path could save on them. It is consistent on every grid.
///
/// ```
/// use statewalk::Heuristic;
/// use statewalk::grid::{Grid, Octile};
///
/// let grid = Grid::new(9, 9, |_| true)?;
/// assert_eq!(Octile.estimate(&grid.trip((0, 0), (1, 1))?, &(0, 0)), 2_f64.sqrt());
/// # Ok::<(), statewalk::grid::GridError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Octile;

impl Heuristic<Trip<'_>> for Octile {
    #[inline(always)]
    fn estimate(&self, trip: &Trip<'_>, &cell: &Cell) -> f64 {
        trip.octile.cost(to_nearest(trip.goals(), cell, octile))
    }

    fn is_consistent(&self) -> bool {
        true
    }
}

/// The heuristic for [`Movement::Four`]: the distance to the nearest goal by straight steps, at the
/// lowest terrain cost. It is consistent, and refuses a grid with diagonal steps.
///
/// ```
/// use statewalk::grid::{Grid, Manhattan, Movement};
/// use statewalk::{AStar, SearchStrategy};
///
/// let mut grid = Grid::new(9, 9, |_| true)?;
/// grid.set_movement(Movement::Four);
/// assert_eq!(AStar::new(Manhattan).solve(&grid.trip((0, 0), (8, 8))?)?.cost(), 16.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Manhattan;

impl Heuristic<Trip<'_>> for Manhattan {
    #[inline(always)]
    fn estimate(&self, trip: &Trip<'_>, &cell: &Cell) -> f64 {
        trip.manhattan.cost(to_nearest(trip.goals(), cell, manhattan))
    }

    fn check(&self, trip: &Trip<'_>) -> Result<(), SearchError> {
        match trip.grid().movement() {
            Movement::Four => Ok(()),
            _ => Err(SearchError::Unsupported(
                "`Manhattan` overestimates where steps may be diagonal; use `Octile`".into(),
            )),
        }
    }

    fn is_consistent(&self) -> bool {
        true
    }
}

/// [`Manhattan`] where it is admissible, and otherwise [`Octile`].
pub(super) struct Geometric;

impl Heuristic<Trip<'_>> for Geometric {
    #[inline(always)]
    fn estimate(&self, trip: &Trip<'_>, cell: &Cell) -> f64 {
        match trip.grid().movement() {
            Movement::Four => Manhattan.estimate(trip, cell),
            _ => Octile.estimate(trip, cell),
        }
    }
}

/// The higher of [`Geometric`] and the bound from the grid's landmarks.
pub(super) struct Strongest;

impl Heuristic<Jumps<'_>> for Strongest {
    #[inline(always)]
    fn estimate(&self, &Jumps { trip }: &Jumps<'_>, &cell: &Cell) -> f64 {
        let (grid, geometric) = (trip.grid(), Geometric.estimate(trip, &cell));
        let Some(table) = grid.landmarks() else { return geometric };
        let bounds =
            trip.goals().iter().map(|&goal| table.bound(grid.index(cell), grid.index(goal)));
        bounds.fold(f64::INFINITY, f64::min).max(geometric)
    }
}

#[inline(always)]
pub(super) fn octile(across: u32, down: u32) -> f64 {
    f64::from(across.max(down)) + (SQRT_2 - 1.0) * f64::from(across.min(down))
}

#[inline(always)]
pub(super) fn manhattan(across: u32, down: u32) -> f64 {
    f64::from(across) + f64::from(down)
}

#[inline(always)]
pub(super) fn to_nearest(goals: &[Cell], (x, y): Cell, distance: impl Fn(u32, u32) -> f64) -> f64 {
    let distance = |goal: &Cell| distance(x.abs_diff(goal.0), y.abs_diff(goal.1));
    match goals {
        [goal] => distance(goal),
        goals => goals.iter().map(distance).fold(f64::INFINITY, f64::min),
    }
}
