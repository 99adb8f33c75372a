//! One search from a goal, shared by all the units that head for it.

use super::cell::{Cell, Direction};
use super::error::GridError;
use super::map::Grid;
use super::trip::Trip;
use crate::error::SearchError;
use crate::explore::{ShortestPaths, Sweep, shortest_paths};
use crate::problem::Reversible;
use crate::search::{Limits, Progress, Stats};
use crate::solution::Solution;

/// The cheapest paths from any cells to a goal, made by [`Grid::routes_to`].
///
/// It is one uniform-cost search outwards from the goal, which goes only as far as the farthest
/// cell asked about. A cell that cannot reach the goal needs no search.
///
/// ```
/// use statewalk::grid::Grid;
///
/// let grid = Grid::from_rows([".....", ".###.", "....."])?;
/// let mut to_base = grid.routes_to((0, 0))?;
/// assert_eq!(to_base.cost_from((4, 2))?, 6.0);
/// assert_eq!(to_base.path_from((0, 2))?.states(), [(0, 2), (0, 1), (0, 0)]); // known by now
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
#[must_use = "it searches only when it is asked"]
pub struct Routes<'a> {
    outwards: ShortestPaths<Trip<'a>>,
    goals: Vec<Cell>,
}

/// Many units, one goal.
impl Grid {
    /// The paths from all cells to `goal`, found as they are asked for.
    ///
    /// # Errors
    ///
    /// If `goal` is outside the map or on a wall.
    #[inline]
    pub fn routes_to(&self, goal: Cell) -> Result<Routes<'_>, GridError> {
        self.routes_to_any([goal])
    }

    /// The paths from all cells to the nearest of `goals`.
    ///
    /// # Errors
    ///
    /// If there is no goal, or one is outside the map or on a wall.
    pub fn routes_to_any(
        &self,
        goals: impl IntoIterator<Item = Cell>,
    ) -> Result<Routes<'_>, GridError> {
        let goals = Vec::from_iter(goals);
        let &first = goals.first().ok_or(GridError::NoGoal)?;
        self.check_free("goal", first)?;
        let outwards = shortest_paths(self.trip_to_any(first, goals.iter().copied())?.reversed());
        Ok(Routes { outwards, goals })
    }

    /// The cost of the cheapest path from every cell to `goal`, row by row. It is infinite for walls and
    /// for cells with no path. This is much faster than asking [`Routes`] about every cell.
    ///
    /// ```
    /// use statewalk::grid::Grid;
    ///
    /// let grid = Grid::from_rows([".#", ".."])?;
    /// assert_eq!(grid.distances_to((0, 0))?, [0.0, f64::INFINITY, 1.0, 2.0]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// `Unsupported` if `goal` is outside the map or on a wall, and `Stopped` if memory is refused.
    #[inline]
    pub fn distances_to(&self, goal: Cell) -> Result<Vec<f64>, SearchError> {
        self.check_free("goal", goal).map_err(GridError::unsupported)?;
        let (trip, mut sweep) = (self.trip_between(goal, goal), Sweep::new(self.cheapest().floor));
        Progress::untimed().run(|monitor| sweep.run(&trip, vec![goal], monitor, |_, _, _| {}))?;
        Ok(sweep.distances)
    }
}

// `inline` leaves the search uncompiled in a program that does not use it.
impl Routes<'_> {
    /// Restarts the search with `limits`, which apply to all queries together.
    #[inline]
    pub fn limits(self, limits: Limits) -> Self {
        Self { outwards: self.outwards.limits(limits), ..self }
    }

    /// The cost of the cheapest path from `start`.
    ///
    /// # Errors
    ///
    /// `NoSolution` if there is no path, `Stopped` if a limit is reached, and `Unsupported`, with
    /// the cause, if `start` is outside the map or on a wall.
    #[inline]
    pub fn cost_from(&mut self, start: Cell) -> Result<f64, SearchError> {
        self.check(start)?;
        self.outwards.cost_to(&start)
    }

    /// The cheapest path from `start`, with every step.
    ///
    /// # Errors
    ///
    /// As for [`cost_from`](Self::cost_from).
    #[inline]
    pub fn path_from(
        &mut self,
        start: Cell,
    ) -> Result<Solution<Cell, Direction, f64>, SearchError> {
        self.check(start)?;
        let (outwards, grid) = (self.outwards.path_to(&start)?, self.outwards.problem().grid());
        let (mut cell, mut g) = (start, 0.0);
        let steps = outwards.actions().iter().rev().map(|away| {
            let (back, next, cost) = grid.step(cell, away.opposite());
            (cell, g) = (next, g + cost);
            (back, cell, g)
        });
        Ok(Solution::new(start, steps))
    }

    /// The work done so far.
    pub fn stats(&self) -> Stats {
        self.outwards.stats()
    }

    #[inline]
    fn check(&self, start: Cell) -> Result<(), SearchError> {
        let grid = self.outwards.problem().grid();
        grid.check_free("start", start).map_err(GridError::unsupported)?;
        let is_possible = self.goals.iter().any(|&goal| grid.is_reachable(start, goal));
        is_possible.then_some(()).ok_or(SearchError::NoSolution)
    }
}
