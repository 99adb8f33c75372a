//! The errors for invalid boards, puzzles and moves.

use std::error::Error;
use std::fmt;

use super::layout::MAX_SIDE;
use super::moves::Move;

/// Why a [`Board`](super::Board) or a puzzle could not be created.
///
/// ```
/// use statewalk::npuzzle::{Board, BoardError};
///
/// let error = Board::new(2, 2, [0, 1, 1, 3]).unwrap_err();
/// assert!(matches!(error, BoardError::RepeatedTile { tile: 1, missing: 2, .. }));
/// assert_eq!(error.to_string(), "tile 1 appears more than once and tile 2 is missing");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BoardError {
    /// The shape has fewer than two cells, or a side over
    /// [`Board::MAX_SIDE`](super::Board::MAX_SIDE).
    #[non_exhaustive]
    Shape {
        /// The rows asked for.
        rows: usize,
        /// The columns asked for.
        cols: usize,
    },
    /// The number of tiles differs from the number of cells.
    #[non_exhaustive]
    TileCount {
        /// The number of cells.
        expected: usize,
        /// The number of tiles. Counting stops at one more than `expected`.
        found: usize,
    },
    /// A tile's number is too high for the shape.
    #[non_exhaustive]
    TileOutOfRange {
        /// The tile.
        tile: u16,
        /// The highest tile of this shape.
        highest: u16,
    },
    /// A tile appears more than once.
    #[non_exhaustive]
    RepeatedTile {
        /// The first tile to be repeated.
        tile: u16,
        /// The lowest tile that does not appear.
        missing: u16,
    },
    /// The start and the goal differ in shape.
    #[non_exhaustive]
    ShapeMismatch {
        /// The start's rows and columns.
        start: (usize, usize),
        /// The goal's rows and columns.
        goal: (usize, usize),
    },
}

impl fmt::Display for BoardError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = |tile| if tile == 0 { "the blank (0)".into() } else { format!("tile {tile}") };
        match *self {
            Self::Shape { rows, cols } => write!(
                formatter,
                "a board has at least 2 cells and at most {MAX_SIDE} rows or columns, not {rows}x{cols}"
            ),
            Self::TileCount { expected, found } if found > expected => {
                write!(formatter, "the board has {expected} cells but more tiles")
            }
            Self::TileCount { expected, found } => {
                write!(formatter, "the board has {expected} cells but only {found} tiles")
            }
            Self::TileOutOfRange { tile, highest } => write!(
                formatter,
                "tile {tile} is out of range: tiles run from 1 to {highest}, and the blank is 0"
            ),
            Self::RepeatedTile { tile, missing } => write!(
                formatter,
                "{} appears more than once and {} is missing",
                name(tile),
                name(missing)
            ),
            Self::ShapeMismatch { start, goal } => write!(
                formatter,
                "the start is {}x{} but the goal is {}x{}",
                start.0, start.1, goal.0, goal.1
            ),
        }
    }
}

impl Error for BoardError {}

/// The move at which [`Board::apply_all`](super::Board::apply_all) would take the blank off the edge.
///
/// ```
/// use statewalk::npuzzle::{Board, Move};
///
/// let board: Board = "1 2/3 0".parse()?;
/// let error = board.apply_all(&[Move::Left, Move::Down]).unwrap_err();
/// assert_eq!((error.index, error.step), (1, Move::Down));
/// assert_eq!(error.to_string(), "the move at index 1 is illegal: the blank cannot go down");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct IllegalMove {
    /// Its place among the moves, counted from 0.
    pub index: usize,
    /// The move.
    pub step: Move,
}

impl fmt::Display for IllegalMove {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { index, step } = self;
        write!(formatter, "the move at index {index} is illegal: the blank cannot go {step}")
    }
}

impl Error for IllegalMove {}
