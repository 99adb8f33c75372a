//! The pattern that one table covers.

use super::shape::{Cells, Shape, Symmetry};

/// The most tiles in one table: the number of their orders must fit in 32 bits.
pub(crate) const MAX_TILES: usize = 12;

/// A group of tiles, named by their goal cells alone and turned to a standard position, so that
/// groups which differ only by labels or by a symmetry are equal and share a table.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Pattern {
    /// Upright, because a vertical move then passes the fewest tiles.
    pub shape: Shape,
    /// The goal cells of the tiles.
    pub tiles: Cells,
    /// The region around the blank's goal cell.
    pub blank: Cells,
}

impl Pattern {
    /// The pattern of the tiles that belong on `tiles`, and the symmetry that leads to it.
    pub fn new(shape: Shape, tiles: Cells, blank_cell: usize) -> (Self, Symmetry) {
        let blank = shape.region(tiles, 1 << blank_cell);
        let upright = shape.upright();
        shape
            .symmetries(upright)
            .map(|turn| {
                let (tiles, blank) = (turn.cells(tiles), turn.cells(blank));
                (Self { shape: upright, tiles, blank }, turn)
            })
            .min_by_key(|&(pattern, _)| pattern)
            .expect("every shape can be turned upright")
    }

    pub fn tile_count(self) -> usize {
        self.tiles.count_ones() as usize
    }
}
