//! Landmarks for a grid, and whether its edits leave them valid.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::cell::Cell;
use super::map::Grid;
use super::trip::Trip;
use crate::error::{SearchError, StopReason};
use crate::explore::{LandmarkTable, Sweep};
use crate::search::{Limits, Monitor, Progress};

/// Lower bounds stay valid while no cell is cheaper than it was when they were measured.
#[derive(Clone)]
pub(super) struct Prepared {
    table: Arc<LandmarkTable>,
    /// For each cell whose cost has changed, its cost when the landmarks were measured. A wall has
    /// an infinite cost.
    originals: FxHashMap<Cell, f64>,
    cheaper_cells: usize,
}

impl Prepared {
    /// Records a change in the cost of `cell`. `None` stands for a wall.
    pub(super) fn update(&mut self, cell: Cell, old: Option<f64>, new: Option<f64>) {
        let [old, new] = [old, new].map(|cost| cost.unwrap_or(f64::INFINITY));
        let original = *self.originals.entry(cell).or_insert(old);
        self.cheaper_cells += usize::from(new < original);
        self.cheaper_cells -= usize::from(old < original);
        if new == original {
            self.originals.remove(&cell);
        }
    }
}

/// Preparing a grid for many searches.
impl Grid {
    /// Makes later calls of [`path`](Self::path), and each [`PathSearch`](super::PathSearch),
    /// faster. It measures the distances to 16 [landmarks](crate::Landmarks), which take 32 bytes a
    /// cell, and 16 bytes more while it runs. If the memory limit is too low for that, it uses 8
    /// landmarks.
    ///
    /// Paths stay correct after any edit. The landmarks are not used while any cell is cheaper than
    /// it was at this call, or while any wall from that time is free, so **prepare with the doors
    /// open**. Changing the movement discards the landmarks.
    ///
    /// ```
    /// use statewalk::Limits;
    /// use statewalk::grid::Grid;
    ///
    /// let mut grid = Grid::from_rows(["...", ".#.", "..."])?;
    /// grid.prepare(Limits::new())?;
    /// grid.block((1, 0))?;
    /// assert!(grid.is_prepared());
    /// assert_eq!(grid.path((0, 0), (2, 0))?.cost(), 6.0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// `Stopped` if a limit is reached. The grid is then unchanged.
    #[inline]
    pub fn prepare(&mut self, limits: Limits) -> Result<(), SearchError> {
        let holds =
            |bytes: usize| limits.memory.is_none_or(|most| most / bytes > self.cell_count());
        let count = [16, 8].into_iter().find(|count| holds(2 * count + 17));
        let count = count.ok_or(StopReason::Memory)?;
        let table = Progress::new(&limits, f64::INFINITY).run(|monitor| {
            let Some(seed) = self.cell_of_main_region(monitor) else { return Ok(None) };
            monitor.check()?;
            let (trip, sweep) = (self.trip_between(seed, seed), Sweep::new(self.cheapest().floor));
            LandmarkTable::new(&trip, None::<&Trip<'_>>, count, sweep, monitor).map(Some)
        });
        let Some(table) = table?.map(Arc::new) else { return Ok(()) };
        self.prepared = Some(Prepared { table, originals: FxHashMap::default(), cheaper_cells: 0 });
        Ok(())
    }

    /// Whether searches currently use the landmarks from [`prepare`](Self::prepare).
    pub fn is_prepared(&self) -> bool {
        self.landmarks().is_some()
    }

    #[inline]
    pub(super) fn landmarks(&self) -> Option<&LandmarkTable> {
        self.prepared.as_ref().filter(|it| it.cheaper_cells == 0).map(|it| &*it.table)
    }

    /// Of a sample of the free cells, the one that can reach most of the others.
    fn cell_of_main_region(&self, monitor: &mut Monitor<'_, Trip<'_>>) -> Option<Cell> {
        let (count, width) = (self.cell_count(), self.width() as usize);
        let spread = (0..count).step_by((count / 4096) | 1);
        let spread = spread.map(|index| ((index % width) as u32, (index / width) as u32));
        let free = Vec::from_iter(spread.filter(|&cell| self.is_free(cell)));
        let sample = || free.iter().copied().step_by((free.len() / 32) | 1);
        let reached = |&from: &Cell| {
            let mut should_stop = || monitor.check().is_err();
            sample()
                .filter(|&to| self.are_connected(from, to, &mut should_stop) == Some(true))
                .count()
        };
        sample().max_by_key(reached).or_else(|| self.cells().find(|&cell| self.is_free(cell)))
    }
}
