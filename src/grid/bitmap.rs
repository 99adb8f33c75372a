//! A bit for each cell, read a word at a time.

use super::cell::Cell;
use super::movement::Neighbourhood;

/// Rows of bits, set where a cell is free. Walls surround them, so no scan needs to test for an edge.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Bitmap {
    bytes: Vec<u8>,
    /// The bytes of a row, with at least one bit to spare.
    stride: usize,
    pub(super) width: u32,
    pub(super) height: u32,
}

/// So many cells beyond the first are in a word that is read from any bit.
pub(super) const SPAN: u32 = 56;

/// The bytes of a word, which lie unused at each end so that one can be read from any cell.
const WORD: usize = 8;

impl Bitmap {
    /// All walls.
    pub(super) fn new(width: u32, height: u32) -> Self {
        let stride = width as usize / 8 + 1;
        Self { bytes: vec![0; (height as usize + 2) * stride + 2 * WORD], stride, width, height }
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
        let bit = self.bit(cell) - 1;
        let [above, row, below] = self.words(bit / 8).map(|word| (word >> (bit % 8)) as u16 & 7);
        Neighbourhood(above | row << 3 | below << 6)
    }

    /// The row of `cell` between those above and below it, from `cell` in bit 0 to the right.
    #[inline(always)]
    pub(super) fn rightwards(&self, cell: Cell) -> [u64; 3] {
        let bit = self.bit(cell);
        self.words(bit / 8).map(|word| word >> (bit % 8))
    }

    /// The same three rows, from `cell` in bit 63 to the left.
    #[inline(always)]
    pub(super) fn leftwards(&self, cell: Cell) -> [u64; 3] {
        let bit = self.bit(cell);
        self.words(bit / 8 + 1 - WORD).map(|word| word << (7 - bit % 8))
    }

    #[inline(always)]
    fn bit(&self, (x, y): Cell) -> usize {
        8 * (WORD + (y as usize + 1) * self.stride) + x as usize
    }

    /// The word that begins at `byte`, between those above and below it.
    #[inline(always)]
    fn words(&self, byte: usize) -> [u64; 3] {
        let word = |at: usize| {
            u64::from_le_bytes(self.bytes[at..at + WORD].try_into().expect("a word's bytes"))
        };
        [word(byte - self.stride), word(byte), word(byte + self.stride)]
    }
}
