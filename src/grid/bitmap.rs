//! A bit for each cell, read a word at a time.

use super::cell::Cell;
use super::movement::Neighbourhood;

/// Rows of bits, set where a cell is free. Walls surround them, so no scan needs to test for an edge.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Bitmap {
    bytes: Vec<u8>,
    /// The bytes of a row, with at least one bit to spare.
    stride: u32,
    pub(super) width: u32,
    pub(super) height: u32,
}

/// A word that is read from any bit holds at least this many cells after the first.
pub(super) const SPAN: u32 = 56;

/// The size of a word. This much padding at each end lets a word be read from any cell.
const WORD: usize = 8;

impl Bitmap {
    /// All walls.
    pub(super) fn new(width: u32, height: u32) -> Self {
        let stride = width / 8 + 1;
        Self { bytes: vec![0; ((height + 2) * stride) as usize + 2 * WORD], stride, width, height }
    }

    #[inline(always)]
    pub(super) fn contains(&self, (x, y): Cell) -> bool {
        x < self.width && y < self.height
    }

    #[inline(always)]
    pub(super) fn is_free(&self, cell: Cell) -> bool {
        self.contains(cell) && self.bytes[self.bit(cell) / 8] >> (self.bit(cell) % 8) & 1 == 1
    }

    #[inline]
    pub(super) fn set(&mut self, cell: Cell, is_free: bool) {
        let bit = self.bit(cell);
        let byte = &mut self.bytes[bit / 8];
        *byte = *byte & !(1 << (bit % 8)) | u8::from(is_free) << (bit % 8);
    }

    #[inline(always)]
    pub(super) fn around(&self, cell: Cell) -> Neighbourhood {
        let [above, row, below] = self.rightwards(self.bit(cell) - 1).map(|word| word as u16 & 7);
        Neighbourhood(above | row << 3 | below << 6)
    }

    /// Where a cell's bit is.
    #[inline(always)]
    pub(super) fn bit(&self, (x, y): Cell) -> usize {
        8 * (WORD + (y as usize + 1) * self.stride as usize) + x as usize
    }

    /// The position of the bit that is `(dx, dy)` cells away from `bit`.
    #[inline(always)]
    pub(super) fn moved(&self, bit: usize, (dx, dy): (i32, i32)) -> usize {
        bit.wrapping_add_signed(dy as isize * 8 * self.stride as isize + dx as isize)
    }

    /// The row above, the row of `bit` and the row below. Each word starts at the column of `bit`,
    /// in its lowest bit, and continues to the right.
    #[inline(always)]
    pub(super) fn rightwards(&self, bit: usize) -> [u64; 3] {
        self.words(bit / 8).map(|word| word >> (bit % 8))
    }

    /// The same three rows, but each word starts in its highest bit and continues to the left.
    #[inline(always)]
    pub(super) fn leftwards(&self, bit: usize) -> [u64; 3] {
        self.words((bit - 8 * (WORD - 1)) / 8).map(|word| word << (7 - bit % 8))
    }

    /// The words above `byte`, at `byte` and below `byte`.
    #[inline(always)]
    fn words(&self, byte: usize) -> [u64; 3] {
        // With indices of 32 bits, the compiler sees that one bounds check covers all three.
        let stride = self.stride as usize;
        let first = (byte - stride) as u32 as usize;
        let word = |at: usize| {
            u64::from_le_bytes(self.bytes[at..at + WORD].try_into().expect("a word's bytes"))
        };
        let below = word(first + 2 * stride);
        [word(first), word(first + stride), below]
    }
}
