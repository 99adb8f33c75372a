//! The fastest search that a grid allows.

use super::cell::{Cell, Direction};
use super::error::GridError;
use super::heuristics::Strongest;
use super::jumps::{Jumps, every_step};
use super::map::Grid;
use super::trip::Trip;
use crate::error::SearchError;
use crate::search::Progress;
use crate::solution::Solution;
use crate::space::{BestFirst, ByF};

/// A path across a grid, with every step.
pub type Path = Solution<Cell, Direction, f64>;

/// Paths.
impl Grid {
    /// A cheapest path, by the fastest search that this grid allows. It uses jump point search if
    /// the movement is [`Eight`](super::Movement::Eight), and is faster after
    /// [`prepare`](Self::prepare).
    ///
    /// Any number of threads may call it at once. The grid keeps their memory for later searches.
    ///
    /// ```
    /// use statewalk::grid::Grid;
    ///
    /// let grid = Grid::from_rows([".#.", "..."])?;
    /// assert_eq!(grid.path((0, 0), (2, 0))?.states(), [(0, 0), (0, 1), (1, 1), (2, 1), (2, 0)]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// `NoSolution` if there is no path, and `Unsupported`, with the cause, if a cell is outside
    /// the map or on a wall.
    #[inline]
    pub fn path(&self, from: Cell, to: Cell) -> Result<Path, SearchError> {
        self.solve(&self.trip(from, to).map_err(GridError::unsupported)?)
    }

    #[inline]
    pub(super) fn solve(&self, trip: &Trip<'_>) -> Result<Path, SearchError> {
        let mut progress = Progress::untimed();
        progress.attach(&self.workspace);
        let jumps = progress.run(|it| BestFirst::search(&Jumps { trip }, Strongest, ByF, it))?;
        Ok(every_step(self, jumps.states()))
    }
}
