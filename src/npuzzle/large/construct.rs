//! A first solution, without search.

use super::permutation::Permutation;
use super::reduction::reduce;
use super::transport::transport;
use crate::error::SearchError;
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
pub fn construct_solution(puzzle: &NPuzzle) -> Result<Vec<Move>, SearchError> {
    if !puzzle.is_solvable() {
        return Err(SearchError::NoSolution);
    }
    let (mut board, mut moves) = (Permutation::new(puzzle), Vec::new());
    transport(&mut board, &mut moves, 0.0, 0, &mut |_| Ok(()))?;
    reduce(board, &mut moves, |_, _| false);
    Ok(moves)
}
