//! Cells, and the directions between them.

use std::f64::consts::SQRT_2;

/// A column and a row, `(x, y)`, counted from zero at the top left.
pub type Cell = (u32, u32);

/// The direction of one step. North is up, towards row 0.
///
/// ```
/// use statewalk::grid::Direction;
///
/// assert_eq!(Direction::NorthEast.offset(), (1, -1));
/// assert_eq!(Direction::NorthEast.opposite(), Direction::SouthWest);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[allow(missing_docs, reason = "the points of the compass")]
pub enum Direction {
    North,
    NorthEast,
    East,
    SouthEast,
    South,
    SouthWest,
    West,
    NorthWest,
}

impl Direction {
    /// All eight, clockwise from north.
    pub const ALL: [Self; 8] = {
        use Direction::*;
        [North, NorthEast, East, SouthEast, South, SouthWest, West, NorthWest]
    };

    /// What a step adds to `(x, y)`.
    #[inline(always)]
    pub const fn offset(self) -> (i32, i32) {
        const OFFSETS: [(i32, i32); 8] =
            [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)];
        OFFSETS[self as usize]
    }

    /// The direction that undoes this one.
    #[inline]
    pub const fn opposite(self) -> Self {
        self.turned(4)
    }

    /// This direction, turned clockwise by `eighths` eighths of a full turn.
    #[inline(always)]
    pub(super) const fn turned(self, eighths: i8) -> Self {
        Self::ALL[(self as i8 + eighths) as usize % 8]
    }

    #[inline(always)]
    pub(super) const fn is_diagonal(self) -> bool {
        self as u8 % 2 == 1
    }

    #[inline(always)]
    pub(super) const fn length(self) -> f64 {
        [1.0, SQRT_2][self.is_diagonal() as usize]
    }

    /// The cell that is `steps` steps from `(x, y)` in this direction.
    #[inline(always)]
    pub(super) fn walk(self, (x, y): Cell, steps: u32) -> Cell {
        let (dx, dy) = self.offset();
        (x.wrapping_add_signed(dx * steps as i32), y.wrapping_add_signed(dy * steps as i32))
    }

    /// The first step from one cell to another, when diagonal steps come first.
    #[inline]
    pub(super) fn towards(from: Cell, to: Cell) -> Option<Self> {
        let offset = (to.0.cmp(&from.0) as i32, to.1.cmp(&from.1) as i32);
        Self::ALL.into_iter().find(|direction| direction.offset() == offset)
    }
}

/// A set of directions, a bit for each.
#[derive(Clone, Copy)]
pub(super) struct Directions(pub(super) u8);

impl Directions {
    pub(super) const NONE: Self = Self(0);

    #[inline(always)]
    pub(super) const fn contains(self, direction: Direction) -> bool {
        self.0 >> direction as u8 & 1 == 1
    }

    #[inline(always)]
    pub(super) const fn with(self, direction: Direction, is_wanted: bool) -> Self {
        Self(self.0 | (is_wanted as u8) << direction as u8)
    }
}

impl Iterator for Directions {
    type Item = Direction;

    #[inline(always)]
    fn next(&mut self) -> Option<Direction> {
        let next = *Direction::ALL.get(self.0.trailing_zeros() as usize)?;
        self.0 &= self.0 - 1;
        Some(next)
    }
}

/// The cells from `first` to `last`, row by row.
pub(super) fn rectangle(first: Cell, last: Cell) -> impl Iterator<Item = Cell> {
    (first.1..last.1 + 1).flat_map(move |y| (first.0..last.0 + 1).map(move |x| (x, y)))
}
