//! Jump point search: A* over [`Jumps`].

use super::cell::{Cell, Direction};
use super::heuristics::Octile;
use super::jumps::Jumps;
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
/// - **Needs** [`Movement::Eight`] and no terrain costs, and is otherwise
///   [`Unsupported`](SearchError::Unsupported). It prepares nothing, so edits cost it nothing.
/// - **Counts** and events are those of its jump points: the cells where a wall beside a path ends.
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
    /// Jump point search.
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
        let mut search = BestFirst::new(&jumps, Octile, ByF, monitor)?;
        let result = search.run(monitor);
        // With every step filled in, the closest path is longer than the one that was checked.
        let room = monitor.memory_limit().map_or(usize::MAX, |it| search.space().room_for_path(it));
        let fits = |jumps: &Solution<_, _, f64>| jumps.cost() as usize * STEP_BYTES <= room;
        if let Some(closest) = monitor.take_closest().filter(fits) {
            monitor.report_closest(every_step(&closest));
        }
        Ok(every_step(&result?))
    }
}

/// The memory of one step of a solution. No step is shorter than 1.
const STEP_BYTES: usize = size_of::<Cell>() + size_of::<Direction>() + size_of::<f64>();

fn check(grid: &Grid) -> Result<(), SearchError> {
    let (fault, heuristic) = match grid.movement() {
        _ if grid.has_canonical_paths() => return Ok(()),
        Movement::Four => ("has four neighbours", "Manhattan"),
        Movement::CutCorners | Movement::Squeeze => ("lets steps cut corners", "Octile"),
        Movement::Eight => ("has terrain costs", "Octile"),
    };
    Err(SearchError::Unsupported(format!(
        "jump point search cannot serve a grid that {fault}; use `AStar::new({heuristic})`"
    )))
}

/// Fills in the cells between jump points.
#[inline]
fn every_step(jumps: &Solution<Cell, Direction, f64>) -> Solution<Cell, Direction, f64> {
    let points = jumps.states();
    let mut path = Solution::with_capacity(points[0], jumps.cost() as usize);
    let (mut cell, mut g) = (points[0], 0.0);
    for &point in &points[1..] {
        while let Some(direction) = Direction::towards(cell, point) {
            let (across, down) = (cell.0.abs_diff(point.0), cell.1.abs_diff(point.1));
            for _ in 0..if direction.is_diagonal() { across.min(down) } else { across + down } {
                (cell, g) = (direction.walk(cell, 1), g + direction.length());
                path.push(direction, cell, g);
            }
        }
    }
    path
}
