//! What one table is a table of.

use super::grid::{Cells, Grid, Symmetry};
use super::orders::{self, Orders};
use super::zones::Zones;

/// The most tiles in one table: the number of their orders must fit in 32 bits.
pub(crate) const MAX_TILES: usize = 12;

/// A group of tiles, named by their goal cells alone and turned to a standard position, so that
/// groups which differ only by labels or by a symmetry are equal and share a table.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Pattern {
    /// Upright, because a vertical move then passes the fewest tiles.
    pub grid: Grid,
    /// The goal cells of the tiles.
    pub tiles: Cells,
    /// The region around the blank's goal cell.
    pub blank: Cells,
}

impl Pattern {
    /// The pattern of the tiles that belong on `tiles`, and the symmetry that leads to it.
    pub fn new(grid: Grid, tiles: Cells, blank_cell: usize) -> (Self, Symmetry) {
        let blank = grid.region(tiles, 1 << blank_cell);
        let upright = grid.upright();
        grid.symmetries(upright)
            .map(|turn| {
                let (tiles, blank) = (turn.cells(tiles), turn.cells(blank));
                (Self { grid: upright, tiles, blank }, turn)
            })
            .min_by_key(|&(pattern, _)| pattern)
            .expect("every shape can be turned upright")
    }

    pub fn tile_count(self) -> usize {
        self.tiles.count_ones() as usize
    }

    /// The number of the order in which the goal has the tiles.
    pub fn goal_order(self) -> u32 {
        let places: [usize; MAX_TILES] = std::array::from_fn(|tile| tile);
        orders::number(&places[..self.tile_count()])
    }

    /// The memory of the tables that lead to an entry.
    pub fn index_bytes(self) -> u64 {
        Zones::bytes(self) + Orders::bytes(self.tile_count(), self.grid.cols)
    }

    /// About how many bytes the entries take.
    pub fn entry_bytes(self) -> u64 {
        Zones::estimate(self) * Orders::classes(self.tile_count()) as u64
    }
}
