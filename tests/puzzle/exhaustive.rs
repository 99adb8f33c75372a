//! Every state of the 8-puzzle. Random boards miss faults that show on a handful.

use statewalk::npuzzle::{Board, LinearConflict, Manhattan, Misplaced, NPuzzle};
use statewalk::testing::{Checker, Failure};
use statewalk::{Heuristic, heuristic};

use crate::{board, distances, puzzle};

fn assert_heuristics_hold(goal: &str) {
    let puzzle = puzzle(&board(goal), &board(goal));
    let checker = Checker::new(&puzzle).max_states(181_440);
    for heuristic in [&Misplaced as &dyn Heuristic<_>, &Manhattan, &LinearConflict] {
        checker.admissible(heuristic).unwrap();
        checker.consistent(heuristic).unwrap();
        checker.incremental(heuristic).unwrap();
    }
}

#[test]
#[ignore = "slow"]
fn heuristics_hold_for_a_blank_in_a_corner() {
    assert_heuristics_hold("1 2 3/4 5 6/7 8 0");
}

#[test]
#[ignore = "slow"]
fn heuristics_hold_for_a_blank_on_an_edge() {
    assert_heuristics_hold("1 0 2/3 4 5/6 7 8");
}

#[test]
#[ignore = "slow"]
fn heuristics_hold_for_a_blank_in_the_centre() {
    assert_heuristics_hold("1 2 3/8 0 4/7 6 5");
}

/// The common mistake: two moves for each pair of tiles in conflict. For the blank-last goal.
fn pairwise_conflicts(puzzle: &NPuzzle, board: &Board) -> u32 {
    let tiles = board.tiles().zip(0..).filter(|&(tile, _)| tile != 0);
    let tiles: Vec<(u16, u16)> = tiles.map(|(tile, cell)| (cell, tile - 1)).collect();
    let mut estimate = Manhattan.estimate(puzzle, board);
    for (index, &(cell, home)) in tiles.iter().enumerate() {
        for &(later_cell, later_home) in &tiles[index..] {
            let all = [home, later_cell, later_home];
            let share_a_line =
                all.map(|at| at / 3) == [cell / 3; 3] || all.map(|at| at % 3) == [cell % 3; 3];
            estimate += 2 * u32::from(share_a_line && home > later_home);
        }
    }
    estimate
}

#[test]
fn counting_conflicts_by_pairs_is_caught() {
    let goal = board("1 2 3/4 5 6/7 8 0");
    let (puzzle, mut distances) = (puzzle(&goal, &goal), distances(&goal));
    assert_eq!(distances.len(), 181_440);
    distances.retain(|board, distance| pairwise_conflicts(&puzzle, board) > *distance);
    assert_eq!((distances.len(), distances.get(&board("3 8 1/6 5 4/0 2 7"))), (7, Some(&26)));

    let failure = Checker::new(&puzzle).admissible(heuristic::from_fn(pairwise_conflicts));
    let Err(Failure::Counterexample { state: Some(found), .. }) = failure else {
        panic!("{failure:?}")
    };
    assert_eq!(distances.get(&found), distances.values().min());
}
