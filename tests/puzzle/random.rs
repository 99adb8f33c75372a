//! Seeded random boards.

use std::collections::HashMap;

use statewalk::npuzzle::{Board, Goal, RandomBoards};

use crate::{SHAPES, board, distances, puzzle};

/// Draws 100 boards for each of `kinds`, and holds their spread to a chi-squared test.
fn assert_uniform(kinds: usize, mut draw: impl FnMut() -> Board) {
    let mut counts = HashMap::<Board, f64>::new();
    (0..100 * kinds).for_each(|_| *counts.entry(draw()).or_default() += 1.0);
    assert_eq!(counts.len(), kinds);
    let statistic: f64 = counts.values().map(|count| (count - 100.0).powi(2) / 100.0).sum();
    let freedom = (kinds - 1) as f64;
    assert!(statistic < freedom + 4.0 * (2.0 * freedom).sqrt(), "{statistic} for {kinds} kinds");
}

#[test]
fn boards_are_uniform() {
    let cases =
        [("1 2/3 0", 12, 12), ("5 0 1/2 4 3", 360, 360), ("2 0 3 1", 4, 20), ("1/0/2", 3, 3)];
    for (goal, solvable, unsolvable) in cases {
        let mut boards = RandomBoards::new(board(goal), 7);
        assert_uniform(solvable, || boards.solvable());
        assert_uniform(unsolvable, || boards.unsolvable().unwrap());
    }
}

#[test]
fn boards_are_solvable_or_not_as_asked() {
    for (rows, cols) in SHAPES {
        let goal = Goal::Snail.board(rows, cols).unwrap();
        let mut boards = RandomBoards::new(goal.clone(), 3);
        for moves in 0..50 {
            assert!(puzzle(&boards.solvable(), &goal).is_solvable());
            assert!(puzzle(&boards.scrambled(moves), &goal).is_solvable());
            let unsolvable = boards.unsolvable().map(|start| puzzle(&start, &goal).is_solvable());
            assert_eq!(unsolvable, (rows * cols > 2).then_some(false));
        }
    }
}

#[test]
fn a_scramble_makes_its_moves_and_undoes_none() {
    for goal in ["1 2 3/4 5 0", "1 2/0 3/5 4"].map(board) {
        let (distances, mut boards) = (distances(&goal), RandomBoards::new(goal, 5));
        for moves in (0..30).cycle().take(900) {
            let distance = distances[&boards.scrambled(moves as usize)];
            assert!(distance <= moves && distance % 2 == moves % 2);
            // The shortest round trip takes twelve moves.
            assert!(distance == moves || moves > 6);
        }
    }
    // At the end of a line, the blank can only turn back.
    assert_eq!(RandomBoards::new(board("0 1 2"), 0).scrambled(3), board("1 0 2"));
}

#[test]
fn a_seed_gives_the_same_boards_for_good() {
    let mut boards = RandomBoards::new(Goal::BlankLast.board(3, 3).unwrap(), 42);
    let drawn = [boards.solvable(), boards.unsolvable().unwrap(), boards.scrambled(20)];
    assert_eq!(drawn, ["7 6 8/2 3 5/0 1 4", "1 3 7/4 0 6/5 2 8", "1 7 0/3 5 6/2 4 8"].map(board));
    assert_ne!(RandomBoards::new(Goal::BlankLast.board(3, 3).unwrap(), 43).solvable(), drawn[0]);
}
