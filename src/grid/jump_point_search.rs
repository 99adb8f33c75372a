//! Jump point search: A* over [`Jumps`].

use super::cell::{Cell, Direction};
use super::heuristics::Strongest;
use super::jumps::{Jumps, every_step, step_count};
use super::map::Grid;
use super::movement::Movement;
use super::trip::Trip;
use crate::error::SearchError;
use crate::search::{Monitor, SearchResult, SearchStrategy};
use crate::solution::Solution;
use crate::space::{BestFirst, ByF};

/// Jump point search: A* that crosses open ground without expanding it, 56 cells at a time.
///
/// - **Optimal** and **complete**. Its solution has every step.
/// - **Needs** [`Movement::Eight`], and otherwise returns
///   [`Unsupported`](SearchError::Unsupported). With terrain, it jumps across areas of equal cost.
/// - **Counts** and events are those of its jump points: the cells where a wall beside a path ends,
///   or where the terrain changes.
///   The action of an event is the direction of a jump's last step.
///
/// ```
/// use statewalk::Search;
/// use statewalk::grid::{Grid, JumpPointSearch};
///
/// let grid = Grid::new(100, 10, |(x, y)| x != 50 || y == 9)?;
/// let report = Search::new(&grid.trip((0, 0), (99, 0))?).run(JumpPointSearch::new());
/// assert!(report.stats.expanded < 5);
/// assert_eq!(report.result?.actions().len(), 99);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[must_use]
pub struct JumpPointSearch;

impl JumpPointSearch {
    /// Creates the strategy, which has no options.
    pub fn new() -> Self {
        Self
    }
}

impl<'a> SearchStrategy<Trip<'a>> for JumpPointSearch {
    // `inline` leaves it uncompiled in a program that does not use it.
    #[inline]
    fn run(&self, trip: &Trip<'a>, monitor: &mut Monitor<'_, Trip<'a>>) -> SearchResult<Trip<'a>> {
        check(trip.grid())?;
        let jumps = Jumps { trip };
        let mut search = BestFirst::new(&jumps, Strongest, ByF, monitor)?;
        let result = search.run(monitor);
        // The closest path grows when every step is filled in, so check again that it fits in
        // memory.
        let room = monitor.memory_limit().map_or(usize::MAX, |it| search.space().room_for_path(it));
        let fits = |jumps: &Solution<_, _, f64>| step_count(jumps.states()) * STEP_BYTES <= room;
        if let Some(closest) = monitor.take_closest().filter(fits) {
            monitor.report_closest(every_step(trip.grid(), closest.states()));
        }
        Ok(every_step(trip.grid(), result?.states()))
    }
}

/// The memory of one step of a solution.
const STEP_BYTES: usize = size_of::<Cell>() + size_of::<Direction>() + size_of::<f64>();

fn check(grid: &Grid) -> Result<(), SearchError> {
    let (fault, heuristic) = match grid.movement() {
        Movement::Eight => return Ok(()),
        Movement::Four => ("has four neighbours", "Manhattan"),
        Movement::CutCorners | Movement::Squeeze => ("lets steps cut corners", "Octile"),
    };
    Err(SearchError::Unsupported(format!(
        "jump point search cannot serve a grid that {fault}; use `AStar::new({heuristic})`"
    )))
}
