//! The three ways a board is laid out in its sixteen bytes.

use std::num::NonZeroU64;

use super::moves::Move;

/// The most rows or columns. Each count then fits in a byte.
pub(super) const MAX_SIDE: usize = 255;

/// A [`Small`] or a [`FiveByFive`] board as two plain words, which is what the compiler keeps in
/// registers and compares fastest. `head` is never zero, which leaves room for a [`Large`] one.
#[derive(Clone, Copy, PartialEq, Hash)]
pub(super) struct Packed {
    word: u64,
    head: NonZeroU64,
}

/// A board in whichever layout it has.
pub(super) enum View<'a> {
    Small(Small),
    FiveByFive(FiveByFive),
    Large(&'a Large),
}

impl Packed {
    const SMALL: NonZeroU64 = NonZeroU64::new(1 << 32).unwrap();
    const FIVE_BY_FIVE: NonZeroU64 = NonZeroU64::new(1 << 63).unwrap();

    #[inline(always)]
    pub(super) fn view(self) -> View<'static> {
        let Self { word, head } = self;
        if head < Self::FIVE_BY_FIVE {
            View::Small(Small { frame: Frame(head.get() as u32), word })
        } else {
            View::FiveByFive(FiveByFive(u128::from(head.get()) << 64 | u128::from(word)))
        }
    }
}

impl From<Small> for Packed {
    #[inline(always)]
    fn from(Small { frame, word }: Small) -> Self {
        Self { word, head: Self::SMALL | u64::from(frame.0) }
    }
}

impl From<FiveByFive> for Packed {
    #[inline(always)]
    fn from(FiveByFive(bits): FiveByFive) -> Self {
        Self { word: bits as u64, head: Self::FIVE_BY_FIVE | (bits >> 64) as u64 }
    }
}

/// Up to 16 cells, four bits each. The blank's place is kept so that a move need not look for it.
#[derive(Clone, Copy)]
pub(super) struct Small {
    frame: Frame,
    word: u64,
}

/// The shape and the blank's place, a byte each, in one word so that a move is one addition.
#[derive(Clone, Copy)]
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

    #[cfg(feature = "disk")]
    #[inline(always)]
    pub(super) fn word(self) -> u64 {
        self.word
    }

    /// The board of this shape that has the tiles of `word`.
    #[cfg(feature = "disk")]
    #[inline(always)]
    pub(super) fn with_word(self, word: u64) -> Self {
        const LOW_BITS: u64 = u64::MAX / 15;
        // Taking one from every cell first borrows at the cell that holds zero.
        let blank = (word.wrapping_sub(LOW_BITS) & !word & LOW_BITS << 3).trailing_zeros() / 4;
        let place = blank * Frame::NEXT_CELL + blank % self.frame.cols() * Frame::NEXT_COLUMN;
        Self { frame: Frame(self.frame.0 & !0xffff | place), word }
    }

    #[inline]
    pub(super) fn shape(self) -> (usize, usize) {
        ((self.frame.cells() / self.frame.cols()) as usize, self.frame.cols() as usize)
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
        Some(self.slide(self.frame.after(step)?))
    }

    /// The board with its blank moved to where `frame` has it.
    #[inline(always)]
    fn slide(self, frame: Frame) -> Self {
        let (from, to) = (frame.blank() as usize, self.blank());
        let tile = u64::from(self.tile(from));
        Self { frame, word: self.word ^ tile << (4 * from) ^ tile << (4 * to) }
    }
}

/// For each cell of the blank and the move that brought it there, the moves that do not undo that.
/// With this table, a depth-first search has one branch to predict instead of eight.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct OnwardMoves([[u64; 4]; Small::CELLS]);

impl OnwardMoves {
    /// A word lists its moves from the low end. Each has the blank's two bytes of the [`Frame`] after
    /// it, then two bits for the move, then a set bit.
    const BITS: u32 = 20;

    /// Empty unless the shape is that of a small board.
    pub(super) fn new(rows: usize, cols: usize) -> Self {
        let mut table = [[0; 4]; Small::CELLS];
        for (blank, by_arrival) in table.iter_mut().enumerate().take(rows * cols) {
            for step in Move::ALL.into_iter().rev().filter(|_| rows * cols <= Small::CELLS) {
                let Some(frame) = Frame::new(rows, cols, blank).after(step) else { continue };
                for arrival in Move::ALL.into_iter().filter(|&arrival| arrival != step.opposite()) {
                    let list = &mut by_arrival[arrival as usize];
                    *list =
                        *list << Self::BITS | (4 | step as u64) << 16 | u64::from(frame.0 as u16);
                }
            }
        }
        Self(table)
    }

    /// Calls `emit` with each move from `board` but the one that undoes `arrival`.
    #[inline(always)]
    pub(super) fn for_each(&self, board: Small, arrival: Move, mut emit: impl FnMut(Move, Small)) {
        let mut list = self.0[board.blank()][arrival as usize];
        while list != 0 {
            let frame = Frame(board.frame.0 & !0xffff | u32::from(list as u16));
            let step = match list >> 16 & 3 {
                0 => Move::Up,
                1 => Move::Left,
                2 => Move::Right,
                _ => Move::Down,
            };
            emit(step, board.slide(frame));
            list >>= Self::BITS;
        }
    }
}

/// A 5x5 board, five bits a cell. The three bits left over mean nothing.
#[derive(Clone, Copy)]
pub(super) struct FiveByFive(u128);

impl FiveByFive {
    pub(super) const SIDE: usize = 5;
    /// The lowest bit of each cell.
    const LOW_BITS: u128 = ((1 << 125) - 1) / 31;

    pub(super) fn new(tiles: &[u16]) -> Self {
        Self(tiles.iter().rev().fold(0, |bits, &tile| bits << 5 | u128::from(tile)))
    }

    #[inline]
    pub(super) fn blank(self) -> usize {
        // Taking one from every cell first borrows at the cell that holds zero.
        let zeros = self.0.wrapping_sub(Self::LOW_BITS) & !self.0 & Self::LOW_BITS << 4;
        zeros.trailing_zeros() as usize / 5
    }

    #[inline]
    pub(super) fn tile(self, cell: usize) -> u16 {
        (self.0 >> (5 * cell) & 31) as u16
    }

    #[inline]
    pub(super) fn apply(self, step: Move) -> Option<Self> {
        let to = self.blank();
        let from = step.target(to, Self::SIDE, Self::SIDE)?;
        let tile = u128::from(self.tile(from));
        Some(Self(self.0 ^ tile << (5 * from) ^ tile << (5 * to)))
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
