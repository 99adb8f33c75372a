//! The goals that have names.

use super::board::Board;
use super::error::BoardError;

/// A named arrangement of the tiles. Any other [`Board`] serves as a goal too.
///
/// ```
/// use statewalk::npuzzle::Goal;
///
/// assert_eq!(Goal::Snail.board(3, 3)?, "1 2 3/8 0 4/7 6 5".parse()?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Goal {
    /// `1 2 3/4 5 6/7 8 0`, as the toy is sold.
    #[default]
    BlankLast,
    /// `0 1 2/3 4 5/6 7 8`, as research papers have it.
    BlankFirst,
    /// `1 2 3/8 0 4/7 6 5`: a clockwise spiral that ends in the blank.
    Snail,
}

impl Goal {
    /// This goal on a board of the given shape.
    ///
    /// # Errors
    ///
    /// If no board may have that shape.
    #[inline]
    pub fn board(self, rows: usize, cols: usize) -> Result<Board, BoardError> {
        let cells = Board::cell_count(rows, cols)? as u16;
        let blank_last = (1..cells).chain([0]);
        let tiles = match self {
            Self::BlankLast => blank_last.collect(),
            Self::BlankFirst => (0..cells).collect(),
            Self::Snail => {
                let mut tiles = vec![0; rows * cols];
                for (cell, tile) in spiral(rows, cols).zip(blank_last) {
                    tiles[cell] = tile;
                }
                tiles
            }
        };
        Ok(Board::from_permutation(rows, cols, tiles))
    }
}

/// The cells, clockwise and inwards from the top left.
fn spiral(rows: usize, cols: usize) -> impl Iterator<Item = usize> {
    // Each turn leaves one row or one column fewer to walk.
    let legs = (0..).flat_map(move |turn: usize| {
        let length = if turn.is_multiple_of(2) { cols } else { rows - 1 };
        let stride = [1, cols as isize, -1, -(cols as isize)][turn % 4];
        std::iter::repeat_n(stride, length.saturating_sub(turn / 2))
    });
    legs.take(rows * cols).scan(-1, |cell, stride| {
        *cell += stride;
        Some(*cell as usize)
    })
}
