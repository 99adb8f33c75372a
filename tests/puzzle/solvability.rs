//! Which boards can reach a goal.

use statewalk::npuzzle::{Board, Goal, Manhattan, Parity};
use statewalk::{AStar, Search, SearchError, SearchStrategy};

use crate::{board, distances, puzzle};

/// Every board of the same shape as `goal`.
fn every_board(goal: &Board) -> impl Iterator<Item = Board> {
    let cells = goal.tiles().len();
    (0..(1..=cells).product()).map(move |mut number: usize| {
        let mut tiles: Vec<_> = goal.tiles().collect();
        for last in 1..cells {
            tiles.swap(last, number % (last + 1));
            number /= last + 1;
        }
        Board::new(goal.rows(), goal.cols(), tiles).unwrap()
    })
}

#[test]
#[ignore = "slow"]
fn solvability_is_reachability_on_every_small_board() {
    let goals = ["1 0", "0/1", "2 0 1", "3/1/0/4/2", "1 2/3 0", "0 2/1 3", "5 0 1/2 4 3"];
    let larger = ["1 2/0 3/5 4", "1 2 3 4/5 6 7 0", "7 1/2 0/4 3/6 5", "1 2 3/8 0 4/7 6 5"];
    for goal in goals.into_iter().chain(larger).map(board) {
        let reachable = distances(&goal);
        for start in every_board(&goal) {
            let is_solvable = puzzle(&start, &goal).is_solvable();
            assert_eq!(is_solvable, reachable.contains_key(&start), "{start:?} to {goal:?}");
            let agree = Parity::of(&start).sum() % 2 == Parity::of(&goal).sum() % 2;
            assert!(agree == is_solvable || goal.rows().min(goal.cols()) == 1, "{start:?}");
        }
    }
}

#[test]
fn solvability_depends_on_the_goal() {
    let start = board("1 3 4/8 0 2/7 6 5");
    let to = |goal: Goal| puzzle(&start, &goal.board(3, 3).unwrap());
    let report = Search::new(&to(Goal::BlankLast)).run(AStar::new(Manhattan));
    assert_eq!((report.result, report.stats.expanded), (Err(SearchError::NoSolution), 0));
    assert_eq!(AStar::new(Manhattan).solve(&to(Goal::Snail)).unwrap().cost(), 4);
}

#[test]
fn loyds_puzzle_is_unsolvable() {
    let start = board("1 2 3 4/5 6 7 8/9 10 11 12/13 15 14 0");
    assert!(!puzzle(&start, &Goal::BlankLast.board(4, 4).unwrap()).is_solvable());
    assert!(puzzle(&start, &Goal::BlankFirst.board(4, 4).unwrap()).is_solvable());
}
