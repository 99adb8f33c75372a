//! A search for one unit that is spread over frames, while the map is edited.

use std::fmt;

use super::cell::{Cell, Direction};
use super::edits::Version;
use super::heuristics::Strongest;
use super::jumps::{Jumps, every_step};
use super::map::Grid;
use super::path::Path;
use crate::cost::Cost;
use crate::error::SearchError;
use crate::heuristic::Zero;
use crate::problem::Problem;
use crate::search::{Limits, Progress, Stats};
use crate::space::{BestFirst, ByF};
use crate::strategy::{Budget, Pausable};

/// The detours of one path may take this many expansions, and raise its cost by this factor.
const DETOUR_EXPANSIONS: u64 = 1024;
const DETOUR_FACTOR: f64 = 1.1;

/// The search of [`Grid::path`], spread over frames. It does not borrow the grid, so you may edit
/// the grid between frames.
///
/// The path that it returns is always valid on the current map, and has the current costs. It is a
/// cheapest path if the map was not edited during the search. If edits have blocked the path that
/// it finds or made it dearer, it adds short detours. If those would add more than a tenth
/// to the cost, it starts again.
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
    /// Whether the goal has been seen to be reachable since that search began.
    was_reachable: bool,
    progress: Box<Progress<Cell, Direction, f64>>,
}

impl PathSearch {
    /// A search that has done nothing yet, and holds almost no memory.
    pub fn new(start: Cell, goal: Cell) -> Self {
        let progress = Progress::new(&Limits::new(), f64::INFINITY).into();
        Self { start, goal, paused: None, was_reachable: false, progress }
    }

    /// Searches `grid` within `budget`, and returns the path once it is found, or `None` if the
    /// budget ran out first. After a path or an error, the next call begins again.
    ///
    /// # Errors
    ///
    /// As for [`Grid::path`], on the map as it is now.
    #[inline]
    pub fn advance(&mut self, grid: &Grid, budget: Budget) -> Result<Option<Path>, SearchError> {
        let (mut should_pause, (start, goal)) = (budget.timer(), (self.start, self.goal));
        let mut paused = self.paused.take().filter(|it| grid.edits.is_same_grid(&it.1));
        grid.check_ends(start, goal)?;
        if paused.is_none() || !self.was_reachable {
            self.was_reachable = grid.check_reachable(start, goal, budget.quarters(1))?;
        }
        let jumps = &Jumps { trip: &grid.trip_between(start, goal) };
        self.progress.attach(&grid.workspace);
        self.progress.run(|monitor| {
            loop {
                let (mut search, began) = match paused.take() {
                    Some((search, began)) => (search.with_problem(jumps, Strongest), began),
                    None => (
                        BestFirst::new(jumps, Strongest, ByF, monitor)?,
                        grid.edits.version.clone(),
                    ),
                };
                let Some(result) = search.advance(monitor, &mut should_pause).transpose() else {
                    self.paused = Some((search.with_problem(&Paused, Zero).into(), began));
                    return Ok(None);
                };
                // The search for a detour uses the same memory.
                drop(search);
                if grid.edits.since(&began).is_some_and(|cells| cells.len() == 0) {
                    return result.map(|jumps| Some(every_step(grid, jumps.states())));
                }
                match result.map(|jumps| repair(grid, &jumps)) {
                    Ok(Some(path)) => return Ok(Some(path)),
                    Err(_) if !grid.is_reachable(start, goal) => {
                        return Err(SearchError::NoSolution);
                    }
                    _ => self.was_reachable = false,
                }
                monitor.forget_dropped();
            }
        })
    }

    /// The work done so far.
    pub fn stats(&self) -> Stats {
        self.progress.stats()
    }
}

/// The path through `jumps` on the grid as it is now, with detours where an edit has blocked it or
/// made it dearer. It is `None` if the detours take long to find or add much to the cost.
#[inline]
fn repair(grid: &Grid, jumps: &Path) -> Option<Path> {
    let walk = |points: &[Cell], most: f64| {
        let path = every_step(grid, points);
        let mut steps = path.states().iter().zip(path.actions());
        let is_open = steps.all(|(&cell, &way)| grid.exits(cell).contains(way));
        (is_open && !most.is_below(path.cost(), u32::MAX)).then_some(path)
    };
    if let Some(path) = walk(jumps.states(), jumps.cost()) {
        return Some(path);
    }
    let mut progress = Progress::new(&Limits::new().expansions(DETOUR_EXPANSIONS), f64::INFINITY);
    progress.attach(&grid.workspace);
    let (mut from, mut from_g) = (jumps.states()[0], 0.0);
    let mut points = vec![from];
    for (_, &to, g) in jumps.steps().filter(|step| grid.is_free(*step.1)) {
        if walk(&[from, to], g - from_g).is_some() {
            points.push(to);
        } else {
            let detour = &Jumps { trip: &grid.trip_between(from, to) };
            let detour = progress.run(|it| BestFirst::search(detour, Strongest, ByF, it));
            points.extend(&detour.ok()?.states()[1..]);
        }
        (from, from_g) = (to, g);
    }
    walk(&points, jumps.cost() * DETOUR_FACTOR)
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
