//! The four moves.

use std::fmt;

/// Where the **blank** goes.
///
/// ```
/// use statewalk::npuzzle::{Board, Move};
///
/// let board: Board = "1 2/3 0".parse()?;
/// assert_eq!(board.apply(Move::Up), Some("1 0/3 2".parse()?));
/// assert_eq!(board.apply(Move::Up.opposite()), None);
/// assert_eq!(Move::Up.to_string(), "up");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// It is displayed, and with the `serde` feature written, as `up`, `left`, `right` or `down`. For
/// strings of letters, use [`Notation`](super::Notation).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "lowercase"))]
pub enum Move {
    /// The blank changes places with the tile above it.
    Up,
    /// The blank changes places with the tile to its left.
    Left,
    /// The blank changes places with the tile to its right.
    Right,
    /// The blank changes places with the tile below it.
    Down,
}

impl Move {
    /// Every move, in the order that successors come in.
    pub const ALL: [Self; 4] = [Self::Up, Self::Left, Self::Right, Self::Down];

    /// The move that undoes this one, which is also the direction in which the tile slides.
    #[inline]
    #[must_use]
    pub const fn opposite(self) -> Self {
        Self::ALL[3 - self as usize]
    }

    #[inline]
    pub(crate) const fn is_vertical(self) -> bool {
        matches!(self, Self::Up | Self::Down)
    }

    /// The cell the blank goes to from `cell`, unless that is off the board.
    #[inline]
    pub(crate) const fn target(self, cell: usize, rows: usize, cols: usize) -> Option<usize> {
        match self {
            Self::Up if cell >= cols => Some(cell - cols),
            Self::Left if !cell.is_multiple_of(cols) => Some(cell - 1),
            Self::Right if cell % cols + 1 < cols => Some(cell + 1),
            Self::Down if cell + cols < rows * cols => Some(cell + cols),
            _ => None,
        }
    }
}

impl fmt::Display for Move {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Up => "up",
            Self::Left => "left",
            Self::Right => "right",
            Self::Down => "down",
        })
    }
}
