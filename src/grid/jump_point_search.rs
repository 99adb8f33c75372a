//! Jump point search: A* over [`Jumps`].

use super::cell::{Cell, Direction};
use super::heuristics::Octile;
use super::jumps::Jumps;
use super::map::Grid;
use super::movement::Movement;
use super::trip::Trip;
use crate::error::SearchError;
use crate::open::{DefaultOpenList, OpenList};
use crate::problem::Problem;
use crate::search::{Monitor, SearchResult, SearchStrategy};
use crate::solution::Solution;
use crate::space::{NodeId, SearchSpace};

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

type Space = SearchSpace<Cell, Direction, f64>;

impl<'a> SearchStrategy<Trip<'a>> for JumpPointSearch {
    // `inline` leaves it uncompiled in a program that does not use it.
    #[inline]
    fn run(&self, trip: &Trip<'a>, monitor: &mut Monitor<'_, Trip<'a>>) -> SearchResult<Trip<'a>> {
        check(trip.grid())?;
        let (mut space, mut open) = (SearchSpace::new(monitor), monitor.take_open_list());
        let goal = search(trip, &mut space, &mut open, monitor);
        if goal.is_err()
            && let Some(closest) = space.closest()
        {
            monitor.report_closest(every_step(&space.path_to(closest.node)));
        }
        let result = goal.map(|goal| every_step(&space.path_to(goal)));
        monitor.report_size(space.open_len(), space.len());
        space.release(monitor);
        monitor.release_open_list(open);
        result
    }
}

#[inline]
fn search(
    trip: &Trip<'_>,
    space: &mut Space,
    open: &mut DefaultOpenList<f64>,
    monitor: &mut Monitor<'_, Trip<'_>>,
) -> Result<NodeId, SearchError> {
    space.follow_canonical_paths();
    space.start(trip, &Octile, monitor, |start| open.push(start.f(), start.queued()))?;
    while let Some(next) = space.next_open(open, monitor)? {
        monitor.report_lower_bound(space.g(next.node) + next.h);
        if trip.is_goal(space.state(next.node)) {
            return Ok(next.node);
        }
        space.expand(
            &Jumps { trip },
            &Octile,
            next,
            monitor,
            #[inline(always)]
            |child| open.push(child.f(), child.queued()),
        )?;
    }
    Err(monitor.exhausted())
}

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
    // No step is shorter than 1.
    let mut steps = Vec::with_capacity(jumps.cost() as usize);
    let (mut cell, mut g) = (points[0], 0.0);
    for &point in &points[1..] {
        while let Some(direction) = Direction::towards(cell, point) {
            let (across, down) = (cell.0.abs_diff(point.0), cell.1.abs_diff(point.1));
            let count = if direction.is_diagonal() { across.min(down) } else { across + down };
            steps.extend((0..count).map(|_| {
                (cell, g) = (direction.walk(cell, 1), g + direction.length());
                (direction, cell, g)
            }));
        }
    }
    Solution::new(points[0], steps)
}
