//! A trip across a grid, as a search problem.

use smallvec::SmallVec;

use super::cell::{Cell, Direction};
use super::error::GridError;
use super::heuristics::{manhattan, octile, to_nearest};
use super::map::Grid;
use super::rings::Rings;
use crate::problem::{Problem, Reversible};

/// The [`Problem`] of getting from a cell to a goal.
///
/// It is [`Reversible`] and has a dense index, and a [`Workspace`](crate::Workspace) speeds up many
/// long trips. If no goal can be reached, the trip is [known to be
/// unsolvable](Problem::is_known_unsolvable) and a search ends at once. [`Grid::nearest_reachable`]
/// then finds another goal.
///
/// ```
/// use statewalk::grid::{Direction, Grid};
/// use statewalk::{BidirectionalBfs, SearchStrategy};
///
/// let grid = Grid::from_rows([".#.", "..."])?;
/// let path = BidirectionalBfs::new().solve(&grid.trip((0, 0), (2, 0))?)?;
/// assert_eq!(path.states(), [(0, 0), (0, 1), (1, 1), (2, 1), (2, 0)]);
/// assert_eq!(path.actions()[0], Direction::South);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Trip<'a> {
    grid: &'a Grid,
    /// There are several starts only in a reversed trip.
    starts: Cells,
    goals: Cells,
    /// For each measure of distance, the lowest possible cost of covering a distance to the goals.
    pub(super) octile: Rings,
    pub(super) manhattan: Rings,
    is_possible: bool,
}

type Cells = SmallVec<[Cell; 1]>;

/// Trips.
impl Grid {
    /// The problem of getting from `start` to `goal`.
    ///
    /// # Errors
    ///
    /// If either is outside the map or on a wall.
    #[inline]
    pub fn trip(&self, start: Cell, goal: Cell) -> Result<Trip<'_>, GridError> {
        self.trip_to_any(start, [goal])
    }

    /// The problem of getting from `start` to any of `goals`. An estimate looks at every goal, so
    /// with hundreds of goals [`UniformCost`](crate::UniformCost) is faster.
    ///
    /// ```
    /// use statewalk::SearchStrategy;
    /// use statewalk::grid::{Grid, JumpPointSearch};
    ///
    /// let grid = Grid::from_rows([".#...."])?;
    /// let to_an_exit = grid.trip_to_any((2, 0), [(0, 0), (5, 0)])?;
    /// assert_eq!(JumpPointSearch::new().solve(&to_an_exit)?.states().last(), Some(&(5, 0)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If there is no goal, or a cell is outside the map or on a wall.
    pub fn trip_to_any(
        &self,
        start: Cell,
        goals: impl IntoIterator<Item = Cell>,
    ) -> Result<Trip<'_>, GridError> {
        self.check_free("start", start)?;
        let mut goals = Cells::from_iter(goals);
        if goals.is_empty() {
            return Err(GridError::NoGoal);
        }
        goals.iter().try_for_each(|&goal| self.check_free("goal", goal))?;
        goals.sort_unstable();
        goals.dedup();
        let is_possible = goals.iter().any(|&goal| self.is_reachable(start, goal));
        Ok(Trip::new(self, [start].into(), goals, is_possible))
    }

    /// A trip between free cells, without asking whether it is possible.
    #[inline]
    pub(super) fn trip_between(&self, start: Cell, goal: Cell) -> Trip<'_> {
        Trip::new(self, [start].into(), [goal].into(), true)
    }
}

impl<'a> Trip<'a> {
    #[inline]
    fn new(grid: &'a Grid, starts: Cells, goals: Cells, is_possible: bool) -> Self {
        let octile = Rings::new(grid.cheapest(), |cell| to_nearest(&goals, cell, octile));
        let manhattan = Rings::new(grid.cheapest(), |cell| to_nearest(&goals, cell, manhattan));
        Self { grid, starts, goals, octile, manhattan, is_possible }
    }

    /// The map that it crosses.
    #[inline(always)]
    pub fn grid(&self) -> &'a Grid {
        self.grid
    }

    /// The cells where it may end, sorted.
    #[inline(always)]
    pub fn goals(&self) -> &[Cell] {
        &self.goals
    }
}

impl Problem for Trip<'_> {
    type State = Cell;
    type Action = Direction;
    type Cost = f64;

    #[inline]
    fn starts(&self) -> Vec<Cell> {
        self.starts.to_vec()
    }

    #[inline(always)]
    fn is_goal(&self, cell: &Cell) -> bool {
        match self.goals() {
            [goal] => goal == cell,
            goals => goals.binary_search(cell).is_ok(),
        }
    }

    #[inline(always)]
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
        for (direction, next, cost) in self.grid.steps_after(cell, arrival.copied()) {
            emit(direction, next, cost);
        }
    }

    #[inline]
    fn is_known_unsolvable(&self) -> bool {
        !self.is_possible
    }

    #[inline(always)]
    fn state_count(&self) -> Option<usize> {
        Some(self.grid.cell_count())
    }

    #[inline(always)]
    fn state_index(&self, &cell: &Cell) -> usize {
        // A cell beside the map must not get the index of one in the next row.
        if cell.0 < self.grid.width() { self.grid.index(cell) } else { usize::MAX }
    }
}

impl Reversible for Trip<'_> {
    type Reversed = Self;

    fn reversed(&self) -> Self {
        Self::new(self.grid, self.goals.clone(), self.starts.clone(), self.is_possible)
    }
}
