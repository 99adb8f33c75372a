//! Scanning a row or a column for a jump point, a word at a time.

use super::bitmap::{Bitmap, SPAN};
use super::cell::{Cell, Direction};
use super::map::Grid;

/// A free cell and a straight direction, as a place in the bitmap whose rows run that way.
pub(super) struct Ray<'a> {
    map: &'a Bitmap,
    /// The cells where the terrain changes, in the same layout.
    borders: Option<&'a Bitmap>,
    bit: usize,
    is_transposed: bool,
    is_rightward: bool,
}

impl<'a> Ray<'a> {
    #[inline(always)]
    pub(super) fn new(
        grid: &'a Grid,
        (x, y): Cell,
        direction: Direction,
        has_terrain: bool,
    ) -> Self {
        let (dx, dy) = direction.offset();
        let (map, cell) = if dx == 0 { (&grid.columns, (y, x)) } else { (&grid.rows, (x, y)) };
        let borders = grid.terrain.borders.as_ref().filter(|_| has_terrain);
        let borders = borders.map(|both| &both[usize::from(dx == 0)]);
        Self { map, borders, bit: map.bit(cell), is_transposed: dx == 0, is_rightward: dx + dy > 0 }
    }

    /// Moves its cell by one step.
    #[inline(always)]
    pub(super) fn shift(&mut self, direction: Direction) {
        self.bit = self.map.moved(self.bit, self.offset(direction));
    }

    /// Whether the next cell is free, and also the cell beside it that `diagonal` leads to.
    #[inline(always)]
    pub(super) fn can_step(&self, diagonal: Direction) -> bool {
        let rows = self.rows(self.map, self.bit);
        let beside = rows[(1 + self.offset(diagonal).1) as usize];
        self.is_set(rows[1] & beside, 1)
    }

    /// The steps to the first wall or jump point, and whether it is a jump point: a free cell beside
    /// which a wall has just ended, or one where the terrain changes.
    #[inline(always)]
    pub(super) fn scan(&self) -> (u32, bool) {
        let (mut bit, mut passed) = (self.bit, 0);
        loop {
            let [above, row, below] = self.rows(self.map, bit);
            let borders = self.borders.map_or(0, |it| self.ahead(self.rows(it, bit)[1]));
            let wall_ends = (self.ahead(above) & !above) | (self.ahead(below) & !below);
            let steps = self.first_set(wall_ends | borders | !self.ahead(row)) + 1;
            if steps <= SPAN {
                return (passed + steps, self.is_set(row, steps));
            }
            bit = if self.is_rightward { bit + SPAN as usize } else { bit - SPAN as usize };
            passed += SPAN;
        }
    }

    #[inline(always)]
    fn offset(&self, direction: Direction) -> (i32, i32) {
        let (dx, dy) = direction.offset();
        if self.is_transposed { (dy, dx) } else { (dx, dy) }
    }

    #[inline(always)]
    fn rows(&self, map: &Bitmap, bit: usize) -> [u64; 3] {
        if self.is_rightward { map.rightwards(bit) } else { map.leftwards(bit) }
    }

    /// `row`, with each cell replaced by the next.
    #[inline(always)]
    fn ahead(&self, row: u64) -> u64 {
        if self.is_rightward { row >> 1 } else { row << 1 }
    }

    #[inline(always)]
    fn first_set(&self, row: u64) -> u32 {
        if self.is_rightward { row.trailing_zeros() } else { row.leading_zeros() }
    }

    #[inline(always)]
    fn is_set(&self, row: u64, steps: u32) -> bool {
        row >> (if self.is_rightward { steps } else { 63 - steps }) & 1 == 1
    }
}
