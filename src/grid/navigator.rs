//! D* Lite on a grid.

use super::cell::Cell;
use super::edits::Version;
use super::heuristics::Geometric;
use super::map::Grid;
use super::path::Path;
use super::trip::Trip;
use crate::error::SearchError;
use crate::explore::Replanner;
use crate::strategy::Budget;

/// After an edit, checking whether the goal is reachable costs about as much as this many
/// expansions.
const SHORT_REPAIR: u64 = 2048;

/// Finds cheapest paths to one goal on a map that changes. Use it for a robot that replans, or for
/// many units that share a goal.
///
/// It is a [`Replanner`] that notices the edits of its grid, and repairs only what they affect. It
/// does not borrow the grid. It starts a new search when it is given another grid, after a change
/// of movement, or after more than 4,096 edits between two calls.
///
/// ```
/// use statewalk::grid::{Grid, Navigator};
///
/// let mut grid = Grid::from_rows(["...", ".#.", "..."])?;
/// let mut navigator = Navigator::new((2, 0));
/// assert_eq!(navigator.next_step(&grid, (0, 0))?, Some((1, 0)));
///
/// grid.block((1, 0))?;
/// assert_eq!(navigator.next_step(&grid, (0, 0))?, Some((0, 1)));
/// assert_eq!(navigator.path_from(&grid, (0, 1))?.cost(), 5.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "it searches only when it is asked"]
pub struct Navigator {
    goal: Cell,
    replanner: Replanner<Cell, f64>,
    seen: Version,
}

// `inline` leaves the search uncompiled in a program that does not use it.
impl Navigator {
    /// A navigator that has searched nothing yet.
    pub fn new(goal: Cell) -> Self {
        Self { goal, replanner: Replanner::new(), seen: Version::default() }
    }

    /// A cheapest path from `start`, with every step.
    ///
    /// # Errors
    ///
    /// As for [`Grid::path`]. The navigator can be used again after an error.
    #[inline]
    pub fn path_from(&mut self, grid: &Grid, start: Cell) -> Result<Path, SearchError> {
        let trip = self.possible_trip(grid, start)?;
        self.replanner.path(&trip, Geometric)
    }

    /// The cell after `start` on a cheapest path, or `None` at the goal.
    ///
    /// # Errors
    ///
    /// As for [`path_from`](Self::path_from).
    #[inline]
    pub fn next_step(&mut self, grid: &Grid, start: Cell) -> Result<Option<Cell>, SearchError> {
        let trip = self.possible_trip(grid, start)?;
        Ok(self.replanner.next_step(&trip, Geometric)?.map(|(_, next, _)| next))
    }

    /// Searches for the path from `start` within `budget`, and returns whether the path is now
    /// known. If it is, [`path_from`](Self::path_from) and [`next_step`](Self::next_step) need no
    /// more search from that start until the next edit.
    ///
    /// # Errors
    ///
    /// As for [`path_from`](Self::path_from).
    #[inline]
    pub fn advance(
        &mut self,
        grid: &Grid,
        start: Cell,
        budget: Budget,
    ) -> Result<bool, SearchError> {
        let trip = self.trip(grid, start)?;
        let is_known = self.replanner.advance(&trip, Geometric, budget.quarters(3))?;
        if !is_known {
            grid.check_reachable(start, self.goal, budget.quarters(1))?;
        }
        Ok(is_known)
    }

    /// How many expansions all calls together have made.
    pub fn expanded(&self) -> u64 {
        self.replanner.expanded()
    }

    /// The trip from `start`. If a short search does not find the path, this checks that the goal
    /// is reachable, so that the search need not visit a whole region to fail.
    #[inline]
    fn possible_trip<'a>(&mut self, grid: &'a Grid, start: Cell) -> Result<Trip<'a>, SearchError> {
        let trip = self.trip(grid, start)?;
        let is_known =
            self.replanner.advance(&trip, Geometric, Budget::Expansions(SHORT_REPAIR))?;
        let is_possible = is_known || grid.is_reachable(start, self.goal);
        is_possible.then_some(trip).ok_or(SearchError::NoSolution)
    }

    /// Tells the replanner about the edits since the last call, and returns the trip from `start`.
    #[inline]
    fn trip<'a>(&mut self, grid: &'a Grid, start: Cell) -> Result<Trip<'a>, SearchError> {
        grid.check_ends(start, self.goal)?;
        match grid.edits.since(&self.seen) {
            // A cell affects the steps into it, out of it and past its corners.
            Some(cells) => cells
                .flat_map(|cell| grid.block_around(cell))
                .for_each(|cell| self.replanner.changed(cell)),
            None => self.replanner.clear(),
        }
        self.seen = grid.edits.version.clone();
        Ok(grid.trip_between(start, self.goal))
    }
}
