//! A start and a goal, as a search problem.

use std::fmt;

use super::board::Board;
use super::error::BoardError;
use super::layout::{OnwardMoves, Small};
use super::moves::Move;
use super::solvability::is_solvable;
use crate::problem::{Problem, Reversible};

/// The problem of sliding one [`Board`] into another. Every move costs 1.
///
/// ```
/// use statewalk::npuzzle::{Board, Goal, NPuzzle};
///
/// let start: Board = "1 3 4/8 0 2/7 6 5".parse()?;
/// assert!(!NPuzzle::new(start.clone(), Goal::BlankLast.board(3, 3)?)?.is_solvable());
/// assert!(NPuzzle::new(start, Goal::Snail.board(3, 3)?)?.is_solvable());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct NPuzzle {
    start: Board,
    goal: Board,
    is_solvable: bool,
    /// The row and column of each cell, to spare a division.
    places: Vec<Place>,
    /// Where the goal has each tile.
    homes: Vec<Place>,
    /// `distance` by tile and cell, for small boards.
    small_distances: [[u8; Small::CELLS]; Small::CELLS],
    onward: OnwardMoves,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Place {
    pub(super) row: u8,
    pub(super) column: u8,
}

impl NPuzzle {
    /// Pairs a start with a goal. An unsolvable pair is a puzzle too, which every strategy answers
    /// at once with [`NoSolution`](crate::SearchError::NoSolution).
    ///
    /// # Errors
    ///
    /// If the two differ in shape.
    #[inline]
    pub fn new(start: Board, goal: Board) -> Result<Self, BoardError> {
        if start.shape() != goal.shape() {
            return Err(BoardError::ShapeMismatch { start: start.shape(), goal: goal.shape() });
        }
        Ok(Self::of_one_shape(start, goal))
    }

    #[inline]
    fn of_one_shape(start: Board, goal: Board) -> Self {
        let (rows, cols) = (goal.rows() as u8, goal.cols() as u8);
        let places: Vec<Place> =
            (0..rows).flat_map(|row| (0..cols).map(move |column| Place { row, column })).collect();
        let homes = goal.cells_by_tile().iter().map(|&cell| places[usize::from(cell)]).collect();
        let mut puzzle = Self {
            is_solvable: is_solvable(&start, &goal),
            start,
            goal,
            places,
            homes,
            small_distances: Default::default(),
            onward: OnwardMoves::new(rows.into(), cols.into()),
        };
        if puzzle.places.len() <= Small::CELLS {
            for tile in 1..puzzle.places.len() {
                for cell in 0..puzzle.places.len() {
                    puzzle.small_distances[tile][cell] = puzzle.distance(tile as u16, cell) as u8;
                }
            }
        }
        puzzle
    }

    /// The board to begin from.
    pub fn start(&self) -> &Board {
        &self.start
    }

    /// The board to reach.
    pub fn goal(&self) -> &Board {
        &self.goal
    }

    /// Whether the goal can be reached, which is known without searching.
    pub fn is_solvable(&self) -> bool {
        self.is_solvable
    }

    #[inline]
    pub(super) fn place(&self, cell: usize) -> Place {
        self.places[cell]
    }

    #[inline]
    pub(super) fn home(&self, tile: u16) -> Place {
        self.homes[usize::from(tile)]
    }

    /// How many rows and columns `cell` is from where `tile` belongs.
    #[inline]
    pub(super) fn distance(&self, tile: u16, cell: usize) -> u32 {
        let (place, home) = (self.place(cell), self.home(tile));
        u32::from(place.row.abs_diff(home.row)) + u32::from(place.column.abs_diff(home.column))
    }

    /// `distance` in one lookup, on a small board. Zero for the blank.
    #[inline(always)]
    pub(super) fn small_distance(&self, tile: u16, cell: usize) -> u32 {
        self.small_distances[usize::from(tile)][cell].into()
    }
}

impl Problem for NPuzzle {
    type State = Board;
    type Action = Move;
    type Cost = u32;

    fn starts(&self) -> Vec<Board> {
        vec![self.start.clone()]
    }

    #[inline(always)]
    fn is_goal(&self, board: &Board) -> bool {
        *board == self.goal
    }

    #[inline(always)]
    fn successors(&self, board: &Board, mut emit: impl FnMut(Move, Board, u32)) {
        board.for_each_child(
            #[inline(always)]
            |step, child| emit(step, child, 1),
        );
    }

    #[inline(always)]
    fn onward_successors(
        &self,
        board: &Board,
        &arrival: &Move,
        mut emit: impl FnMut(Move, Board, u32),
    ) -> bool {
        let Some(board) = board.as_small() else { return false };
        self.onward.for_each(
            board,
            arrival,
            #[inline(always)]
            |step, child| emit(step, Board::from_small(child), 1),
        );
        true
    }

    #[inline]
    fn prunes_only_step_back(&self) -> bool {
        true
    }

    fn is_known_unsolvable(&self) -> bool {
        !self.is_solvable
    }

    #[inline]
    fn heap_bytes(&self, board: &Board) -> usize {
        board.heap_bytes()
    }
}

impl Reversible for NPuzzle {
    type Reversed = Self;

    #[inline]
    fn reversed(&self) -> Self {
        Self::of_one_shape(self.goal.clone(), self.start.clone())
    }
}

impl fmt::Debug for NPuzzle {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("NPuzzle");
        fields.field("start", &self.start).field("goal", &self.goal).finish()
    }
}
