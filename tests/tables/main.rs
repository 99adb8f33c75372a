//! Pattern databases, their cache, and the optimal solver.

#[path = "../support/data.rs"]
mod data;

mod cache;
mod distances;
mod limits;
mod partitions;
mod solver;

use statewalk::npuzzle::{Board, Goal, NPuzzle, PatternDatabase, RandomBoards};

fn board(text: &str) -> Board {
    text.parse().unwrap()
}

fn puzzle(start: &Board, goal: &Board) -> NPuzzle {
    NPuzzle::new(start.clone(), goal.clone()).unwrap()
}

fn tables(goal: &Board, partition: &str) -> PatternDatabase {
    PatternDatabase::builder(goal).partition(partition.parse().unwrap()).build().unwrap()
}

fn random_goal(rows: usize, cols: usize, seed: u64) -> Board {
    let mut boards = RandomBoards::new(Goal::BlankLast.board(rows, cols).unwrap(), seed);
    let unsolvable = boards.unsolvable().filter(|_| seed % 2 == 1);
    unsolvable.unwrap_or_else(|| boards.solvable())
}

/// A 15-puzzle of 55 moves (Korf's second), which takes millions of nodes without tables.
fn middling_puzzle() -> NPuzzle {
    let start = board("13 5 4 10/9 12 8 14/2 3 7 1/0 15 11 6");
    puzzle(&start, &Goal::BlankFirst.board(4, 4).unwrap())
}

/// A 24-puzzle that no test waits for.
fn hard_puzzle() -> NPuzzle {
    let goal = Goal::BlankFirst.board(5, 5).unwrap();
    puzzle(&Board::new(5, 5, (0..25).rev()).unwrap(), &goal)
}
