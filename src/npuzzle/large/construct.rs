//! A first solution, without search.

use std::time::Duration;

use super::permutation::Permutation;
use super::point::Point;
use super::reduction::{Routes, reduce};
use super::transport::{Spend, transport};
use crate::error::{SearchError, StopReason};
use crate::npuzzle::moves::Move;
use crate::npuzzle::puzzle::NPuzzle;

/// The approximate time of a hurried reduction, for each unit of Manhattan distance and for each
/// tile.
const HURRIED_STEP: Duration = Duration::from_nanos(30);
const HURRIED_TILE: Duration = Duration::from_micros(1);
/// Hurrying saves only milliseconds unless the cells times the longer side reach this value.
const HURRY_FROM: usize = 70 * 70 * 70;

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
    construct(puzzle, &mut |_| false)
}

/// Builds a first solution. `is_late` receives the time that finishing with hurried routes would
/// take. Once it returns `true`, the rest is solved that way.
#[inline]
pub(super) fn construct(
    puzzle: &NPuzzle,
    is_late: &mut dyn FnMut(Duration) -> bool,
) -> Result<Vec<Move>, SearchError> {
    if !puzzle.is_solvable() {
        return Err(SearchError::NoSolution);
    }
    let (mut board, mut moves) = (Permutation::new(puzzle), Vec::new());
    let cells = board.size().area();
    let is_large = cells * board.size().row.max(board.size().column) as usize >= HURRY_FROM;
    let spend = &mut |_, distance| {
        let time = HURRIED_STEP * distance as u32 + HURRIED_TILE * cells as u32;
        if is_large && is_late(time) { Err(StopReason::Time) } else { Ok(()) }
    };
    if shrink(&mut board, &mut moves, |_| false, 0, spend).is_err() {
        reduce(&mut board, &mut moves, Routes::Hurried, |_, _| false);
    }
    Ok(moves)
}

/// Solves outer rows and columns until the rest of `board` is solved or `is_small` accepts its
/// size.
///
/// Reduction pushes the tiles in its way ahead of it, so transport runs again after every few
/// lines.
pub(super) fn shrink(
    board: &mut Permutation,
    moves: &mut Vec<Move>,
    is_small: impl Fn(Point) -> bool,
    seed: u64,
    spend: Spend<'_>,
) -> Result<(), StopReason> {
    const LINES: usize = 4;
    while !is_small(board.size()) && board.distance() > 0 {
        transport(board, moves, 0.0, seed, spend)?;
        reduce(board, moves, Routes::Careful, |size, lines| is_small(size) || lines >= LINES);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::npuzzle::{Goal, RandomBoards};

    #[test]
    fn a_hurried_reduction_solves_any_shape_and_goal_wherever_it_takes_over() {
        let sides = [1, 2, 3, 4, 5, 6, 9, 14];
        for (rows, cols) in sides.into_iter().flat_map(|rows| sides.map(|cols| (rows, cols))) {
            let Ok(ordered) = Goal::BlankLast.board(rows, cols) else { continue };
            let mut boards = RandomBoards::new(ordered, 0);
            for crossings in 0..30 {
                let puzzle = NPuzzle::new(boards.solvable(), boards.solvable()).unwrap();
                let (mut board, mut moves) = (Permutation::new(&puzzle), Vec::new());
                let mut left = 0..crossings;
                let spend = &mut |_, _| left.next().map(drop).ok_or(StopReason::Time);
                _ = shrink(&mut board, &mut moves, |_| false, 0, spend);
                reduce(&mut board, &mut moves, Routes::Hurried, |_, _| false);
                assert_eq!(puzzle.start().apply_all(&moves).as_ref(), Ok(puzzle.goal()));
            }
        }
    }
}
