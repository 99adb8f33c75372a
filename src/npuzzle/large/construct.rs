//! A first solution, without search.

use super::permutation::Permutation;
use super::point::Point;
use super::reduction::reduce;
use super::transport::transport;
use crate::error::{SearchError, StopReason};
use crate::npuzzle::moves::Move;
use crate::npuzzle::puzzle::NPuzzle;

/// Solves any solvable puzzle quickly, though not in the fewest moves. It needs memory only for
/// the board and the moves. [`Shortener`](crate::npuzzle::Shortener) starts from this
/// answer and improves it.
///
/// ```
/// use statewalk::npuzzle::{Goal, NPuzzle, RandomBoards, construct_solution};
///
/// let goal = Goal::Snail.board(20, 30)?;
/// let puzzle = NPuzzle::new(RandomBoards::new(goal.clone(), 1).solvable(), goal)?;
/// let moves = construct_solution(&puzzle)?;
/// assert_eq!(puzzle.start().apply_all(&moves).as_ref(), Ok(puzzle.goal()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// [`SearchError::NoSolution`], if the puzzle is unsolvable.
#[inline]
pub fn construct_solution(puzzle: &NPuzzle) -> Result<Vec<Move>, SearchError> {
    if !puzzle.is_solvable() {
        return Err(SearchError::NoSolution);
    }
    let mut moves = Vec::new();
    shrink(Permutation::new(puzzle), &mut moves, |_| false, 0, &mut |_| Ok(()))?;
    Ok(moves)
}

/// Finishes outer lines until what is left `is_small`, and returns that, or `None` once all is solved.
///
/// Reduction pushes the tiles in its way ahead of it, so transport takes a turn every few lines.
pub(super) fn shrink(
    mut board: Permutation,
    moves: &mut Vec<Move>,
    is_small: impl Fn(Point) -> bool,
    seed: u64,
    spend: &mut dyn FnMut(usize) -> Result<(), StopReason>,
) -> Result<Option<Permutation>, StopReason> {
    const LINES: usize = 4;
    while !is_small(board.size()) {
        transport(&mut board, moves, 0.0, seed, spend)?;
        match reduce(board, moves, |size, lines| is_small(size) || lines >= LINES) {
            Some(rest) => board = rest,
            None => return Ok(None),
        }
    }
    Ok(Some(board))
}
