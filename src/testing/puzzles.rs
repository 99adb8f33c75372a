//! Random boards and puzzles. They shrink towards boards with fewer tiles out of place.

use std::ops::RangeInclusive;

use proptest::collection::vec;
use proptest::prelude::Strategy;

use crate::npuzzle::{Board, Goal, Move, NPuzzle};

/// Boards with any of these numbers of rows and columns and their tiles in any order, to use as
/// goals. They shrink towards the smallest shape and [`Goal::BlankLast`]. For one goal, use `Just`
/// from the crate `proptest`.
///
/// ```
/// use proptest::test_runner::TestRunner;
/// use statewalk::testing::boards;
///
/// TestRunner::deterministic().run(&boards(1..=6, 1..=6), |board| {
///     assert_eq!(board.to_string().parse(), Ok(board));
///     Ok(())
/// })?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Panics
///
/// When a value is drawn, if a range is empty.
pub fn boards(
    rows: RangeInclusive<usize>,
    cols: RangeInclusive<usize>,
) -> impl Strategy<Value = Board> {
    let ordered = (rows, cols).prop_filter_map("no board has this shape", |(rows, cols)| {
        Goal::BlankLast.board(rows, cols).ok()
    });
    with_shuffle(ordered).prop_map(|(ordered, tiles)| rearranged(&ordered, tiles))
}

/// Puzzles with one of `goals` and any start that can reach it, each with the same chance. Starts
/// shrink towards the goal.
///
/// ```
/// use proptest::prelude::Just;
/// use proptest::test_runner::TestRunner;
/// use statewalk::npuzzle::{Goal, Manhattan};
/// use statewalk::testing::{Checker, solvable_puzzles};
/// use statewalk::IdaStar;
///
/// let puzzles = solvable_puzzles(Just(Goal::Snail.board(2, 3)?));
/// TestRunner::deterministic().run(&puzzles, |puzzle| {
///     Ok(Checker::new(&puzzle).optimal(IdaStar::new(Manhattan))?)
/// })?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn solvable_puzzles(goals: impl Strategy<Value = Board>) -> impl Strategy<Value = NPuzzle> {
    with_shuffle(goals).prop_map(|(goal, mut tiles)| {
        if goal.rows() == 1 || goal.cols() == 1 {
            // In a single row or column, the tiles keep their order and only the blank can move.
            let places = tiles.iter_mut().filter(|tile| **tile != 0);
            places
                .zip(goal.tiles().filter(|&tile| tile != 0))
                .for_each(|(place, tile)| *place = tile);
        }
        puzzle(goal, tiles, true)
    })
}

/// Puzzles with one of `goals` and a start that cannot reach it. Starts shrink towards the goal
/// with two tiles swapped. Goals of two cells, which have no such start, are rejected.
///
/// ```
/// use proptest::test_runner::TestRunner;
/// use statewalk::testing::{boards, unsolvable_puzzles};
/// use statewalk::{Bfs, SearchError, SearchStrategy};
///
/// TestRunner::deterministic().run(&unsolvable_puzzles(boards(1..=5, 2..=5)), |puzzle| {
///     assert_eq!(Bfs::new().solve(&puzzle), Err(SearchError::NoSolution));
///     Ok(())
/// })?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn unsolvable_puzzles(goals: impl Strategy<Value = Board>) -> impl Strategy<Value = NPuzzle> {
    let goals = goals.prop_filter("two cells are always solvable", |goal| goal.tiles().len() > 2);
    with_shuffle(goals).prop_map(|(goal, tiles)| puzzle(goal, tiles, false))
}

/// Puzzles with one of `goals` and a start up to `max_moves` random moves from it, which keeps
/// large boards easy. They shrink towards fewer moves. The [module](super) has an example.
pub fn scrambled_puzzles(
    goals: impl Strategy<Value = Board>,
    max_moves: usize,
) -> impl Strategy<Value = NPuzzle> {
    // Twelve is divisible by every possible number of legal moves, so each is equally likely.
    (goals, vec(0..12_usize, 0..=max_moves)).prop_map(|(goal, choices)| {
        let (mut board, mut previous) = (goal.clone(), goal.clone());
        for choice in choices {
            let children = Move::ALL.iter().filter_map(|&step| board.apply(step));
            let onward: Vec<_> = children.filter(|child| *child != previous).collect();
            let next = onward.get(choice % onward.len().max(1)).cloned().unwrap_or(previous);
            (previous, board) = (board, next);
        }
        puzzle(goal, board.tiles().collect(), true)
    })
}

/// Each board with its tiles after a Fisher-Yates shuffle.
fn with_shuffle(boards: impl Strategy<Value = Board>) -> impl Strategy<Value = (Board, Vec<u16>)> {
    boards.prop_flat_map(|board| {
        let offsets: Vec<_> = (1..=board.tiles().len()).rev().map(|left| 0..left).collect();
        offsets.prop_map(move |offsets| {
            let mut tiles: Vec<_> = board.tiles().collect();
            offsets
                .into_iter()
                .enumerate()
                .for_each(|(cell, offset)| tiles.swap(cell, cell + offset));
            (board.clone(), tiles)
        })
    })
}

fn rearranged(board: &Board, tiles: Vec<u16>) -> Board {
    Board::from_permutation(board.rows(), board.cols(), tiles)
}

/// The puzzle that starts at `tiles`, with tiles 1 and 2 swapped if that is needed to match
/// `is_solvable`.
fn puzzle(goal: Board, tiles: Vec<u16>, is_solvable: bool) -> NPuzzle {
    let start_at = |tiles| NPuzzle::new(rearranged(&goal, tiles), goal.clone()).expect("one shape");
    let puzzle = start_at(tiles.clone());
    if puzzle.is_solvable() == is_solvable {
        return puzzle;
    }
    start_at(
        tiles.iter().map(|&tile| if matches!(tile, 1 | 2) { 3 - tile } else { tile }).collect(),
    )
}
