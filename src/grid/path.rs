//! The fastest search that a grid allows, in one call or spread over frames.

use std::fmt;

use super::cell::{Cell, Direction};
use super::edits::Version;
use super::error::GridError;
use super::heuristics::Strongest;
use super::jumps::{Jumps, every_step};
use super::map::Grid;
use super::trip::Trip;
use crate::error::SearchError;
use crate::heuristic::Zero;
use crate::problem::Problem;
use crate::search::{Limits, Progress, Stats};
use crate::solution::Solution;
use crate::space::{BestFirst, ByF};
use crate::strategy::{Budget, Pausable};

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

/// The search of [`Grid::path`], spread over frames. It does not borrow the grid, so you may edit
/// the grid between frames.
///
/// The path that it returns is always valid on the current map, and has the current costs. It is a
/// cheapest path if the map was not edited during the search. If an edit has blocked the path that
/// it finds, the search starts again.
///
/// ```
/// use statewalk::Budget;
/// use statewalk::grid::{Grid, PathSearch};
///
/// let mut grid = Grid::new(99, 9, |_| true)?;
/// let mut search = PathSearch::new((0, 0), (98, 0));
/// assert_eq!(search.advance(&grid, Budget::Expansions(1))?, None);
///
/// grid.block((50, 0))?;
/// let path = search.advance(&grid, Budget::Expansions(1000))?.expect("enough expansions");
/// assert!(!path.states().contains(&(50, 0)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use = "a search does nothing until it is advanced"]
pub struct PathSearch {
    start: Cell,
    goal: Cell,
    /// The search under way, and the grid on which it began.
    paused: Option<(Box<BestFirst<&'static Paused, Zero, ByF>>, Version)>,
    progress: Box<Progress<Cell, Direction, f64>>,
}

impl PathSearch {
    /// A search that has done nothing yet, and holds almost no memory.
    pub fn new(start: Cell, goal: Cell) -> Self {
        let progress = Progress::new(&Limits::new(), f64::INFINITY).into();
        Self { start, goal, paused: None, progress }
    }

    /// Searches `grid` within `budget`, and returns the path once it is found, or `None` if the
    /// budget ran out first. After a path or an error, the next call begins again.
    ///
    /// # Errors
    ///
    /// As for [`Grid::path`], on the map as it is now.
    #[inline]
    pub fn advance(&mut self, grid: &Grid, budget: Budget) -> Result<Option<Path>, SearchError> {
        let (mut should_pause, mut paused) = (budget.timer(), self.paused.take());
        let trip = &grid.trip(self.start, self.goal).map_err(GridError::unsupported)?;
        if trip.is_known_unsolvable() {
            return Err(SearchError::NoSolution);
        }
        let jumps = &Jumps { trip };
        self.progress.attach(&grid.workspace);
        self.progress.run(|monitor| {
            loop {
                let (mut search, began) = match paused.take() {
                    Some((search, began)) if grid.edits.is_same_grid(&began) => {
                        (search.with_problem(jumps, Strongest), began)
                    }
                    _ => (
                        BestFirst::new(jumps, Strongest, ByF, monitor)?,
                        grid.edits.version.clone(),
                    ),
                };
                let is_edited = grid.edits.since(&began).is_none_or(|cells| cells.len() > 0);
                match search.advance(monitor, &mut should_pause) {
                    Ok(None) => {
                        self.paused = Some((search.with_problem(&Paused, Zero).into(), began));
                        return Ok(None);
                    }
                    Ok(Some(jumps)) => {
                        let path = every_step(grid, jumps.states());
                        let mut steps = path.states().iter().zip(path.actions());
                        if !is_edited || steps.all(|(&cell, &way)| grid.exits(cell).contains(way)) {
                            return Ok(Some(path));
                        }
                    }
                    Err(error) if !is_edited => return Err(error),
                    Err(_) => monitor.forget_dropped(),
                }
            }
        })
    }

    /// The work done so far.
    pub fn stats(&self) -> Stats {
        self.progress.stats()
    }
}

impl fmt::Debug for PathSearch {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("PathSearch");
        fields.field("start", &self.start).field("goal", &self.goal).finish_non_exhaustive()
    }
}

/// Takes the place of the trip between two calls, when the grid is not borrowed.
struct Paused;

impl Problem for Paused {
    type State = Cell;
    type Action = Direction;
    type Cost = f64;

    fn starts(&self) -> Vec<Cell> {
        Vec::new()
    }
    fn is_goal(&self, _: &Cell) -> bool {
        false
    }
    fn successors(&self, _: &Cell, _: impl FnMut(Direction, Cell, f64)) {}
}
