//! The map: its walls, its terrain and the steps they allow.

use std::fmt;
use std::sync::{Mutex, PoisonError};

use super::bitmap::Bitmap;
use super::canonical::{border_directions, canonical_directions};
use super::cell::{Cell, Direction, Directions, rectangle};
use super::edits::Edits;
use super::error::{GridError, MAX_COST, MAX_SIDE};
use super::movement::Movement;
use super::prepared::Prepared;
use super::regions::{Regions, Survey};
use super::terrain::Terrain;
use crate::error::SearchError;
use crate::search::Workspace;
use crate::strategy::Budget;

/// A rectangle of cells, each free or a wall, in two bits a cell.
///
/// Make one with [`new`](Self::new), [`from_rows`](Self::from_rows) or [`parse`](str::parse),
/// and ask for a [`path`](Self::path) across it. Any number of threads may search it at once.
///
/// ```
/// use statewalk::grid::Grid;
///
/// let mut grid = Grid::new(9, 3, |(x, y)| x != 4 || y == 1)?; // a wall with a door
/// assert_eq!(grid.path((0, 1), (8, 1))?.cost(), 8.0);
///
/// grid.block((4, 1))?;
/// assert!(!grid.is_reachable((0, 1), (8, 1)));
/// assert_eq!(grid.nearest_reachable((0, 1), (8, 1))?, (3, 1));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Grid {
    pub(super) rows: Bitmap,
    /// The transpose, in which a column can be read as a word.
    pub(super) columns: Bitmap,
    pub(super) terrain: Terrain,
    movement: Movement,
    regions: Mutex<Regions>,
    pub(super) edits: Edits,
    pub(super) prepared: Option<Prepared>,
    pub(super) workspace: Workspace<Cell, Direction, f64>,
}

/// Creating and editing a grid.
impl Grid {
    /// The greatest width and height: 32,768.
    pub const MAX_SIDE: u32 = MAX_SIDE;
    /// The greatest terrain cost: 10⁹.
    pub const MAX_COST: f64 = MAX_COST;

    /// A grid whose free cells are those for which `is_free` returns `true`. It is called row by
    /// row.
    ///
    /// # Errors
    ///
    /// If a side is zero or above [`MAX_SIDE`](Self::MAX_SIDE).
    pub fn new(
        width: u32,
        height: u32,
        mut is_free: impl FnMut(Cell) -> bool,
    ) -> Result<Self, GridError> {
        check_size(width.into(), height.into())?;
        let (mut rows, mut columns) = (Bitmap::new(width, height), Bitmap::new(height, width));
        for y in 0..height {
            for x in (0..width).filter(|&x| is_free((x, y))) {
                rows.set((x, y), true);
                columns.set((y, x), true);
            }
        }
        let (terrain, movement, regions, edits, prepared, workspace) = Default::default();
        Ok(Self { rows, columns, terrain, movement, regions, edits, prepared, workspace })
    }

    /// Makes `cell` a wall, in constant time.
    ///
    /// # Errors
    ///
    /// If it is outside the map.
    #[inline]
    pub fn block(&mut self, cell: Cell) -> Result<(), GridError> {
        self.set_free(cell, false)
    }

    /// Makes `cell` free, in constant time.
    ///
    /// # Errors
    ///
    /// If it is outside the map.
    #[inline]
    pub fn unblock(&mut self, cell: Cell) -> Result<(), GridError> {
        self.set_free(cell, true)
    }

    /// Sets which neighbours a step may go to. A new grid has [`Movement::Eight`].
    pub fn set_movement(&mut self, movement: Movement) {
        if movement != self.movement {
            (self.movement, self.regions) = (movement, Mutex::default());
            (self.edits, self.prepared) = Default::default();
        }
    }

    /// Sets the terrain cost of `cell`, which is 1 at first. A step costs its length times the mean
    /// cost of its two cells, so it costs the same both ways. Terrain takes eight bytes a cell.
    /// The cost of a wall has no effect until the wall is unblocked.
    ///
    /// ```
    /// use statewalk::grid::{Grid, Octile};
    /// use statewalk::{AStar, SearchStrategy};
    ///
    /// let mut grid = Grid::from_rows(["..."])?;
    /// grid.set_cost((1, 0), 5.0)?;
    /// assert_eq!(AStar::new(Octile).solve(&grid.trip((0, 0), (2, 0))?)?.cost(), 6.0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If `cell` is outside the map, or `cost` is not from 0 to [`MAX_COST`](Self::MAX_COST).
    pub fn set_cost(&mut self, cell: Cell, cost: f64) -> Result<(), GridError> {
        self.check_inside("cell", cell)?;
        if !(0.0..=MAX_COST).contains(&cost) {
            return Err(GridError::Cost { cell, cost });
        }
        let old = self.cost(cell);
        self.store_cost(cell, cost);
        self.record_edit(cell, old);
        Ok(())
    }

    /// Makes `cell` free with a cost, or a wall.
    pub(super) fn set_cell(&mut self, cell: Cell, cost: Option<f64>) -> Result<(), GridError> {
        cost.map_or(Ok(()), |cost| self.set_cost(cell, cost))?;
        self.set_free(cell, cost.is_some())
    }

    /// Updates everything that depends on `cell`, whose cost was `old`.
    #[inline]
    fn record_edit(&mut self, cell: Cell, old: Option<f64>) {
        let new = self.cost(cell);
        if new != old {
            self.update_terrain(cell, old, new);
            self.edits.push(cell);
            self.prepared.iter_mut().for_each(|prepared| prepared.update(cell, old, new));
        }
    }

    #[inline]
    fn set_free(&mut self, cell: Cell, is_free: bool) -> Result<(), GridError> {
        self.check_inside("cell", cell)?;
        let old = self.cost(cell);
        if old.is_some() != is_free {
            self.rows.set(cell, is_free);
            self.columns.set((cell.1, cell.0), is_free);
            self.regions.get_mut().unwrap_or_else(PoisonError::into_inner).forget(cell);
            self.record_edit(cell, old);
        }
        Ok(())
    }
}

/// Reading a grid.
impl Grid {
    /// The number of columns.
    #[inline]
    pub fn width(&self) -> u32 {
        self.rows.width
    }

    /// The number of rows.
    #[inline]
    pub fn height(&self) -> u32 {
        self.rows.height
    }

    /// Which neighbours a step may go to.
    #[inline]
    pub fn movement(&self) -> Movement {
        self.movement
    }

    /// Whether `cell` is on the map and is not a wall.
    #[inline]
    pub fn is_free(&self, cell: Cell) -> bool {
        self.rows.is_free(cell)
    }

    /// The terrain cost of `cell`, if it is free.
    #[inline]
    pub fn cost(&self, cell: Cell) -> Option<f64> {
        self.is_free(cell).then(|| self.terrain.costs.get(self.index(cell)).copied().unwrap_or(1.0))
    }

    /// The direction, end and cost of each step out of `cell`, for a problem of your own.
    ///
    /// ```
    /// use statewalk::grid::{Direction, Grid};
    ///
    /// let grid = Grid::from_rows(["..", "#."])?;
    /// assert_eq!(Vec::from_iter(grid.steps((0, 0))), [(Direction::East, (1, 0), 1.0)]);
    /// # Ok::<(), statewalk::grid::GridError>(())
    /// ```
    #[inline(always)]
    pub fn steps(&self, cell: Cell) -> impl Iterator<Item = (Direction, Cell, f64)> + use<'_> {
        self.steps_after(cell, None)
    }

    /// The steps that a canonical path can take after `arrival`. These are all steps if there is no
    /// arrival, or if the movement is not `Eight`.
    #[inline(always)]
    pub(super) fn steps_after(
        &self,
        cell: Cell,
        arrival: Option<Direction>,
    ) -> impl Iterator<Item = (Direction, Cell, f64)> + use<'_> {
        let directions = match arrival {
            _ if !self.rows.contains(cell) => Directions::NONE,
            Some(ahead) if self.movement == Movement::Eight => match self.is_border(cell) {
                true => border_directions(self.rows.around(cell), self.alike(cell), ahead),
                false => canonical_directions(self.rows.around(cell), arrival),
            },
            _ => self.exits(cell),
        };
        directions.map(move |direction| self.step(cell, direction))
    }

    /// The direction, end and cost of a step that is possible.
    #[inline(always)]
    pub(super) fn step(&self, cell: Cell, direction: Direction) -> (Direction, Cell, f64) {
        let (next, length) = (direction.walk(cell, 1), direction.length());
        let mean = |costs: &[f64]| (costs[self.index(cell)] + costs[self.index(next)]) / 2.0;
        (direction, next, self.terrain.costs().map_or(length, |costs| length * mean(costs)))
    }

    #[inline(always)]
    pub(super) fn exits(&self, cell: Cell) -> Directions {
        self.movement.exits(self.rows.around(cell))
    }

    /// All cells, row by row.
    pub(super) fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        rectangle((0, 0), (self.width() - 1, self.height() - 1))
    }

    /// `(x, y)` and its neighbours on the map.
    #[inline]
    pub(super) fn block_around(&self, (x, y): Cell) -> impl Iterator<Item = Cell> + use<> {
        let last = ((x + 1).min(self.width() - 1), (y + 1).min(self.height() - 1));
        rectangle((x.saturating_sub(1), y.saturating_sub(1)), last)
    }

    #[inline(always)]
    pub(super) fn cell_count(&self) -> usize {
        self.width() as usize * self.height() as usize
    }

    #[inline(always)]
    pub(super) fn index(&self, (x, y): Cell) -> usize {
        (u64::from(y) * u64::from(self.width()) + u64::from(x)) as usize
    }

    pub(super) fn check_free(&self, role: &'static str, cell: Cell) -> Result<(), GridError> {
        self.check_inside(role, cell)?;
        if self.is_free(cell) { Ok(()) } else { Err(GridError::Blocked { role, cell }) }
    }

    pub(super) fn check_inside(&self, role: &'static str, cell: Cell) -> Result<(), GridError> {
        match self.rows.contains(cell) {
            true => Ok(()),
            false => {
                Err(GridError::Outside { role, cell, width: self.width(), height: self.height() })
            }
        }
    }
}

/// Reachability. The grid remembers its connected regions, so no path search is needed.
impl Grid {
    /// Whether both cells are free and a path joins them.
    #[inline]
    pub fn is_reachable(&self, from: Cell, to: Cell) -> bool {
        self.is_free(from)
            && self.is_free(to)
            && self.are_connected(from, to, || false) == Some(true)
    }

    /// Fails if no path joins two free cells. Returns `false` if `budget` ran out before that was
    /// known. Each chunk of the map counts as an expansion, and the next call goes on from there.
    #[inline]
    pub(super) fn check_reachable(
        &self,
        from: Cell,
        to: Cell,
        budget: Budget,
    ) -> Result<bool, SearchError> {
        match self.are_connected(from, to, budget.timer()) {
            Some(false) => Err(SearchError::NoSolution),
            answer => Ok(answer.is_some()),
        }
    }

    /// Whether a path joins two free cells, or `None` if `should_pause` said so before that was known.
    #[inline]
    pub(super) fn are_connected(
        &self,
        from: Cell,
        to: Cell,
        mut should_pause: impl FnMut() -> bool,
    ) -> Option<bool> {
        self.survey(|it| it.are_connected(from, to, &mut should_pause))
    }

    /// Refuses the ends of a path, if one is outside the map or on a wall.
    #[inline]
    pub(super) fn check_ends(&self, start: Cell, goal: Cell) -> Result<(), SearchError> {
        let ends = self.check_free("start", start).and(self.check_free("goal", goal));
        ends.map_err(GridError::unsupported)
    }

    pub(super) fn survey<T>(&self, ask: impl FnOnce(&mut Survey<'_>) -> T) -> T {
        let mut regions = self.regions.lock().unwrap_or_else(PoisonError::into_inner);
        ask(&mut regions.of(&self.rows, self.movement))
    }
}

/// Returns the width and height, if both are within the limits.
pub(super) fn check_size(width: u64, height: u64) -> Result<(u32, u32), GridError> {
    match [width, height].iter().all(|side| (1..=MAX_SIDE.into()).contains(side)) {
        true => Ok((width as u32, height as u32)),
        false => Err(GridError::Size { width, height }),
    }
}

impl Clone for Grid {
    fn clone(&self) -> Self {
        let (rows, columns) = (self.rows.clone(), self.columns.clone());
        let (terrain, movement) = (self.terrain.clone(), self.movement);
        let (prepared, (regions, edits, workspace)) = (self.prepared.clone(), Default::default());
        Self { rows, columns, terrain, movement, regions, edits, prepared, workspace }
    }
}

/// Compares walls, the costs of free cells, and movement.
impl PartialEq for Grid {
    fn eq(&self, other: &Self) -> bool {
        let is_even = self.terrain.costs().or(other.terrain.costs()).is_none();
        (&self.rows, self.movement) == (&other.rows, other.movement)
            && (is_even || self.cells().all(|cell| self.cost(cell) == other.cost(cell)))
    }
}

impl fmt::Debug for Grid {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Grid");
        fields.field("width", &self.width()).field("height", &self.height());
        fields.field("movement", &self.movement).finish_non_exhaustive()
    }
}
