//! The three ways a board is laid out in its sixteen bytes.

use super::Move;

/// Up to 16 cells, four bits each. The blank's place is kept so that a move need not look for it.
#[derive(Clone, Copy)]
#[repr(C, packed(4))]
pub(super) struct Small {
    frame: Frame,
    word: u64,
}

/// The shape and the blank's place, a byte each, in one word so that a move is one addition.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Frame(u32);

impl Frame {
    const NEXT_CELL: u32 = 1;
    const NEXT_COLUMN: u32 = 1 << 8;

    fn new(rows: usize, cols: usize, blank: usize) -> Self {
        Self(u32::from_le_bytes([blank, blank % cols, cols, rows * cols].map(|byte| byte as u8)))
    }

    #[inline(always)]
    fn blank(self) -> u32 {
        self.0 & 0xf
    }

    #[inline(always)]
    fn column(self) -> u32 {
        self.0 >> 8 & 0xff
    }

    #[inline(always)]
    fn cols(self) -> u32 {
        self.0 >> 16 & 0xff
    }

    #[inline(always)]
    fn cells(self) -> u32 {
        self.0 >> 24
    }

    #[inline(always)]
    fn after(self, step: Move) -> Option<Self> {
        let sideways = Self::NEXT_CELL + Self::NEXT_COLUMN;
        match step {
            Move::Up if self.blank() >= self.cols() => Some(Self(self.0 - self.cols())),
            Move::Left if self.column() > 0 => Some(Self(self.0 - sideways)),
            Move::Right if self.column() + 1 < self.cols() => Some(Self(self.0 + sideways)),
            Move::Down if self.blank() + self.cols() < self.cells() => {
                Some(Self(self.0 + self.cols()))
            }
            _ => None,
        }
    }
}

impl Small {
    pub(super) const CELLS: usize = 16;

    pub(super) fn new(rows: usize, cols: usize, blank: usize, tiles: &[u16]) -> Self {
        let word = tiles.iter().rev().fold(0, |word, &tile| word << 4 | u64::from(tile));
        Self { frame: Frame::new(rows, cols, blank), word }
    }

    #[inline]
    pub(super) fn shape(self) -> (usize, usize) {
        ((self.frame.cells() / self.frame.cols()) as usize, self.frame.cols() as usize)
    }

    #[inline(always)]
    pub(super) fn word(self) -> u64 {
        self.word
    }

    #[inline(always)]
    pub(super) fn blank(self) -> usize {
        self.frame.blank() as usize
    }

    #[inline(always)]
    pub(super) fn tile(self, cell: usize) -> u16 {
        (self.word >> (4 * cell) & 0xf) as u16
    }

    #[inline(always)]
    pub(super) fn apply(self, step: Move) -> Option<Self> {
        let frame = self.frame.after(step)?;
        let (from, to) = (frame.blank() as usize, self.blank());
        let tile = u64::from(self.tile(from));
        Some(Self { frame, word: self.word ^ tile << (4 * from) ^ tile << (4 * to) })
    }
}

impl PartialEq for Small {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.word() == other.word() && self.frame == other.frame
    }
}

/// A 5x5 board: five bits for each cell but the last, whose tile is the one left over.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct FiveByFive([u8; 15]);

impl FiveByFive {
    pub(super) const SIDE: usize = 5;
    const LAST: usize = 24;
    /// The lowest bit of each stored cell.
    const LOW_BITS: u128 = ((1 << 120) - 1) / 31;

    pub(super) fn new(tiles: &[u16]) -> Self {
        Self::pack(tiles.iter().rev().fold(0, |bits, &tile| bits << 5 | u128::from(tile)))
    }

    /// Cuts off the last cell.
    #[inline]
    fn pack(bits: u128) -> Self {
        let [bytes @ .., _] = bits.to_le_bytes();
        Self(bytes)
    }

    #[inline]
    pub(super) fn bits(self) -> u128 {
        let mut bytes = [0; 16];
        bytes[..15].copy_from_slice(&self.0);
        u128::from_le_bytes(bytes)
    }

    #[inline]
    pub(super) fn blank(self) -> usize {
        // Taking one from every cell first borrows at the cell that holds zero.
        let zeros = self.bits().wrapping_sub(Self::LOW_BITS) & !self.bits() & Self::LOW_BITS << 4;
        (zeros.trailing_zeros() as usize / 5).min(Self::LAST)
    }

    #[inline]
    pub(super) fn tile(self, cell: usize) -> u16 {
        if cell < Self::LAST {
            return (self.bits() >> (5 * cell) & 31) as u16;
        }
        // The exclusive or of 0 to 24 is 24, so that of the other cells gives this one away.
        let halves = self.bits() as u64 ^ (self.bits() >> 60) as u64;
        let quarters = halves ^ halves >> 30;
        let eighths = quarters ^ quarters >> 15;
        ((eighths ^ eighths >> 5 ^ eighths >> 10) & 31) as u16 ^ 24
    }

    #[inline]
    pub(super) fn apply(self, step: Move) -> Option<Self> {
        let to = self.blank();
        let from = step.target(to, Self::SIDE, Self::SIDE)?;
        let tile = u128::from(self.tile(from));
        Some(Self::pack(self.bits() ^ tile << (5 * from) ^ tile << (5 * to)))
    }
}

/// Any other board, kept behind a pointer.
#[derive(Clone, PartialEq)]
pub(super) struct Large {
    pub(super) rows: usize,
    pub(super) cols: usize,
    pub(super) blank: usize,
    pub(super) tiles: Box<[u16]>,
}

impl Large {
    pub(super) fn apply(&self, step: Move) -> Option<Box<Self>> {
        let blank = step.target(self.blank, self.rows, self.cols)?;
        let mut tiles = self.tiles.clone();
        tiles.swap(self.blank, blank);
        Some(Box::new(Self { blank, tiles, ..*self }))
    }

    pub(super) fn heap_bytes(&self) -> usize {
        /// What an allocator typically adds to each of the two allocations.
        const OVERHEAD: usize = 16;
        size_of::<Self>() + size_of_val(&*self.tiles) + 2 * OVERHEAD
    }
}
