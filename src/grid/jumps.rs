//! The successors of jump point search (Harabor and Grastien, 2011 and 2014).
//!
//! Of the equally short paths to a cell, only the *canonical* one is followed, which takes its
//! diagonal steps as early as it can. Such a path leaves a straight line only where a wall beside it
//! ends, at a *jump point*, so no other cell needs a node.

use std::f64::consts::SQRT_2;

use super::bitmap::{Bitmap, SPAN};
use super::cell::{Cell, Direction, Directions};
use super::heuristics::Octile;
use super::movement::{Movement, Neighbourhood};
use super::trip::Trip;
use crate::heuristic::Heuristic;
use crate::problem::Problem;

/// After so many diagonal steps a cell gets a node anyway, so that a short trip on open ground does
/// not scan the whole map.
const LONGEST_DIAGONAL: u32 = 24;

/// A trip as seen from a cell that was reached going one way. A step is a jump: some diagonal steps
/// and then some straight ones. Its action is the direction of the last.
pub(super) struct Jumps<'a> {
    pub(super) trip: &'a Trip<'a>,
    /// `None` at a start.
    pub(super) arrival: Option<Direction>,
}

impl Problem for Jumps<'_> {
    type State = Cell;
    type Action = Direction;
    type Cost = f64;

    #[inline(always)]
    fn successors(&self, &cell: &Cell, mut emit: impl FnMut(Direction, Cell, f64)) {
        for direction in canonical_directions(self.trip.grid().rows.around(cell), self.arrival) {
            if direction.is_diagonal() {
                self.jump_diagonally(cell, direction, &mut emit);
            } else if let Some(steps) = self.jump_straight(cell, direction) {
                emit(direction, direction.walk(cell, steps), steps.into());
            }
        }
    }

    fn starts(&self) -> Vec<Cell> {
        self.trip.starts()
    }

    fn is_goal(&self, cell: &Cell) -> bool {
        self.trip.is_goal(cell)
    }

    #[inline(always)]
    fn state_count(&self) -> Option<usize> {
        self.trip.state_count()
    }

    #[inline(always)]
    fn state_index(&self, cell: &Cell) -> usize {
        self.trip.state_index(cell)
    }
}

impl Heuristic<Jumps<'_>> for Octile {
    #[inline(always)]
    fn estimate(&self, jumps: &Jumps<'_>, cell: &Cell) -> f64 {
        self.estimate(jumps.trip, cell)
    }
}

impl Jumps<'_> {
    /// Emits the jump points that are seen straight from a diagonal, whose first step is possible.
    #[inline(always)]
    fn jump_diagonally(
        &self,
        mut cell: Cell,
        diagonal: Direction,
        emit: &mut impl FnMut(Direction, Cell, f64),
    ) {
        for diagonal_steps in 1.. {
            cell = diagonal.walk(cell, 1);
            let length = f64::from(diagonal_steps) * SQRT_2;
            if diagonal_steps == LONGEST_DIAGONAL || self.trip.is_goal(&cell) {
                return emit(diagonal, cell, length);
            }
            for straight in [diagonal.turned(-1), diagonal.turned(1)] {
                if let Some(steps) = self.jump_straight(cell, straight) {
                    emit(straight, straight.walk(cell, steps), length + f64::from(steps));
                }
            }
            if !Movement::Eight.exits(self.trip.grid().rows.around(cell)).contains(diagonal) {
                return;
            }
        }
    }

    /// The steps to the first jump point or goal in a straight line, if one comes before a wall.
    #[inline(always)]
    fn jump_straight(&self, (x, y): Cell, direction: Direction) -> Option<u32> {
        let grid = self.trip.grid();
        let (steps, is_jump_point) = match direction {
            Direction::East => scan_right(&grid.rows, (x, y)),
            Direction::West => scan_left(&grid.rows, (x, y)),
            Direction::South => scan_right(&grid.columns, (y, x)),
            _ => scan_left(&grid.columns, (y, x)),
        };
        let to_goals = self.trip.goals().iter().filter_map(|&goal| {
            let to_goal = goal.0.abs_diff(x) + goal.1.abs_diff(y);
            (direction.walk((x, y), to_goal) == goal && to_goal < steps).then_some(to_goal)
        });
        to_goals.min().or(is_jump_point.then_some(steps))
    }
}

/// The steps to the right up to the first wall or jump point, and whether it is a jump point.
#[inline(always)]
fn scan_right(map: &Bitmap, (x, y): Cell) -> (u32, bool) {
    let mut passed = 0;
    loop {
        let [above, row, below] = map.rightwards((x + passed, y));
        let wall_ends = (above >> 1 & !above) | (below >> 1 & !below);
        let clear = (wall_ends | !(row >> 1)).trailing_zeros();
        if clear < SPAN {
            return (passed + clear + 1, row >> 1 >> clear & 1 == 1);
        }
        passed += SPAN;
    }
}

/// The mirror image of [`scan_right`].
#[inline(always)]
fn scan_left(map: &Bitmap, (x, y): Cell) -> (u32, bool) {
    let mut passed = 0;
    loop {
        let [above, row, below] = map.leftwards((x - passed, y));
        let wall_ends = (above << 1 & !above) | (below << 1 & !below);
        let clear = (wall_ends | !(row << 1)).leading_zeros();
        if clear < SPAN {
            return (passed + clear + 1, row << 1 << clear >> 63 == 1);
        }
        passed += SPAN;
    }
}

/// The ways that a canonical path can go on.
#[inline(always)]
fn canonical_directions(around: Neighbourhood, arrival: Option<Direction>) -> Directions {
    let exits = Movement::Eight.exits(around);
    let Some(ahead) = arrival else { return exits };
    let mut onward = Directions::NONE.with(ahead, true);
    for side in [-1, 1] {
        // A turn is forced where a wall kept the cell before from making it.
        let is_forced = !ahead.is_diagonal() & !around.is_free(ahead.turned(3 * side).offset());
        onward = onward.with(ahead.turned(side), is_forced | ahead.is_diagonal());
        onward = onward.with(ahead.turned(2 * side), is_forced);
    }
    Directions(onward.0 & exits.0)
}
