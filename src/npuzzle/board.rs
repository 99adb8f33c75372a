//! A rectangle of tiles.

use std::borrow::Borrow;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::mem;

use super::error::{BoardError, IllegalMove};
use super::layout::{self, FiveByFive, Large, Packed, Small, View};
use super::moves::Move;

/// A rectangle of numbered tiles and one blank, written 0.
///
/// Boards of up to 16 cells, and 5x5 ones, take sixteen bytes and never allocate.
///
/// ```
/// use statewalk::npuzzle::{Board, Move};
///
/// let board = Board::new(2, 3, [1, 2, 3, 4, 0, 5])?;
/// assert_eq!(board, "1 2 3/4 0 5".parse()?);
///
/// let solved = board.apply(Move::Right).unwrap();
/// assert!(solved.tiles().eq([1, 2, 3, 4, 5, 0]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// With the `serde` feature it is a struct of `rows`, `cols` and `tiles`. Deserializing makes the
/// same checks as [`new`](Self::new).
#[derive(Clone)]
pub struct Board(Layout);

#[derive(Clone)]
enum Layout {
    Packed(Packed),
    Large(Box<Large>),
}

#[cfg(target_pointer_width = "64")]
const _: () = assert!(size_of::<Board>() == 16);

impl Board {
    /// The most rows, or columns, that a board can have.
    pub const MAX_SIDE: usize = layout::MAX_SIDE;

    /// Makes a board from its tiles, row by row.
    ///
    /// # Errors
    ///
    /// If the shape has fewer than two cells or a side over [`MAX_SIDE`](Self::MAX_SIDE), or the
    /// tiles do not contain each number below `rows * cols` exactly once.
    pub fn new(
        rows: usize,
        cols: usize,
        tiles: impl IntoIterator<Item = impl Borrow<u16>>,
    ) -> Result<Self, BoardError> {
        let cells = Self::cell_count(rows, cols)?;
        let tiles: Vec<u16> =
            tiles.into_iter().take(cells + 1).map(|tile| *tile.borrow()).collect();
        if tiles.len() != cells {
            return Err(BoardError::TileCount { expected: cells, found: tiles.len() });
        }
        check_permutation(&tiles)?;
        Ok(Self::from_permutation(rows, cols, tiles))
    }

    /// The number of cells in a shape, if a board may have it.
    pub(crate) fn cell_count(rows: usize, cols: usize) -> Result<usize, BoardError> {
        if rows > Self::MAX_SIDE || cols > Self::MAX_SIDE || rows * cols < 2 {
            return Err(BoardError::Shape { rows, cols });
        }
        Ok(rows * cols)
    }

    /// Makes a board from a shape and tiles that are known to be valid.
    pub(crate) fn from_permutation(rows: usize, cols: usize, tiles: Vec<u16>) -> Self {
        let blank = tiles.iter().take_while(|&&tile| tile != 0).count();
        Self(if tiles.len() <= Small::CELLS {
            Layout::Packed(Small::new(rows, cols, blank, &tiles).into())
        } else if [rows, cols] == [FiveByFive::SIDE; 2] {
            Layout::Packed(FiveByFive::new(&tiles).into())
        } else {
            Layout::Large(Box::new(Large { rows, cols, blank, tiles: tiles.into() }))
        })
    }

    /// The number of rows.
    #[inline]
    pub fn rows(&self) -> usize {
        self.shape().0
    }

    /// The number of columns.
    #[inline]
    pub fn cols(&self) -> usize {
        self.shape().1
    }

    /// The tiles, row by row, with 0 for the blank.
    #[inline]
    pub fn tiles(&self) -> impl ExactSizeIterator<Item = u16> + DoubleEndedIterator + Clone {
        (0..self.rows() * self.cols()).map(|cell| self.tile(cell))
    }

    /// The board after a move, or `None` if that would take the blank off the edge.
    #[inline]
    #[must_use]
    pub fn apply(&self, step: Move) -> Option<Self> {
        Some(Self(match self.view() {
            View::Small(board) => Layout::Packed(board.apply(step)?.into()),
            View::FiveByFive(board) => Layout::Packed(board.apply(step)?.into()),
            View::Large(board) => Layout::Large(board.apply(step)?),
        }))
    }

    /// The board after all of `moves`. Unlike repeated [`apply`](Self::apply), it copies the board
    /// only once.
    ///
    /// ```
    /// use statewalk::npuzzle::{Board, Move};
    ///
    /// let board: Board = "1 2/3 0".parse()?;
    /// assert_eq!(board.apply_all(&[Move::Up, Move::Left])?, "0 1/3 2".parse()?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The first move that would take the blank off the edge.
    pub fn apply_all(&self, moves: &[Move]) -> Result<Self, IllegalMove> {
        self.replay(moves, drop)
    }

    /// The number of the tile that each of `moves` slides.
    ///
    /// ```
    /// use statewalk::npuzzle::{Board, Move};
    ///
    /// let board: Board = "1 2/3 0".parse()?;
    /// assert_eq!(board.moved_tiles(&[Move::Up, Move::Left])?, [2, 1]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The first move that would take the blank off the edge.
    pub fn moved_tiles(&self, moves: &[Move]) -> Result<Vec<u16>, IllegalMove> {
        let mut moved = Vec::with_capacity(moves.len());
        self.replay(moves, |tile| moved.push(tile))?;
        Ok(moved)
    }

    fn replay(&self, moves: &[Move], mut slid: impl FnMut(u16)) -> Result<Self, IllegalMove> {
        let (rows, cols) = self.shape();
        let mut tiles: Vec<u16> = self.tiles().collect();
        let mut blank = self.blank();
        for (index, &step) in moves.iter().enumerate() {
            let target = step.target(blank, rows, cols).ok_or(IllegalMove { index, step })?;
            slid(tiles[target]);
            tiles.swap(mem::replace(&mut blank, target), target);
        }
        Ok(Self::from_permutation(rows, cols, tiles))
    }

    #[inline(always)]
    fn view(&self) -> View<'_> {
        match &self.0 {
            Layout::Packed(board) => board.view(),
            Layout::Large(board) => View::Large(board),
        }
    }

    /// Rows and columns.
    #[inline]
    pub(crate) fn shape(&self) -> (usize, usize) {
        match self.view() {
            View::Small(board) => board.shape(),
            View::FiveByFive(_) => (FiveByFive::SIDE, FiveByFive::SIDE),
            View::Large(board) => (board.rows, board.cols),
        }
    }

    /// The blank's cell, counted row by row.
    #[inline(always)]
    pub(crate) fn blank(&self) -> usize {
        match self.view() {
            View::Small(board) => board.blank(),
            View::FiveByFive(board) => board.blank(),
            View::Large(board) => board.blank,
        }
    }

    /// The tile in `cell`, which must be on the board.
    #[inline(always)]
    pub(crate) fn tile(&self, cell: usize) -> u16 {
        match self.view() {
            View::Small(board) => board.tile(cell),
            View::FiveByFive(board) => board.tile(cell),
            View::Large(board) => board.tiles[cell],
        }
    }

    /// The cell of each tile.
    pub(crate) fn cells_by_tile(&self) -> Vec<u16> {
        let mut cells = vec![0; self.tiles().len()];
        for (tile, cell) in self.tiles().zip(0..) {
            cells[usize::from(tile)] = cell;
        }
        cells
    }

    #[inline(always)]
    pub(super) fn as_small(&self) -> Option<Small> {
        match self.view() {
            View::Small(board) => Some(board),
            _ => None,
        }
    }

    #[inline(always)]
    pub(super) fn from_small(board: Small) -> Self {
        Self(Layout::Packed(board.into()))
    }

    /// Calls `emit` with each legal move and the board after it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn for_each_child(&self, mut emit: impl FnMut(Move, Self)) {
        let Some(board) = self.as_small() else {
            for step in Move::ALL {
                if let Some(child) = self.apply(step) {
                    emit(step, child);
                }
            }
            return;
        };
        // The loop is unrolled, so that the caller's work on each child is compiled for a known
        // layout and direction.
        if let Some(child) = board.apply(Move::Up) {
            emit(Move::Up, Self::from_small(child));
        }
        if let Some(child) = board.apply(Move::Left) {
            emit(Move::Left, Self::from_small(child));
        }
        if let Some(child) = board.apply(Move::Right) {
            emit(Move::Right, Self::from_small(child));
        }
        if let Some(child) = board.apply(Move::Down) {
            emit(Move::Down, Self::from_small(child));
        }
    }

    #[inline]
    pub(super) fn heap_bytes(&self) -> usize {
        match self.view() {
            View::Large(board) => board.heap_bytes(),
            _ => 0,
        }
    }
}

fn check_permutation(tiles: &[u16]) -> Result<(), BoardError> {
    let mut is_seen = vec![false; tiles.len()];
    let mut repeated = None;
    for &tile in tiles {
        let Some(is_seen) = is_seen.get_mut(usize::from(tile)) else {
            return Err(BoardError::TileOutOfRange { tile, highest: tiles.len() as u16 - 1 });
        };
        if mem::replace(is_seen, true) {
            repeated.get_or_insert(tile);
        }
    }
    match repeated.zip(is_seen.iter().position(|is_seen| !is_seen)) {
        Some((tile, missing)) => Err(BoardError::RepeatedTile { tile, missing: missing as u16 }),
        None => Ok(()),
    }
}

impl PartialEq for Board {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        match (&self.0, &other.0) {
            (Layout::Packed(left), Layout::Packed(right)) => left == right,
            (Layout::Large(left), Layout::Large(right)) => left == right,
            _ => false,
        }
    }
}

impl Eq for Board {}

impl Hash for Board {
    #[inline(always)]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        match &self.0 {
            Layout::Packed(board) => board.hash(hasher),
            Layout::Large(board) => board.tiles.hash(hasher),
        }
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (cell, tile) in self.tiles().enumerate() {
            let before = match cell {
                0 => "Board(",
                _ if cell % self.cols() == 0 => "/",
                _ => " ",
            };
            write!(formatter, "{before}{tile}")?;
        }
        formatter.write_str(")")
    }
}
