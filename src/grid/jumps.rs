//! The successors of jump point search (Harabor and Grastien, 2011 and 2014).
//!
//! A [canonical](super::canonical) path leaves a straight line only at a *jump point*, so no other
//! cell needs a node. A jump stays within an area of equal cost. On the border of such an area, and
//! under other kinds of movement, the successors are single steps.

use std::f64::consts::SQRT_2;

use super::canonical::canonical_directions;
use super::cell::{Cell, Direction};
use super::map::Grid;
use super::movement::Movement;
use super::ray::Ray;
use super::trip::Trip;
use crate::problem::Problem;
use crate::solution::Solution;

/// After this many diagonal steps a cell gets a node anyway, so that a short trip on open ground
/// does not scan the whole map.
const LONGEST_DIAGONAL: u32 = 24;

/// A trip whose steps are jumps. A jump is some diagonal steps followed by some straight ones, and
/// its action is the direction of its last step.
pub(super) struct Jumps<'a> {
    pub(super) trip: &'a Trip<'a>,
}

impl Problem for Jumps<'_> {
    type State = Cell;
    type Action = Direction;
    type Cost = f64;

    fn successors(&self, cell: &Cell, emit: impl FnMut(Direction, Cell, f64)) {
        self.canonical_successors(cell, None, emit);
    }

    #[inline(always)]
    fn canonical_successors(
        &self,
        &cell: &Cell,
        arrival: Option<&Direction>,
        mut emit: impl FnMut(Direction, Cell, f64),
    ) {
        let grid = self.trip.grid();
        if grid.movement() != Movement::Eight || grid.is_border(cell) {
            self.trip.canonical_successors(&cell, arrival, emit);
        } else if grid.terrain.costs().is_none() {
            self.jump::<false>(cell, arrival.copied(), emit);
        } else if let Some(cost) = grid.cost(cell) {
            self.jump::<true>(cell, arrival.copied(), |way, to, length| {
                emit(way, to, length * cost)
            });
        }
    }

    fn starts(&self) -> Vec<Cell> {
        self.trip.starts()
    }

    fn is_known_unsolvable(&self) -> bool {
        self.trip.is_known_unsolvable()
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

impl Jumps<'_> {
    /// Emits the jumps from a cell that is on no border, with their lengths.
    #[inline(always)]
    fn jump<const HAS_TERRAIN: bool>(
        &self,
        cell: Cell,
        arrival: Option<Direction>,
        mut emit: impl FnMut(Direction, Cell, f64),
    ) {
        use Direction::*;
        for direction in canonical_directions(self.trip.grid().rows.around(cell), arrival) {
            // Each arm is compiled for its own direction.
            match direction {
                North => self.jump_straight::<HAS_TERRAIN>(cell, North, &mut emit),
                East => self.jump_straight::<HAS_TERRAIN>(cell, East, &mut emit),
                South => self.jump_straight::<HAS_TERRAIN>(cell, South, &mut emit),
                West => self.jump_straight::<HAS_TERRAIN>(cell, West, &mut emit),
                NorthEast => self.jump_diagonally::<HAS_TERRAIN>(cell, NorthEast, &mut emit),
                SouthEast => self.jump_diagonally::<HAS_TERRAIN>(cell, SouthEast, &mut emit),
                SouthWest => self.jump_diagonally::<HAS_TERRAIN>(cell, SouthWest, &mut emit),
                NorthWest => self.jump_diagonally::<HAS_TERRAIN>(cell, NorthWest, &mut emit),
            }
        }
    }

    /// Emits the first jump point or goal in a straight line, if one comes before a wall.
    #[inline(always)]
    fn jump_straight<const HAS_TERRAIN: bool>(
        &self,
        cell: Cell,
        direction: Direction,
        emit: &mut impl FnMut(Direction, Cell, f64),
    ) {
        let (mut steps, mut is_found) =
            Ray::new(self.trip.grid(), cell, direction, HAS_TERRAIN).scan();
        for &goal in self.trip.goals() {
            let to_goal = goal.0.abs_diff(cell.0) + goal.1.abs_diff(cell.1);
            if to_goal < steps && direction.walk(cell, to_goal) == goal {
                (steps, is_found) = (to_goal, true);
            }
        }
        if is_found {
            emit(direction, direction.walk(cell, steps), steps.into());
        }
    }

    /// Walks along a diagonal, and emits the jump points that straight scans from it find. The
    /// first diagonal step must be possible.
    #[inline(always)]
    fn jump_diagonally<const HAS_TERRAIN: bool>(
        &self,
        cell: Cell,
        diagonal: Direction,
        emit: &mut impl FnMut(Direction, Cell, f64),
    ) {
        let (grid, longest) = (self.trip.grid(), self.longest_diagonal(cell, diagonal));
        let (left, right) = (diagonal.turned(-1), diagonal.turned(1));
        let (mut left_ray, mut right_ray) =
            (Ray::new(grid, cell, left, HAS_TERRAIN), Ray::new(grid, cell, right, HAS_TERRAIN));
        for taken in 1..=longest {
            left_ray.shift(diagonal);
            right_ray.shift(diagonal);
            let (cell, length) = (diagonal.walk(cell, taken), f64::from(taken) * SQRT_2);
            if taken == longest || HAS_TERRAIN && grid.is_border(cell) {
                return emit(diagonal, cell, length);
            }
            let (leftwards, rightwards) = (left_ray.scan(), right_ray.scan());
            if let (steps, true) = leftwards {
                emit(left, left.walk(cell, steps), length + f64::from(steps));
            }
            if let (steps, true) = rightwards {
                emit(right, right.walk(cell, steps), length + f64::from(steps));
            }
            if !(left_ray.can_step(diagonal) & (rightwards != (1, false))) {
                return;
            }
        }
    }

    /// The most steps that a diagonal may have. It stops in the row or column of a goal, so the
    /// straight scans from its earlier cells need not look for goals.
    #[inline(always)]
    fn longest_diagonal(&self, (x, y): Cell, diagonal: Direction) -> u32 {
        let (dx, dy) = diagonal.offset();
        self.trip.goals().iter().fold(LONGEST_DIAGONAL, |longest, goal| {
            let steps = ((goal.0 as i32 - x as i32) * dx).min((goal.1 as i32 - y as i32) * dy);
            if steps > 0 { longest.min(steps as u32) } else { longest }
        })
    }
}

/// How many steps lie between jump points.
pub(super) fn step_count(points: &[Cell]) -> usize {
    let steps = |it: &[Cell]| it[0].0.abs_diff(it[1].0).max(it[0].1.abs_diff(it[1].1)) as usize;
    points.windows(2).map(steps).sum()
}

/// Fills in the cells between jump points.
#[inline]
pub(super) fn every_step(grid: &Grid, points: &[Cell]) -> Solution<Cell, Direction, f64> {
    let mut path = Solution::with_capacity(points[0], step_count(points));
    let (mut cell, mut g) = (points[0], 0.0);
    for &point in &points[1..] {
        while let Some(direction) = Direction::towards(cell, point) {
            let (across, down) = (cell.0.abs_diff(point.0), cell.1.abs_diff(point.1));
            for _ in 0..if direction.is_diagonal() { across.min(down) } else { across + down } {
                let (_, next, cost) = grid.step(cell, direction);
                (cell, g) = (next, g + cost);
                path.push(direction, cell, g);
            }
        }
    }
    path
}
