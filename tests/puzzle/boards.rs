//! Boards of every layout, moves and goals.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};

use statewalk::npuzzle::{Board, BoardError, Goal, Move, NPuzzle, RandomBoards};
use statewalk::{Problem, Reversible};

use crate::{SHAPES, board, puzzle};

/// A move made on plain tiles.
fn slide(mut tiles: Vec<u16>, cols: usize, step: Move) -> Option<Vec<u16>> {
    let blank = tiles.iter().position(|&tile| tile == 0)?;
    let (row, column) = (blank / cols, blank % cols);
    let (row, column) = match step {
        Move::Up => (row.checked_sub(1)?, column),
        Move::Left => (row, column.checked_sub(1)?),
        Move::Right => (row, column + 1),
        Move::Down => (row + 1, column),
    };
    (column < cols && row < tiles.len() / cols).then(|| {
        tiles.swap(blank, row * cols + column);
        tiles
    })
}

#[test]
fn every_layout_moves_as_plain_tiles_do_from_every_cell() {
    let hasher = RandomState::new();
    for (rows, cols) in SHAPES {
        let goal = Goal::BlankLast.board(rows, cols).unwrap();
        let (puzzle, mut random) = (puzzle(&goal, &goal), RandomBoards::new(goal, 1));
        for blank in (0..rows * cols).cycle().take(400) {
            let shuffled = random.unsolvable().unwrap_or_else(|| random.solvable());
            let mut tiles: Vec<_> = shuffled.tiles().filter(|&tile| tile != 0).collect();
            tiles.insert(blank, 0);
            let board = Board::new(rows, cols, &tiles).unwrap();
            assert_eq!((board.rows(), board.cols()), (rows, cols));
            assert!(board.tiles().eq(tiles.iter().copied()));

            let mut expected = Vec::new();
            for step in [Move::Up, Move::Left, Move::Right, Move::Down] {
                let moved = slide(tiles.clone(), cols, step);
                let built = moved.map(|tiles| Board::new(rows, cols, tiles).unwrap());
                let applied = board.apply(step);
                assert_eq!(applied, built);
                assert_eq!(hasher.hash_one(&applied), hasher.hash_one(&built));
                if let Some(child) = applied {
                    assert_ne!(child, board);
                    assert_eq!(child.apply(step.opposite()).as_ref(), Some(&board));
                    expected.push((step, child, 1));
                }
            }
            let mut successors = Vec::new();
            puzzle.successors(&board, |step, child, cost| successors.push((step, child, cost)));
            assert_eq!(successors, expected);
        }
    }
}

#[test]
fn the_same_tiles_in_another_shape_are_another_board() {
    for cells in [4, 16, 25, 36] {
        let shapes = (1..=cells).filter(|rows| cells % rows == 0).map(|rows| (rows, cells / rows));
        let boards = shapes.map(|(rows, cols)| Goal::BlankFirst.board(rows, cols).unwrap());
        assert_eq!(HashSet::<Board>::from_iter(boards.clone()).len(), boards.count());
    }
}

#[test]
fn the_largest_board_works() {
    let goal = Goal::Snail.board(Board::MAX_SIDE, Board::MAX_SIDE).unwrap();
    assert_eq!(Board::new(255, 255, goal.tiles()).as_ref(), Ok(&goal));
    let mut random = RandomBoards::new(goal.clone(), 1);
    assert!(puzzle(&random.scrambled(100_000), &goal).is_solvable());
    assert!(puzzle(&goal, &goal).heap_bytes(&goal) >= 2 * 255 * 255);
}

#[test]
fn packed_boards_own_no_memory() {
    for (rows, cols) in SHAPES {
        let goal = Goal::BlankLast.board(rows, cols).unwrap();
        let is_packed = rows * cols <= 16 || (rows, cols) == (5, 5);
        assert_eq!(puzzle(&goal, &goal).heap_bytes(&goal) == 0, is_packed);
    }
}

#[test]
fn tiles_that_make_no_board_are_refused_with_the_cause() {
    let cases: [(usize, usize, &[u16], &str); 10] = [
        (0, 3, &[], "not 0x3"),
        (1, 1, &[0], "at least 2 cells"),
        (256, 1, &[], "at most 255 rows or columns, not 256x1"),
        (usize::MAX, usize::MAX, &[], "at most 255"),
        (2, 2, &[0, 1, 2], "4 cells but only 3 tiles"),
        (2, 2, &[0, 1, 2, 3, 4], "4 cells but more tiles"),
        (2, 2, &[0, 1, 2, 4], "tile 4 is out of range: tiles run from 1 to 3"),
        (2, 2, &[0, 1, 2, 65535], "tile 65535 is out of range"),
        (2, 2, &[1, 2, 3, 1], "tile 1 appears more than once and the blank (0) is missing"),
        (2, 2, &[0, 0, 1, 3], "the blank (0) appears more than once and tile 2 is missing"),
    ];
    for (rows, cols, tiles, words) in cases {
        let message = Board::new(rows, cols, tiles).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
    let endless = Board::new(2, 2, std::iter::repeat(0));
    assert!(matches!(endless, Err(BoardError::TileCount { expected: 4, .. })));
    assert!(matches!(Goal::Snail.board(1, 1), Err(BoardError::Shape { .. })));

    let mismatch = NPuzzle::new(board("1 2 3/4 5 0"), board("1 2/3 4/5 0")).unwrap_err();
    assert_eq!(mismatch.to_string(), "the start is 2x3 but the goal is 3x2");
}

#[test]
fn named_goals() {
    let cases = [
        (Goal::BlankLast, "1 2 3/4 5 0"),
        (Goal::BlankFirst, "0 1/2 3/4 5"),
        (Goal::Snail, "1 2/0 3"),
        (Goal::Snail, "1 2 3/8 0 4/7 6 5"),
        (Goal::Snail, "1 2 3 4/12 13 14 5/11 0 15 6/10 9 8 7"),
        (Goal::Snail, "1 2 3 4 5/12 13 14 0 6/11 10 9 8 7"),
        (Goal::Snail, "1 2 3/12 13 4/11 14 5/10 0 6/9 8 7"),
        (Goal::Snail, "1 2/0 3/7 4/6 5"),
        (Goal::Snail, "1 2 3 0"),
        (Goal::Snail, "1/2/3/0"),
    ];
    for (goal, text) in cases {
        let expected = board(text);
        assert_eq!(goal.board(expected.rows(), expected.cols()), Ok(expected));
    }
}

#[test]
fn a_snail_of_any_shape_is_one_unbroken_line() {
    for (rows, cols) in (1..9).flat_map(|rows| (1..9).map(move |cols| (rows, cols))).skip(1) {
        let snail = Goal::Snail.board(rows, cols).unwrap();
        let cell = |number| snail.tiles().position(|tile| usize::from(tile) == number).unwrap();
        assert_eq!(cell(1), 0);
        for number in 1..rows * cols {
            let (from, to) = (cell(number), cell((number + 1) % (rows * cols)));
            assert_eq!((from / cols).abs_diff(to / cols) + (from % cols).abs_diff(to % cols), 1);
        }
    }
}

#[test]
fn a_reversed_puzzle_swaps_start_and_goal() {
    let (start, goal) = (board("4 1 2/5 0 3"), board("1 2 3/4 5 0"));
    let forward = puzzle(&start, &goal);
    assert_eq!((forward.start(), forward.goal()), (&start, &goal));
    assert_eq!(forward.reversed(), puzzle(&goal, &start));
}
