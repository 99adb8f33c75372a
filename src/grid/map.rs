//! The map: its walls, its terrain and the steps they allow.

use std::fmt;
use std::sync::{Mutex, PoisonError};

use super::bitmap::Bitmap;
use super::canonical::canonical_directions;
use super::cell::{Cell, Direction, Directions};
use super::error::{GridError, MAX_COST, MAX_SIDE};
use super::movement::Movement;
use super::regions::{Regions, Survey};
use super::terrain::Terrain;

/// A rectangle of cells, each free or a wall, in two bits a cell.
///
/// Make one with [`new`](Self::new), [`from_rows`](Self::from_rows) or [`parse`](str::parse),
/// and search a [`trip`](Self::trip) across it. Any number of threads may search it at once.
///
/// ```
/// use statewalk::SearchStrategy;
/// use statewalk::grid::{Grid, JumpPointSearch};
///
/// let mut grid = Grid::new(9, 3, |(x, y)| x != 4 || y == 1)?; // a wall with a door
/// assert_eq!(JumpPointSearch::new().solve(&grid.trip((0, 1), (8, 1))?)?.cost(), 8.0);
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
}

/// Making and changing it.
impl Grid {
    /// The greatest width and height: 32,768.
    pub const MAX_SIDE: u32 = MAX_SIDE;
    /// The greatest terrain cost: 10⁹.
    pub const MAX_COST: f64 = MAX_COST;

    /// A grid whose free cells are those for which `is_free` holds. It is asked row by row.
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
        let (terrain, movement, regions) = Default::default();
        Ok(Self { rows, columns, terrain, movement, regions })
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
        }
    }

    /// Sets the terrain cost of `cell`, which is 1 at first. A step costs its length times the mean
    /// cost of its two cells, so it costs the same both ways. Terrain takes eight bytes a cell.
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
        self.terrain.set(self.index(cell), self.cell_count(), cost);
        Ok(())
    }

    #[inline]
    fn set_free(&mut self, cell: Cell, is_free: bool) -> Result<(), GridError> {
        self.check_inside("cell", cell)?;
        if self.is_free(cell) != is_free {
            self.rows.set(cell, is_free);
            self.columns.set((cell.1, cell.0), is_free);
            self.regions.get_mut().unwrap_or_else(PoisonError::into_inner).forget(cell);
        }
        Ok(())
    }
}

/// Reading it.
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

    /// Whether `cell` is on the map and no wall.
    #[inline]
    pub fn is_free(&self, cell: Cell) -> bool {
        self.rows.is_free(cell)
    }

    /// The terrain cost of `cell`, if it is free.
    #[inline]
    pub fn cost(&self, cell: Cell) -> Option<f64> {
        self.is_free(cell).then(|| self.terrain.costs().map_or(1.0, |it| it[self.index(cell)]))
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

    /// The steps that a canonical path can take after `arrival`: all, if there is no such notion.
    #[inline(always)]
    pub(super) fn steps_after(
        &self,
        cell: Cell,
        arrival: Option<Direction>,
    ) -> impl Iterator<Item = (Direction, Cell, f64)> + use<'_> {
        let directions = match arrival {
            _ if !self.rows.contains(cell) => Directions::NONE,
            Some(_) if self.has_canonical_paths() => {
                canonical_directions(self.rows.around(cell), arrival)
            }
            _ => self.movement.exits(self.rows.around(cell)),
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
    pub(super) fn has_canonical_paths(&self) -> bool {
        self.movement == Movement::Eight && self.terrain.costs().is_none()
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

    fn check_inside(&self, role: &'static str, cell: Cell) -> Result<(), GridError> {
        match self.rows.contains(cell) {
            true => Ok(()),
            false => {
                Err(GridError::Outside { role, cell, width: self.width(), height: self.height() })
            }
        }
    }
}

/// What can be reached. The grid remembers its regions, so these search nothing.
impl Grid {
    /// Whether both cells are free and a path joins them.
    #[inline]
    pub fn is_reachable(&self, from: Cell, to: Cell) -> bool {
        self.is_free(from) && self.is_free(to) && self.survey(|it| it.are_connected(from, to))
    }

    /// Of the cells that can be reached from `from`, the nearest to `target` in a straight line: where
    /// to send a unit that was ordered into a wall or a locked room.
    ///
    /// # Errors
    ///
    /// If `from` is not free, or `target` is outside the map.
    #[inline]
    pub fn nearest_reachable(&self, from: Cell, target: Cell) -> Result<Cell, GridError> {
        self.check_free("start", from)?;
        self.check_inside("goal", target)?;
        if self.is_reachable(from, target) {
            return Ok(target);
        }
        Ok(self.survey(|it| it.nearest(from, target)))
    }

    fn survey<T>(&self, ask: impl FnOnce(&mut Survey<'_>) -> T) -> T {
        let mut regions = self.regions.lock().unwrap_or_else(PoisonError::into_inner);
        ask(&mut regions.of(&self.rows, self.movement))
    }
}

/// The sides, if a grid may have them.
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
        Self { rows, columns, terrain, movement, regions: Mutex::default() }
    }
}

/// Compares walls, terrain and movement.
impl PartialEq for Grid {
    fn eq(&self, other: &Self) -> bool {
        (&self.rows, self.terrain.costs(), self.movement)
            == (&other.rows, other.terrain.costs(), other.movement)
    }
}

impl fmt::Debug for Grid {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Grid");
        fields.field("width", &self.width()).field("height", &self.height());
        fields.field("movement", &self.movement).finish_non_exhaustive()
    }
}
