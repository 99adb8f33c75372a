//! The heuristics' values, on the boards where other programs have got them wrong and by their
//! definitions on every layout.

use statewalk::Heuristic;
use statewalk::npuzzle::{Board, Goal, LinearConflict, Manhattan, Misplaced, RandomBoards};

use crate::{SHAPES, board, puzzle};

fn estimates(start: &Board, goal: &Board) -> [u32; 3] {
    let heuristics: [&dyn Heuristic<_>; 3] = [&Misplaced, &Manhattan, &LinearConflict];
    heuristics.map(|heuristic| heuristic.estimate(&puzzle(start, goal), start))
}

#[test]
fn the_blank_counts_in_no_heuristic() {
    assert_eq!(estimates(&board("1 0 2/3 4 5/6 7 8"), &board("0 1 2/3 4 5/6 7 8")), [1, 1, 1]);
}

#[test]
fn conflicts_count_the_tiles_that_must_leave_and_not_the_pairs() {
    let cases = [
        ("3 1 2/4 5 6/7 8 0", 2),
        ("3 2 1/4 5 6/7 8 0", 4),
        ("2 1 4 3/5 6 7 0", 4),
        ("4 3 2 1/5 6 7 0", 6),
        ("7 2 3/1 5 6/4 8 0", 2),
    ];
    for (start, added) in cases.map(|(start, added)| (board(start), added)) {
        let goal = Goal::BlankLast.board(start.rows(), start.cols()).unwrap();
        let [_, manhattan, conflicts] = estimates(&start, &goal);
        assert_eq!(conflicts - manhattan, added, "{start:?}");
    }
}

/// The three estimates, straight from their definitions.
fn by_definition(start: &Board, goal: &Board) -> [u32; 3] {
    let place = |cell: usize| [cell / goal.cols(), cell % goal.cols()];
    let home = |tile| place(goal.tiles().position(|other| other == tile).unwrap());
    let tiles = start.tiles().enumerate().filter(|&(_, tile)| tile != 0);
    let tiles: Vec<_> = tiles.map(|(cell, tile)| (place(cell), home(tile))).collect();

    let misplaced = tiles.iter().filter(|(at, home)| at != home).count();
    let apart = tiles.iter().map(|(at, home)| at[0].abs_diff(home[0]) + at[1].abs_diff(home[1]));
    let (manhattan, mut leaving) = (apart.sum::<usize>(), 0);
    for (axis, lines) in [(0, goal.rows()), (1, goal.cols())] {
        for line in 0..lines {
            // For each tile of the line: its home, and the most tiles in order that end with it.
            let mut runs: Vec<(usize, usize)> = Vec::new();
            for (_, home) in tiles.iter().filter(|(at, home)| [at[axis], home[axis]] == [line; 2]) {
                let before = runs.iter().filter(|run| run.0 < home[1 - axis]).map(|run| run.1);
                runs.push((home[1 - axis], 1 + before.max().unwrap_or(0)));
            }
            leaving += runs.len() - runs.iter().map(|run| run.1).max().unwrap_or(0);
        }
    }
    [misplaced, manhattan, manhattan + 2 * leaving].map(|estimate| estimate as u32)
}

#[test]
fn every_layout_gives_the_values_of_the_definitions() {
    for (rows, cols) in SHAPES.into_iter().chain([(2, 255), (255, 2), (1, 200)]) {
        let mut goals = RandomBoards::new(Goal::Snail.board(rows, cols).unwrap(), 1);
        for seed in 0..2000 / (rows * cols) as u64 {
            let goal = goals.solvable();
            let mut starts = RandomBoards::new(goal.clone(), seed);
            for start in
                [starts.solvable(), starts.scrambled(30)].iter().chain(&starts.unsolvable())
            {
                assert_eq!(
                    estimates(start, &goal),
                    by_definition(start, &goal),
                    "{start:?} {goal:?}"
                );
            }
        }
    }
}
